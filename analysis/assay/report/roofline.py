"""A case's compute rate against its operations for each byte, under its device's limits."""

import re

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from assay.report import scales
from assay.report.chart import COLOURS, Chart, new_figure
from assay.report.study import FILE, IS_BOUND, Row, Study
from assay.report.text import quantity

_MOST_CHARTS = 6
_MOST_MARKERS = 80
_RATE, _INTENSITY, _IS_COUNTED = "run_operations_per_s", "_intensity", "_is_counted"


def rooflines_of(study: Study) -> list[Chart]:
    """One for each file and device that has cases with operations, bytes and measured limits."""
    if not study.has_values(_RATE) or "run_precision" not in study.cases:
        return []
    cases = study.cases
    counted = cases.reindex(columns=["run_dram_read_bytes", "run_dram_written_bytes"])
    moved_per_s = counted.sum(axis=1) / cases["median_s"]
    is_counted = moved_per_s > 0
    intensity = cases[_RATE] / moved_per_s.where(is_counted, cases["bytes_per_s"])
    cases = cases.assign(**{_INTENSITY: intensity, _IS_COUNTED: is_counted})
    is_placed = np.isfinite(intensity) & (intensity > 0) & (cases[_RATE] > 0)
    charts: list[Chart] = []
    for (label, device), own in cases[is_placed & ~cases[IS_BOUND]].groupby([FILE, "device"]):
        machines = study.files[str(label)].machines.iloc[own["machine"].unique()]
        for name, alike in machines.groupby("gpu" if device == "cuda" else "cpu"):
            limits = alike.max(numeric_only=True).to_dict()
            bandwidth = limits["gpu_bytes_per_s" if device == "cuda" else "memory_bytes_per_s"]
            on_it = own[own["machine"].isin(alike["machine"])]
            peaks = _peaks(limits, str(device), set(on_it["run_precision"]))
            if peaks and bandwidth > 0 and len(charts) < _MOST_CHARTS:
                title = f"roofline of {name}" + (f" ({label})" if len(study.files) > 1 else "")
                charts.append(_draw(study, on_it, title, bandwidth, peaks))
    return charts


def _peaks(limits: Row, device: str, precisions: set[str]) -> dict[str, float]:
    """Those of these precisions, by their names in words."""
    form = re.compile(("gpu" if device == "cuda" else "cpu") + "_(tensor_)?(.*)_operations_per_s")
    return {
        found[2] + (", tensor cores" if found[1] else ""): peak
        for name, peak in limits.items()
        if (found := form.fullmatch(name)) and found[2] in precisions and peak > 0
    }


def _draw(
    study: Study, cases: pd.DataFrame, title: str, bandwidth: float, peaks: dict[str, float]
) -> Chart:
    variants = list(study.cases["variant"].unique())
    colours = {name: COLOURS[variants.index(name) % len(COLOURS)] for name in cases["variant"]}
    legend = [(Line2D([], [], color=c, marker="o", linestyle=""), n) for n, c in colours.items()]
    name = f"{study.plugin}-roofline-{cases['device'].iloc[0]}"
    chart = Chart(name, title, new_figure(title, 3.4, legend[: len(COLOURS)]))
    axes = chart.figure.add_subplot()
    unit = study.units[_RATE]
    places = [*cases[_INTENSITY], *(peak / bandwidth for peak in peaks.values())]
    left, right = min(places) / 4, max(places) * 12
    bottom, top = min(cases[_RATE].min() / 2, left * bandwidth), max(*cases[_RATE], *peaks.values())
    axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(bottom, 2 * top))
    axes.set(xlabel="operations for each byte of memory traffic", ylabel="compute rate")
    scales.tick_quantities(axes.xaxis, "", log=True)
    scales.tick_quantities(axes.yaxis, unit, log=True)
    _draw_roofs(axes, bandwidth, peaks, unit)
    for (variant, is_counted), own in cases.groupby(["variant", _IS_COUNTED]):
        (markers,) = axes.plot(
            own[_INTENSITY],
            own[_RATE],
            "o",
            color=colours[variant],
            markersize=6,
            markerfacecolor=colours[variant] if is_counted else "none",
            rasterized=len(own) > _MOST_MARKERS,
        )
        if len(own) <= _MOST_MARKERS:
            chart.add_tips(markers, [_tip(study, row, unit) for row in own.to_dict("records")])
    return chart


def _draw_roofs(axes: Axes, bandwidth: float, peaks: dict[str, float], unit: str) -> None:
    left, right = axes.get_xlim()

    def label(text: str, place: tuple[float, float], shift: tuple[int, int], side: str) -> None:
        axes.annotate(text, place, shift, textcoords="offset points", ha=side, fontsize=8)

    alike: dict[str, list[str]] = {}  # Labels of equal peaks would cover each other.
    for name, peak in sorted(peaks.items(), key=lambda entry: entry[1]):
        near = next((first for first in alike if peak < 1.3 * peaks[first]), name)
        alike.setdefault(near, []).append(name)
        corners = [left, peak / bandwidth, right], [left * bandwidth, peak, peak]
        axes.plot(*corners, color="#444444", linewidth=1)
    for names in alike.values():
        peak = peaks[names[-1]]
        label(f"{'; '.join(names)}: {quantity(peak, unit)}", (right, peak), (-2, 3), "right")
    label(f"memory: {quantity(bandwidth, 'B/s')}", (left, left * bandwidth), (22, 2), "left")


def _tip(study: Study, row: Row, unit: str) -> str:
    figures = f"{quantity(row[_RATE], unit)}, at {quantity(row[_INTENSITY])} for each byte"
    return f"case {row['case']}: {study.describe(row)}: {figures}"
