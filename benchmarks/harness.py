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


def shipped(name: str) -> str:
    return (Path(__file__).resolve().parents[1] / f"experiments/{name}.yaml").read_text()


@contextmanager
def run_study(runner: Path, experiment: str) -> Iterator[h5py.File]:
    """Prints the runner's table, and opens its results."""
    with tempfile.TemporaryDirectory() as folder:
        study, out = Path(folder, "study.yaml"), Path(folder, "out.h5")
        study.write_text(experiment)
        subprocess.run([runner, study, "-o", out], check=True)
        with h5py.File(out) as file:
            yield file


def cases_of(file: h5py.File, method: str) -> list[int]:
    """The cases of the variants cpu.<method> and cuda.<method>."""
    variants = file["cases/variant"].asstr()
    return [case for case, variant in enumerate(variants) if variant.endswith(f".{method}")]


def cpu_seconds(work: Work, samples: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    once()
    return statistics.median(once() for _ in range(samples))
