#!/usr/bin/env python3
"""Checks the probes against things known: sentences, Nsight Compute's bytes, and repeated energy."""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import parse_arguments, run_study

ROOT = Path(__file__).resolve().parents[1]
HOPS = ROOT / "share/examples/known_bounds.cu"
GEMM = ROOT / "share/examples/gemm/gemm.cu"

# The plugin, variant and parameters; the bound to expect; and the kernel to give ncu, if any.
KNOWN = [
    (HOPS, "copy", "n: 2^26", "memory", "copy"),
    (HOPS, "memcpy", "n: 2^26", "memory", ""),
    (GEMM, "cublas", "n: 4096", "arithmetic", "regex:gemm|Kernel"),
    (HOPS, "chase", "hops: 1e5", "latency", "chase"),
    (HOPS, "pieces", "n: 2^16", "launches", ""),
    (HOPS, "gated_pieces", "n: 2^16", "launches", ""),
    (HOPS, "through_host", "n: 2^24", "transfers", ""),
    (HOPS, "dawdle", "n: 2^24", "host", ""),
]
REPEATED = ("copy", "cublas", "chase", "gated_pieces", "pieces")


def ncu_bytes(runner: Path, study: str, kernel: str) -> float:
    """Read and written by the kernel's second launch."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "study.yaml").write_text(study + "measure: {max_samples: 1}")
        flags = "--clock-control none --csv --print-units base --log-file ncu.csv -s 1 -c 1"
        metrics = "dram__bytes_read.sum,dram__bytes_write.sum"
        command = ["ncu", *flags.split(), "--metrics", metrics, "-k", kernel, str(runner.resolve())]
        subprocess.run(
            [*command, "study.yaml", "--in-process"], cwd=folder, check=True, capture_output=True
        )
        rows = csv.reader(Path(folder, "ncu.csv").read_text().splitlines())
        return sum(float(row[-1].replace(",", "")) for row in rows if "dram__" in "".join(row))


def main() -> int:
    _, runner = parse_arguments(__doc__)
    lines: list[tuple[bool, str]] = []
    for plugin, variant, parameters, expected, kernel in KNOWN:
        study = f"plugin: {plugin}\nvariants: cuda.{variant}\nparams: {{{parameters}}}\n"
        energy = ", energy" if variant in REPEATED else ""
        with run_study(runner, study + f"measure: {{probes: [kernels, counters{energy}]}}") as file:
            cases = {name: column[0] for name, column in file["cases"].items()}
        bound = cases["run_bound"].decode()
        lines.append((bound == expected, f"{variant}: {bound}, and {expected} was expected"))
        if kernel:
            ours = cases["run_dram_read_bytes"] + cases["run_dram_written_bytes"]
            theirs = ncu_bytes(runner, study, kernel)
            text = f"{variant}: {ours:.0f} bytes, {ours / theirs:.3f} of ncu's {theirs:.0f}"
            lines.append((abs(ours / theirs - 1) < 0.05, text))
        if energy:
            again = "sweep: {seed: [2, 3]}\nmeasure: {probes: energy, budget: 0.1s}"
            with run_study(runner, study + again) as file:
                joules = [cases["run_energy_j"], *file["cases/run_energy_j"]]
                error = max([cases["run_energy_error_j"], *file["cases/run_energy_error_j"]])
            spread = max(joules) / min(joules) - 1
            listed = ", ".join(f"{one:.4g}" for one in joules)
            text = f"{variant}: {listed} ± {error:.2g} J, {spread:.1%} apart"
            lines.append((spread < 0.05, text))
    for has_passed, text in lines:
        print("ok    " if has_passed else "FAILED", text)
    return 0 if all(passed for passed, _ in lines) else 1


if __name__ == "__main__":
    sys.exit(main())
