"""Probes on a GPU. benchmarks/known_bounds.py checks their figures against other tools'."""

import os
import shutil

import pytest
from conftest import ROOT

import assay
from assay.cli import main

KNOWN = ROOT / "share/examples/known_bounds.cu"


def explain(file, *flags, **settings):
    if not shutil.which("nvcc"):
        pytest.skip("no nvcc")
    measure = {"budget": "0.1s", "probes": ["kernels", "counters"], **settings.pop("measure", {})}
    results = assay.run(file, *flags, measure=measure, **settings)
    if results.cases.message[0].startswith("no GPU") and not os.environ.get("ASSAY_REQUIRE_GPU"):
        pytest.skip("no GPU")
    assert set(results.cases.status) == {"ok"}
    return results


def test_a_copy(write, runner):
    counters = {"counters": ["smsp__warps_launched.sum", "no__such.sum"]}
    results = explain(KNOWN, "--explain", variants="cuda.copy", n=2**26, measure=counters)
    (case,), (kernel,) = results.cases.itertuples(), results.kernels.itertuples()
    assert (kernel.name, kernel.grid_x, kernel.block_x, kernel.occupancy) == ("copy", 2**16, 256, 1)
    assert case.run_smsp__warps_launched_sum == kernel.smsp__warps_launched_sum == 2**19
    assert case.run_dram_read_bytes == pytest.approx(2**28, rel=0.05)
    assert case.run_missing.startswith("this card has no metric no__such")
    assert (case.run_bound, case.run_stall_1) == ("memory", "long_scoreboard")
    assert 0 < case.run_energy_error_j < case.run_energy_j
    assert "65536" in runner("show", results.path, "--kernels").stdout
    assert main([str(results.path), "-o", "page.html"]) == 0


def test_each_launch_is_listed_and_no_later_case_sees_the_probes(write):
    results = explain(KNOWN, variants=["cuda.*pieces", "cuda.through_host"], n=2**16)
    assert results.cases.run_launches.tolist() == [256, 256, 0]
    assert results.kernels.kind.tolist() == 512 * ["kernel"] + ["download", "upload"]
    assert results.cases.run_other_processes.tolist() == [0, 0, 0]


def test_python_variants(write):
    pytest.importorskip("triton")
    results = explain(ROOT / "share/examples/softmax.py", "--explain", rows=16384)
    assert results.cases.run_missing.tolist() == ["", ""]
    assert results.kernels.name[results.kernels.case == 1].tolist() == ["softmax_row"]
    assert (results.cases.run_dram_read_bytes >= 2**26).all()
    assert (results.cases.run_energy_j > 0).all()
