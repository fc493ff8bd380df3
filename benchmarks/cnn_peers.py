#!/usr/bin/env python3
"""Times the cnn plugin beside PyTorch and the cost of reading the input.

    benchmarks/cnn_peers.py gpu    cnn_gpu.yaml
    benchmarks/cnn_peers.py cpu    cpu.fused, with one thread on both sides

PyTorch is eager, without TF32, by convolution and by two matrix products. The floor
is a sum over the input or, from host memory, its copy from pinned memory.
"""

import statistics
from collections.abc import Callable

import torch
from harness import Work, cases_of, cpu_seconds, parse_arguments, run_study, shipped

CPU_STUDY = """plugin: cnn
variants: cpu.fused
params: {images: 250, threads: 1}
sweep: {precision: [float64, float32]}
measure: {min_samples: 20, budget: 500ms}
"""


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


def time_pytorch(
    images: int, precision: str, device: str, from_host: bool
) -> tuple[float, float, float]:
    """By convolution, by matrix products, and the floor."""
    seconds: Callable[[Work], float] = (
        gpu_seconds if device == "cuda" else lambda work: cpu_seconds(work, 20)
    )

    def draw(*shape: int) -> torch.Tensor:
        empty = torch.empty(shape, dtype=getattr(torch, precision), device=device)
        return empty.uniform_(-10, 10)

    pixels, filters = draw(images, 1, 100, 100), draw(10, 1, 5, 5)
    weights = draw(10, 4000)
    by_patch = weights.view(10, 10, 400).transpose(1, 2).reshape(10, 4000)

    def convolution() -> torch.Tensor:
        activations = torch.nn.functional.conv2d(pixels, filters, stride=5).relu_()
        return activations.flatten(1) @ weights.T

    def products() -> torch.Tensor:
        patches = pixels.view(images, 20, 5, 20, 5).transpose(2, 3).reshape(-1, 25)
        activations = (patches @ filters.view(10, 25).T).relu_()
        return activations.view(images, 4000) @ by_patch.T

    torch.testing.assert_close(convolution(), products(), rtol=1e-4, atol=1)
    if not from_host:
        return seconds(convolution), seconds(products), seconds(pixels.sum)
    pinned = pixels.cpu().pin_memory()

    def upload() -> torch.Tensor:
        return pixels.copy_(pinned, non_blocking=True)

    return (
        seconds(lambda: (upload(), convolution().cpu())),
        seconds(lambda: (upload(), products().cpu())),
        seconds(upload),
    )


def main() -> None:
    device, runner = parse_arguments(__doc__)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    with run_study(runner, shipped("cnn_gpu") if device == "gpu" else CPU_STUDY) as file:
        print(f"PyTorch {torch.__version__}; times in ms")
        print("images precision  from      ours    conv2d  products     floor")
        cases = file["cases"]
        for case in cases_of(file, "fused"):
            images = int(cases["images"][case])
            precision = cases["precision"].asstr()[case]
            source = cases["data_on"].asstr()[case]
            peers = time_pytorch(images, precision, device.replace("gpu", "cuda"), source == "host")
            times = (f"{1e3 * s:9.4f}" for s in (cases["median_s"][case], *peers))
            print(f"{images:6} {precision:8} {source:6}", *times)


if __name__ == "__main__":
    main()
