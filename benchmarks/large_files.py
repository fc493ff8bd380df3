#!/usr/bin/env python3
"""Times `runner show` and `runner compare` on large result files.

Usage: large_files.py RUNNER RESULT.h5

The files have the columns of RESULT.h5, whose first `ok` case is repeated with other seeds, and ten
samples a case.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

SAMPLES = 10
REPEATS = 3


def enlarge(source: str, target: Path, cases: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    times = random.lognormal(-7, 0.02, (cases, SAMPLES))
    replaced = {
        "cases/case": np.arange(cases),
        "cases/seed": np.arange(cases),
        "cases/median_s": np.median(times, axis=1),
        "samples/sample": np.arange(times.size),
        "samples/case": np.repeat(np.arange(cases), SAMPLES),
        "samples/time_s": times.ravel(),
    }
    with h5py.File(source) as small, h5py.File(target, "w") as large:
        large.attrs.update(small.attrs)
        first_ok = list(small["cases/status"].asstr()).index("ok")
        for table, rows in ("cases", cases), ("samples", times.size), ("machines", 1):
            group = large.create_group(table, track_order=True)
            row = first_ok if table == "cases" else 0
            for name, column in small[table].items():
                values = replaced.get(f"{table}/{name}", np.repeat(column[row : row + 1], rows))
                copy = group.create_dataset(name, data=values, dtype=column.dtype)
                copy.attrs["role"] = column.attrs["role"]


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak MB."""
    start = time.perf_counter()
    # GNU time, since a child of this process would count our memory as its own.
    done = subprocess.run(
        ["time", "--quiet", "--format=%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(done.stderr)
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1000


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    runner, source = os.path.abspath(sys.argv[1]), sys.argv[2]
    commands = [
        "show old.h5",
        "show old.h5 --format csv",
        "show old.h5 --format json",
        "show old.h5 --format markdown",
        "show old.h5 --best variant",
        "compare old.h5 new.h5 --threshold 20%",
    ]
    source = os.path.abspath(source)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for cases in 10_000, 100_000:
            enlarge(source, Path("old.h5"), cases, 1)
            enlarge(source, Path("new.h5"), cases, 2)
            for command in commands:
                seconds, megabytes = min(
                    measure([runner, *command.split()]) for _ in range(REPEATS)
                )
                print(f"{cases:7} cases {seconds:6.2f} s {megabytes:5.0f} MB  {command}")


if __name__ == "__main__":
    main()
