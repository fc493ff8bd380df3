"""Plugins in Python, with NumPy alone."""

import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, RUNNER, assert_outcomes
from manual import first_in_python

import assay

SQUARES = """
    import assay, numpy as np
    plugin = assay.Plugin("Squares", n=100)
    @plugin.inputs
    def inputs(rng, n):
        return {"x": rng.standard_normal(n, dtype=np.float32)}
    @plugin.reference
    def reference(x):
        return x.astype(np.float64) ** 2
    plugin.variant("cpu.plain", baseline=True)(lambda x: x * x)
"""


def test_the_manuals_first_plugin_is_short_and_runs(write, judge):
    text = first_in_python((ROOT / "docs/python.md").read_text())
    assert len(text.splitlines()) <= 15
    cases = judge(write("first.py", text), rows=5)
    assert_outcomes(cases)
    assert [case.run_inputs for case in cases.values()] == ["new"]


def test_the_tutorial_shows_the_example_as_it_is():
    example = (ROOT / "share/examples/softmax.py").read_text()
    assert f"```python\n{example}```" in (ROOT / "docs/tutorial.md").read_text()


def test_a_variant_returns_or_fills(write, judge):
    variants = """
        plugin.variant("cpu.fills")(lambda x, out: np.multiply(x, x, out=out))
        plugin.variant("cpu.wider")(lambda x: x.astype(float) ** 2)
        plugin.variant("cpu.strided")(lambda x: np.repeat(x * x, 2)[::2])
        plugin.variant("cpu.named")(lambda x: {"out": x * x})
        plugin.variant("cpu.prepared", setup=lambda n: {"power": 2})(lambda x, power: x**power)
        plugin.variant("cpu.nothing")(lambda x: None)
        plugin.variant("cpu.unfilled")(lambda x, out: None)
        plugin.variant("cpu.short")(lambda x: (x * x)[1:])
        plugin.variant("cpu.typo")(lambda y: y)
        plugin.variant("cpu.early", setup=lambda x: {"y": x * x})(lambda y: y)
        plugin.variant("cpu.in_place")(lambda x: np.multiply(x, x, out=x))
    """
    cases = judge(write("my-squares.py", SQUARES, variants))
    assert_outcomes(
        cases,
        nothing="wrong: it returned nothing",
        unfilled="wrong: NaN in 100: computed so, or never written",
        short="wrong: the shape (99,) for 'out', not (100,)",
        typo="error: takes 'y', which is none of case, out, x",
        early="wrong: that is its answer to earlier inputs",
        in_place="wrong: it changed its input 'x'",
    )
    assert cases["plain"].plugin == "my_squares"
    assert cases["plain"].speedup == 1


def test_a_fault_costs_one_case(write, judge, capsys):
    variants = """
        import ctypes, sys, time
        def helper(x):
            return x.no_such_thing
        plugin.variant("cpu.raises")(lambda x: helper(x))
        plugin.variant("cpu.crashes")(lambda x: ctypes.string_at(0))
        plugin.variant("cpu.exits")(lambda x: sys.exit(0))
        plugin.variant("cpu.hangs")(lambda x: time.sleep(100))
        plugin.variant("cpu.vast")(lambda x: np.ones(2**50))
        @plugin.variant("cpu.declines")
        def declines():
            raise assay.Skipped("not today")
        plugin.variant("cpu.after")(lambda x: x * x)
    """
    assert_outcomes(
        judge(write("faults.py", SQUARES, variants), measure={"timeout": "5s"}),
        raises="error: (at faults.py:15 in <lambda>, faults.py:14 in helper)",
        crashes="crashed: SIGSEGV",
        exits="error: SystemExit",
        hangs="timeout",
        vast="skipped: would not fit in memory",
        declines="skipped: not today",
    )
    printed = capsys.readouterr().err
    traceback = printed[printed.index("Traceback") : printed.index("AttributeError")]
    assert "return x.no_such_thing" in traceback and "assay/worker" not in traceback


def test_an_isolated_variant_leaves_nothing_to_the_next(write, judge):
    variants = """
        calls = []
        plugin.variant("cpu.spoils", isolated=True)(lambda x: calls.append(1) or x * x)
        plugin.variant("cpu.next")(lambda x: x * x + len(calls))
    """
    assert_outcomes(judge(write("p.py", SQUARES, variants)))


def test_the_first_call_is_never_timed(write, judge, runner):
    variant = """
        import functools, time
        compile_once = functools.cache(lambda: time.sleep(1))
        plugin.variant("cpu.jit")(lambda x: compile_once() or x * x)
    """
    results = assay.run(write("jit.py", SQUARES, variant), measure={"max_samples": 6})
    assert results.samples.time_s.max() < 0.5
    assert re.search(r"ok, verified, [\d.]+ [µm]s", runner("tool", "jit.py", "cpu.jit").stdout)


