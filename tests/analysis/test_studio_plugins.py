"""What the shipped plugins draw, with every variant that this machine can run."""

import os

import h5py
import numpy as np
import pytest


@pytest.fixture
def opened(start_studio):
    """Returns a studio with this plugin open, and the names of its variants."""

    def open_plugin(name):
        studio = start_studio()
        machine = studio.call("start")
        if name not in machine["plugins"]:
            pytest.skip(f"{name} was not built")
        assert machine["gpu"] or not os.environ.get("ASSAY_REQUIRE_GPU")
        variants = studio.call("open", plugin=name)["variants"]
        return studio, [one["name"] for one in variants if machine["gpu"] or not one["onGpu"]]

    return open_plugin


def test_voronoi_draws_edited_sites(opened):
    studio, variants = opened("voronoi")
    sites = np.array([[3, 4], [50, 9], [20, 30], [-5, 60]])
    csv = "x,y\n" + "".join(f"{x},{y}\n" for x, y in sites)
    rows, columns = np.mgrid[:40, :64]
    nearest = np.argmin([(columns - x) ** 2 + (rows - y) ** 2 for x, y in sites], 0)
    points = studio.frame(variants[0], {"width": 8})["layers"][1]
    settings = {"width": 64, "height": 40, **points["fileSettings"]}
    for variant in variants:
        frame = studio.frame(variant, settings, edited={"parameter": points["file"], "csv": csv})
        assert frame["status"] == "ok"
        assert (frame["layers"][0]["values"] == nearest).all()
        assert (frame["layers"][1]["values"] == sites).all()
    assert list(studio.folder.iterdir()) == []


def test_a_flock_flies_as_in_one_run_while_its_solver_changes(opened, sweep):
    studio, variants = opened("boids")
    settings = {"boids": 300, "scene_scale": 12, "steps": 2}
    for variant in variants:
        for _ in range(3):
            (flock,) = studio.frame(variant, settings)["layers"]
    whole = settings | {"steps": 6 * len(variants)}
    study = f"plugin: boids\nvariants: [cpu.naive]\nparams: {whole}\nsave: [positions, velocities]"
    with h5py.File(sweep(study, "--set", "measure.max_samples=1")) as file:
        positions, velocities = file["outputs/0/positions"][:], file["outputs/0/velocities"][:]
    assert (flock["values"] == positions).all() and (flock["low"], flock["high"]) == (-12, 12)
    headings = 127 * velocities / np.linalg.norm(velocities, axis=1, keepdims=True)
    assert np.abs(flock["headings"] - headings).max() <= 1

    for boids in 400, 200, 0, 10:
        frame = studio.frame(variants[-1], settings | {"boids": boids, "dt": 0})
        places = frame["layers"][0]["values"]
        assert len(places) == boids and frame["step"] > whole["steps"]
        assert boids < 200 or (places[:200] == positions[:200]).all()


def test_xgrid_draws_both_grids_with_north_up(opened):
    studio, variants = opened("xgrid")
    region = {"lonBegin": -20, "lonEnd": 60, "latBegin": 20, "latEnd": 80}
    settings = {"cube": 24, "nlon": 16, "nlat": 12, **region}
    source, target = studio.frame(variants[0], settings)["layers"]
    north, south = np.sin(np.radians([[80, 75], [25, 20]])) @ [1, -1] * np.radians(5) * 6371e3**2
    assert target["values"][[0, -1], 0] == pytest.approx([north, south], rel=1e-4)
    assert source["edges"] == target["edges"] == pytest.approx([-20, 60, 80, 20], abs=1e-3)

    for variant in variants:
        for grids in settings, {"cube": 24, "output_cube": 16, "edges": "great_circles"}:
            source, target = studio.frame(variant, grids | {"operation": "both"})["layers"]
            assert source["low"] == target["low"] <= source["values"].min() < source["high"] - 0.5
            assert np.abs(source["values"] - target["values"]).max() < 0.2
