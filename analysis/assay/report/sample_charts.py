"""Charts of the samples, with a row for each case: their phases, and their spread."""

import textwrap
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from assay.report import scales
from assay.report.chart import COLOURS, Chart, new_figure
from assay.report.study import FILE, IS_BOUND, Row, Study, group_numbers
from assay.report.text import quantity, shortened

_MOST_CASES = 48
_CASES_A_CHART = 12
_MOST_DOTS = 100
_REST = "outside any phase"


def phase_charts(study: Study) -> list[Chart]:
    phased = {
        label: file.samples["case"][file.samples[file.phases].notna().any(axis=1)].unique()
        for label, file in study.files.items()
        if file.phases
    }
    has_phases = pd.Series(False, index=study.cases.index)
    for label, numbers in phased.items():
        has_phases |= (study.cases[FILE] == label) & study.cases["case"].isin(numbers)
    if not has_phases.any():
        return []
    names = list(dict.fromkeys(name for file in study.files.values() for name in file.phases))
    colours = {name: COLOURS[index % len(COLOURS)] for index, name in enumerate(names)}
    colours[_REST] = "#d9d9d9"

    charts = []
    would_have = ~study.ok & study.cases["variant"].isin(study.cases["variant"][has_phases])
    for rows, caption in _pages(study, study.cases[has_phases | would_have]):
        means = [_mean_phases(study, row) for row in rows]
        used = [name for name in colours if any(mean.get(name, 0) > 0 for mean in means)]
        legend = [(Patch(color=colours[name]), name) for name in used]
        chart, axes = _new_chart(study, rows, "phases", "share of the mean time", legend)
        for place, mean in enumerate(means):
            if total := sum(mean.values()):
                shares = np.array(list(mean.values())) / total
                colour = [colours[name] for name in mean]
                axes.barh(place, shares, 0.7, shares.cumsum() - shares, color=colour)
                _note_beside(axes, place, quantity(total, "s"))
        axes.set_xlim(0, 1)
        scales.tick_quantities(axes.xaxis, "%", log=False, most=5)
        chart.caption = caption
        charts.append(chart)
    return charts


def spread_charts(study: Study) -> list[Chart]:
    if not study.ok.any():
        return []
    colours = group_numbers(study.cases, ["variant"]).groupby(study.cases["variant"]).first()
    charts = []
    for rows, caption in _pages(study, study.cases):
        chart, axes = _new_chart(study, rows, "samples", "time over the case's median")
        ends = [0.99, 1.01]
        for place, row in enumerate(rows):
            times = _samples_of(study, row)["time_s"].to_numpy(float)
            times = times[np.isfinite(times) & (times > 0)]
            if times.size:
                ratios = times / np.median(times)
                _draw_spread(axes, place, ratios, COLOURS[colours[row["variant"]] % len(COLOURS)])
                median = ("≤ " if row[IS_BOUND] else "") + quantity(row["median_s"], "s")
                _note_beside(axes, place, f"{median}\nn={times.size}")
                ends += [ratios.min(), ratios.max()]
        _set_ratio_axis(axes, min(ends), max(ends))
        chart.caption = caption
        charts.append(chart)
    return charts


def _pages(study: Study, cases: pd.DataFrame) -> Iterator[tuple[Sequence[Row], str]]:
    """The rows of each chart, and its caption. Like cases of different files are neighbours."""
    picked = study.pick(cases, _MOST_CASES)
    order = picked.assign(
        _first=group_numbers(picked, study.axes), _second=group_numbers(picked, ["variant"])
    )
    rows = order.sort_values(["_first", "_second"], kind="stable").to_dict("records")
    for start in range(0, len(rows), _CASES_A_CHART):
        is_cut = len(rows) < len(cases) and start + _CASES_A_CHART >= len(rows)
        caption = f"These are {len(rows)} of {len(cases)} cases, from across the sweep."
        yield rows[start : start + _CASES_A_CHART], caption if is_cut else ""


def _samples_of(study: Study, row: Row) -> pd.DataFrame:
    samples = study.files[row[FILE]].samples
    return samples[samples["case"] == int(row["case"])]


def _mean_phases(study: Study, row: Row) -> dict[str, float]:
    """Means, since medians would not add up to the whole."""
    samples = _samples_of(study, row)
    if samples.empty:
        return {}
    phases = study.files[row[FILE]].phases
    means = {name: float(samples[name].fillna(0).mean()) for name in phases}
    means[_REST] = float(samples["time_s"].mean()) - sum(means.values())
    return {name: mean for name, mean in means.items() if mean > 0}


def _new_chart(
    study: Study,
    rows: Sequence[Row],
    name: str,
    label: str,
    legend: Sequence[tuple[Artist, str]] = (),
) -> tuple[Chart, Axes]:
    labels = [
        textwrap.wrap(shortened(f"{row['case']}: {study.describe(row)}", 96), 32) for row in rows
    ]
    height = 0.6 + len(rows) * (0.08 + 0.13 * max(2, *map(len, labels)))
    chart = Chart(f"{study.plugin}-{name}", name, new_figure(name, height, legend))
    axes = chart.figure.add_subplot()
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=label)
    axes.set_yticks(range(len(rows)), ["\n".join(lines) for lines in labels], fontsize=8)
    axes.grid(visible=False, axis="y")
    for place, row in enumerate(rows):
        if row["status"] != "ok":
            axes.text(
                0.03,
                place,
                shortened(row["status"], 20),
                transform=axes.get_yaxis_transform(),
                va="center",
                color="#a33b00",
                fontstyle="italic",
            )
    return chart, axes


def _note_beside(axes: Axes, place: int, text: str) -> None:
    axes.text(1.03, place, text, transform=axes.get_yaxis_transform(), va="center", fontsize=8)


def _draw_spread(axes: Axes, place: int, ratios: scales.Numbers, colour: str) -> None:
    """A box over the middle half, and the samples from first at the top to last at the bottom."""
    first, third = np.quantile(ratios, [0.25, 0.75])
    axes.barh(place, third - first, 0.76, first, color=colour, alpha=0.25)
    evenly = np.linspace(0, len(ratios) - 1, min(len(ratios), _MOST_DOTS)).astype(int)
    shown = np.unique([*evenly, ratios.argmin(), ratios.argmax()])
    offsets = 0.66 * ((shown + 0.5) / len(ratios) - 0.5)
    size = 3.5 if len(shown) > 20 else 6
    axes.plot(ratios[shown], place + offsets, ".", color=colour, markersize=size, markeredgewidth=0)


def _set_ratio_axis(axes: Axes, low: float, high: float) -> None:
    margin = (high / low) ** 0.05
    axes.set(xscale="log", xlim=(low / margin, high * margin))
    axes.axvline(1, color="#666666", linewidth=0.8)
    if high > 5 * low:
        scales.tick_quantities(axes.xaxis, "×", log=True, most=5)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.4g}×"))
