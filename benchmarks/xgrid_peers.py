#!/usr/bin/env python3
"""Times xgrid beside CDO and ESMF: order-1 weights on one thread, from grid files to weight file.

Needs cdo, GNU time, NumPy and netCDF4. ESMF is left out unless ESMF_RegridWeightGen is on PATH.
"""

import argparse
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import netCDF4
import numpy as np
from numpy.typing import NDArray


class Usage(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mib: float  # Of its largest process.


def write_cells(path: Path, lons: NDArray[np.float64], lats: NDArray[np.float64]) -> None:
    """In SCRIP's format, from tiles whose points are by turns corners and centres."""
    tiles, rows, columns = lons[:, 1::2, 1::2].shape
    shape = [columns, rows] if tiles == 1 else [tiles * rows * columns]
    with netCDF4.Dataset(path, "w") as scrip:
        for name, length in ("size", tiles * rows * columns), ("corners", 4), ("rank", len(shape)):
            scrip.createDimension(f"grid_{name}", length)
        scrip.createVariable("grid_dims", "i4", ("grid_rank",))[:] = shape
        scrip.createVariable("grid_imask", "i4", ("grid_size",))[:] = 1
        for name, points in ("lon", lons), ("lat", lats):
            at = points[:, ::2, ::2]
            around = np.stack([at[:, :-1, :-1], at[:, :-1, 1:], at[:, 1:, 1:], at[:, 1:, :-1]], -1)
            for kind, values, dimensions in (
                ("center", points[:, 1::2, 1::2].ravel(), ("grid_size",)),
                ("corner", around.reshape(-1, 4), ("grid_size", "grid_corners")),
            ):
                variable = scrip.createVariable(f"grid_{kind}_{name}", "f8", dimensions)
                variable.units = "degrees"
                variable[:] = values


def write_scrip(folder: Path) -> None:
    """The cells of the mosaic in `folder`, in the form that CDO and ESMF read."""
    lons, lats = [], []
    for number in range(1, 7):
        with netCDF4.Dataset(folder / f"cube.tile{number}.nc") as tile:
            lons.append(tile["x"][:])
            lats.append(tile["y"][:])
    write_cells(folder / "scrip.nc", np.array(lons), np.array(lats))


def write_lat_lon(path: Path, nlon: int, nlat: int) -> None:
    lons, lats = np.meshgrid(np.linspace(0, 360, 2 * nlon + 1), np.linspace(-90, 90, 2 * nlat + 1))
    write_cells(path, lons[None], lats[None])


def describe_lat_lon(nlon: int, nlat: int) -> str:
    return (
        f"gridtype = lonlat\nxsize = {nlon}\nysize = {nlat}\n"
        f"xfirst = {180 / nlon}\nxinc = {360 / nlon}\n"
        f"yfirst = {90 / nlat - 90}\nyinc = {180 / nlat}\n"
    )


def measure(command: list[str], folder: Path) -> Usage:
    timed = ["time", "--format=%e %U %S %M", "--output=usage", *command]
    subprocess.run(timed, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    wall, user, system, kibibytes = map(float, (folder / "usage").read_text().split())
    return Usage(wall, user + system, kibibytes / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parents[1] / "build/bin/runner"
    parser.add_argument("--runner", type=Path, default=built)
    for name, default in (("cube", 384), ("nlon", 1440), ("nlat", 720), ("rounds", 3)):
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    tool = [str(arguments.runner.resolve()), "xgrid", "cpu", "--nthreads=1"]
    tool += [f"--nlon={arguments.nlon}", f"--nlat={arguments.nlat}"]
    commands = {
        "xgrid": [*tool, "--input_mosaic=cube.nc", "--remap_file=ours.nc"],
        "cdo": ["cdo", "-s", "-P", "1", "gencon,target.txt", "field.nc", "theirs.nc"],
    }
    if esmf := shutil.which("ESMF_RegridWeightGen"):
        files = ["-s", "scrip.nc", "-d", "target.nc", "-w", "esmf.nc"]
        deep = ["prlimit", "--stack=unlimited"]  # On large grids it overflows the usual stack.
        commands["esmf"] = [*deep, esmf, *files, "-m", "conserve", "--weight_only", "--no_log"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        measure([*tool, f"--cube={arguments.cube}", "--write_mosaic=cube.nc"], folder)
        write_scrip(folder)
        write_lat_lon(folder / "target.nc", arguments.nlon, arguments.nlat)
        (folder / "target.txt").write_text(describe_lat_lon(arguments.nlon, arguments.nlat))
        measure(["cdo", "-s", "-f", "nc", "const,1,scrip.nc", "field.nc"], folder)
        runs: dict[str, list[Usage]] = {name: [] for name in commands}
        for _ in range(arguments.rounds):
            for name, command in commands.items():
                runs[name].append(measure(command, folder))
    seconds = {name: statistics.median(run.wall_s for run in runs[name]) for name in runs}
    for name in runs:
        print(f"{name:6} {seconds[name]:6.2f} s {max(run.peak_mib for run in runs[name]):6.0f} MiB")
    print(f"xgrid is {seconds['cdo'] / seconds['xgrid']:.1f} times as fast as CDO")


if __name__ == "__main__":
    main()
