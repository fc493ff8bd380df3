"""Draws saved arrays, each by what its type and shape suggest."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import h5py
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import hsv_to_rgb
from numpy.typing import NDArray

from assay.report.chart import COLOURS, Chart, new_figure
from assay.report.study import FILE, Study
from assay.report.text import case_list
from assay.report.trajectory import Trajectory

Array = NDArray[Any]
Draw = Callable[[Axes, Array], None]

_MOST_CASES = 60  # Of each file.
_MOST_PICTURES = 8  # Of each array's name.
_MOST_PLAYERS = 4
_MOST_PIXELS = 768  # Along a side.
_MOST_POINTS = 4000


@dataclass
class _Picture:
    name: str
    title: str
    shape: str
    draw: Draw | None  # None for a trajectory.
    values: Array
    is_partial: bool
    twins: list[int]


def pictures_of(study: Study) -> tuple[list[Chart], list[Trajectory], str]:
    """The charts, the trajectories, and a note on what is not shown."""
    found: dict[tuple[object, ...], _Picture] = {}
    hidden = 0
    for label, case, name, dataset in _saved_arrays(study):
        draw, part = _choose_drawing(name, dataset)
        values = np.atleast_1d(dataset[part])
        key = (label, name, dataset.shape, values.tobytes())
        same_name = sum(picture.name == name for picture in found.values())
        if key in found:
            found[key].twins.append(case)
        elif same_name >= (_MOST_PICTURES if draw else _MOST_PLAYERS):
            hidden += 1
        else:
            own = study.cases[(study.cases[FILE] == label) & (study.cases["case"] == case)]
            title = f"{name} of case {case}: {study.describe(own.iloc[0].to_dict())}"
            shape = f"{' × '.join(map(str, dataset.shape))} {dataset.dtype}"
            found[key] = _Picture(name, title, shape, draw, values, values.size < dataset.size, [])

    charts, trajectories = [], []
    for picture in found.values():
        if picture.draw is None:
            trajectories.append(Trajectory(picture.title, _caption(picture), picture.values))
            continue
        figure = new_figure(picture.title, 3.2 if picture.draw is _draw_values else 4.4)
        picture.draw(figure.add_subplot(), picture.values)
        charts.append(
            Chart(f"{study.plugin}-{picture.name}", picture.title, figure, _caption(picture))
        )
    unread = any(len(file.outputs) > _MOST_CASES for file in study.files.values())
    note = "More arrays are saved than are drawn here; assay.load reads them all."
    return charts, trajectories, note if hidden or unread else ""


def _saved_arrays(study: Study) -> Iterator[tuple[str, int, str, h5py.Dataset]]:
    for label, file in study.files.items():
        own = set(study.cases["case"][study.cases[FILE] == label])
        numbers = list(islice((case for case in file.outputs if case in own), _MOST_CASES))
        with file.outputs.open() as outputs:
            for case in numbers:
                for name, dataset in outputs[str(case)].items():
                    if dataset.size and dataset.dtype.kind in "iuf":
                        yield label, case, name, dataset


def _caption(picture: _Picture) -> str:
    drawn = " × ".join(map(str, picture.values.shape))
    part = f", of which {drawn} are drawn" if picture.is_partial else ""
    twins = f" It looks the same in {case_list(picture.twins)}." if picture.twins else ""
    return f"{picture.shape}{part}.{twins}"


def _every(length: int, most: int) -> slice:
    return slice(None, None, math.ceil(length / most))


def _choose_drawing(name: str, dataset: h5py.Dataset) -> tuple[Draw | None, tuple[Any, ...]]:
    """How to draw it, and which part of it."""
    shape, is_whole = dataset.shape, dataset.dtype.kind != "f"
    if len(shape) < 2:
        return _draw_values, tuple(_every(length, _MOST_POINTS) for length in shape)
    if len(shape) == 3 and shape[2] in (2, 3) and name.endswith("trajectory"):
        return None, (_every(shape[0], Trajectory.MOST_FRAMES), _every(shape[1], _MOST_POINTS))
    if len(shape) == 2 and shape[1] in (2, 3) and shape[0] > 3 and "label" not in name:
        return _draw_points, (_every(shape[0], _MOST_POINTS),)
    is_colour = len(shape) == 3 and shape[2] in (3, 4) and dataset.dtype == np.uint8
    if len(shape) > 2 and not is_colour:
        step = _every(max(shape[-2:]), _MOST_PIXELS // 4)
        return _draw_stack, (*[0] * (len(shape) - 3), slice(16), step, step)
    # Both sides alike, unless that would leave too little of a long, thin array.
    longest = max(shape[:2])
    part = tuple(
        _every(longest if 8 * side > longest else side, _MOST_PIXELS) for side in shape[:2]
    )
    if is_colour:
        return _draw_image, part
    if is_whole and (dataset.dtype != np.uint8 or "label" in name):
        return _draw_labels, part
    return _draw_field, part


def _show(axes: Axes, pixels: Array, **options: Any) -> Any:
    height, width = pixels.shape[:2]
    is_thin = not 1 / 8 < height / width < 8
    axes.set_axis_off()
    return axes.imshow(pixels, interpolation="none", aspect="auto" if is_thin else 1, **options)


def _draw_image(axes: Axes, pixels: Array) -> None:
    _show(axes, pixels)


def _draw_labels(axes: Axes, labels: Array) -> None:
    # Multiples of irrational numbers give near labels colours that are far apart.
    ranks = np.unique(labels, return_inverse=True)[1].reshape(labels.shape)
    hue, saturation, value = (ranks * step % 1 for step in (0.618034, 0.414214, 0.732051))
    _show(axes, hsv_to_rgb(np.stack([hue, 0.25 + 0.5 * saturation, 0.7 + 0.3 * value], axis=-1)))


def _draw_field(axes: Axes, values: Array) -> None:
    colours = "gray" if values.dtype == np.uint8 else "viridis"
    image = _show(axes, np.ma.masked_invalid(values.astype(float)), cmap=colours)
    axes.figure.colorbar(image, ax=axes, shrink=0.8)


def _draw_stack(axes: Axes, images: Array) -> None:
    count, height, width = images.shape
    columns = math.ceil(math.sqrt(count))
    sheet = np.full((math.ceil(count / columns) * (height + 1), columns * (width + 1)), np.nan)
    for index, image in enumerate(images):
        top, left = index // columns * (height + 1), index % columns * (width + 1)
        sheet[top : top + height, left : left + width] = image
    _draw_field(axes, sheet[:-1, :-1])


def _draw_points(axes: Axes, points: Array) -> None:
    depth = points[:, 2] if points.shape[1] == 3 else COLOURS[0]
    dots = axes.scatter(points[:, 0], points[:, 1], s=6, c=depth, linewidths=0, rasterized=True)
    axes.set(xlabel="column 0", ylabel="column 1")
    if points.shape[1] == 3:
        axes.figure.colorbar(dots, ax=axes, shrink=0.8, label="column 2")


def _draw_values(axes: Axes, values: Array) -> None:
    axes.plot(np.linspace(0, 100, len(values)), values, ".", color=COLOURS[0], rasterized=True)
    axes.set_xlabel("place in the array (%)")
