"""Each case's sentence, and a table of what the probes found."""

import re
from xml.etree.ElementTree import Element

from assay.report.markup import tag
from assay.report.study import Study
from assay.report.tables import probe_table
from assay.results import Results

_MOST_SENTENCES = 100
_FOUND = re.compile(
    r"run_(launches|busy_s|gaps_s|cycles|instructions|energy.*|power_w|(dram|stall)_.*"
    r"|.*(occupancy|_hit_rate|_use|_misses))"
)


def explanations_of(study: Study) -> list[Element]:
    if "run_explanation" not in study.cases:
        return []
    cases = study.cases[study.cases["run_explanation"].fillna("") != ""]
    if cases.empty:
        return []
    items = [
        tag("li", tag("b", f"case {row['case']}, {study.describe(row)}: "), row["run_explanation"])
        for row in cases.head(_MOST_SENTENCES).to_dict("records")
    ]
    if len(cases) > _MOST_SENTENCES:
        items.append(tag("li", f"runner show prints {len(cases) - _MOST_SENTENCES} more."))
    named = [name for file in study.files.values() for name in _named_counters(file)]
    found = [
        name
        for name in map(str, cases)
        if name in named or _FOUND.fullmatch(name)
        if (cases[name].notna() & (cases[name] != "")).any()
    ]
    table = [probe_table(study, cases, ["run_bound", *found])] if found else []
    return [tag("ul", *items), *table]


def _named_counters(file: Results) -> list[str]:
    line = re.search("^measure.counters = (.*)", str(file.attrs.get("plan", "")), re.MULTILINE)
    return ["run_" + re.sub(r"\W", "_", name) for name in line[1].split(", ")] if line else []
