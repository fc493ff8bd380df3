"""How fast the studio supplies frames, and whether its memory stays level.

cpu: a drag of a Voronoi site, also in Chromium if Selenium is installed, and 5,000 boids.
gpu: the same drag, and a million boids.
"""

import argparse
import http.client
import importlib.util
import itertools
import json
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

# From each move of the pointer until a frame has been drawn, and its pixels can be read.
DRAG = """
const done = arguments[0], stage = document.getElementById("stage");
const canvas = stage.querySelector("canvas"), box = canvas.getBoundingClientRect();
const gl = canvas.getContext("webgl2"), times = [];
for (let move = 0; move < 100; ++move) {
  const counter = {attributeFilter: ["data-frames"]};
  const shown = new Promise((wake) => new MutationObserver(wake).observe(stage, counter));
  const start = performance.now();
  const at = {clientX: box.left + 100 + 3 * move, clientY: box.top + 200, buttons: 1};
  canvas.dispatchEvent(new PointerEvent("pointermove", at));
  await shown;
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  times.push(performance.now() - start);
}
done(times);
"""


class Client:
    def __init__(self, address: str) -> None:
        self.address = address
        self._connection = http.client.HTTPConnection(urlsplit(address).netloc)
        self._numbers = itertools.count()

    def ask(self, call: str, **fields: Any) -> bytes:
        body = json.dumps({"tab": "benchmark", "number": next(self._numbers), **fields})
        self._connection.request("POST", f"{urlsplit(self.address).path}api/{call}", body)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(answer.decode())
        return answer

    def frame(self, variant: str, settings: dict[str, Any], most: int = 50_000, **more: Any) -> int:
        """Returns its size in bytes."""
        texts = {name: str(value) for name, value in settings.items()}
        answer = self.ask("frame", variant=variant, settings=texts, mostPoints=most, **more)
        header = json.loads(answer[4 : 4 + int.from_bytes(answer[:4], "little")])
        if header["status"] != "ok":
            raise RuntimeError(header["message"])
        return len(answer)


def report(name: str, times_ms: list[float], remark: str = "") -> None:
    median, slow = statistics.median(times_ms), statistics.quantiles(times_ms, n=20)[-1]
    rate = 1e3 / statistics.mean(times_ms)
    print(f"{name}: {median:.1f} ms, 95% within {slow:.1f} ms, {rate:.0f} a second{remark}")


def time_frames(name: str, count: int, frame: Callable[[], int]) -> None:
    frame()
    times_ms = []
    for _ in range(count):
        start = time.perf_counter()
        size = frame()
        times_ms.append(1e3 * (time.perf_counter() - start))
    report(name, times_ms, f", {size / 1e3:.0f} kB each")


def dragger(client: Client, variant: str, count: int) -> Callable[[], int]:
    rng = random.Random(1)
    sites = [f"{rng.randrange(1024)},{rng.randrange(1024)}" for _ in range(count)]

    def drag() -> int:
        sites[0] = f"{rng.randrange(1024)},500"
        edited = {"parameter": "sites_file", "csv": "\n".join(["x,y", *sites])}
        return client.frame(variant, {"width": 1024, "coordinates": "pixels"}, edited=edited)

    return drag


def in_browser(address: str) -> None:
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    for flag in "--headless", "--no-sandbox", "--enable-unsafe-swiftshader":
        options.add_argument(flag)
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(options=options, service=service) as browser:
        browser.set_window_size(1440, 1000)
        browser.implicitly_wait(30)
        browser.get(f"{address}#voronoi")
        webdriver.ActionChains(browser).click_and_hold(
            browser.find_element("css selector", "[data-frames] canvas")
        ).pause(0.5).perform()
        script = f"(async () => {{{DRAG}}})()"
        report("a drag, until Chromium has drawn it", browser.execute_async_script(script))
        webdriver.ActionChains(browser).release().perform()
        browser.find_element("xpath", "//nav/button[.='boids']").click()
        time.sleep(5)
        print("5,000 boids in Chromium:", browser.find_element("id", "status").text)


def resident_mib(process: int) -> float:
    """With all its descendants, and without files, which the kernel may drop at any time."""
    folder = Path(f"/proc/{process}")
    children = [
        word for file in folder.glob("task/*/children") for word in file.read_text().split()
    ]
    lines = [line.split() for line in (folder / "status").read_text().splitlines()]
    own = sum(int(words[1]) for words in lines if words[0] in ("RssAnon:", "RssShmem:")) / 1024
    return own + sum(resident_mib(int(child)) for child in children)


def soak(client: Client, process: int, minutes: int) -> None:
    """One tab flies at 60 frames a second, with new rules each second. Another drags and times."""
    client.ask("open", plugin="voronoi")
    client.ask("open", plugin="boids", tab="flock")
    drag = dragger(client, "cpu.tiles", 1000)
    for minute in range(1, minutes + 1):
        for _ in range(100):
            drag()
        client.ask("measure", variant="cpu.tiles", settings={})
        start = time.monotonic()
        for frame in range(3600):
            client.frame("cpu.rows", {"steps": 1, "dt": 0.1 + frame // 60 / 1000}, tab="flock")
            time.sleep(max(start + frame / 60 - time.monotonic(), 0))
        print(f"minute {minute}: {resident_mib(process):.1f} MiB", flush=True)


def measure(client: Client, on_gpu: bool) -> None:
    device = "cuda" if on_gpu else "cpu"
    client.ask("open", plugin="voronoi")
    for sites in 80, 10_000:
        time_frames(f"a drag among {sites} sites", 200, dragger(client, f"{device}.tiles", sites))
    client.ask("open", plugin="boids")
    flocks = [(10**6, 100, 50_000), (10**6, 100, 250_000)] if on_gpu else [(5000, 40, 50_000)]
    for boids, scale, most in flocks:
        settings = {"boids": boids, "scene_scale": scale, "steps": 1}
        client.frame(f"{device}.rows", settings, restarts=True)
        fly = partial(client.frame, f"{device}.rows", settings, most)
        time_frames(f"{boids} boids, up to {most} sent", 1000, fly)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    built = Path(__file__).resolve().parents[1] / "build/bin/runner"
    parser.add_argument("--runner", type=Path, default=built)
    parser.add_argument("--minutes", type=int, help="only watch the memory, for so long")
    arguments = parser.parse_args()
    command = [arguments.runner.resolve(), "studio", "--no-browser"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as studio,
    ):
        assert studio.stdout is not None
        client = Client(studio.stdout.readline().strip())
        try:
            if arguments.minutes:
                soak(client, studio.pid, arguments.minutes)
                return
            measure(client, arguments.device == "gpu")
            if arguments.device == "cpu" and importlib.util.find_spec("selenium"):
                in_browser(client.address)
        finally:
            studio.terminate()


if __name__ == "__main__":
    main()
