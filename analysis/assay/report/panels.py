"""Splits a plot's cases into series, and the series into panels that stay legible."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from assay.report.chart import COLOURS
from assay.report.intervals import has_interval, interval_of
from assay.report.plots import Plot
from assay.report.study import FILE, IS_BOUND, Study, count_groups, group_numbers
from assay.report.text import quantity

X, Y, LOW, HIGH = "_x", "_y", "_low", "_high"

Dashes = Literal["solid", "dashed", "dotted", "dashdot"]

_DASHES: tuple[Dashes, ...] = ("solid", "dashed", "dotted", "dashdot")
_MOST_SERIES = 8
_MARKERS = "os^Dv<>ph*"


@dataclass(frozen=True)
class Series:
    label: str
    cases: pd.DataFrame  # With the columns X, Y, LOW and HIGH.
    colour: str
    marker: str
    dashes: Dashes


@dataclass(frozen=True)
class Panel:
    label: str
    series: list[Series]


def place_cases(study: Study, plot: Plot) -> pd.DataFrame:
    """The cases with their coordinates. Only `ok` ones have a Y; X is NaN if it is unknown."""
    cases = study.cases
    x = cases[plot.x]
    if pd.api.types.is_numeric_dtype(x):
        if plot.x in study.metrics:
            x = x.fillna(study.borrowed(plot.x))
        elif plot.x in study.parameters and plot.x not in study.axes and study.varies(plot.x):
            x = x.where(study.ok | (x != 0))
        x = x.where(np.isfinite(x))
    y = cases[plot.y].where(study.ok & np.isfinite(cases[plot.y]))
    is_bound = cases[IS_BOUND] & (has_interval(plot.y) or study.units.get(plot.y) == "s")
    if is_bound.any():  # A point would pass for a measurement.
        bounds = cases["median_s"].map(lambda seconds: "at most " + quantity(seconds, "s"))
        cases = cases.assign(
            status=cases["status"].mask(is_bound, "disturbed"),
            message=cases["message"].mask(is_bound, bounds),
        )
    low, high = (end.where(np.isfinite(end)) for end in interval_of(study, plot.y))
    placed = cases.assign(**{X: x, Y: y.mask(is_bound), LOW: low, HIGH: high})
    return placed[~study.ok | is_bound | (y.notna() & x.notna())]


def split_into_panels(
    study: Study, plot: Plot, cases: pd.DataFrame, most: int
) -> tuple[list[Panel], int]:
    """Up to `most` panels, and how many cases are in none of them."""
    columns = _series_columns(study, plot, cases)
    across: list[str] = []
    while _is_crowded(cases, columns, across):
        movable = [name for name in columns[1:] if name != FILE and name not in across]
        if not movable:
            break
        across.insert(0, movable[-1])
    within = [name for name in columns if name not in across]
    colours = group_numbers(study.cases, within[:1])
    styles = group_numbers(study.cases, within[1:])

    panels: list[Panel] = []
    for _, together in cases.groupby(group_numbers(cases, across)):
        label = study.describe(together.iloc[0].to_dict(), across)
        order = [colours[together.index], styles[together.index]]
        for index, (_, own) in enumerate(together.groupby(order)):
            colour, style = colours[own.index[0]], styles[own.index[0]]
            if index % len(COLOURS) == 0:
                if len(panels) == most:
                    shown = sum(len(series.cases) for panel in panels for series in panel.series)
                    return panels, len(cases) - shown
                panels.append(Panel(label, []))
            panels[-1].series.append(
                Series(
                    label=study.describe(own.iloc[0].to_dict(), within),
                    cases=own,
                    colour=COLOURS[colour % len(COLOURS)],
                    marker=_MARKERS[(style if within[1:] else colour) % len(_MARKERS)],
                    dashes=_DASHES[style % len(_DASHES)],
                )
            )
    return panels, 0


def _series_columns(study: Study, plot: Plot, cases: pd.DataFrame) -> list[str]:
    """Those asked for, and any others without which unlike cases would share a line."""
    columns = [name for name in dict.fromkeys(plot.series) if name != plot.x and study.varies(name)]
    if "variant" not in (*columns, plot.x) and study.varies("variant"):
        columns.append("variant")
    files = [FILE] if len(study.files) > 1 else []
    placed = cases[cases[X].notna()]
    for name in study.axes:
        is_implied = count_groups(cases, [*columns, name]) == count_groups(cases, columns)
        one_line = [*columns, *files, *({"seed"} & set(study.axes))]
        counts = {count_groups(placed, one_line + more) for more in ([X], [name], [X, name])}
        moves_with_x = len(counts) == 1 and counts != {count_groups(placed, one_line)}
        if name not in ("seed", plot.x) and not is_implied and not moves_with_x:
            columns.append(name)
    columns = files + columns if len(study.files) > len(_DASHES) else columns + files
    return columns or ([] if plot.x == "variant" else ["variant"])


def _is_crowded(cases: pd.DataFrame, columns: list[str], across: list[str]) -> bool:
    within = [name for name in columns if name not in across]
    too_many_dashes = count_groups(cases, within[1:]) > len(_DASHES)
    return too_many_dashes or count_groups(cases, within) > _MOST_SERIES
