"""Draws a plot: as lines over a numeric sweep, or as a row for each name."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from assay.report import scales
from assay.report.chart import Chart, new_figure
from assay.report.panels import HIGH, LOW, Panel, Series, X, Y, place_cases, split_into_panels
from assay.report.plots import Plot
from assay.report.study import Row, Study
from assay.report.text import quantity, shortened, value_text
from assay.report.titles import SHARES_OF_ROOFS, title_of

_MOST_PANELS = 12
_MOST_MARKERS = 80  # On one line.
_MOST_NAMES = 60
_RATIOS = ("speedup", "run_ratio")


def sweep_charts(study: Study, plot: Plot) -> list[Chart]:
    """A chart for each panel, all with the same axes."""
    cases = place_cases(study, plot)
    has_names = not pd.api.types.is_numeric_dtype(cases[X])
    notes = []
    if missing := len(study.cases) - len(cases):
        wanted = f"a {title_of(plot.x)} or a {title_of(plot.y)}"
        notes.append(f"Left out for want of {wanted}: {missing} of the ok cases.")
    if has_names and cases[X].nunique() > _MOST_NAMES:
        notes.append(f"{plot.x} has too many values to name, so the cases stand by their numbers.")
        cases = cases.assign(**{X: cases["case"]})
        panels, left_out = split_into_panels(study, plot, cases, _MOST_PANELS)
        plot, has_names = replace(plot, x="case"), False
    else:
        panels, left_out = split_into_panels(study, plot, cases, _MOST_PANELS)
    drawing = (_Rows if has_names else _Lines)(study, plot, cases)
    charts = [drawing.draw(panel) for panel in panels]
    if left_out:
        notes.append(f"{left_out} more cases would need too many panels.")
    if charts:
        charts[-1].caption = " ".join([charts[-1].caption, *notes]).strip()
    return charts


def _intervals(cases: pd.DataFrame) -> tuple[scales.Numbers, scales.Numbers, scales.Numbers]:
    places, lows, highs = cases[[X, LOW, HIGH]].dropna().to_numpy(float).T
    return places, lows, highs


class _Drawing:
    def __init__(self, study: Study, plot: Plot, cases: pd.DataFrame) -> None:
        self.study, self.plot, self.cases = study, plot, cases
        self.unit = study.units.get(plot.y, "")
        self.reference = 1.0 if plot.y in (*_RATIOS, *SHARES_OF_ROOFS) else math.nan
        self.values = np.append(cases[Y].to_numpy(float), self.reference)

    def limits(self, log: bool) -> tuple[float, float]:
        ends = self.cases[[LOW, HIGH]].to_numpy(float).ravel()
        return scales.value_limits(np.append(self.values, ends), log)

    def wants_log(self, factor: float) -> bool:
        if self.unit == "%":
            return False
        return scales.spans(self.values, 4 if self.plot.y in _RATIOS else factor)

    def new_chart(self, panel: Panel, height: float) -> Chart:
        plot = self.plot
        over = f" over {self.study.baseline}" if plot.y == "speedup" else ""
        title = plot.title or f"{title_of(plot.y)}{over} against {title_of(plot.x)}"
        title += f" ({panel.label})" if panel.label else ""
        legend: list[tuple[Artist, str]] = [
            (Line2D([], [], color=one.colour, marker=one.marker, linestyle=one.dashes), one.label)
            for one in panel.series
            if one.label
        ]
        name = f"{self.study.plugin}-{plot.y}-by-{plot.x}"
        return Chart(name, title, new_figure(title, height, legend))

    def tip(self, row: Row) -> str:
        outcome = f"{row['status']}: {row['message']}"
        if row["status"] == "ok":
            ends = " to ".join(quantity(row[end], self.unit) for end in (LOW, HIGH))
            outcome = quantity(row[Y], self.unit) + ("" if math.isnan(row[LOW]) else f" ({ends})")
        return f"case {row['case']}: {self.study.describe(row)}: {outcome}"

    def add_tips(self, chart: Chart, markers: Artist, cases: pd.DataFrame) -> None:
        chart.add_tips(markers, [self.tip(row) for row in cases.to_dict("records")])


class _Lines(_Drawing):
    """Cases without a time are marked in a strip below, which has a row for each status."""

    def draw(self, panel: Panel) -> Chart:
        found = {status for series in panel.series for status in series.cases["status"].unique()}
        statuses = sorted(found - {"ok"})
        heights = [3.0] + ([0.24 * len(statuses)] if statuses else [])
        chart = self.new_chart(panel, sum(heights) + 0.3)
        grid = chart.figure.add_gridspec(len(heights), 1, height_ratios=heights)
        axes = chart.figure.add_subplot(grid[0])
        steps = self.cases[X].to_numpy(float)
        log_x = scales.is_geometric(steps)
        self._set_scales(axes, steps, log_x)
        for series in panel.series:
            self._draw_line(chart, axes, series)
        if "ok" not in found:
            axes.set_yticks([])
            axes.text(0.5, 0.5, "no case is ok", transform=axes.transAxes, ha="center")
        if statuses:
            axes.tick_params(labelbottom=False)
            axes = chart.figure.add_subplot(grid[1], sharex=axes)
            self._draw_strip(chart, axes, panel, statuses)
        axes.set_xlabel(shortened(title_of(self.plot.x), 60))
        scales.tick_sweep(axes.xaxis, steps, self.study.units.get(self.plot.x, ""), log_x)
        return chart

    def _set_scales(self, axes: Axes, steps: scales.Numbers, log_x: bool) -> None:
        log_y = self.wants_log(6 if log_x else 30)
        axes.set(xscale="log" if log_x else "linear", yscale="log" if log_y else "linear")
        known = steps[np.isfinite(steps)]
        low, high = (known.min(), known.max()) if known.size else (0, 0)
        margin = 0.05 * (high - low) or 1
        axes.set_xlim(scales.value_limits(known, True) if log_x else (low - margin, high + margin))
        axes.set_ylim(self.limits(log_y))
        axes.set_ylabel(shortened(title_of(self.plot.y), 40))
        scales.tick_quantities(axes.yaxis, self.unit, log_y)
        if not math.isnan(self.reference):
            axes.axhline(self.reference, color="#666666", linewidth=0.8)

    def _draw_line(self, chart: Chart, axes: Axes, series: Series) -> None:
        # Through the median of several seeds, and broken where no case has a value.
        line = series.cases.groupby(X)[Y].median()
        axes.plot(line.index, line, color=series.colour, linestyle=series.dashes)
        timed = series.cases[series.cases[Y].notna()]
        is_dense = len(timed) > _MOST_MARKERS
        bars = axes.vlines(*_intervals(timed), color=series.colour, linewidth=1.2)
        bars.set(rasterized=is_dense, alpha=0.3 if is_dense else 1)
        (markers,) = axes.plot(timed[X], timed[Y], series.marker, color=series.colour)
        if is_dense:
            markers.set(rasterized=True, markersize=1.5)
        else:
            self.add_tips(chart, markers, timed)

    def _draw_strip(self, chart: Chart, axes: Axes, panel: Panel, statuses: list[str]) -> None:
        axes.set(ylim=(len(statuses) - 0.5, -0.5), facecolor="#fbf1ec")
        axes.set_yticks(range(len(statuses)), [shortened(status, 12) for status in statuses])
        axes.tick_params(axis="y", length=0, labelcolor="#a33b00")
        axes.grid(visible=False, axis="y")
        failing = [one for one in panel.series if one.cases[Y].isna().any()]
        for index, series in enumerate(failing):
            failed = series.cases[series.cases[Y].isna()]
            if failed[X].isna().any():
                chart.caption = (
                    f"Cases whose {self.plot.x} is unknown are marked at the strip's right end."
                )
            failed = failed.assign(**{X: failed[X].fillna(axes.get_xlim()[1])})
            failed = failed.drop_duplicates([X, "status"])
            # Side by side, so that no series hides another.
            shift = 3.5 * (index - (len(failing) - 1) / 2)
            (markers,) = axes.plot(
                failed[X],
                failed["status"].map(statuses.index),
                series.marker,
                color=series.colour,
                markerfacecolor="white",
                clip_on=False,
                transform=offset_copy(axes.transData, chart.figure, shift, 0, "points"),
                rasterized=len(failed) > _MOST_MARKERS,
            )
            if len(failed) <= _MOST_MARKERS:
                self.add_tips(chart, markers, failed)


class _Rows(_Drawing):
    """A case without a time has its status in place of a value."""

    def draw(self, panel: Panel) -> Chart:
        names = list(self.cases[X].fillna("").unique())
        step = 1 / (len(panel.series) + 0.8)
        chart = self.new_chart(panel, 0.6 + 0.19 * len(names) / step)
        axes = chart.figure.add_subplot()
        log = self.wants_log(30)
        low, high = self.limits(log)
        high = high * (high / low) ** 0.25 if log else high + 0.25 * (high - low)  # For the labels.
        axes.set(xscale="log" if log else "linear", xlim=(low, high), ylim=(len(names) - 0.5, -0.5))
        axes.set_yticks(range(len(names)), [shortened(value_text(name), 24) for name in names])
        axes.set_xlabel(shortened(title_of(self.plot.y), 60))
        axes.grid(visible=False, axis="y")
        scales.tick_quantities(axes.xaxis, self.unit, log, most=6)
        if not math.isnan(self.reference):
            axes.axvline(self.reference, color="#666666", linewidth=0.8)
        for index, series in enumerate(panel.series):
            shift = step * (index - (len(panel.series) - 1) / 2)
            for name, cases in series.cases.groupby(series.cases[X].fillna("")):
                self._draw_row(chart, axes, series, cases, names.index(name) + shift)
        return chart

    def _draw_row(
        self, chart: Chart, axes: Axes, series: Series, cases: pd.DataFrame, place: float
    ) -> None:
        timed = cases[cases[Y].notna()]
        words = list(cases["status"][cases[Y].isna()].unique())
        start = end = axes.get_xlim()[0]
        if len(timed):
            value, end = timed[Y].median(), np.nanmax(timed[[Y, HIGH]].to_numpy(float))
            words.insert(0, quantity(value, self.unit))
            places = np.full(len(timed), place)
            axes.hlines(
                place, max(start, 0), value, series.colour, series.dashes, linewidth=1, alpha=0.6
            )
            is_dense = len(timed) > _MOST_MARKERS
            bars = _intervals(timed.assign(**{X: place}))
            axes.hlines(*bars, colors=series.colour, linewidth=3, rasterized=is_dense)
            (markers,) = axes.plot(
                timed[Y], places, series.marker, color=series.colour, rasterized=is_dense
            )
            if not is_dense:
                self.add_tips(chart, markers, timed)
        axes.annotate(
            shortened(", ".join(words), 40),
            (end, place),
            (6, 0),
            textcoords="offset points",
            va="center",
            fontsize=8.5,
            color="#333333" if len(timed) else series.colour,
            fontstyle="normal" if len(timed) else "italic",
        )
