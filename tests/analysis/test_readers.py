"""Every reader opens today's files and the first release's, and refuses what it cannot read."""

import csv
import io
import json
import os
import re
import shutil
import subprocess

import h5py
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, RUNNER
from manual import INTERPRETERS, examples_of

import assay

ECHO = """
plugin: echo
params: {label: naïve}
sweep: {count: [1, 7]}
save: grid
measure: {min_samples: 8, max_samples: 8}
"""
MANUAL_FILE = "results/voronoi_maps.h5"
SNIPPETS = [
    (example.language, example.text)
    for example in examples_of((ROOT / "docs/reading.md").read_text())
    if MANUAL_FILE in example.text
]


def need_program(name):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")


def test_load(sweep):
    results = assay.load(sweep(ECHO))
    cases = results.cases
    assert results.complete
    assert list(cases.variant) == ["cpu.first", "cpu.second"] * 2
    assert list(cases.label) == ["naïve"] * 4
    assert "count" in results.parameters
    assert results.metrics == ["last_sample", "mean_sample"]
    assert results.phases == ["fill", "sleep"]
    assert results.units["median_s"] == "s"
    assert results.machines.cores[0] > 0
    times = results.samples.groupby("case").time_s
    np.testing.assert_allclose(cases.median_s, times.median())
    np.testing.assert_allclose(cases.mean_s, times.mean())
    np.testing.assert_allclose(cases.stddev_s, times.std())
    assert list(results.outputs) == [0, 1, 2, 3]
    assert results.outputs[2]["grid"].dtype == np.int16
    assert results.outputs[2]["grid"].tolist() == [[7, 8, 9], [10, 11, 12]]
    with pytest.raises(KeyError, match="case 4 saved no arrays"):
        results.outputs[4]


def test_a_single_case_keeps_its_number(sweep):
    results = assay.load(sweep(ECHO, "--case", "2"))
    assert results.cases["count"][2] == 7


def test_arrays_are_never_taken_from_a_file_that_replaced_the_loaded_one(sweep):
    results = assay.load(sweep(ECHO))
    sweep(ECHO, "--force", "--set", "count=3")
    with pytest.raises(assay.ResultFileError, match="replaced"):
        results.outputs[0]


def test_version_1_opens_whole(version_1, runner):
    results = assay.load(version_1)
    assert results.attrs["format_version"] == 1
    assert results.cases.status.value_counts().to_dict() == {"ok": 12, "skipped": 6}
    assert len(results.samples) == 96
    assert len(results.outputs) == 12
    assert results.outputs[0]["labels"].shape == (16, 16)

    assert "12 ok, 6 skipped" in runner("show", version_1).stdout
    assert runner("show", version_1, "--format", "markdown").stdout.count("| skipped |") == 6
    best = json.loads(runner("show", version_1, "--best", "variant", "--format", "json").stdout)
    fastest = results.cases.groupby(["distribution", "width"]).median_s.idxmin()
    assert sorted(row["case"] for row in best) == sorted(fastest)
    runner("report", version_1)
    assert "12 ok, 6 skipped" in version_1.with_suffix(".html").read_text()


def test_version_1_matches_a_file_of_today(version_1, shipped, runner):
    today = shipped("voronoi_maps", "--variant", "cpu.grid")
    done = runner("compare", version_1, today, "--format", "json", status=None)
    pairs = [row for row in json.loads(done.stdout) if row["run_ratio"]]
    assert [row["run_against_case"] for row in pairs] == [0, 3, 6, 9, 12, 15]
    assert "the samples' inputs were same, are new" in done.stderr


def test_csv_and_json_hold_every_column_exactly(version_1, runner):
    cases = assay.load(version_1).cases
    rows = json.loads(runner("show", version_1, "--format", "json").stdout)
    lines = list(csv.DictReader(io.StringIO(runner("show", version_1, "--format", "csv").stdout)))
    assert list(rows[0]) == list(lines[0]) == list(cases)
    for stored, row, line in zip(cases.to_dict("records"), rows, lines, strict=True):
        for name, value in stored.items():
            if pd.isna(value):
                assert (row[name], line[name]) == (None, "")
            else:
                assert row[name] == type(value)(line[name]) == value


def test_the_manual_has_a_snippet_for_every_reader():
    readers = "assay.load", "h5py.File", "load_dataset", "read_csv", "h5dump", "ncdump", "nc_open"
    assert [name for name in readers if not any(name in code for _, code in SNIPPETS)] == []


