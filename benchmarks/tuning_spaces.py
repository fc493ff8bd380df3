"""How near the optimum the runner's search comes, on spaces that have been measured in full.

Each CSV file has a header, and a row for each valid configuration: its integer parameters, and then
a time or "failed". The figures are medians over the seeds, and at the end their geometric means.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
BUDGETS = (50, 100, 200)


def search(table: Path, options: argparse.Namespace) -> tuple[list[float], NDArray[np.float64]]:
    """The best time over the optimum at each budget, and the seconds between evaluations."""
    rows = list(csv.reader(table.read_text().splitlines()))[1:]
    *axes, times = zip(*rows, strict=True)
    optimum = min(float(time) for time in times if time != "failed")
    experiment = {
        "plugin": str(HERE / "tuning_table.cpp"),
        "params": {"table": str(table.resolve())},
        "seed": {"from": 1, "to": options.seeds, "step": 1},
        "tune": {
            "over": {f"p{at}": sorted(set(map(int, axis))) for at, axis in enumerate(axes)},
            "evaluations": BUDGETS[-1],
            "strategy": options.strategy,
            "minimize": "time_ms",
        },
        "measure": {"max_samples": 1, "disturbed": "keep"},
    }
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.h5")
        command = [options.runner, "-", "-o", out]
        ended = subprocess.run(
            command, input=json.dumps(experiment), text=True, capture_output=True, check=False
        )
        if ended.returncode != 0:
            raise SystemExit(ended.stderr)
        with h5py.File(out) as file:
            seeds, scores, clock = (
                file["cases"][name][()] for name in ("seed", "run_score", "run_search_s")
            )
    own = [seeds == seed for seed in np.unique(seeds)]
    ratios = [np.median([np.nanmin(scores[one][:n]) for one in own]) / optimum for n in BUDGETS]
    return ratios, np.concatenate([np.diff(clock[one]) for one in own])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path, help="default: ASSAY_REFERENCE_DATA/tuning")
    parser.add_argument("--strategy", default="model")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--runner", type=Path, default=HERE.parent / "build/bin/runner")
    options = parser.parse_args()
    data = Path(os.environ.get("ASSAY_REFERENCE_DATA", "."), "tuning")
    tables = options.tables or sorted(data.glob("*.csv"))
    if not tables:
        parser.error("name some tables, or set ASSAY_REFERENCE_DATA")
    print(f"{'':24}", *(f"{n:6}" for n in BUDGETS), "  ms an evaluation: median, 99%, most")
    results = []
    for table in tables:
        ratios, steps_s = search(table, options)
        results.append(ratios)
        steps = (f"{1e3 * step:6.1f}" for step in np.quantile(steps_s, [0.5, 0.99, 1]))
        print(f"{table.stem:24}", *(f"{ratio:6.3f}" for ratio in ratios), *steps, flush=True)
    print(f"{'all':24}", *(f"{mean:6.3f}" for mean in np.exp(np.log(results).mean(axis=0))))


if __name__ == "__main__":
    main()
