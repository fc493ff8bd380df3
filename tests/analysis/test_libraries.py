"""PyTorch's and JAX's arrays, on the CPU."""

import numpy as np
import pytest
from library_checks import check_tricks, check_types

import assay

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def without_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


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
