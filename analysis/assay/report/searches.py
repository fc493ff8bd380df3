"""What the page says of a search: its best rows, its progress, and which parameters matter."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from assay.report import scales
from assay.report.chart import COLOURS, Chart, new_figure
from assay.report.study import FILE, Row, Study
from assay.report.text import quantity
from assay.report.titles import title_of

_MOST_DOTS = 2000


@dataclass(frozen=True)
class Search:
    study: Study
    label: str
    cases: pd.DataFrame  # In the order tried.
    tuned: list[str]
    objective: str
    sign: int  # -1 if more is better.

    def ranked(self) -> pd.DataFrame:
        """The winner, the other finalists, and then the rest that have a value."""
        cases = self.cases[(self.cases["status"] == "ok") & self.cases[self.objective].notna()]
        is_finalist = (cases["run_playoff"] == self.cases["run_score"].count()) & self.has_winner()
        keys = (self.sign * cases[self.objective], cases["run_best"] * is_finalist == 0)
        return cases.iloc[np.lexsort((*keys, ~is_finalist))]

    def has_winner(self) -> bool:
        """A resumed search may have found rivals that its winner has yet to meet."""
        playoffs = self.cases.loc[self.cases["run_best"] == 1, "run_playoff"]
        return bool((playoffs == self.cases["run_score"].count()).any())

    def value_text(self, value: float) -> str:
        return quantity(value, self.study.units.get(self.objective, ""))

    def conclusion(self) -> str:
        ranked = self.ranked()
        if ranked.empty:
            return f"{self.label}: none of {len(self.cases)} configurations succeeded."
        best: Row = ranked.iloc[0].to_dict()
        return (
            f"{self.label}: of {len(self.cases)} configurations,"
            f" {'the winner' if self.has_winner() else 'the best so far'} is"
            f" {self.study.describe(best, self.tuned)}, with a {title_of(self.objective)} of"
            f" {self.value_text(best[self.objective])}."
        )


def searches_of(study: Study) -> Iterator[Search]:
    if "run_choice" not in study.cases:
        return
    candidates = study.cases[study.cases["run_choice"].fillna("") != ""]
    for (label, _, _), cases in candidates.groupby([FILE, "run_group", "variant"]):
        attrs, first = study.files[str(label)].attrs, cases.iloc[0].to_dict()
        goal, objective = attrs["objective"].split()
        tuned = attrs["tuned"].split(",")
        others = [name for name in study.axes if name not in tuned]
        yield Search(
            study,
            study.describe(first, ["variant", *others, *([FILE] if len(study.files) > 1 else [])]),
            cases,
            [name for name in tuned if name not in first["ignored"].split(",")],
            objective,
            -1 if goal == "maximize" else 1,
        )


def progress_chart(search: Search) -> Chart:
    name = title_of(search.objective)
    title = f"The best {name} against evaluations ({search.label})"
    chart = Chart(f"{search.study.plugin}-search", title, new_figure(title, 3.0))
    axes = chart.figure.add_subplot()
    scores = search.cases["run_score"].to_numpy(float)
    counts = np.arange(1, len(scores) + 1)
    shown = np.flatnonzero(np.isfinite(scores))[:: -(-len(scores) // _MOST_DOTS)]
    (dots,) = axes.plot(counts[shown], scores[shown], "o", color="#9a9a9a", markersize=3)
    rows = search.cases.iloc[shown].to_dict("records")
    describe = search.study.describe
    chart.add_tips(
        dots, [f"{describe(r, search.tuned)}: {search.value_text(r['run_score'])}" for r in rows]
    )
    best = search.sign * np.fmin.accumulate(search.sign * scores)
    axes.step(counts, best, where="post", color=COLOURS[0], linewidth=2)
    if scales.spans(scores, 4):
        axes.set_yscale("log")
        axes.yaxis.set_minor_formatter(FuncFormatter(lambda value, _: _minor_text(search, value)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: search.value_text(value)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="evaluations", ylabel=name)
    chart.caption = "Each dot is a configuration, as the search saw it."
    if failed := int(np.isnan(scores).sum()):
        chart.caption += f" {failed} failed, and have none."
    return chart


def _minor_text(search: Search, value: float) -> str:
    return search.value_text(value) if f"{value:e}"[0] in "25" else ""


def importances(search: Search) -> "pd.Series[float]":
    """For each parameter, the share of the ranks' variance that the others cannot explain.

    A search favours what is fast, so its parameters are not independent. Hence each is left out of
    an additive fit in turn, with an allowance for what any further term gains by chance.
    """
    ranks = (search.sign * search.cases["run_score"]).rank(na_option="bottom").to_numpy(float)
    levels = {}
    for name in search.tuned:
        column = search.cases[name]
        if pd.api.types.is_numeric_dtype(column) and column.nunique() > 8:
            column = pd.qcut(column, 6, duplicates="drop")
        levels[name] = pd.get_dummies(column).to_numpy(float)

    def unexplained(names: list[str]) -> float:
        terms = np.hstack([np.ones((len(ranks), 1)), *(levels[name] for name in names)])
        weights, _, used, _ = np.linalg.lstsq(terms, ranks, rcond=None)
        spare = len(ranks) - used
        return float(((ranks - terms @ weights) ** 2).sum() / spare) if spare >= 3 else np.nan

    whole, total = unexplained(search.tuned), unexplained([])
    if np.isnan(whole) or total < 1e-9:
        return pd.Series(dtype=float)
    shares = {
        name: (unexplained([other for other in search.tuned if other != name]) - whole) / total
        for name in search.tuned
    }
    return pd.Series(shares).clip(0, 1).sort_values()


def importance_charts(search: Search) -> list[Chart]:
    """None if the evaluations are too few to tell."""
    shares = importances(search)
    if shares.empty:
        return []
    title = f"Which parameters matter ({search.label})"
    figure = new_figure(title, 0.8 + 0.28 * len(shares))
    axes = figure.add_subplot()
    axes.barh(list(shares.index), shares, color=COLOURS[0])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", visible=False)
    axes.set(xlabel="share of the ranking that it alone explains", xlim=(0, None))
    caption = "Among those tried. What parameters do only in combination is left out."
    return [Chart(f"{search.study.plugin}-importance", title, figure, caption)]
