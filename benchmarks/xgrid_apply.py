#!/usr/bin/env python3
"""Times xgrid beside `cdo remap`, from file to file with stored weights, and compares the results.

Both read the same file of single-precision fields on a cubed sphere. The default size needs 10 GB
in the temporary folder. Needs cdo, GNU time, NumPy and netCDF4.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

import netCDF4
import numpy as np
from xgrid_peers import Usage, describe_lat_lon, measure, write_scrip


def write_data(folder: Path, times: int, levels: int, fields: int) -> None:
    with (
        netCDF4.Dataset(folder / "scrip.nc") as scrip,
        netCDF4.Dataset(folder / "data.nc", "w", format="NETCDF3_64BIT_OFFSET") as data,
    ):
        data.set_fill_off()
        cells = len(scrip.dimensions["grid_size"])
        for name, length in (("time", None), ("lev", levels), ("ncells", cells), ("nv", 4)):
            data.createDimension(name, length)
        for name, units in (("lon", "degrees_east"), ("lat", "degrees_north")):
            centres = data.createVariable(name, "f8", ("ncells",))
            centres.setncatts({"units": units, "bounds": f"{name}_bnds"})
            centres[:] = scrip[f"grid_center_{name}"][:]
            bounds = data.createVariable(f"{name}_bnds", "f8", ("ncells", "nv"))
            bounds[:] = scrip[f"grid_corner_{name}"][:]
        data.createVariable("lev", "f8", ("lev",)).axis = "Z"
        data.createVariable("time", "f8", ("time",)).units = "days since 2000-01-01"
        for number in range(fields):
            field = data.createVariable(f"f{number}", "f4", ("time", "lev", "ncells"))
            field.setncatts({"coordinates": "lon lat", "missing_value": np.float32(1e20)})
        data["lev"][:] = np.arange(levels) + 1
        random = np.random.default_rng(1)
        for time in range(times):
            data["time"][time] = time
            for number in range(fields):
                data[f"f{number}"][time] = 1 + random.random((levels, cells), np.float32)


def largest_difference(folder: Path) -> float:
    with netCDF4.Dataset(folder / "xgrid.nc") as ours, netCDF4.Dataset(folder / "cdo.nc") as theirs:
        return float(np.abs(ours["f0"][-1] - theirs["f0"][-1]).max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parents[1] / "build/bin/runner"
    parser.add_argument("--runner", type=Path, default=built)
    sizes = {"cube": 288, "nlon": 864, "nlat": 540, "times": 12, "levels": 33, "fields": 4}
    for name, default in {**sizes, "rounds": 3}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    tool = [str(arguments.runner.resolve()), "xgrid", "cpu"]
    tool += [f"--nlon={arguments.nlon}", f"--nlat={arguments.nlat}", "--remap_file=ours.nc"]
    ours = [*tool, "--input_file=data.nc", "--output_file=xgrid.nc"]
    theirs = ["remap,target.txt,theirs.nc", "data.nc", "cdo.nc"]
    commands = {}
    for threads in (1, 2):
        commands["xgrid", threads] = [*ours, f"--nthreads={threads}"]
        commands["cdo", threads] = ["cdo", "-s", "-P", str(threads), *theirs]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        measure([*tool, f"--cube={arguments.cube}", "--write_mosaic=cube.nc"], folder)
        write_scrip(folder)
        write_data(folder, arguments.times, arguments.levels, arguments.fields)
        (folder / "target.txt").write_text(describe_lat_lon(arguments.nlon, arguments.nlat))
        measure([*tool, "--input_grid=data.nc"], folder)
        measure(["cdo", "-s", "gencon,target.txt", "data.nc", "theirs.nc"], folder)
        runs: dict[tuple[str, int], list[Usage]] = {key: [] for key in commands}
        for _ in range(arguments.rounds):
            for (name, threads), command in commands.items():
                (folder / f"{name}.nc").unlink(missing_ok=True)
                os.sync()  # Or a run would compete with the writing of the last one's output.
                runs[name, threads].append(measure(command, folder))
        difference = largest_difference(folder)
    print("       threads  wall s   CPU s    MiB")
    for (name, threads), each in runs.items():
        wall, cpu, memory = map(statistics.median, zip(*each, strict=True))
        print(f"{name:6} {threads:7} {wall:7.2f} {cpu:7.2f} {memory:6.0f}")
    print(f"The values lie between 1 and 2, and the results differ by at most {difference:.1e}")
    if not difference < 1e-5:
        raise SystemExit("which is too much")


if __name__ == "__main__":
    main()
