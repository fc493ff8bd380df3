"""What a copy of Assay must do, however it was installed. RUNNER is that copy's runner."""

import sys
from pathlib import Path

import pytest
from conftest import ROOT
from manual import first_in_python

import assay


@pytest.fixture(autouse=True)
def without_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture
def prefix(runner):
    return Path(runner("--prefix").stdout.strip())


def test_task_3_and_its_report(runner, prefix, tmp_path):
    folder = next(prefix.glob("**/experiments"))
    runner(folder / "task3.yaml", "--quick", "--set", "measure.max_samples=1")
    assert "ok" in set(assay.load(tmp_path / "results/task3.h5").cases.status)
    runner("report", "results/task3.h5", "-o", "report.html")
    assert "<svg" in (tmp_path / "report.html").read_text()


def test_a_python_plugin(runner, prefix, tmp_path):
    if not (prefix / "lib/assay/python_worker.so").exists():
        pytest.skip("built without Python plugins")
    text = first_in_python((ROOT / "docs/python.md").read_text())
    (tmp_path / "first.py").write_text(text)
    is_from_pip = "site-packages" in prefix.parts  # It must then find its own Python.
    runner("first.py", "--set", "rows=4", **{} if is_from_pip else {"ASSAY_PYTHON": sys.executable})
    assert list(assay.load(tmp_path / "results/first.h5").cases.status) == ["ok"]


def test_the_studio(prefix, start_studio):
    if not (prefix / "lib/assay/studio").exists():
        pytest.skip("built without the studio")
    studio = start_studio()
    status, page, _ = studio.request("GET", studio.prefix)
    assert status == 200 and b"Assay" in page
    assert studio.call("open", plugin="cuckoo")["name"] == "cuckoo"
