"""The studio in Chromium. ASSAY_SCREENSHOTS names a folder for a picture of each test's end."""

import base64
import io
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import RUNNER
from matplotlib.image import imread
from studio import until

import assay

webdriver = pytest.importorskip("selenium.webdriver")


class Page:
    def __init__(self, browser, studio):
        self.browser, self.studio, self.folder = browser, studio, studio.folder
        browser.get(studio.address)

    def find(self, selector):
        return until(lambda: self.browser.find_elements("css selector", selector))[0]

    def count(self, selector):
        return len(self.browser.find_elements("css selector", selector))

    def text(self, selector):
        script = "const one = document.querySelector(arguments[0]);"
        script += "return one?.checkVisibility() ? one.textContent : ''"
        return self.browser.execute_script(script, selector)

    def says(self, selector, pattern):
        return until(lambda: re.search(pattern, self.text(selector)))

    def type(self, selector, text):
        self.find(selector).send_keys(webdriver.Keys.CONTROL, "a", webdriver.Keys.NULL, text)

    def set(self, name, value):
        self.type(f"#parameter-{name}", f"{value}\n")

    def choose(self, variant):
        self.find(f"[data-name='{variant}'] b").click()

    def pixels(self):
        url = self.browser.execute_script("return document.querySelector('canvas').toDataURL()")
        return imread(io.BytesIO(base64.b64decode(url.split(",")[1])))[..., :3]

    def colour(self, across, down):
        return at(self.pixels(), across, down)

    def point_at(self, across, down):
        """The start of an action, with the pointer that far into the canvas."""
        box = self.find("canvas").rect
        actions = webdriver.ActionChains(self.browser, duration=20)
        place = int(box["x"] + across * box["width"]), int(box["y"] + down * box["height"])
        actions.w3c_actions.pointer_action.move_to_location(*place)
        return actions

    def drop(self, name, text):
        self.browser.execute_script(
            """const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([arguments[1]], arguments[0]));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));""",
            name,
            text,
        )

    def go(self, plugin):
        self.browser.find_element("xpath", f"//nav/button[.='{plugin}']").click()

    def step(self):
        return int(self.says("#status", r"Step ([\d,]+)")[1].replace(",", ""))


def at(image, across, down):
    row = image[int(down * image.shape[0])]
    return tuple(np.round(255 * row[int(across * image.shape[1])][:3]))


@pytest.fixture
def visit(browser, start_studio, request):
    def visit(plugin, *arguments):
        if plugin in ("voronoi", "xgrid") and not (RUNNER.parent / f"plugins/{plugin}.so").exists():
            pytest.skip(f"{plugin} was not built")
        browser.set_window_size(1280, 900)
        return Page(browser, start_studio(plugin, *arguments))

    browser.get_log("browser")
    yield visit
    if folder := os.environ.get("ASSAY_SCREENSHOTS"):
        browser.save_screenshot(Path(folder, f"{request.node.name}.png"))
    fetched = browser.execute_script(
        "return performance.getEntriesByType('resource').map(r => r.name)"
    )
    address = browser.current_url.split("#")[0]
    markup = browser.find_elements("id", "markup")
    faults = [
        entry["message"]
        for entry in browser.get_log("browser")
        if entry["source"] != "network" and "Performance" not in entry["message"]
    ]
    browser.get("about:blank")
    assert (faults, markup) == ([], []) and all(name.startswith(address) for name in fetched)


def test_any_plugin_gets_controls_and_its_variants_side_by_side(visit):
    page = visit("painter")
    page.says("#status", "Verified answer of cpu.good")
    assert page.text("#plugin-help") == "<b id=markup>Adds</b> to an image"
    assert page.text(".panel b") == "<img id=markup src=x>"
    assert re.search("What is added.*0 to 20", page.text(".control:has(#parameter-step)"))
    assert page.count("#parameter-kind option") == 4
    assert page.find("#parameter-rows").get_attribute("value") == "3"

    until((page.folder / "waiting").exists)  # cpu.wait holds up the others, until it is cancelled.
    page.set("waits_from", 9)
    page.says("[data-name='cpu.twin'] .speedup", "baseline")
    page.says("[data-name='cpu.good'] .time", r"\d [nµm]s")
    assert page.text("[data-name='cpu.wrong'] .time") == "wrong"
    assert page.text("[data-name='cpu.wrong'] .message").startswith("<img id=markup src=x>")
    assert "SIGKILL" in page.text("[data-name='cpu.crash'] .message")

    right = page.colour(0.1, 0.1)
    page.choose("cpu.wrong")
    page.says("#problem", "cpu.wrong: wrong: <img")
    until(lambda: page.colour(0.1, 0.1) != right)
    assert "Verified" not in page.text("#status")
    page.choose("cpu.good")
    page.set("step", 99)
    page.says("#problem", "must be 0 to 20")
    assert page.count(".timed") == 0 and page.count("[aria-invalid=true]") == 1
    page.find(".control:has(#parameter-step) .undo").click()
    until(lambda: page.colour(0.1, 0.1) == right and not page.text("#problem"))
    page.find(".control:has(#parameter-step) [type=range]").send_keys(webdriver.Keys.RIGHT)
    until(lambda: page.point_at(0.1, 0.1).perform() or page.text(".readout") == "0, 0: 3")


