"""The runner's intervals, beside SciPy's."""

import json

import h5py
import numpy as np
import pytest

import assay
from assay.report.intervals import interval_of
from assay.report.study import Study

stats = pytest.importorskip("scipy.stats")
pytest.importorskip("scipy", "1.12")


@pytest.fixture
def compare(sweep, runner):
    """The rows of runner compare, for cases with these old and new samples."""

    def run(old, new):
        yaml = f"""
        plugin: echo
        variants: cpu.first
        sweep: {{count: {{from: 1, to: {len(old)}, step: 1}}}}
        measure: {{max_samples: 1}}
        """
        for name, cases in ("old", old), ("new", new):
            with h5py.File(sweep(yaml, name=name), "r+") as file:
                del file["samples"]
                file["cases/run_drift"][:] = file["cases/run_resolution_s"][:] = 0
                owners = np.repeat(np.arange(len(cases)), [len(times) for times in cases])
                file["samples/sample"] = np.arange(len(owners))
                file["samples/case"] = owners
                file["samples/time_s"] = np.concatenate(cases)
        done = runner("compare", "old.h5", "new.h5", "--format", "json", "--threshold", "100%")
        return json.loads(done.stdout)

    return run


def median_interval(times):
    return tuple(stats.quantile_test(times, p=0.5).confidence_interval(0.95))


def test_the_stored_interval_is_scipys(sweep):
    for count in 6, 9, 17, 100, 1500:
        yaml = f"plugin: echo\nmeasure: {{min_samples: {count}, max_samples: {count}}}"
        results = assay.load(sweep(yaml, "--force"))
        for case, times in results.samples.groupby("case").time_s:
            stored = results.cases.loc[case]
            low, high = median_interval(times.to_numpy())
            assert stored.ci_low_s == min(low, stored.median_s - stored.run_resolution_s)
            assert stored.ci_high_s == max(high, stored.median_s + stored.run_resolution_s)


def test_against_a_constant_the_ratios_interval_is_the_medians(compare):
    random = np.random.default_rng(1)
    new = [random.lognormal(0, 0.3, count) for count in (6, 7, 12, 55, 400)]
    for times, row in zip(new, compare([np.full(6, 2.0)] * len(new), new), strict=True):
        assert row["run_ratio"] == pytest.approx(np.median(times) / 2, rel=1e-12)
        ends = 2 * row["run_ratio_low"], 2 * row["run_ratio_high"]
        assert ends == pytest.approx(median_interval(times), rel=1e-12)


def test_the_ratios_interval_agrees_with_a_bootstrap(compare):
    random = np.random.default_rng(2)
    old = 1 + random.exponential(0.1, (20, 300))
    new = 1.2 * (1 + random.exponential(0.3, (20, 200)))
    widths = []
    for before, after, row in zip(old, new, compare(old, new), strict=True):
        low, high = stats.bootstrap(
            (after, before),
            lambda top, bottom, axis: np.median(top, axis) / np.median(bottom, axis),
            n_resamples=2000,
            method="percentile",
            random_state=random,
        ).confidence_interval
        assert row["run_ratio_low"] == pytest.approx(low, abs=0.25 * (high - low))
        assert row["run_ratio_high"] == pytest.approx(high, abs=0.25 * (high - low))
        widths.append((row["run_ratio_high"] - row["run_ratio_low"]) / (high - low))
    assert 1 <= np.mean(widths) <= 1.15


def test_the_report_gives_a_speed_up_the_runners_interval(version_1, runner):
    with h5py.File(version_1, "r+") as file:
        for name, value in ("run_drift", 0.1), ("run_resolution_s", 0.0):
            file[f"cases/{name}"] = np.full(file["cases/case"].shape, value)
            file[f"cases/{name}"].attrs["role"] = "host"
    study = Study("voronoi", {"v1": assay.load(version_1)})
    low, high = interval_of(study, "speedup")
    for row in json.loads(
        runner("show", version_1, "--best", "variant", "--format", "json").stdout
    ):
        ends = row["run_ratio_low"], row["run_ratio_high"]
        if row["variant"] == "cpu.grid":  # The baseline won.
            case, ends = row["run_runner_up_case"], (1 / ends[1], 1 / ends[0])
        else:
            case = row["case"]
        assert (low[case], high[case]) == pytest.approx(ends)
