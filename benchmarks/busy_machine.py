#!/usr/bin/env python3
"""What other programs do to times and verdicts. Run it on a machine that is otherwise idle.

threads    Short threaded cases on idle cores, and with one core taken.
bandwidth  The measured limit, on idle cores and among busy ones.
compare    How often `runner compare` fails a build against itself, and catches a 30% slowdown.
gpu        How often it fails CUDA cases against themselves.

With several runners, each is measured in turn.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

from planted import ROOT, build, copy_in_bursts, running, take_a_core

CORES = len(os.sched_getaffinity(0))
THREADED = {
    "cuckoo": "{operation: insert, keys: 2^16, ratio: 1.5}",
    "voronoi": "{}",
    "boids": "{boids: 2000, steps: 10}",
    "cnn": "{}",
    "xgrid": "{cube: 24, nlon: 90, nlat: 45}",
}
SUMS = """plugin: planted
cases: [{n: 2^18, threads: 1}, {n: 2^23, threads: 1}, {n: 2^21, threads: 0}]
"""
MAPS = """plugin: voronoi
variants: [cpu.grid, cpu.tiles]
params: {width: 256}
sweep: {sites: [100, 1000], threads: [1, 0]}
"""
GPU_MAPS = """plugin: voronoi
variants: [cuda.grid, cuda.tiles]
sweep: {width: [256, 2048], sites: [100, 10000]}
"""

Row = dict[str, Any]


class Bench:
    def __init__(self, runner: Path, folder: Path, budget: str) -> None:
        self.runner = runner
        self.folder = folder
        self.budget = budget
        self.files = 0

    def call(self, *words: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.runner, *map(str, words)], capture_output=True, text=True)

    def sweep(self, experiment: str, *flags: object) -> Path:
        self.files += 1
        study, out = self.folder / "study.yaml", self.folder / f"{self.files}.h5"
        study.write_text(f"{experiment}measure: {{budget: {self.budget}}}\n")
        self.call(study, "-o", out, "--force", *flags).check_returncode()
        return out

    def rows(self, *words: object) -> list[Row]:
        rows: list[Row] = json.loads(self.call(*words, "--format", "json").stdout)
        return rows


def measure_threads(benches: list[Bench], trials: int) -> None:
    for plugin, parameters in THREADED.items():
        experiment = f"plugin: {plugin}\nvariants: cpu\nparams: {parameters}\n"
        rows: dict[tuple[Bench, int], list[Row]] = {}
        for _ in range(trials):
            for taken in 0, 1:
                with running(take_a_core, taken):
                    for bench in benches:
                        row = bench.rows("show", bench.sweep(experiment))[0]
                        rows.setdefault((bench, taken), []).append(row)
        for bench in benches:
            idle_s = statistics.median(row["median_s"] for row in rows[bench, 0])
            ratios = [row["median_s"] / idle_s for row in rows[bench, 1]]
            bounds = [sum(row.get("run_upper_bound", 0) for row in rows[bench, n]) for n in (0, 1)]
            print(
                f"{plugin}, {bench.runner}: {1e6 * idle_s:.0f} µs idle; with a core taken,"
                f" {min(ratios):.2f} to {max(ratios):.2f} times that; upper bounds:"
                f" {bounds[0]} and {bounds[1]} of {trials}",
                flush=True,
            )


def measure_bandwidth(bench: Bench, trials: int) -> None:
    experiment = "plugin: voronoi\nvariants: cpu\nparams: {width: 64}\n"
    for name, count in ("idle", 0), ("busy", CORES):
        with running(copy_in_bursts, count):
            tables = [bench.call("show", bench.sweep(experiment)).stdout for _ in range(trials)]
        limits = [float(n) for table in tables for n in re.findall(r"cores \(([\d.]+) GB", table)]
        extremes = f"{min(limits)} to {max(limits)} GB/s" if limits else "no limit"
        print(f"{name}: {extremes}; only a lower bound in {trials - len(limits)} of {trials}")


def false_alarms(bench: Bench, trials: int, experiment: str, *flags: object) -> int:
    files = [bench.sweep(experiment, *flags) for _ in range(trials + 1)]
    return sum(bench.call("compare", *pair).returncode != 0 for pair in pairwise(files))


def measure_compare(bench: Bench, trials: int, usual: Path, slower: Path) -> None:
    for name, noise, count in (
        ("idle", take_a_core, 0),
        ("one core taken", take_a_core, 1),
        ("bursts on every core", copy_in_bursts, CORES),
    ):
        with running(noise, count):
            sums = false_alarms(bench, trials, SUMS, "--plugin-dir", usual)
            maps = false_alarms(bench, trials, MAPS)
        print(f"{name}: false alarms of {trials}: {sums} for sums, {maps} for maps", flush=True)

    failed, caught = 0, [0, 0, 0]
    for _ in range(trials):
        pair = [bench.sweep(SUMS, "--plugin-dir", folder) for folder in (usual, slower)]
        failed += bench.call("compare", *pair).returncode != 0
        for row in bench.rows("compare", *pair):
            caught[row["case"]] += row["run_verdict"] == "slower"
    print(f"idle: a 30% slowdown failed {failed} of {trials}; case by case, {caught}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["threads", "bandwidth", "compare", "gpu"])
    parser.add_argument("--runner", type=Path, action="append", help="default: the one built here")
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--budget", default="500ms")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runners = arguments.runner or [ROOT / "build/bin/runner"]
        benches = [Bench(runner, folder, arguments.budget) for runner in runners]
        if arguments.what == "threads":
            measure_threads(benches, arguments.trials)
        elif arguments.what == "bandwidth":
            for bench in benches:
                measure_bandwidth(bench, arguments.trials)
        elif arguments.what == "gpu":
            for bench in benches:
                for name, count in ("idle", 0), ("bursts on every core", CORES):
                    with running(copy_in_bursts, count):
                        alarms = false_alarms(bench, arguments.trials, GPU_MAPS, "--require-gpu")
                    print(f"{name}: {alarms} false alarms of {arguments.trials}", flush=True)
        else:
            usual, slower = build(folder / "usual", 10), build(folder / "slower", 13)
            for bench in benches:
                measure_compare(bench, arguments.trials, usual, slower)


if __name__ == "__main__":
    main()