def test_a_speed_up_is_the_ratio_of_the_times(visit):
    page = visit("voronoi")

    def seconds(variant):
        text = page.says(f"[data-name='{variant}'] .time", r"(≤ )?([\d.]+) ([µm]?)s")
        return float(text[2]) * {"µ": 1e-6, "m": 1e-3, "": 1}[text[3]], bool(text[1])

    (brute, is_bound), (grid, is_bound_too) = seconds("cpu.brute"), seconds("cpu.grid")
    speedup = page.text("[data-name='cpu.grid'] .speedup")
    if is_bound or is_bound_too:
        assert speedup == ""
    else:
        assert float(speedup[:-1]) == pytest.approx(brute / grid, rel=0.02)


def test_sites_are_dropped_added_dragged_removed_and_exported(visit):
    page = visit("voronoi")
    page.says("#status", "Verified")
    page.drop("bad.csv", "x,y\n1,2\n3,oops\n")
    page.says("#problem", "bad.csv:3.*oops")
    page.drop("my sites.csv", "x;y\r\n0;0\r\n10;10\r\n")  # Lower left and upper right.
    until(lambda: page.colour(0.1, 0.6) == page.colour(0.4, 0.9) != page.colour(0.6, 0.1))
    first, second = page.colour(0.1, 0.6), page.colour(0.6, 0.1)
    assert page.text("#problem") == ""

    page.point_at(0.2, 0.2).click().perform()
    third = until(lambda: (colour := page.colour(0.25, 0.3)) not in (first, second) and colour)
    page.point_at(0.2, 0.2).click_and_hold().perform()
    page.point_at(0.8, 0.8).release().perform()
    until(lambda: page.colour(0.85, 0.9) == third and page.colour(0.05, 0.3) == first)
    page.point_at(0.3, 0.5).click().perform()
    until(lambda: page.colour(0.35, 0.5) not in (first, second, third))
    page.point_at(0.3, 0.5).context_click().perform()
    until(lambda: page.colour(0.35, 0.5) == third)
    page.set("width", 2)
    until(lambda: page.colour(0.35, 0.5) != third)
    page.set("sites", 9)
    page.find(".control:has(#parameter-sites) .undo").click()
    page.go("boids")
    page.step()
    page.go("voronoi")
    page.says("#plugin-name", "voronoi")
    page.set("width", 300)
    page.choose("cpu.grid")
    page.says("#status", "Verified answer of cpu.grid")

    (page.folder / "my map.png").write_text("mine")
    page.find("#export").click()
    page.type("#parameter-image", "my map.png\n")
    page.says("#dialog-problem", "my map.png exists")
    page.find("#dialog-replace").click()
    page.says("#done", "Wrote my map.png")
    image = imread(page.folder / "my map.png")
    places = (0.1, 0.6), (0.6, 0.1), (0.85, 0.9)
    assert image.shape[:2] == (300, 300)
    assert [at(image, *place) for place in places] == [first, second, third]
    assert at(image, 0.35, 0.5) == third  # The small map has not moved the sites.

    page.find("#copy").click()
    command = page.says("#done", ".*voronoi cpu.grid.*")[0]
    subprocess.run(f"{command} --image again.png", shell=True, cwd=page.folder, check=True)
    assert (imread(page.folder / "again.png") == image).all()
    page.find("#save").click()
    page.type("#save-name", "three\n")
    page.says("#done", "Wrote three.yaml")
    subprocess.run([RUNNER, "three.yaml", "--variant", "cpu.grid"], cwd=page.folder, check=True)
    (case,) = assay.load(page.folder / "results/three.h5").cases.itertuples()
    assert (case.sites, case.width, case.status) == (3, 300, "ok")