def test_a_workload_keeps_weights_and_has_several_outputs(write):
    file = write(
        "layer.py",
        """
        import assay, numpy as np
        plugin = assay.Plugin(tile=4, mode=assay.Parameter("a", choices=["a", "b"]))
        plugin.metric("tiles")
        @plugin.redraw
        def redraw(rng):
            return {"x": rng.random(8)}
        @plugin.inputs
        def inputs(rng, case, mode):
            case.declare(items=8)
            return {"w": rng.random(8), "bias": rng.random(), **redraw(rng)}
        @plugin.reference
        def reference(w, x, bias):
            return {"y": 2 * w * x + bias, "best": x.argmax()}
        @plugin.variant("cpu.packed", setup=lambda w: {"packed": 2 * w})
        def packed(packed, x, bias, tile, case):
            case.report("tiles", 8 / tile)
            return {"y": packed * x + bias, "best": x.argmax()}
        @plugin.variant("cpu.fills")
        def fills(w, x, bias, out):
            out["y"][:], out["best"][...] = 2 * w * x + bias, x.argmax()
    """,
    )
    experiment = {"plugin": Path(file), "save": ["x", "best"], "measure": {"max_samples": 6}}
    results = assay.run(experiment, tile=np.array([2, 4]))
    cases = results.cases
    assert list(cases.status) == ["ok"] * 4 and set(cases.run_inputs) == {"new"}
    assert list(cases.tiles[::2]) == [4, 2] and list(cases.ignored[:2]) == ["", "tile"]
    assert results.outputs[0]["best"] == results.outputs[0]["x"].argmax()
    assert results.path == Path("results/layer.h5") and cases.items_per_s[0] > 0
    with pytest.raises(assay.RunError, match="unknown mode 'c'"):
        assay.run(file, mode="c")


def test_work_in_place_and_verify(write, judge, monkeypatch):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    file = write(
        "sort.py",
        """
        import assay, numpy as np
        plugin = assay.Plugin()
        plugin.inputs(in_place="keys")(lambda rng: {"keys": rng.integers(0, 2**62, 50)})
        @plugin.verify
        def verify(keys, out):
            assert list(out) == sorted(keys), "not sorted"
        plugin.variant("cpu.in_place")(lambda keys: keys.sort())
        plugin.variant("cpu.copy")(lambda keys: np.sort(keys))
        plugin.variant("cpu.idle")(lambda keys: None)
    """,
    )
    assert_outcomes(judge(file), idle="wrong: not sorted")


def test_an_answer_of_variable_length_grows(write, judge):
    file = write(
        "select.py",
        """
        import assay, numpy as np
        plugin = assay.Plugin()
        @plugin.inputs
        def inputs(rng, case):
            return {"x": rng.random(1000) - 0.99 * (case.draw % 2 == 0)}
        plugin.reference(variable_length=True)(lambda x: x[x > 0])
        plugin.variant("cpu.mask")(lambda x: x[x > 0])
        plugin.variant("cpu.short")(lambda x: x[x > 0][1:])
    """,
    )
    assert_outcomes(judge(file), short="wrong: and the reference's has")


def test_shapes_that_change_with_the_seed_repeat_the_inputs(write, judge):
    text = SQUARES.replace("standard_normal(n,", "standard_normal(rng.integers(2, 10000),")
    case = judge(write("ragged.py", text))["plain"]
    assert (case.status, case.run_inputs) == ("ok", "same")
    assert "'x' is not as it was" in case.message


@pytest.mark.skipif(not (RUNNER.parent / "plugins/voronoi.so").exists(), reason="no voronoi")
def test_a_script_extends_a_compiled_workload(write, judge):
    file = write(
        "nearest.py",
        """
        import assay, numpy as np
        plugin = assay.extend("voronoi")
        @plugin.variant("cpu.numpy")
        def nearest(site_positions, width, height):
            y, x = np.mgrid[:height, :width][..., None]
            return ((x - site_positions[:, 0]) ** 2 + (y - site_positions[:, 1]) ** 2).argmin(2)
        plugin.variant("cpu.zeros")(lambda out: out.fill(0))
    """,
    )
    cases = judge(file, variants="cpu.*", width=20, sites=9)
    assert_outcomes(cases, zeros="wrong")
    assert {"numpy", "brute"} < set(cases) and cases["numpy"].plugin == "voronoi"


