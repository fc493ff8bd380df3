#!/usr/bin/env python3
"""Times the cnn plugin beside PyTorch and the cost of reading the input.

    benchmarks/cnn_peers.py gpu    cnn_gpu.yaml and cnn_awkward.yaml
    benchmarks/cnn_peers.py cpu    cpu.fused, with one thread on both sides

PyTorch runs without TF32, eagerly and on a GPU also through torch.compile. Each is the
faster of a convolution and two matrix products. The floor is a sum over the input or,
from host memory, its copy from pinned memory.
"""

import math
import multiprocessing
import statistics
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, fields
from functools import partial

import torch
from harness import Work, cases_of, cpu_seconds, parse_arguments, run_study, shipped
from torch import Tensor

CPU_STUDY = """plugin: cnn
variants: cpu.fused
params: {threads: 1}
cases:
  - {images: 250}
  - {images: 250, input_side: 96, filter_side: 4, filters: 8}
  - {images: 250, outputs: 100}
  - {images: 3000, input_side: 28, filter_side: 4, filters: 16}
  - {images: 32, input_side: 224, filter_side: 16, filters: 64}
  - {images: 3000, input_side: 28, filter_side: 28, filters: 128}
sweep: {precision: [float64, float32]}
measure: {min_samples: 20, budget: 500ms}
"""


@dataclass(frozen=True)
class Case:
    images: int
    input_side: int
    filter_side: int
    filters: int
    outputs: int
    precision: str
    data_on: str


def by_convolution(pixels: Tensor, filters: Tensor, weights: Tensor) -> Tensor:
    activations = torch.nn.functional.conv2d(pixels, filters, stride=filters.shape[-1])
    return activations.relu_().flatten(1) @ weights.T


def by_products(pixels: Tensor, filters: Tensor, by_patch: Tensor) -> Tensor:
    side = filters.shape[-1]
    patches = pixels[:, 0].unfold(1, side, side).unfold(2, side, side)
    activations = patches.reshape(-1, side * side) @ filters.flatten(1).T
    return activations.relu_().view(len(pixels), -1) @ by_patch.T


def formulations(
    case: Case, device: str, compiled: bool
) -> tuple[Tensor, list[Callable[[], Tensor]]]:
    """The pixels, and the ways to score them."""
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    torch.compiler.reset()

    def draw(*shape: int) -> Tensor:
        dtype = getattr(torch, case.precision)
        return torch.empty(shape, dtype=dtype, device=device).uniform_(-10, 10)

    pixels = draw(case.images, 1, case.input_side, case.input_side)
    filters = draw(case.filters, 1, case.filter_side, case.filter_side)
    patches = (case.input_side // case.filter_side) ** 2
    weights = draw(case.outputs, case.filters, patches)
    ways = [
        (by_convolution, weights.flatten(1)),
        (by_products, weights.transpose(1, 2).flatten(1).contiguous()),
    ]
    return pixels, [
        partial(torch.compile(way, dynamic=False) if compiled else way, pixels, filters, flat)
        for way, flat in ways
    ]


def fill_compiler_cache(case: Case) -> None:
    for way in formulations(case, "cuda", compiled=True)[1]:
        way()


def gpu_seconds(work: Work) -> float:
    def once() -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda.synchronize()
        start.record()
        work()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1e3

    return statistics.median([once() for _ in range(23)][3:])


def time_pytorch(case: Case, device: str, compiled: bool) -> tuple[float, float]:
    """The faster formulation, and the floor."""
    seconds = gpu_seconds if device == "cuda" else partial(cpu_seconds, samples=20)
    pixels, ways = formulations(case, device, compiled)
    # Rounding grows with the longer sum and the size of its terms. The lab's shape is allowed 1.
    terms = max(case.filters * (case.input_side // case.filter_side) ** 2, case.filter_side**2)
    rounding = max(1, terms * case.filter_side / (4000 * 5))
    first, second = (way() for way in ways)
    torch.testing.assert_close(first, second, rtol=1e-4, atol=rounding)
    if case.data_on != "host":
        return min(seconds(way) for way in ways), seconds(pixels.sum)
    upload = partial(pixels.copy_, pixels.cpu().pin_memory(), non_blocking=True)

    def with_copies(way: Callable[[], Tensor]) -> Tensor:
        upload()
        return way().cpu()

    return min(seconds(partial(with_copies, way)) for way in ways), seconds(upload)


def main() -> None:
    device, runner = parse_arguments(__doc__)
    on_gpu = device == "gpu"
    torch.set_num_threads(1)
    ours: dict[Case, float] = {}
    for study in map(shipped, ["cnn_gpu", "cnn_awkward"]) if on_gpu else [CPU_STUDY]:
        with run_study(runner, study) as file:
            columns = [file["cases"][field.name] for field in fields(Case)]
            for row in cases_of(file, "fused"):
                values = [c.asstr()[row] if c.dtype == object else c[row].item() for c in columns]
                ours[Case(*values)] = file["cases/median_s"][row]
    if on_gpu:
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
            list(pool.map(fill_compiler_cache, ours))

    print(f"PyTorch {torch.__version__}; times in ms")
    print(*(field.name for field in fields(Case)), "ours eager compiled floor")
    for case, own in ours.items():
        eager, floor = time_pytorch(case, "cuda" if on_gpu else "cpu", compiled=False)
        compiled = time_pytorch(case, "cuda", compiled=True)[0] if on_gpu else math.nan
        times = (f"{1e3 * seconds:9.4f}" for seconds in (own, eager, compiled, floor))
        print(*(f"{value:>7}" for value in vars(case).values()), *times, flush=True)


if __name__ == "__main__":
    main()
