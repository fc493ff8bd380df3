"""What a report makes of the roofs, and of the probes' findings."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from test_report import MARKUP, Parsed, marked, sections

import assay
from assay.report.chart import house_style
from assay.report.page import Page


@pytest.fixture
def probed(sweep):
    """Two cases of 1 ms and 4e9 operations, as if a GPU had run them."""
    results = assay.load(sweep("plugin: echo\nmeasure: {max_samples: 1}"))
    cases = results.cases.assign(
        device="cuda",
        median_s=1e-3,
        bytes_per_s=1e11,
        run_operations_per_s=4e12,
        run_precision="float64",
        run_compute_share=1 / 15,
        run_dram_read_bytes=[1.5e9, np.nan],
        run_dram_written_bytes=[0.5e9, np.nan],
        run_l2_hit_rate=[0.25, np.nan],
        run_energy_j=[0.08, 0.09],
        run_energy_error_j=0.001,
        run_bound="memory",
        run_explanation=["Bound by " + MARKUP, "Not known"],
        run_missing=["", "no counters: run as root"],
    )
    machines = results.machines.assign(
        gpu="Card",
        gpu_bytes_per_s=3e12,
        gpu_float64_operations_per_s=30e12,
        gpu_float32_operations_per_s=50e12,
        gpu_tensor_float64_operations_per_s=60e12,
    )
    sizes = {f"{of}_{axis}": 2 for of in ("grid", "block") for axis in "xyz"}
    kernels = pd.DataFrame(
        {"name": ["fill", MARKUP, MARKUP], "kind": ["fill", "kernel", "kernel"]}
    ).assign(case=0, start_s=[0, 2e-4, 6e-4], time_s=[1e-4, 3e-4, 4e-4], gap_s=1e-4, **sizes)
    kernels = kernels.assign(bytes=2000, registers=40, shared_bytes=0, occupancy=0.75)
    units = results.units | {"run_energy_j": "J", "run_dram_read_bytes": "B"}
    return replace(results, cases=cases, machines=machines, kernels=kernels, units=units)


def page_of(results):
    with house_style():
        page = Page([results])
    return page, {chart.name.removeprefix("echo-"): chart for chart in page.charts}


def test_the_roofline_and_the_timeline(probed):
    page, charts = page_of(probed)
    assert {"Why", "Roofline", "Kernels", "Compute", "Energy"} <= set(sections(page))
    (axes,) = charts["roofline-cuda"].figure.axes
    assert marked(axes) == [(2, 4e12), (40, 4e12)]  # By counted bytes, and by declared ones.
    ridges = [tuple(line.get_xydata()[1]) for line in axes.lines if line.get_marker() == "None"]
    assert ridges == [(10, 30e12), (20, 60e12)]
    (axes,) = charts["kernels-of-case-0"].figure.axes
    bars = [path.get_extents().intervalx for row in axes.collections for path in row.get_paths()]
    np.testing.assert_allclose(bars, [[0, 1e-4], [2e-4, 5e-4], [6e-4, 1e-3]])
    assert axes.get_yticklabels()[1].get_text().endswith("×2: 700 µs")
    parsed = Parsed(page.html)
    assert "img" not in dict(parsed.tags)
    shown = "\n".join(parsed.texts)
    for words in "4 TFLOP/s", "80 mJ", "L2 hit rate", "25%", "40 registers", "run as root", MARKUP:
        assert words in shown
    assert not re.findall(r"run_\w+|\w+_per_s", shown)


def test_without_limits_or_launches_they_are_left_out(probed):
    machines = probed.machines.assign(gpu_bytes_per_s=np.nan)
    page, _ = page_of(replace(probed, machines=machines, kernels=pd.DataFrame()))
    assert not {"Roofline", "Kernels"} & set(sections(page))
