"""A user's own Python plugin in the studio."""

import sys

import numpy as np
import pytest
from conftest import ROOT

PLUGIN = """
import assay, numpy as np
plugin = assay.Plugin(n=4, fault="")
plugin.showcase(n=3, fault="a, b: c")

@plugin.inputs
def inputs(rng, n):
    return {"x": np.arange(2 * n, dtype=np.float32).reshape(n, 2)}

@plugin.reference
def reference(x):
    return x + 1

@plugin.variant("cpu.plain")
def plain(x):
    return x + 1

@plugin.show
def show(x, out, fault):
    faults = {"bare": out, "flat": assay.Field("", out[0]), "real": assay.Labels("", out)}
    return faults[fault] if fault else [
        assay.Labels("a", x.astype(int).T),
        assay.Field("b", out, low=-1, high=9, edges=(1, 2, 4, 3)),
        assay.Points("c", out, headings=x * [0, -1]),
    ]
"""


def test_it_draws_each_kind_of_layer(start_studio, tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    studio = start_studio("../mine.py", ASSAY_PYTHON=sys.executable)
    assert studio.call("start")["plugin"] == "../mine.py"
    assert studio.call("open", plugin="../mine.py")["showcase"] == {"n": "3", "fault": "a, b: c"}
    labels, field, points = studio.frame("cpu.plain", {})["layers"]
    x = np.arange(8).reshape(4, 2)
    assert (labels["values"] == x.T).all() and (field["values"] == x + 1).all()
    assert (field["low"], field["high"], field["edges"]) == (-1, 9, [1, 2, 4, 3])
    assert (points["values"] == x + 1).all() and (points["headings"] == [0, -127]).all()
    for fault, cause in ("bare", "must return"), ("flat", "two sides"), ("real", "be integers"):
        assert cause in studio.frame("cpu.plain", {"fault": fault})["message"]


def test_the_example_spreads_its_heat(start_studio):
    example = str(ROOT / "share/examples/heat.py")
    studio = start_studio(example, plugin=example, ASSAY_PYTHON=sys.executable)
    rates = 0.1, 0.1, 0.2, 0.2
    frames = [studio.frame("cpu.padded", {"spots": 1, "rate": rate}) for rate in rates]
    plates = [frame["layers"][0]["values"] for frame in frames]
    assert [np.count_nonzero(plate) for plate in plates] == [5, 13, 25, 41]
    assert plates[-1].sum() == pytest.approx(100)
    assert studio.call("measure", variant="cpu.padded", settings={"steps": 9})["status"] == "ok"
    fields = {"settings": {"size": 8}, "variants": ["cpu.padded"], "baseline": "cpu.padded"}
    saved = studio.call("settings", variant="cpu.padded", **fields)["experiment"]
    studio.call("run", name="saved.yaml", text=saved + "measure: {max_samples: 1}")
    assert studio.sweep()[1]["status"] == ["ok"]
