"""The page's tables and lists: the cases, their messages, and the machines."""

import math
from collections.abc import Callable, Mapping, Sequence
from xml.etree.ElementTree import Element

import pandas as pd

from assay.report.markup import tag
from assay.report.study import FILE, IS_BOUND, Row, Study
from assay.report.text import case_list, quantity, value_text
from assay.report.titles import machine_title, title_of
from assay.results import Results

_MOST_ROWS = 3000
_MOST_MESSAGES = 30
_RATES = ("items_per_s", "bytes_per_s", "run_operations_per_s")
_FIGURES = (*_RATES, "run_bandwidth_share", "run_compute_share", "speedup")
_RESOURCES = ("run_registers", "run_spill_bytes", "run_shared_bytes")
_UNKNOWN_COUNT = 2**63 - 1
_HEADINGS = {
    "run_bandwidth_share": "of limit",
    "run_compute_share": "of peak",
    "run_ratio": "ratio",
}
_MACHINE_UNITS = {
    "int8_operations_per_s": "OP/s",
    "operations_per_s": "FLOP/s",
    "bytes_per_s": "B/s",
    "bytes": "B",
    "_s": "s",
}
_DEBUG_HINT = "; to debug: "

_Column = tuple[str, Callable[[Row], Element]]


def case_table(study: Study) -> list[Element]:
    cases = study.cases
    notes = []
    if len(cases) > _MOST_ROWS:
        fastest = cases[study.ok].nsmallest(_MOST_ROWS // 4, "median_s")
        wanted = pd.concat([cases[~study.ok].head(_MOST_ROWS // 2), fastest])
        others = cases.drop(index=wanted.index).head(_MOST_ROWS - len(wanted))
        cases = pd.concat([wanted, others]).sort_index()
        note = f"These are {len(cases)} of {len(study.cases)} cases, with the fastest among them;"
        notes.append(tag("p", note + " runner show --format csv prints them all."))
    search = tag(
        "input", type="search", placeholder="Filter the rows", aria_label="Filter the rows"
    )
    return [*notes, rows_table(study, cases, search)]


def rows_table(study: Study, cases: pd.DataFrame, *controls: Element) -> Element:
    return _table(_case_columns(study), cases, *controls)


def probe_table(study: Study, cases: pd.DataFrame, names: Sequence[str]) -> Element:
    columns = [_stored(name) for name in _naming(study)]
    for name in names:
        is_number = pd.api.types.is_numeric_dtype(cases[name])
        columns.append(_figure(study, name) if is_number else _stored(name))
    return _table(columns, cases.head(_MOST_ROWS))


def _table(columns: Sequence[_Column], cases: pd.DataFrame, *controls: Element) -> Element:
    headings = [tag("th", tag("button", title, type="button"), scope="col") for title, _ in columns]
    rows = [
        tag(
            "tr",
            *(cell(row) for _, cell in columns),
            **({} if row["status"] == "ok" else {"class_": "failed", "title": row["message"]}),
        )
        for row in cases.to_dict("records")
    ]
    table = tag("table", tag("thead", tag("tr", *headings)), tag("tbody", *rows))
    return tag("div", *controls, tag("div", table, class_="scroll"), class_="cases")


def _cell(value: object, text: str) -> Element:
    """A number sorts by its value, however it is shown."""
    if isinstance(value, int | float):
        return tag("td", text, data_value="" if math.isnan(value) else repr(float(value)))
    return tag("td", text)


def _heading(name: str) -> str:
    return _HEADINGS.get(name, title_of(name))


def _stored(name: str) -> _Column:
    return _heading(name), lambda row: _cell(row[name], value_text(row[name]))


def _figure(study: Study, name: str) -> _Column:
    unit = study.units.get(name, "")
    sign = "≤ " if name == "median_s" else "≥ " if name in _RATES else ""

    def cell(row: Row) -> Element:
        text = quantity(row[name], unit)
        return _cell(row[name], sign + text if row[IS_BOUND] and text else text)

    return _heading(name), cell


def _interval(low: str, high: str, unit: str) -> _Column:
    def cell(row: Row) -> Element:
        text = f"{quantity(row[low], unit)} – {quantity(row[high], unit)}"
        return _cell(row[low], "" if math.isnan(row[low]) else text)

    return "95% interval", cell


def _naming(study: Study) -> list[str]:
    files = [FILE] if len(study.files) > 1 else []
    return [*files, "case", "variant", *study.axes]


def _case_columns(study: Study) -> list[_Column]:
    def figures(*names: str) -> list[_Column]:
        return [_figure(study, name) for name in names if study.has_values(name)]

    columns = [_stored(name) for name in (*_naming(study), "status")]
    columns += [_figure(study, "median_s"), _interval("ci_low_s", "ci_high_s", "s")]
    if "run_verdict" in study.cases:
        columns += [_figure(study, "run_ratio"), _interval("run_ratio_low", "run_ratio_high", "×")]
        columns.append(_stored("run_verdict"))
    columns += figures(*_FIGURES, *_RESOURCES, "run_energy_j", "run_power_w")
    columns += [_stored(name) for name in ["samples"] if name in study.cases]
    return columns + figures(*study.metrics)


def shared_settings(study: Study, names: Sequence[str]) -> str:
    """A sentence on those of the settings that have one value, or nothing."""
    first = study.cases.iloc[0]
    names = [name for name in names if name in study.cases]
    values = {name: value_text(first[name]) for name in names if not study.varies(name)}
    shared = ", ".join(f"{name}={value}" for name, value in values.items() if value)
    return f"All cases of {study.plugin} have {shared}." if shared else ""


def remarks_on(file: Results) -> list[Element]:
    """Why its times may be doubted, and each message once."""
    cases = file.cases
    remarks = []
    if not file.complete:
        planned = file.attrs["planned_cases"]
        if planned == _UNKNOWN_COUNT:
            planned = "the"
        remarks.append(f"Incomplete: {len(cases)} of {planned} cases were run.")
    if "gpu_timer_error" in file.machines and (file.machines["gpu_timer_error"] > 1).any():
        remarks.append("Warning: the GPU's timer failed its check on kernels of known duration.")
    used = file.machines.iloc[cases["machine"].unique()] if "machine" in cases else file.machines
    for column, what in ("hostname", "machine"), ("build", "build of the plugin"):
        if column in used and len(set(used[column]) - {""}) > 1:
            remarks.append(f"Warning: the cases come from more than one {what}.")

    # Each has its own command to debug it, which would make all messages differ.
    causes = cases["message"].map(lambda text: text.rsplit(_DEBUG_HINT, 1)[0]).astype(object)
    notes = [(cases["status"].astype(object) + ": " + causes)[causes != ""]]
    if "run_throttled_by" in cases:
        throttled = cases["run_throttled_by"][cases["run_throttled_by"] != ""].astype(object)
        notes.insert(0, "warning: the GPU was throttled: " + throttled)
    if "run_upper_bound" in cases:
        causes = cases["run_disturbed_by"][cases["run_upper_bound"] == 1].astype(object)
        notes.insert(0, "warning: only an upper bound, since it was disturbed by " + causes)
    if "run_inputs" in cases:
        repeated = cases.index[cases["run_inputs"] == "same"]
        notes.append(pd.Series("every sample had the same inputs", repeated, object))
    if "run_missing" in cases:
        notes.append("note: " + cases["run_missing"][cases["run_missing"] != ""].astype(object))
    if "run_other_processes" in cases:
        shared = cases.index[cases["run_other_processes"] > 0]
        notes.insert(0, pd.Series("warning: another process was using the GPU", shared, object))
    numbers_of: dict[str, list[int]] = {}
    for texts in notes:
        for number, text in zip(texts.index, texts, strict=True):
            numbers_of.setdefault(text, []).append(number)
    for text, numbers in list(numbers_of.items())[:_MOST_MESSAGES]:
        remarks.append(f"{case_list(numbers)}: {text}")
    if len(numbers_of) > _MOST_MESSAGES:
        remarks.append(f"runner show prints {len(numbers_of) - _MOST_MESSAGES} more messages.")
    return [tag("li", remark) for remark in remarks]


def machine_table(files: Mapping[str, Results]) -> Element:
    """A column for each machine and library."""
    machines = [
        (label, row) for label, file in files.items() for row in file.machines.to_dict("records")
    ]
    rows = [tag("tr", tag("th", "file"), *(tag("td", label) for label, _ in machines))]
    for name in dict.fromkeys(name for _, row in machines for name in row if name != "machine"):
        texts = [_machine_text(str(name), row.get(name)) for _, row in machines]
        if any(texts):
            differs = {"class_": "differs"} if len(set(texts)) > 1 else {}
            heading = tag("th", machine_title(str(name)))
            rows.append(tag("tr", heading, *(tag("td", text) for text in texts), **differs))
    return tag("div", tag("table", *rows, class_="machines"), class_="scroll")


def _machine_text(name: str, value: object) -> str:
    if not isinstance(value, int | float):
        return value_text(value)
    for ending, unit in _MACHINE_UNITS.items():
        if name.endswith(ending):
            return quantity(value, unit) if value else ""
    return quantity(value) if isinstance(value, float) else str(value)
