#!/usr/bin/env python3
"""Times the voronoi plugin on 100,000 places on Earth, beside SciPy's k-d tree.

    benchmarks/voronoi_places.py gpu    cuda.tiles too
    benchmarks/voronoi_places.py cpu    cpu.tiles on one thread

Both start from unit vectors, and both times include building the tree. SciPy runs once, on one
thread, and on every 256th row only where that is marked with ~. The last column counts the pixels
to which it gives another site.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from harness import parse_arguments, run_study
from numpy.typing import NDArray
from scipy.spatial import KDTree

Numbers = NDArray[np.float64]

PLACES = 100_000
STUDY = """plugin: voronoi
variants: {variants}
params: {{sites_file: {path}, width: 4096, height: 2048, threads: 1}}
measure: {{budget: 500ms, cache: warm}}
save: [labels, pixel_x, pixel_y]
"""


def even(random: np.random.Generator, count: int) -> Numbers:
    latitudes = np.degrees(np.arcsin(random.uniform(-1, 1, count)))
    return np.column_stack([random.uniform(-180, 180, count), latitudes])


def towns(random: np.random.Generator, count: int) -> Numbers:
    """300 clusters, from 0.01 to 5 degrees wide, whose sizes follow Zipf's law."""
    centres = even(random, 300) * [1, 0.7]
    spreads = np.exp(random.uniform(np.log(0.01), np.log(5), (300, 1)))
    shares = 1 / np.arange(1, 301)
    town = random.choice(300, count, p=shares / shares.sum())
    places: Numbers = centres[town] + spreads[town] * random.normal(size=(count, 2))
    return places


def track(random: np.random.Generator, count: int) -> Numbers:
    """A smooth curve around the globe."""
    longitudes = random.uniform(-180, 180, count)
    return np.column_stack([longitudes, 50 * np.sin(np.radians(3 * longitudes))])


def unit_vectors(longitudes: Numbers, latitudes: Numbers) -> Numbers:
    east, north = np.radians(longitudes.ravel()), np.radians(latitudes.ravel())
    radius = np.cos(north)
    return np.column_stack([radius * np.cos(east), radius * np.sin(east), np.sin(north)])


def main() -> None:
    device, runner = parse_arguments(__doc__)
    variants = ["cpu.tiles", "cuda.tiles"] if device == "gpu" else ["cpu.tiles"]
    lines = ["places  variant      ours ms   SciPy ms  SciPy/ours  differ"]
    for layout, row_step in ((even, 1), (towns, 1), (track, 256)):
        places = layout(np.random.default_rng(1), PLACES)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "places.csv")
            np.savetxt(path, places, delimiter=",", header="lon,lat", comments="")
            with run_study(runner, STUDY.format(variants=variants, path=path)) as file:
                rows = file["outputs/0/pixel_y"][::row_step]
                pixels = unit_vectors(*np.meshgrid(file["outputs/0/pixel_x"], rows))
                sites = unit_vectors(places[:, 0], places[:, 1])
                start = time.perf_counter()
                nearest = KDTree(sites).query(pixels)[1]
                peer = (time.perf_counter() - start) * row_step
                for case, variant in enumerate(variants):
                    ours = file["cases/median_s"][case]
                    labels = file[f"outputs/{case}/labels"][::row_step].ravel()
                    lines.append(
                        f"{layout.__name__:7} {variant:10} {ours * 1e3:9.3f} {peer * 1e3:9.0f}"
                        f"{'~' if row_step > 1 else ' '} {peer / ours:11.1f} "
                        f"{np.count_nonzero(labels != nearest):7}"
                    )
    print("\n".join(lines))


if __name__ == "__main__":
    main()
