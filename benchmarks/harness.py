"""What the comparisons with other libraries share."""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py

Work = Callable[[], object]


def parse_arguments(description: str | None) -> tuple[str, Path]:
    """The device and the runner."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("device", choices=["cpu", "gpu"])
    built = Path(__file__).resolve().parents[1] / "build/bin/runner"
    parser.add_argument("--runner", type=Path, default=built)
    arguments = parser.parse_args()
    return arguments.device, arguments.runner


@contextmanager
def run_study(runner: Path, experiment: str) -> Iterator[h5py.File]:
    with tempfile.TemporaryDirectory() as folder:
        study, out = Path(folder, "study.yaml"), Path(folder, "out.h5")
        study.write_text(experiment)
        subprocess.run([runner, study, "-o", out], check=True, stdout=subprocess.PIPE)
        with h5py.File(out) as file:
            yield file


def cpu_seconds(work: Work, samples: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    once()
    return statistics.median(once() for _ in range(samples))
