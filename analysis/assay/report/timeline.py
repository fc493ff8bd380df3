"""When each kernel of a run was on the GPU."""

import pandas as pd
from matplotlib.axes import Axes

from assay.report import scales
from assay.report.chart import COLOURS, Chart, new_figure
from assay.report.study import FILE, Row, Study
from assay.report.text import quantity, shortened

_MOST_CHARTS = 12
_MOST_ROWS = 14
_MOST_TIPS = 80


def timelines_of(study: Study) -> list[Chart]:
    traces = {
        (label, number): trace
        for label, file in study.files.items()
        if not file.kernels.empty
        for number, trace in file.kernels.groupby("case")
    }
    keys = zip(study.cases[FILE], study.cases["case"], strict=True)
    traced = study.cases[pd.Series([key in traces for key in keys], study.cases.index, bool)]
    charts = [
        _draw(study, row, traces[row[FILE], row["case"]])
        for row in study.pick(traced, _MOST_CHARTS).to_dict("records")
    ]
    if left_out := len(traced) - len(charts):
        charts[-1].caption = f"runner show --kernels prints these and {left_out} more cases."
    return charts


def _draw(study: Study, case: Row, trace: pd.DataFrame) -> Chart:
    """A row for each name, in the order of their first launches."""
    longest = trace.groupby("name")["time_s"].sum().nlargest(_MOST_ROWS).index
    rows = trace.groupby(trace["name"].where(trace["name"].isin(longest), "others"), sort=False)
    title = f"case {case['case']}: {study.describe(case)}"
    name = f"{study.plugin}-kernels-of-case-{case['case']}"
    chart = Chart(name, title, new_figure(title, 0.75 + 0.24 * rows.ngroups))
    axes = chart.figure.add_subplot()
    end = (trace["start_s"] + trace["time_s"]).max()
    labels = []
    for place, (row_name, own) in enumerate(rows):
        _draw_row(chart, axes, place, own)
        count = f" ×{len(own)}" if len(own) > 1 else ""
        labels.append(
            f"{shortened(str(row_name), 24)}{count}: {quantity(own['time_s'].sum(), 's')}"
        )
    axes.set(xlim=(0, 1.01 * end or 1e-6), ylim=(len(labels) - 0.5, -0.5))
    axes.set_xlabel("time since the first launch")
    axes.set_yticks(range(len(labels)), labels, fontsize=8.5)
    axes.grid(visible=False, axis="y")
    scales.tick_quantities(axes.xaxis, "s", log=False, most=6)
    return chart


def _draw_row(chart: Chart, axes: Axes, place: int, launches: pd.DataFrame) -> None:
    colour = COLOURS[0] if launches["kind"].iloc[0] == "kernel" else COLOURS[4]
    is_dense = len(launches) > _MOST_TIPS
    spans = list(zip(launches["start_s"], launches["time_s"], strict=True))
    # The edge keeps a brief launch visible.
    axes.broken_barh(
        spans, (place - 0.35, 0.7), color=colour, linewidth=0.1 if is_dense else 0.5
    ).set_rasterized(is_dense)
    if not is_dense:
        middles = launches["start_s"] + launches["time_s"] / 2
        (markers,) = axes.plot(
            middles, [place] * len(middles), "s", color=colour, alpha=0.01, ms=10
        )
        chart.add_tips(markers, [_tip(row) for row in launches.to_dict("records")])


def _tip(launch: Row) -> str:
    facts = [f"{quantity(launch['time_s'], 's')}, after a gap of {quantity(launch['gap_s'], 's')}"]
    if launch["kind"] != "kernel":
        return f"{launch['name']} of {quantity(launch['bytes'], 'B')}: {facts[0]}"
    grid, block = (" × ".join(str(launch[f"{of}_{a}"]) for a in "xyz") for of in ("grid", "block"))
    facts += [
        f"{grid} blocks of {block}",
        f"{launch['registers']} registers, {quantity(launch['shared_bytes'], 'B')} shared",
        f"occupancy {quantity(launch['occupancy'], '%')}",
    ]
    return f"{launch['name']}: {'; '.join(facts)}"
