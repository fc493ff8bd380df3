"""One kernel, timed by Assay, nvbench and Triton's do_bench: agreement, spread and duration.

Each run of a harness is a process of its own, and the harnesses take turns. It needs CuPy, Triton
and nvbench's Python package, cuda-bench.
"""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import h5py
from harness import Work, parse_arguments

TEMPLATE = Path(__file__).resolve().parents[1] / "share/new/my_plugin.cu"
SIZES = [2**power for power in (10, 13, 16, 20, 23, 26)]
RUNS = 6

SCRIPT = """
import assay, cupy
plugin = assay.extend("my_plugin.cu")
kernel = cupy.RawKernel({source!r}, "square_each")

@plugin.variant("cuda.cupy", arrays="cupy")
def launch(x, y, n):
    kernel((n // 128 + 1,), (128,), (x, y, cupy.uint64(n)))
"""

# The median of each size, and how long the harness took for all of them, in seconds.
Run = tuple[list[float], float]


def kernel_source() -> str:
    text = TEMPLATE.read_text()
    kernel = text[text.index("__global__") : text.index("struct Kernel")]
    return 'extern "C" ' + kernel.replace("std::size_t", "size_t")


def launches() -> dict[int, Work]:
    import cupy

    kernel = cupy.RawKernel(kernel_source(), "square_each")
    made: dict[int, Work] = {}
    for n in SIZES:
        x, y = cupy.random.random(n, dtype="float32"), cupy.empty(n, "float32")
        made[n] = partial(kernel, (n // 128 + 1,), (128,), (x, y, cupy.uint64(n)))
        made[n]()
    cupy.cuda.Device().synchronize()
    return made


def by_assay(runner: Path, folder: Path, file: str, variant: str) -> Run:
    command = [str(runner), file, "--variant", variant, "--set", f"n={SIZES}"]
    start = time.perf_counter()
    subprocess.run([*command, "-o", "out.h5", "--force"], cwd=folder, check=True)
    seconds = time.perf_counter() - start
    with h5py.File(folder / "out.h5") as results:
        return list(results["cases/median_s"]), seconds


def by_nvbench(folder: Path, *flags: str) -> Run:
    import cupy
    from cuda import bench

    made = launches()

    def square(state: Any) -> None:
        work = made[state.get_int64("n")]

        def launch(given: Any) -> None:
            with cupy.cuda.ExternalStream(given.get_stream().addressof()):
                work()

        state.exec(launch, batched=False)

    bench.register(square).add_int64_axis("n", SIZES)
    start = time.perf_counter()
    bench.run_all_benchmarks(["nvbench", "--quiet", "--json", str(folder / "out.json"), *flags])
    seconds = time.perf_counter() - start
    medians = [
        float(summary["data"][0]["value"])
        for state in json.loads((folder / "out.json").read_text())["benchmarks"][0]["states"]
        for summary in state["summaries"]
        if summary["tag"] == "nv/cold/time/gpu/median"
    ]
    return medians, seconds


def by_do_bench() -> Run:
    from triton.testing import do_bench

    made = launches()
    do_bench(made[SIZES[0]], warmup=1, rep=1)  # Starts PyTorch's and Triton's runtimes.
    start = time.perf_counter()
    medians = [1e-3 * do_bench(work, return_mode="median") for work in made.values()]
    return medians, time.perf_counter() - start


def print_row(name: str, runs: list[Run]) -> None:
    cells = [
        f"{1e6 * statistics.median(times):.2f} ({1e6 * (max(times) - min(times)):.2f})"
        for times in zip(*(medians for medians, _ in runs), strict=True)
    ]
    duration = statistics.median(seconds for _, seconds in runs)
    print(f"{name:24}", *(f"{cell:>14}" for cell in cells), f"{duration:7.1f} s")


def main() -> None:
    runner = parse_arguments(__doc__)[1].resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / TEMPLATE.name).write_text(TEMPLATE.read_text())
        (folder / "raw.py").write_text(SCRIPT.format(source=kernel_source()))
        subprocess.run([runner, TEMPLATE.name, "--dry-run"], cwd=folder, check=True)  # Compiles.
        harnesses: dict[str, Callable[[], Run]] = {
            "Assay, from C++": partial(by_assay, runner, folder, TEMPLATE.name, "cuda.kernel"),
            "Assay, from CuPy": partial(by_assay, runner, folder, "raw.py", "cuda.cupy"),
            "nvbench, 0.5 s a size": partial(by_nvbench, folder, "--timeout", "0.5"),
            "nvbench, entropy rule": partial(by_nvbench, folder, "--stopping-criterion", "entropy"),
            "do_bench": by_do_bench,
        }
        runs: dict[str, list[Run]] = {name: [] for name in harnesses}
        for _ in range(RUNS):
            for name, harness in harnesses.items():
                with ProcessPoolExecutor(1, get_context("spawn")) as process:
                    runs[name].append(process.submit(harness).result())
    print(f"µs: the median of {RUNS} runs, and in brackets the largest less the smallest")
    print(f"{'n':24}", *(f"{n:14}" for n in SIZES), "all sizes")
    for name, its_runs in runs.items():
        print_row(name, its_runs)


if __name__ == "__main__":
    main()