@pytest.mark.parametrize("age", ["version_1", "today"])
@pytest.mark.parametrize(("language", "code"), SNIPPETS, ids=range(len(SNIPPETS)))
def test_the_manual(language, code, age, version_1, shipped, tmp_path):
    need_program(INTERPRETERS[language][0])
    for program in re.findall(r"^(h5ls|h5dump|ncdump)", code, re.M):
        need_program(program)
    if "xarray" in code:
        pytest.importorskip("xarray")
        pytest.importorskip("netCDF4")
    source = version_1 if age == "version_1" else shipped("voronoi_maps")
    (tmp_path / "results").mkdir()
    path = source.rename(tmp_path / MANUAL_FILE)
    printed = subprocess.check_output(
        [*INTERPRETERS[language], re.sub(r"\n+", "\n", code)],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{RUNNER.parent}:{os.environ['PATH']}"},
        text=True,
    )
    numbers = [float(text) for text in re.findall(r"\d+\.\d+(?:e-\d+)?", printed)]
    assert pytest.approx(assay.load(path).cases.median_s[0], rel=1e-5) in numbers


def test_a_file_without_samples(sweep):
    path = sweep("plugin: faulty\nvariants: cpu.throws\n", status=1)
    assert assay.load(path).samples.empty
    need_program("ncdump")
    text = subprocess.check_output(["ncdump", path], text=True)
    assert '"error"' in text
    assert "double median_s(case)" in text
    assert pytest.importorskip("xarray").load_dataset(path, group="samples").time_s.size == 0


def make_newer(path):
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 2


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def make_foreign(path):
    with h5py.File(path, "w") as file:
        file["cases"] = [1, 2, 3]


def shorten_a_column(path):
    with h5py.File(path, "r+") as file:
        del file["cases/median_s"]
        file["cases/median_s"] = [1.0]
        file["cases/median_s"].attrs["role"] = "host"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (make_newer, "format version 2"),
        (truncate, "truncated"),
        (make_foreign, "not one of Assay's"),
        (shorten_a_column, "median_s"),
        (lambda path: path.write_text("case,median_s\n"), "not an HDF5 file"),
        (lambda path: path.write_text(""), "not an HDF5 file"),
    ],
)
def test_every_reader_says_why_it_cannot_read(spoil, cause, version_1, runner, tmp_path):
    bad = tmp_path / "bad.h5"
    shutil.copy(version_1, bad)
    spoil(bad)
    with pytest.raises(assay.ResultFileError, match=cause):
        assay.load(bad)
    for command in ["show"], ["compare", version_1], ["report", version_1]:
        complaint = runner(*command, bad.name, status=2).stderr
        assert "bad.h5" in complaint
        assert cause in complaint
        assert len(complaint.splitlines()) == 1
    assert not list(tmp_path.glob("*.html"))


def test_the_journal_of_a_killed_sweep_opens(runner, tmp_path):
    killed = ROOT / "tests/fixtures/killed-v1.h5"
    assert list(assay.load(killed).cases.status) == ["ok", "wrong"]
    assert "1 ok, 1 wrong; incomplete: 2 of 3" in runner("show", killed).stdout
    runner("merge", killed, "-o", "whole.h5", status=1)
    whole = assay.load(tmp_path / "whole.h5")
    assert list(whole.samples.case) == [0, 0]
    assert list(whole.outputs[0]["y"]) == [2, 4, 6, 8]


def test_a_sweep_of_the_first_release_is_resumed(runner, tmp_path):
    for name in "killed-v1.h5", "killed-v1.h5.journal":
        shutil.copy(ROOT / "tests/fixtures" / name, tmp_path)
    killed = assay.load(tmp_path / "killed-v1.h5")
    (tmp_path / "s.yaml").write_text(killed.attrs["experiment"])
    flags = ["--set", "measure.timeout=1s", "--plugin-dir", RUNNER.parent / "fixtures"]
    runner("s.yaml", "-o", "today.h5", *flags, status=1)
    with h5py.File(tmp_path / "killed-v1.h5", "r+") as file:  # As if the plugin were that build.
        file.attrs["binaries"] = assay.load(tmp_path / "today.h5").attrs["binaries"]
    done = runner("s.yaml", "-o", "killed-v1.h5", "--resume", *flags, status=1)
    assert "1 of 3 cases are left" in done.stderr
    whole = assay.load(tmp_path / "killed-v1.h5")
    assert list(whole.cases.status) == ["ok", "wrong", "timeout"]
    assert list(whole.samples.time_s) == list(killed.samples.time_s)
    assert list(whole.outputs[0]["y"]) == [2, 4, 6, 8]