def test_a_flock_flies_pauses_steps_turns_and_restarts(visit):
    page = visit("boids")
    page.says("#status", r"steps/s · [\d.]+ frames/s · live, not verified")
    until(lambda: page.step() > 20)
    for change in (
        lambda: page.set("boids", 700),
        lambda: page.set("cohesion_weight", 0.02),
        lambda: page.choose("cpu.naive"),
    ):
        before = page.step()
        change()
        until(lambda before=before: not before <= page.step() <= before + 10)
        assert page.step() > before
    assert page.count(".timed") == 0

    page.find("#pause").click()
    until(lambda: page.count(".timed") >= 2)
    step, paused = page.step(), page.pixels()
    assert (paused.max(axis=2) > 0.5).mean() > 0.002 and "frames/s" not in page.text("#status")
    page.choose("cpu.rows")
    page.set("dt", 0.3)
    until(lambda: page.count(".timed") >= 2)
    assert page.step() == step
    page.find("#step").click()
    until(lambda: page.step() == step + 1 and (page.pixels() != paused).any())
    for move in (
        page.point_at(0.5, 0.5).click_and_hold().move_by_offset(60, 20).release(),
        page.point_at(0.5, 0.5).send_keys("+"),
    ):
        before = page.pixels()
        move.perform()
        until(lambda before=before: (page.pixels() != before).any())
    assert page.step() == step + 1
    page.find("#reset").click()
    until(lambda: page.step() == 1)
    page.find("#pause").click()
    until(lambda: page.step() > 5)


def test_a_closed_tab_takes_its_workers_along(visit, browser):
    page = visit("mover")
    until(lambda: page.step() > 2)
    first, workers = browser.current_window_handle, set(page.studio.workers())
    browser.switch_to.new_window("window")
    Page(browser, page.studio).step()
    assert set(page.studio.workers()) > workers
    browser.close()
    browser.switch_to.window(first)
    until(lambda: set(page.studio.workers()) == workers)
    page.choose("cpu.crash")
    page.says("#problem", "crashed")
    step = int(page.find("#stage").get_attribute("data-frames"))
    page.choose("cpu.good")
    until(lambda: page.step() > step + 2)
    page.studio.end()
    page.says("#lost", "does not answer")


def test_a_picture_waits_for_the_experiment_of_another_tab(visit):
    page = visit("mover")
    page.step()
    page.studio.call("run", name="other.yaml", text="plugin: painter\nvariants: [cpu.wait]")
    page.says("#problem", "An experiment is running")
    page.set("step", 2)
    assert page.count("#stage.stale") == 1 and "experiment is running" in page.text("#problem")
    page.studio.call("stop")
    step = page.step()
    until(lambda: page.step() > step + 2)
    assert page.count("#stage.stale") == 0 and page.text("#problem") == ""


def test_xgrid_shows_two_maps(visit, browser):
    page = visit("xgrid")
    page.says("#status", "Verified")
    assert page.count("canvas") == 2
    until(lambda: len(np.unique(page.pixels().reshape(-1, 3), axis=0)) > 100)
    page.set("nlon", 12)
    page.says(".panel + .panel b", "12x18")
    page.type("#filter", "nlat")
    assert page.count(".control:not([hidden])") == 1
    screen = {"width": 380, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    until(lambda: browser.execute_script("return document.documentElement.scrollWidth") <= 380)
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_plugin_without_a_picture_is_timed(visit):
    page = visit("cuckoo")
    page.says("#stage", "draws no picture")
    page.set("keys", "2^10")
    until(lambda: page.count(".timed") >= 2)


def test_an_experiment_is_charted_stopped_and_resumed(visit, browser, tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/study.yaml").write_text(
        "description: <u id=markup>Steps</u>\nplugin: painter\nvariants: [cpu.twin, cpu.wait]\n"
        "params: {waits_from: 3}\nsweep: {step: [1, 2, 3, 4]}\nmeasure: {max_samples: 6}\n",
        encoding="utf-16",
    )
    page = visit("study.yaml")
    until(lambda: "painter" in page.find("#yaml").get_attribute("value"))
    page.find("#run").click()
    until(lambda: page.count("#charts circle") == 5)
    browser.refresh()
    page.says("#sweep-state", "5 of 8 cases done. Running cpu.wait step=3")
    assert page.text("#sweep-title") == "<u id=markup>Steps</u>"
    page.go("mover")
    page.says("#problem", "An experiment is running")
    page.find("#to-experiments").click()
    page.find("#stop").click()
    page.says("#sweep-state", "Stopped after 5 of 8")
    (page.folder / "gate").touch()
    page.find("#resume").click()
    page.says("#sweep-state", "Finished after 8 of 8 cases. The results are in results/study.h5")
    assert (page.count("#charts circle"), page.count("#cases tbody tr")) == (8, 8)
    assert len(assay.load(page.folder / "results/study.h5").cases) == 8
    page.go("mover")
    until(lambda: page.step() > 2 and not page.text("#problem"))