def test_check_finds_a_bad_size_and_a_leak(write, runner):
    variants = """
        plugin.check(n=[2, 33])
        plugin.variant("cpu.even")(lambda x: x * x * (np.arange(len(x)) < len(x) // 2 * 2))
        kept = []
        plugin.variant("cpu.leaks")(lambda x: kept.append(np.ones(5000)) or x * x)
    """
    said = runner("check", write("sizes.py", SQUARES, variants), status=1).stdout
    assert re.search("cpu.plain +passed +2 ok", said)
    assert "n=33: wrong: 1 of 33 elements of 'out' differs from the reference: out[32] is 0" in said
    assert "each repeat of the case leaks" in said
    command = re.search("to debug: .*runner (check sizes.py .*)", said)[1]
    assert "out[32] is 0" in runner(*command.split(), status=1).stdout


def test_resume_notices_a_changed_module(write):
    write("kernels.py", "def square(x): return x * x\n")
    file = write("p.py", SQUARES, "import kernels\nplugin.variant('cpu.mine')(kernels.square)\n")
    options = {"output": "out.h5", "measure": {"max_samples": 1}}
    first = assay.run(file, **options)
    assert assay.run(file, "--resume", **options).cases.median_s.equals(first.cases.median_s)
    assert first.machines.compiler[0].startswith(f"Python 3.{sys.version_info.minor}.")
    assert f"numpy {np.__version__}" in first.machines["flags"][0]
    write("kernels.py", "def square(x): return x ** 2\n")
    with pytest.raises(assay.RunError, match="the plugin's binary"):
        assay.run(file, "--resume", **options)
    with pytest.raises(assay.RunError, match="the plugin"):
        assay.run(file, "--force", output="kernels.py")
    assert "x ** 2" in Path("kernels.py").read_text()


def test_against_runs_the_other_folders_modules(write, judge):
    plugin = SQUARES, "import kernels\nplugin.variant('cpu.mine')(kernels.square)\n"
    write("kernels.py", "import time\ndef square(x): return time.sleep(0.02) or x * x\n")
    write("before/kernels.py", "def square(x): return x * x\n")
    for name in "p.py", "old.py", "before/p.py":
        write(name, *plugin)
    assert judge("p.py", "--against=before", variants="cpu.mine", samples=9)["mine"].run_ratio > 5
    with pytest.raises(assay.RunError, match="both builds would use .*kernels.py"):
        judge("p.py", "--against=old.py")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = (", "SyntaxError"),
        ("import no_such_module", "No module named 'no_such_module'"),
        ("print('hello')", "must make one assay.Plugin"),
        ("import assay; p = assay.Plugin()", "no function marked @plugin.inputs"),
        ("import assay; p = assay.Plugin(n=[1, 2])", "an experiment sweeps it"),
        (SQUARES + "    plugin.variant('cpu.a')(max)", "names no arguments"),
        ("import assay; assay.run(__file__)", "under `if __name__"),
        ("import assay; p = assay.extend('voronoy'); p.variant('cpu.a')(len)", "unknown plugin"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(write, runner, text, cause):
    assert cause in runner(write("bad.py", text), status=2).stderr


def test_the_runner_works_without_python(write, runner):
    nothing = {"PATH": os.devnull, "ASSAY_PYTHON": ""}
    assert "no python3 on the path" in runner(write("p.py", SQUARES), status=2, **nothing).stderr
    listed = runner("list", **nothing)
    assert "kernelbench" in listed.stdout and listed.stderr == ""
    runner("cuckoo", "cpu", "--keys", "100", **nothing)


def test_inputs_come_from_files_as_numpy_saves_them(write):
    file = write("p.py", SQUARES.replace("standard_normal(n,", "standard_normal((n, 3, 2),"))
    x = np.arange(24).reshape(4, 3, 2) / 4
    experiment = {"plugin": file, "save": "out", "params": {"n": 4}, "measure": {"max_samples": 1}}
    for saved in x.astype("f4"), np.asfortranarray(x), x.astype(">f2"):
        np.save("x.npy", saved)
        results = assay.run(experiment, inputs={"x": "x.npy"})
        assert np.array_equal(results.outputs[0]["out"], x * x)
        assert results.cases.run_inputs[0] == "same" and "x.npy" in results.cases.run_input_files[0]


@pytest.mark.parametrize("dtype", ["float16", "bool", "complex64", "complex128"])
def test_numpy_reads_what_is_saved(write, dtype):
    values = [0, 1.5j if "complex" in dtype else 1.5, -2]
    file = write(
        "p.py",
        f"""
        import assay, numpy as np
        plugin = assay.Plugin()
        x = np.array({values}).astype("{dtype}")
        plugin.inputs(lambda: {{"x": x}})
        plugin.reference(lambda x: x[::-1])
        plugin.variant("cpu.flip")(lambda x: x[::-1])
    """,
    )
    saved = assay.run({"plugin": file, "save": "out"}, measure={"max_samples": 1}).outputs[0]["out"]
    assert saved.dtype == dtype
    assert np.array_equal(saved, np.array(values[::-1]).astype(dtype))
