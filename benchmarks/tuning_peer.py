"""An exhaustive, verified search of the example's SGEMM, by the runner and by Kernel Tuner.

Both start with no compiled kernel in any cache. The runner is timed from start to exit, and Kernel
Tuner only within tune_kernel, which is handed the right answer.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import kernel_tuner
import numpy as np
import yaml
from harness import parse_arguments

EXAMPLE = Path(__file__).resolve().parents[1] / "share/examples/gemm"


def by_assay(runner: Path) -> tuple[float, float]:
    """The seconds for compiling the plugin itself, and for the search."""
    with tempfile.TemporaryDirectory() as folder:
        command: list[str | Path] = [runner, EXAMPLE / "gpu.yaml", "-o", Path(folder, "out.h5")]
        command += ["--set", "tune.strategy=exhaustive", "--set", "tune.evaluations=1000"]
        seconds = []
        for flags in ["--dry-run"], []:
            start = time.perf_counter()
            subprocess.run(
                [*command, *flags], env=os.environ | {"XDG_CACHE_HOME": folder}, check=True
            )
            seconds.append(time.perf_counter() - start)
    return seconds[0], seconds[1]


def by_kernel_tuner() -> float:
    experiment = yaml.safe_load((EXAMPLE / "gpu.yaml").read_text())
    n = experiment["params"]["n"]
    space = {name.upper(): values for name, values in experiment["tune"]["over"].items()}
    space |= {"N": [n], "block_size_x": [64, 128, 256, 512, 1024]}
    a, b = np.random.default_rng(1).uniform(-1, 1, (2, n, n)).astype(np.float32)
    right = (a.astype(np.float64) @ b).astype(np.float32)
    start = time.perf_counter()
    results, _ = kernel_tuner.tune_kernel(
        "gemm",
        (EXAMPLE / "tiled.cu").read_text(),
        (n, n),
        [a, b, np.zeros_like(a)],
        space,
        grid_div_x=["BN"],
        grid_div_y=["BM"],
        restrictions=["block_size_x * TM * TN == BM * BN"],
        answer=[None, None, right],
        atol=3e-3,
        lang="NVCUDA",
        compiler_options=["-std=c++20", "-default-device"],
        quiet=True,
    )
    seconds = time.perf_counter() - start
    times = [one["time"] for one in results if isinstance(one.get("time"), float | np.floating)]
    print(f"Kernel Tuner timed {len(times)} of {len(results)}; the best took {min(times):.3f} ms")
    return seconds


def main() -> None:
    _, runner = parse_arguments(__doc__)
    os.environ["CUDA_CACHE_DISABLE"] = "1"
    plugin_s, search_s = by_assay(runner.resolve())
    peer_s = by_kernel_tuner()
    print(
        f"Kernel Tuner {peer_s:.1f} s; the runner {search_s:.1f} s ({search_s / peer_s:.2f} of it)"
    )
    whole_s = plugin_s + search_s
    print(f"With compiling the plugin itself, {whole_s:.1f} s ({whole_s / peer_s:.2f})")


if __name__ == "__main__":
    main()
