"""Probes, and the shares of the roofs, on the CPU."""

import numpy as np
import pytest
from conftest import RUNNER, assert_outcomes

import assay

PLUGIN = """
    import mmap, os, threading
    from concurrent.futures import ThreadPoolExecutor
    import assay, numpy as np

    plugin = assay.Plugin("Faults", pages=2000, dtype="float32", precision="")
    plugin.metric("touched", "Memory", "B")
    pool = ThreadPoolExecutor(1)

    @plugin.inputs
    def inputs(rng, case, dtype, precision):
        case.declare(bytes=800, operations=1e3, precision=precision)
        return {"small": np.ones(1), "x": rng.integers(99, size=100).astype(dtype)}

    @plugin.reference
    def reference(x):
        touch(500)
        return x + 1

    def touch(pages):
        with mmap.mmap(-1, 4096 * pages) as memory:
            memory.madvise(mmap.MADV_NOHUGEPAGE)
            memory[::4096] = bytes(pages)

    @plugin.variant("cpu.threads")
    def threads(case, x, pages):
        case.phase("touching")
        touch(pages)
        pool.submit(touch, pages).result()
        fresh = threading.Thread(target=touch, args=(pages,))
        fresh.start()
        fresh.join()
        case.report("touched", 3 * 4096 * pages)
        return x + 1
"""
PRELOADED = str(RUNNER.parent / "fixtures/libraries/libfake_perf.so")


def skip_if_denied(case):
    if "perf_event_paranoid" in case.run_missing:
        pytest.skip("perf events are not allowed")


def test_counters_see_every_thread_of_run_and_nothing_else(write, judge, monkeypatch):
    monkeypatch.setenv("LD_PRELOAD", PRELOADED)
    case = judge(write("f.py", PLUGIN), measure={"counters": ["page-faults"]})["threads"]
    skip_if_denied(case)
    assert case.run_missing == ""
    for count in case.run_page_faults, case.run_cycles, case.run_branch_misses:
        assert 6000 <= count < 6200
    assert "it retires 1.00 instructions a cycle" in case.run_explanation
    assert case.samples == 6


def test_without_privileges_the_times_come_with_one_message(write, runner):
    flags = "--explain", "--set=pages=[1,2]", "--set=measure.max_samples=2"
    done = runner(write("f.py", PLUGIN), *flags, LD_PRELOAD=PRELOADED, FAKE_PERF="denied")
    assert (done.stdout + done.stderr).count("perf_event_paranoid") == 1
    assert "2 ok" in done.stdout
    assert done.stdout.count(", cpu.threads: ") == 2
    assert "FLOP/s" in done.stdout and "24.6 kB" in done.stdout


def test_a_fault_under_a_probe_costs_the_time_only_if_the_answer_is_wrong(write, judge):
    variants = """
    def is_probed(name):
        if not os.path.exists(name):
            open(name, "w").close()
            return False
        return True

    def variant(name, fault):
        probed = []
        declare = plugin.variant("cpu." + name, setup=lambda: probed.append(is_probed(name)))
        declare(lambda x: fault(x) if probed[-1] else x + 1)

    variant("crashes", lambda x: os.abort())
    variant("errs", lambda x: x)

    def is_counted():
        files = [f"/proc/self/fd/{number}" for number in range(200)]
        return any("perf_event" in os.readlink(file) for file in files if os.path.islink(file))

    variant("shy", lambda x: 1 / 0 if is_counted() else x + 1)
    """
    measure = {"probes": ["kernels"], "counters": ["page-faults"]}
    cases = judge(write("f.py", PLUGIN, variants), pages=1, measure=measure)
    assert_outcomes(cases, errs="wrong: the run before the probes")
    assert cases["crashes"].median_s > 0
    assert "SIGABRT" in cases["crashes"].run_missing
    assert cases["threads"].run_explanation
    skip_if_denied(cases["threads"])
    assert cases["shy"].run_missing.startswith("no counters: ZeroDivisionError")
    assert cases["shy"].run_explanation


def test_operations_are_set_against_the_peak_of_their_precision(write, runner):
    cases = [{}, {"dtype": "complex128"}, {"precision": "float64"}, {"precision": "tf32"}]
    results = assay.run(
        {"plugin": write("f.py", PLUGIN), "cases": [*cases, {"precision": "float"}]},
        pages=1,
        measure={"max_samples": 2, "disturbed": "keep"},
    )
    cases, machine = results.cases, results.machines.iloc[0]
    assert cases.run_precision.tolist() == ["float32", "float64", "float64", "tf32", ""]
    assert "unknown precision 'float'" in cases.message[4]
    assert "run_explanation" not in cases
    assert results.kernels.empty
    single, double = (machine[f"cpu_float{bits}_operations_per_s"] for bits in (32, 64))
    if np.isnan(single):
        pytest.skip("the machine is too busy to measure its peaks")
    shares = 1e3 / cases.median_s / [single, double, double, np.nan, np.nan]
    np.testing.assert_allclose(cases.run_compute_share, shares)
    np.testing.assert_allclose(cases.run_roof_share, np.fmax(shares, cases.run_bandwidth_share))


def test_a_search_by_energy_in_which_nothing_runs(write, runner):
    flags = "--set=tune.over.pages=[0,-1]", "--set=tune.minimize=run_energy_j"
    done = runner(write("f.py", PLUGIN), *flags, status=1)
    assert "No winner" in done.stdout


def test_a_search_may_go_by_a_counter(write, capsys):
    tune = {"over": {"pages": [300, 100, 200, 400]}, "minimize": "run_page_faults"}
    measure = {"counters": "page-faults", "max_samples": 3, "disturbed": "keep"}
    try:
        cases = assay.run({"plugin": write("f.py", PLUGIN), "tune": tune, "measure": measure}).cases
    except assay.RunError as error:
        if "no configuration" not in str(error):
            raise
        pytest.skip("perf events are not allowed")
    assert cases.pages[cases.run_best == 1].tolist() == [100]
    winner = cases[cases.run_best == 1].iloc[0]
    assert winner.samples == 3 and winner.run_explanation
    assert "page faults 3" in capsys.readouterr().out
