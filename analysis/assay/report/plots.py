"""What to plot: the experiments' `plot` entries, or sensible ones."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import yaml

from assay.report.intervals import has_interval
from assay.report.study import Study


@dataclass(frozen=True)
class Plot:
    x: str
    y: str
    series: tuple[str, ...]
    title: str = ""


class _TextLoader(yaml.SafeLoader):
    """As in the runner, `on` and `010` are text; only `<<` and null are special."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        start: [(tag, form) for tag, form in resolvers if tag.endswith((":merge", ":null"))]
        for start, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def default_plot(study: Study) -> Plot:
    """Time against the numeric axis with the most values, or else against the variant."""
    cases = study.cases
    swept = [
        name
        for name in study.axes
        if name != "seed" and pd.api.types.is_numeric_dtype(cases[name])
        if any(
            file.cases[name].nunique() > 1 for file in study.files.values() if name in file.cases
        )
    ]
    if not swept:
        return Plot("variant", "median_s", ())
    return Plot(max(swept, key=lambda name: cases[name].nunique()), "median_s", ("variant",))


def asked_plots(study: Study) -> tuple[list[Plot], list[str]]:
    """Those of the experiments, and why any were left out."""
    default = default_plot(study)
    plots: list[Plot] = []
    complaints = []
    for label, file in study.files.items():
        try:
            entries = _entries(str(file.attrs.get("experiment", "")))
        except (yaml.YAMLError, RecursionError) as error:
            complaints.append(f"The plot entries of {label} cannot be read: {error}")
            continue
        for plot in (_read_entry(entry, default) for entry in entries):
            if complaint := _complaint(study, plot):
                complaints.append(
                    f"The plot of {plot.y} against {plot.x} is left out: {complaint}."
                )
            elif plot not in plots:
                plots.append(plot)
    return plots, complaints


def plots_of(study: Study) -> tuple[list[Plot], list[str]]:
    """Likewise, but at least one."""
    default = default_plot(study)
    plots, complaints = asked_plots(study)
    if not plots:
        plots.append(default)
        if study.has_values("items_per_s") and default.x != "variant":
            plots.append(replace(default, y="items_per_s"))
    elif not any(has_interval(plot.y) for plot in plots):
        plots.append(replace(plots[0], y="median_s", title=""))
    return plots, complaints


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _entries(experiment: str) -> list[dict[str, Any]]:
    # PyYAML refuses a tab between tokens, which YAML and the runner allow.
    document = yaml.load(experiment.replace("\t", " "), _TextLoader)
    entries = _listed(document.get("plot")) if isinstance(document, dict) else []
    return [entry for entry in entries if isinstance(entry, dict)]


def _read_entry(entry: dict[str, Any], default: Plot) -> Plot:
    return Plot(
        x=str(entry.get("x") or default.x),
        y=str(entry.get("y") or default.y),
        series=tuple(map(str, _listed(entry.get("series")))),
        title=str(entry.get("title") or ""),
    )


def _complaint(study: Study, plot: Plot) -> str:
    for column in (plot.x, plot.y, *plot.series):
        if column not in study.cases:
            return f"there is no column {column}"
    if not pd.api.types.is_numeric_dtype(study.cases[plot.y]):
        return f"{plot.y} is not a number"
    if study.ok.any() and not study.has_values(plot.y):
        return f"no case reported {plot.y}"
    return ""
