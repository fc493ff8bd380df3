#!/usr/bin/env python3
"""Writes two unstructured global grids as SCRIP files, and an experiment that times their weights.

polygons.nc has the Voronoi cells of evenly spread points, like an MPAS mesh, and triangles.nc their
Delaunay triangles, like ICON's. Both list their cells in random order. Needs NumPy and SciPy.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.io import netcdf_file
from scipy.spatial import ConvexHull

Points = NDArray[np.float64]

EXPERIMENT = """plugin: xgrid
variants: [cpu, cuda]
cases:
  - {input_grid: triangles.nc, nlon: 1440, nlat: 720}
  - {input_grid: polygons.nc, nlon: 1440, nlat: 720}
  - {input_grid: triangles.nc, output_grid: polygons.nc}
measure: {min_samples: 5, budget: 1s, cache: warm}
"""


def spread_points(count: int) -> Points:
    number = np.random.default_rng(1).permutation(count)
    z = (2 * number + 1) / count - 1
    lon = number * np.pi * (3 - np.sqrt(5))
    radius = np.sqrt(1 - z * z)
    return np.stack([radius * np.cos(lon), radius * np.sin(lon), z], axis=-1)


def voronoi_corners(points: Points, triangles: NDArray[np.int32], centres: Points) -> Points:
    """The centres of the triangles round each point, in order. The last is repeated as padding."""
    owner = triangles.ravel()
    corner = np.repeat(centres, 3, axis=0)
    east = np.cross([0, 0, 1], points[owner])
    north = np.cross(points[owner], east)
    order = np.lexsort((np.arctan2((corner * north).sum(1), (corner * east).sum(1)), owner))
    counts = np.bincount(owner)
    steps = np.minimum(np.arange(counts.max()), counts[:, None] - 1)
    corners: Points = corner[order][(np.cumsum(counts) - counts)[:, None] + steps]
    return corners


def write_scrip(path: Path, centres: Points, corners: Points) -> None:
    with netcdf_file(path, "w", version=2) as scrip:
        dimensions = ("grid_size", "grid_corners")
        for name, length in zip(dimensions, corners.shape, strict=False):
            scrip.createDimension(name, length)
        for kind, places in (("center", centres), ("corner", corners)):
            x, y, z = np.moveaxis(places, -1, 0)
            for axis, angles in (("lon", np.arctan2(y, x)), ("lat", np.arctan2(z, np.hypot(x, y)))):
                variable = scrip.createVariable(f"grid_{kind}_{axis}", "d", dimensions[: x.ndim])
                variable.units = "radians"
                variable[:] = angles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--points", type=int, default=500_000)
    arguments = parser.parse_args()
    points = spread_points(arguments.points)
    hull = ConvexHull(points)
    triangles = np.random.default_rng(2).permutation(len(hull.simplices))
    nodes, centres = hull.simplices[triangles], hull.equations[triangles, :3]
    arguments.folder.mkdir(parents=True, exist_ok=True)
    write_scrip(arguments.folder / "triangles.nc", centres, points[nodes])
    write_scrip(arguments.folder / "polygons.nc", points, voronoi_corners(points, nodes, centres))
    (arguments.folder / "meshes.yaml").write_text(EXPERIMENT)


if __name__ == "__main__":
    main()
