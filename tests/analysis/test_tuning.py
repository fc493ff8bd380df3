import json
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from conftest import RUNNER

import assay
from assay.report import write_report
from assay.report.searches import importances, searches_of
from assay.report.study import Study

BOWL = """
plugin: tunable
variants: cpu.bowl
baseline: cpu.plain
sweep: {n: [10, 20]}
measure: {max_samples: 2}
tune:
  over: {a: {from: 1, to: 12, step: 1}, b: [2, 3, 4], label: ["<b>$x$", plain]}
  minimize: cost
  strategy: exhaustive
  write: best.json
"""


def test_report_of_a_search(sweep, tmp_path):
    results = assay.load(sweep(BOWL))
    winners = json.loads((tmp_path / "best.json").read_text())
    assert [(w["n"], w["a"], w["b"], w["cost"]) for w in winners] == [(10, 7, 3, 1), (20, 7, 3, 1)]

    figures = write_report([results], tmp_path / "page.html", tmp_path)
    assert sum("search" in path.name for path in figures) == 2
    assert sum("importance" in path.name for path in figures) == 2
    page = (tmp_path / "page.html").read_text()
    assert "cpu.bowl, n=20: of 72 configurations, the winner is a=7, b=3, label=" in page
    assert "&lt;b&gt;$x$" in page
    assert "<b>$x$" not in page

    for search in searches_of(Study("tunable", {"out": results})):
        assert search.ranked()["cost"].is_monotonic_increasing
        shares = importances(search)
        assert shares["a"] > 0.3 > shares["b"] >= shares["label"] == 0


@pytest.mark.parametrize("values", ["[2, 6]", "[1]"])
def test_report_of_a_search_with_little_to_show(sweep, tmp_path, values):
    has_winner = values == "[1]"
    yaml = "plugin: tunable\nvariants: cpu.faulty\nmeasure: {max_samples: 2}\n"
    path = sweep(yaml + f"tune: {{over: {{a: {values}}}}}", status=0 if has_winner else 1)
    write_report([assay.load(path)], tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert ("the winner is a=1" if has_winner else "none of 2 configurations") in page


def test_the_fastest_rows_of_a_large_sweep_are_on_the_page(sweep, tmp_path):
    results = assay.load(sweep("plugin: empty\nmeasure: {max_samples: 1}"))
    cases = pd.concat([results.cases.head(1)] * 4000, ignore_index=True)
    cases = cases.assign(case=cases.index, median_s=1.0 - 0.5 * (cases.index == 3999))
    write_report([replace(results, cases=cases)], tmp_path / "page.html")
    assert re.search('<td data-value="3999.0">', (tmp_path / "page.html").read_text())


@pytest.mark.skipif(
    not (RUNNER.parents[1] / "lib/assay/python_worker.so").exists(), reason="no Python worker"
)
def test_a_python_variant_takes_the_values_and_shares_its_references(write):
    file = write(
        "sums.py",
        """
        import assay, numpy as np
        plugin = assay.Plugin(n=64, parts=1)
        plugin.metric("distance")

        @plugin.inputs
        def inputs(rng, n):
            return {"x": rng.random((n, 12)), "scale": 2, "plan": {}}

        @plugin.reference
        def reference(x, scale):
            print("called", file=open("calls", "a"))
            return scale * x.sum(axis=1)

        @plugin.variant("cpu.whole", baseline=True)
        def whole(x, scale):
            return scale * x.sum(axis=1)

        @plugin.variant("cpu.parts")
        def in_parts(x, scale, plan, parts, case):
            assert plan.setdefault("parts", parts) == parts
            case.report("distance", abs(parts - 4))
            return scale * sum(part.sum(axis=1) for part in np.array_split(x, parts, axis=1))
        """,
    )

    def calls_with(count):
        Path("calls").write_text("")
        tune = {"over": {"parts": list(range(1, count + 1))}, "minimize": "distance"}
        cases = assay.run(file, tune=tune, measure={"max_samples": 2, "disturbed": "keep"}).cases
        assert list(cases.status) == ["ok"] * (count + 1)
        assert list(cases.parts[cases.run_best == 1]) == [4]
        return Path("calls").read_text().count("called")

    assert calls_with(5) == calls_with(12)
