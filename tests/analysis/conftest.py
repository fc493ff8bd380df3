import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from studio import Studio

import assay

ROOT = Path(__file__).resolve().parents[2]
RUNNER = Path(os.environ.get("RUNNER", ROOT / "build/bin/runner"))
SKIPPED = 77


def pytest_configure(config):
    # Nothing that we do to a report may print a warning at its user.
    for category in "UserWarning", "RuntimeWarning", "FutureWarning":
        config.addinivalue_line("filterwarnings", f"error::{category}")
    config.addinivalue_line("filterwarnings", "ignore:numpy.* size changed")


def pytest_sessionfinish(session, exitstatus):
    """CTest shows a skip only if the exit status says so."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter.stats.get("skipped") and exitstatus in (0, pytest.ExitCode.NO_TESTS_COLLECTED):
        session.exitstatus = SKIPPED


@pytest.fixture
def runner(tmp_path):
    """Runs the runner in the test's folder."""

    def run(*arguments, status=0, **environment):
        done = subprocess.run(
            [RUNNER, *arguments],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert status in (None, done.returncode), done.stderr
        return done

    return run


@pytest.fixture
def sweep(tmp_path, runner):
    """Runs an experiment, which may use the test plugins, and returns its result file."""

    def run(yaml, *flags, name="out", status=0):
        (tmp_path / f"{name}.yaml").write_text(yaml, encoding="utf-8")
        plugins = ["--plugin-dir", RUNNER.parent / "fixtures"]
        if "disturbed" not in yaml:  # Other tests are running.
            flags += ("--set", "measure.disturbed=keep")
        runner(f"{name}.yaml", "-o", f"{name}.h5", *plugins, *flags, status=status)
        return tmp_path / f"{name}.h5"

    return run


@pytest.fixture
def shipped(sweep):
    """Runs the quick form of a shipped experiment on the CPU."""

    def run(name, *flags):
        plugin = name.split("_")[0]
        if not (RUNNER.parent / f"plugins/{plugin}.so").exists():
            pytest.skip(f"{plugin} was not built")
        yaml = (ROOT / f"experiments/{name}.yaml").read_text()
        return sweep(yaml, "--quick", *flags, name=name)

    return run


@pytest.fixture
def version_1(tmp_path):
    """A copy of the file that the first release wrote for voronoi_maps.yaml --quick."""
    return Path(shutil.copy(ROOT / "tests/fixtures/results-v1.h5", tmp_path / "v1.h5"))


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in the test's folder, which becomes the current one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASSAY_RUNNER", str(RUNNER))
    monkeypatch.setenv("ASSAY_PYTHON", sys.executable)

    def write(name, *texts):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("".join(map(textwrap.dedent, texts)), encoding="utf-8")
        return name

    return write


@pytest.fixture
def judge(write):
    """Runs a plugin's file briefly, and returns its cases by the idea of their variant."""

    def run(file, *flags, samples=6, **settings):
        measure = {"max_samples": samples, "disturbed": "keep", **settings.pop("measure", {})}
        cases = assay.run(file, *flags, measure=measure, **settings).cases
        return {case.variant.split(".")[1]: case for case in cases.itertuples()}

    return run


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    driver = shutil.which("chromedriver") or pytest.skip("needs chromedriver")
    options = webdriver.ChromeOptions()
    for flag in "--headless", "--no-sandbox", "--disable-dev-shm-usage":
        options.add_argument(flag)
    options.add_argument("--enable-unsafe-swiftshader")  # WebGL without a GPU.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.chrome.service.Service(driver)
    with webdriver.Chrome(options=options, service=service) as chrome:
        yield chrome


@pytest.fixture
def start_studio(tmp_path):
    """Starts `runner studio` in the folder `project`, with the test plugins and perhaps one open."""
    started = []

    def start(*arguments, plugin=None, **environment):
        (tmp_path / "project").mkdir(exist_ok=True)
        if (fixtures := RUNNER.parent / "fixtures/studio").exists():  # Not once it is installed.
            arguments += ("--plugin-dir", fixtures)
        started.append(Studio(RUNNER, tmp_path / "project", *arguments, **environment))
        if plugin:
            started[-1].call("open", plugin=plugin)
        return started[-1]

    yield start
    assert [studio.end() for studio in started] == [0] * len(started)


def assert_outcomes(cases, **expected):
    """Each is "status: part of the message", and any other variant must be ok."""
    assert set(expected) <= set(cases)
    for idea, case in cases.items():
        status, _, words = expected.get(idea, "ok").partition(": ")
        assert case.status in status.split(" or "), (idea, case.status, case.message)
        assert words in case.message, (idea, case.message)
