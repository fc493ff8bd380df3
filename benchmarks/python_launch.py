"""One kernel, launched from C++ and as a CuPy raw kernel, beside triton.testing.do_bench."""

import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import cupy
import h5py
import triton.testing
from harness import parse_arguments

TEMPLATE = Path(__file__).resolve().parents[1] / "share/new/my_plugin.cu"
SIZES = (2**10, 2**16, 2**20, 2**26)
REPEATS = 3

SCRIPT = """
import assay, cupy
plugin = assay.extend("my_plugin.cu")
kernel = cupy.RawKernel({source!r}, "square_each")

@plugin.variant("cuda.cupy", arrays="cupy")
def launch(x, y, n):
    kernel((n // 128 + 1,), (128,), (x, y, cupy.uint64(n)))
"""


def kernel_source() -> str:
    text = TEMPLATE.read_text()
    kernel = text[text.index("__global__") : text.index("struct Kernel")]
    return 'extern "C" ' + kernel.replace("std::size_t", "size_t")


def by_assay(runner: Path) -> dict[tuple[str, int], list[float]]:
    times: dict[tuple[str, int], list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, TEMPLATE.name).write_text(TEMPLATE.read_text())
        Path(folder, "raw.py").write_text(SCRIPT.format(source=kernel_source()))
        flags = ["--variant", "cuda.*", "--set", f"n={list(SIZES)}", "-o", "out.h5"]
        flags += ["--set", f"seed={list(range(1, REPEATS + 1))}", "--set", "measure.min_samples=15"]
        subprocess.run([runner, "raw.py", *flags], cwd=folder, check=True)
        with h5py.File(Path(folder, "out.h5")) as file:
            cases = file["cases"]
            for variant, n, seconds in zip(
                cases["variant"].asstr(), cases["n"], cases["median_s"], strict=True
            ):
                times.setdefault((variant, n), []).append(seconds * 1e6)
    return times


def main() -> None:
    _, runner = parse_arguments(__doc__)
    times = by_assay(runner.resolve())
    kernel = cupy.RawKernel(kernel_source(), "square_each")
    print(f"{'n':>9} {'C++':>9} {'CuPy':>9} {'do_bench':>9}   (µs, medians of {REPEATS})")
    for n in SIZES:
        x, y = cupy.random.random(n, dtype="float32"), cupy.empty(n, "float32")
        launch = partial(kernel, (n // 128 + 1,), (128,), (x, y, cupy.uint64(n)))
        peer = [1e3 * triton.testing.do_bench(launch, return_mode="median") for _ in range(REPEATS)]
        medians = map(statistics.median, (times["cuda.kernel", n], times["cuda.cupy", n], peer))
        print(f"{n:9}", *(f"{median:9.2f}" for median in medians))


if __name__ == "__main__":
    main()
