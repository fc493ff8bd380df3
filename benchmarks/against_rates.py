#!/usr/bin/env python3
"""How often `runner --against` raises a false alarm, and how often it catches a 10% slowdown.

Compiles planted.cpp three times, and compares the builds while other processes load the machine.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from planted import ROOT, build, copy_in_bursts, running

WORKS = {
    "1 MiB, one thread": "{n: 2^18, threads: 1}",
    "32 MiB, one thread": "{n: 2^23, threads: 1}",
    "8 MiB, every core": "{n: 2^21, threads: 0}",
}


def raises_alarm(runner: Path, study: Path, new: Path, old: Path) -> bool:
    out = study.with_suffix(".h5")
    command = [
        runner,
        study,
        "--plugin-dir",
        new,
        "--against",
        old,
        "-o",
        out,
        "--force",
    ]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    slower = "1 ok; 1 slower" in result.stdout
    if result.returncode != int(slower):
        raise RuntimeError(result.stdout + result.stderr)
    return slower


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", type=Path, default=ROOT / "build/bin/runner")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--work", choices=WORKS, action="append", help="default: all")
    parser.add_argument("--budget", default="500ms")
    parser.add_argument("--noise", type=int, default=len(os.sched_getaffinity(0)), help="processes")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        old, same, slower = (
            build(folder / label, passes) for label, passes in (("a", 10), ("b", 10), ("c", 11))
        )
        for work in arguments.work or WORKS:
            study = folder / "study.yaml"
            measure = f"{{budget: {arguments.budget}}}"
            study.write_text(f"plugin: planted\nparams: {WORKS[work]}\nmeasure: {measure}\n")
            false_alarms = caught = 0
            with running(copy_in_bursts, arguments.noise):
                for _ in range(arguments.trials):
                    false_alarms += raises_alarm(arguments.runner, study, same, old)
                    caught += raises_alarm(arguments.runner, study, slower, old)
            print(
                f"{work}: {false_alarms} false alarms and {caught} caught, of {arguments.trials}",
                flush=True,
            )


if __name__ == "__main__":
    main()
