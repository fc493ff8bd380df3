"""Puts the page together."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from xml.etree.ElementTree import Element, tostring

from assay.report import tables
from assay.report.anonymous import anonymous
from assay.report.chart import Chart
from assay.report.explanations import explanations_of
from assay.report.markup import tag
from assay.report.pictures import pictures_of
from assay.report.plots import asked_plots, plots_of
from assay.report.roofline import rooflines_of
from assay.report.sample_charts import phase_charts, spread_charts
from assay.report.searches import importance_charts, progress_chart, searches_of
from assay.report.study import Study, label_files
from assay.report.sweep_charts import sweep_charts
from assay.report.timeline import timelines_of
from assay.results import Results

_MOST_SEARCHES = 12
_PLOTS = (
    "Bars are 95% intervals of the median, where they are longer than the markers. "
    "Point at a marker for its case."
)
_BANDWIDTH = (
    "The bytes that each variant declares, over its time and the measured limit of its own device. "
    "Data that stays in a cache can pass 100%."
)
_PEAK = (
    "The operations that each variant declares, over its time and the measured peak of its own "
    "device for their precision."
)
_ROOFLINE = (
    "No case can lie above the roof of its precision, unless its data stays in a cache. A filled "
    "marker has the bytes that counters saw move, and a hollow one those that the plugin declares."
)
_TIMELINE = (
    "One run of each case, as it was traced. Tracing slows launches, so the gaps are wider than "
    "when it was timed. Point at a bar for its launch."
)
_SAMPLES = (
    "Each dot is a sample, with the first at the top of its row; the box holds the middle half. "
    "Of a long run, a hundred are drawn, and the extremes."
)


def is_report(html: bytes) -> bool:
    """By what the pages of every release have, and hardly any other."""
    has_policy = b"default-src 'none'; img-src data:; style-src 'unsafe-inline';" in html[:1000]
    return has_policy and b'<table class="machines">' in html


class Page:
    def __init__(self, files: Sequence[Results]) -> None:
        self.charts: list[Chart] = []
        self._files = anonymous(label_files(files))
        self._links: list[Element] = []
        self._sections: list[Element] = []
        plugins = {label: file.cases["plugin"].unique() for label, file in self._files.items()}
        names = list(dict.fromkeys(name for own in plugins.values() for name in own))
        for plugin in names:
            own = {label: file for label, file in self._files.items() if plugin in plugins[label]}
            self._add_study(Study(plugin, own), f"{plugin}: " if len(names) > 1 else "")
        self._add_section("Machine", tables.machine_table(self._files), *self._experiments())
        self.html = "<!DOCTYPE html>\n" + tostring(self._root(), "unicode", "html") + "\n"

    def _add_section(self, title: str, *content: Element, width: str = "full") -> None:
        anchor = f"section-{len(self._links)}"
        self._links.append(tag("a", title, href=f"#{anchor}"))
        self._sections.append(tag("section", tag("h2", title), *content, id=anchor, class_=width))

    def _add_figures(
        self, title: str, notes: Sequence[str], charts: Sequence[Chart], *others: Element
    ) -> None:
        figures = list(others)
        for chart in charts:
            self.charts.append(chart)
            caption = [tag("figcaption", chart.caption)] if chart.caption else []
            figures.append(tag("figure", chart.svg(len(self.charts)), *caption))
        if figures:
            paragraphs = [tag("p", note) for note in notes if note]
            grid = tag("div", *figures, class_="figures")
            self._add_section(title, *paragraphs, grid, width="full" if figures[1:] else "half")

    def _add_study(self, study: Study, prefix: str) -> None:
        if self._add_searches(study, prefix):
            plots, complaints = asked_plots(study)
            charts = [chart for plot in plots for chart in sweep_charts(study, plot)]
            self._add_figures(prefix + "Plots", [_PLOTS, *complaints], charts)
        else:
            self._add_sweep(study, prefix)
        if explanations := explanations_of(study):
            self._add_section(prefix + "Why", *explanations)
        self._add_figures(prefix + "Roofline", [_ROOFLINE], rooflines_of(study))
        self._add_figures(prefix + "Kernels", [_TIMELINE], timelines_of(study))
        charts, trajectories, note = pictures_of(study)
        players = [trajectory.player() for trajectory in trajectories]
        self._add_figures(prefix + "Saved arrays", [note], charts, *players)
        self._add_figures(prefix + "Phases", [], phase_charts(study))
        self._add_figures(prefix + "Samples", [_SAMPLES], spread_charts(study))
        shared = tables.shared_settings(study, ["seed", *study.parameters, "cache"])
        self._add_section(prefix + "Cases", tag("p", shared), *tables.case_table(study))

    def _add_searches(self, study: Study, prefix: str) -> bool:
        searches = list(searches_of(study))
        content = []
        for search in searches[:_MOST_SEARCHES]:
            content += [tag("p", search.conclusion())]
            content += [tables.rows_table(study, search.ranked().head(10))]
        if searches[_MOST_SEARCHES:]:
            more = len(searches) - _MOST_SEARCHES
            content.append(tag("p", f"runner show prints {more} more searches."))
        if searches:
            self._add_section(prefix + "Winners", *content)
        charts = [
            chart
            for search in searches[:_MOST_SEARCHES]
            if not search.ranked().empty
            for chart in (progress_chart(search), *importance_charts(search))
        ]
        self._add_figures(prefix + "Search", [], charts)
        return bool(searches)

    def _add_sweep(self, study: Study, prefix: str) -> None:
        plots, complaints = plots_of(study)
        notes = [tables.shared_settings(study, study.chosen), _PLOTS]
        if study.baseline and not study.has_values("speedup"):
            notes.append(f"There are no speed-ups, for want of a time of {study.baseline} to use.")
        charts = [chart for plot in plots for chart in sweep_charts(study, plot)]
        self._add_figures(prefix + "Plots", notes + complaints, charts)

        speedup = f"Over {study.baseline}, in the same file with the same parameters."
        for title, column, note in (
            ("Speed-up", "speedup", speedup),
            ("Against the other build", "run_ratio", "Below 1×, this build is faster."),
            ("Bandwidth", "run_bandwidth_share", _BANDWIDTH),
            ("Compute", "run_compute_share", _PEAK),
            ("Energy", "run_energy_j", "Of one run, with the power of the idle device."),
        ):
            if study.has_values(column) and all(plot.y != column for plot in plots):
                charts = sweep_charts(study, replace(plots[0], y=column, title=""))
                self._add_figures(prefix + title, [note], charts)

    def _experiments(self) -> list[Element]:
        return [
            tag(
                "details",
                tag("summary", f"The experiment and command of {label}"),
                *(tag("pre", str(file.attrs.get(key, ""))) for key in ("experiment", "command")),
            )
            for label, file in self._files.items()
        ]

    def _header(self, title: str) -> Element:
        files = self._files.values()
        descriptions = dict.fromkeys(str(file.attrs.get("description", "")) for file in files)
        header = tag("header", tag("h1", title), *(tag("p", text) for text in descriptions if text))
        for label, file in self._files.items():
            counts = file.cases["status"].value_counts()
            facts = [", ".join(f"{count} {name}" for name, count in counts.items()) or "no cases"]
            for column in ("gpu", "cpu"):
                facts += dict.fromkeys(map(str, file.machines.get(column, [])))
            facts.append(str(file.attrs.get("started", "")))
            header.append(tag("p", tag("b", label), ": " + " · ".join(filter(None, facts))))
            if remarks := tables.remarks_on(file):
                header.append(tag("ul", *remarks, class_="remarks"))
        return header

    def _root(self) -> Element:
        names = (str(file.attrs.get("name") or label) for label, file in self._files.items())
        title = ", ".join(dict.fromkeys(names))
        script = _asset("table.js") + _asset("player.js")
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        # The page fetches nothing, and runs no script but this one.
        policy = (
            f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
            f"script-src 'sha256-{digest}'"
        )
        head = tag(
            "head",
            tag("meta", charset="utf-8"),
            tag("meta", http_equiv="Content-Security-Policy", content=policy),
            tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
            tag("title", title),
            tag("style", _asset("page.css")),
        )
        body = tag(
            "body",
            self._header(title),
            tag("nav", *self._links),
            tag("main", *self._sections),
            tag("script", script),
        )
        return tag("html", head, body, lang="en")


def _asset(name: str) -> str:
    return resources.files("assay.report").joinpath(name).read_text("utf-8")
