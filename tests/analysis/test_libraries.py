"""PyTorch's and JAX's arrays, on the CPU."""

import os
import sys

import numpy as np
import pytest
from conftest import assert_outcomes
from library_checks import check_tricks, check_types, write_kernelbench

import assay

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def without_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


def test_tricks_get_their_true_time_or_none(judge, monkeypatch):
    check_tricks(judge, monkeypatch, "cpu")


@pytest.mark.parametrize("library", ["numpy", "torch", "jax"])
def test_every_type_crosses(write, judge, library):
    pytest.importorskip("ml_dtypes" if library == "numpy" else library)
    check_types(write, judge, "cpu", library)


def test_safetensors_go_in_and_numpy_reads_what_is_saved(write):
    x = torch.randn(7).bfloat16()
    pytest.importorskip("safetensors.torch").save_file({"a.b": x, "c": -x}, "m.safetensors")
    file = write(
        "p.py",
        """
        import assay, torch
        plugin = assay.Plugin()
        plugin.inputs(lambda: {"x": torch.ones(7, dtype=torch.bfloat16)})
        plugin.reference(arrays="torch")(lambda x: x.double() * 2)
        plugin.variant("cpu.twice", arrays="torch")(lambda x: x + x)
    """,
    )
    experiment = {"plugin": file, "inputs": {"x": "m.safetensors:a.b"}, "save": "out"}
    assert np.array_equal(assay.run(experiment).outputs[0]["out"], 2 * x.float().numpy())


def test_kernelbench_times_a_solution_beside_pytorch(write, runner):
    files = write_kernelbench(
        write, solution="torch.addmm(self.linear.bias, x, self.linear.weight.T).relu_() / 2"
    )
    runner(
        "kernelbench", *files, "--set", "measure.max_samples=6", "--set", "measure.disturbed=keep"
    )
    cases = assay.load("results/kernelbench.h5").cases
    assert list(cases.variant) == ["cpu.eager", "cpu.compile", "cpu.solution"]
    assert set(cases.status) == {"ok"} and set(cases.run_inputs) == {"new"}
    assert cases.speedup[0] == 1 and cases.speedup.notna().all()


@pytest.mark.parametrize(
    ("answer", "solution", "outcome"),
    [
        ("self.linear(x)", "self.linear(x.half().float())", "wrong: from the reference"),
        ("x.softmax(1) / 1e3", "0 * x", "wrong: from the reference"),
        ("(-x.abs()).relu()", "0 * x", "skipped: too weak to judge: zeros would pass"),
        ("x.softmax(1).sum(1)", "torch.ones(64)", "skipped: too weak to judge: one answer"),
        ("torch.dropout(x, 0.5, True)", "x", "skipped: Model draws random numbers"),
        ("x.max(1)", "x.amax(1), x.argmax(1)", "ok"),
    ],
)
def test_kernelbench_refuses(write, judge, answer, solution, outcome):
    cases = judge("kernelbench", *write_kernelbench(write, answer, solution), variants="*.solution")
    assert_outcomes(cases, solution=outcome)
