#!/usr/bin/env python3
"""Times the voronoi plugin beside an exact distance transform and a plain fill.

    benchmarks/voronoi_peers.py gpu    voronoi_gpu.yaml and every distribution, and CuPy and NPP
    benchmarks/voronoi_peers.py cpu    every distribution on one thread, and SciPy

The peer gets the same sites, already drawn into a raster, and returns each pixel's
nearest site as coordinates. Neither the raster nor a look-up of labels is timed.
NPP is left out unless libnppif.so.13 can be loaded.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import Work, cases_of, cpu_seconds, parse_arguments, run_study, shipped
from npp import npp_transform
from numpy.typing import NDArray

Raster = NDArray[np.bool_]

LAYOUTS = """plugin: voronoi
params: {width: 4096, threads: 1}
sweep:
  distribution: [uniform, clustered, corner, line, ring]
  sites: [1e4, 1e6]
measure: {budget: 500ms, cache: warm}
"""


@dataclass
class Result:
    distribution: str
    width: int
    sites: NDArray[np.int32]
    seconds: float


def run_ours(runner: Path, study: str) -> Iterator[Result]:
    with run_study(runner, study + "save: site_positions\n") as file:
        for case in cases_of(file, "tiles"):
            yield Result(
                file["cases/distribution"].asstr()[case],
                int(file["cases/width"][case]),
                file[f"outputs/{case}/site_positions"][()],
                float(file["cases/median_s"][case]),
            )


def time_cpu_peers(background: Raster) -> dict[str, float]:
    from scipy.ndimage import distance_transform_edt

    labels = np.empty(background.shape, np.uint32)
    transform = cpu_seconds(
        lambda: distance_transform_edt(background, return_distances=False, return_indices=True)
    )
    return {"SciPy": transform, "fill": cpu_seconds(lambda: labels.fill(7))}


def time_gpu_peers(background: Raster) -> dict[str, float]:
    import cupy
    from cupyx.profiler import benchmark
    from cupyx.scipy.ndimage import distance_transform_edt

    def on_device(work: Work) -> float:
        return float(np.median(benchmark(work, n_repeat=20, n_warmup=3).gpu_times))

    raster = cupy.asarray(background)
    labels = cupy.empty(background.shape, cupy.uint32)
    transform = on_device(
        lambda: distance_transform_edt(raster, return_distances=False, return_indices=True)
    )
    times = {
        "CuPy": transform,
        "fill": on_device(lambda: labels.data.memset_async(7, labels.nbytes)),
    }
    with suppress(OSError):
        times["NPP"] = on_device(npp_transform(raster))
    return times


def main() -> None:
    device, runner = parse_arguments(__doc__)
    time_peers = time_gpu_peers if device == "gpu" else time_cpu_peers

    studies = [LAYOUTS + "variants: cpu.tiles\n"]
    if device == "gpu":
        studies = [shipped("voronoi_gpu"), LAYOUTS + "variants: cuda.tiles\n"]
    results = [result for study in studies for result in run_ours(runner, study)]
    print("distribution width    sites  milliseconds")
    for ours in results:
        background = np.ones((ours.width, ours.width), np.bool_)
        background[ours.sites[:, 1], ours.sites[:, 0]] = False
        times = {"ours": ours.seconds, **time_peers(background)}
        print(
            f"{ours.distribution:12} {ours.width:5} {len(ours.sites):8}",
            *(f" {name} {seconds * 1e3:8.3f}" for name, seconds in times.items()),
        )


if __name__ == "__main__":
    main()
