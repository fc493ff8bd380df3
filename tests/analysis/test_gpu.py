"""Python plugins on a GPU."""

import os
import sys

import pytest
from conftest import ROOT, assert_outcomes
from library_checks import check_tricks, check_types, write_kernelbench

import assay

torch = pytest.importorskip("torch")
if not torch.cuda.is_available() and not os.environ.get("ASSAY_REQUIRE_GPU"):
    pytest.skip("no GPU", allow_module_level=True)


def test_tricks_get_their_true_time_or_none(judge, monkeypatch):
    cases = check_tricks(
        judge,
        monkeypatch,
        "cuda",
        side_stream="wrong or error",
        short_side_stream="wrong or error",
        cached_by_content="ok: timed without the gate",
    )
    assert cases["honest"].message == ""


@pytest.mark.parametrize("library", ["torch", "cupy", "jax"])
def test_every_type_crosses(write, judge, library):
    pytest.importorskip(library)
    check_types(write, judge, "cuda", library)


def test_the_tutorials_softmax(write, judge, runner):
    example = ROOT / "share/examples/softmax.py"
    cases = judge(example)
    assert_outcomes(cases)
    assert [case.message for case in cases.values()] == ["", ""]  # So the gate held.
    runner("check", example, "--require-gpu")


def test_tf32_does_not_pass_for_float32(write, judge):
    file = write(
        "gemm.py",
        """
        import assay, torch
        plugin = assay.Plugin(draw="standard_normal")
        @plugin.inputs
        def inputs(rng, draw):
            return {name: getattr(rng, draw)((1024, 1024), "float32") for name in "ab"}
        plugin.reference(lambda a, b: a.astype(float) @ b)
        for name in "float32", "tf32":
            def choose(allowed=name == "tf32"):
                torch.backends.cuda.matmul.allow_tf32 = allowed
            plugin.variant("cuda." + name, setup=choose)(lambda a, b: a @ b)
    """,
    )
    for draw in "standard_normal", "random":
        assert_outcomes(judge(file, draw=draw), tf32="wrong: from the reference")


def test_a_script_extends_a_cuda_file(write, judge):
    write("my_plugin.cu", (ROOT / "share/new/my_plugin.cu").read_text())
    file = write(
        "more.py",
        """
        import assay, cupy
        plugin = assay.extend("my_plugin.cu")
        plugin.variant("cuda.torch")(lambda x: x * x)
        plugin.variant("cuda.cupy", arrays="cupy")(lambda x, y: cupy.square(x, out=y))
        plugin.variant("cuda.jax", arrays="jax")(lambda x: x * x)
    """,
    )
    cases = judge(file)
    assert_outcomes(cases)
    assert len(cases) == 5 and {case.message for case in cases.values()} == {""}


def test_kernelbench(write, judge):
    cases = judge("kernelbench", *write_kernelbench(write))
    assert_outcomes(cases)
    assert [case.variant for case in cases.values()] == [
        "cuda.eager",
        "cuda.compile",
        "cuda.solution",
    ]


def test_tritons_constants_are_tuned(write):
    file = write(
        "double.py",
        """
        import assay, triton, triton.language as tl
        plugin = assay.Plugin(n=2**22, block=128, warps=4)
        plugin.inputs(lambda rng, n: {"x": rng.random(n, "float32")})
        plugin.reference(lambda x: 2 * x)
        plugin.variant("cuda.torch", baseline=True)(lambda x: 2 * x)

        @triton.jit
        def double(x, y, block: tl.constexpr):
            at = tl.program_id(0) * block + tl.arange(0, block)
            tl.store(y + at, 2 * tl.load(x + at))

        @plugin.variant("cuda.triton")
        def launch(x, out, n, block, warps):
            double[(n // block,)](x, out, block, num_warps=warps)
    """,
    )
    over = {"warps": [4], "block": [100, 16, 1024, 2048]}
    cases = assay.run(file, tune={"over": over, "strategy": "exhaustive"}).cases
    assert list(cases.status) == ["ok", "error", "ok", "ok", "ok"]
    assert set(cases.message[cases.status == "ok"]) == {""}
    assert list(cases.block[cases.run_best == 1]) in ([1024], [2048])


def test_the_studio_carries_a_state_between_the_cpu_and_the_gpu(start_studio, tmp_path):
    (tmp_path / "heat.py").write_text(
        (ROOT / "share/examples/heat.py").read_text()
        + """
@plugin.variant("cuda.torch")
def rolled(plate, rate):
    around = sum(plate.roll(shift, axis) for shift in (-1, 1) for axis in (0, 1))
    return {"warmed": plate + rate * (around - 4 * plate)}
"""
    )
    studio = start_studio("../heat.py", plugin="../heat.py", ASSAY_PYTHON=sys.executable)
    variants = "cuda.torch", "cuda.torch", "cpu.padded", "cuda.torch"
    plates = [studio.frame(one, {"spots": 1})["layers"][0]["values"] for one in variants]
    assert [(plate != 0).sum() for plate in plates] == [5, 13, 25, 41]
    assert plates[-1].sum() == pytest.approx(100)
