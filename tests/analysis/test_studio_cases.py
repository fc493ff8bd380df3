"""The studio's pictures, times and experiments, without a browser."""

import json
import shlex
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from studio import Refused, until

import assay


def values_of(frame, index=0):
    assert frame["status"] == "ok", frame["message"]
    return frame["layers"][index]["values"]


def counted(rows, start, columns=4):
    return np.arange(start, start + rows * columns).reshape(rows, columns)


def test_a_plugin_describes_its_controls(start_studio):
    plugin = start_studio().call("open", plugin="painter")
    parameters = {one["name"]: one for one in plugin["parameters"]}
    assert [parameters["step"][key] for key in ("minimum", "default", "maximum")] == [
        "0",
        "1",
        "20",
    ]
    assert parameters["kind"]["choices"] == ["labels", "field", "points", "ragged"]
    assert parameters["in"]["reads"] and parameters["out"]["writes"] and "seed" in parameters
    assert (plugin["showcase"], plugin["draws"], plugin["moves"]) == ({"rows": "3"}, True, False)


def test_layers_hold_the_answer_and_are_thinned_evenly(start_studio):
    studio = start_studio(plugin="painter")
    for kind in "labels", "field":
        assert (values_of(studio.frame("cpu.good", {"kind": kind})) == counted(2, 2)).all()
        tall = studio.frame("cpu.good", {"kind": kind, "rows": 4097, "columns": 7})
        assert (values_of(tall) == counted(4097, 2, 7)[::3, ::3]).all()
    points = studio.frame("cpu.good", {"kind": "points", "rows": 101, "columns": 3}, mostPoints=10)
    assert (values_of(points) == counted(101, 2, 3)[::11]).all()


def test_bad_settings_and_bad_layers_are_explained(start_studio):
    studio = start_studio(plugin="painter")
    for settings, cause in ({"step": 21}, "must be 0 to 20"), ({"rows": "x"}, "not an integer"):
        with pytest.raises(Refused, match=cause):
            studio.frame("cpu.good", settings)
    for kind, cause in ("ragged", "8 values in rows of 9"), ("points", "two or three coordinates"):
        frame = studio.frame("cpu.good", {"kind": kind})
        assert frame["status"] == "error" and cause in frame["message"]


def test_only_a_right_variant_gets_a_time(start_studio):
    studio = start_studio(plugin="painter")
    settings = {"remark": "it is off"}
    wrong = studio.frame("cpu.wrong", settings)
    assert wrong["status"] == "wrong" and wrong["message"].startswith("it is off")
    assert (wrong["layers"][0]["values"] == counted(2, 3)).all()
    assert studio.frame("cpu.crash", settings)["status"] == "crashed"
    assert (values_of(studio.frame("cpu.good", settings)) == counted(2, 2)).all()
    for idea, status in ("wrong", "wrong"), ("crash", "crashed"):
        failed = studio.call("measure", variant=f"cpu.{idea}", settings=settings)
        assert failed["status"] == status and failed["message"] and "median" not in failed
    timed = studio.call("measure", variant="cpu.good", settings=settings)
    assert 0 < timed["median"] < 1 and timed["samples"] >= 6 and not timed["inputsRepeat"]


def waiting_worker(studio):
    """The folder in /proc of the worker in which cpu.wait has begun."""
    file = studio.folder / "waiting"
    return Path("/proc", until(lambda: file.exists() and file.read_text()))


@pytest.mark.parametrize("call", ["frame", "measure", "write"])
@pytest.mark.parametrize("end", ["frame", "cancel", "close", "interrupt"])
def test_a_run_in_flight_is_ended_with_its_worker(start_studio, call, end):
    studio = start_studio(plugin="painter")
    fields = {"variant": "cpu.wait", "settings": {}, "mostPoints": 1}
    stuck = ThreadPoolExecutor().submit(studio.ask, call, **fields)
    worker = waiting_worker(studio)
    if end == "frame":
        assert studio.frame("cpu.good", {})["status"] == "ok"
    elif end == "interrupt":
        assert studio.end() == 0
    else:
        studio.call(end)
    failure = stuck.exception(60)
    assert failure and (end == "interrupt" or failure.kind == "cancelled") and not worker.exists()


def test_tabs_are_apart_and_a_late_request_is_dropped(start_studio):
    studio = start_studio(plugin="mover")
    studio.call("open", plugin="mover", tab="two")
    firsts = [
        values_of(studio.frame("cpu.good", {}, tab=tab))[0, 0] for tab in ("one", "one", "two")
    ]
    assert firsts == [2, 3, 2]
    with pytest.raises(Refused, match="cancelled"):
        studio.frame("cpu.good", {}, number=1)
    studio.call("close", tab="two")
    assert len(studio.workers()) == 1 and values_of(studio.frame("cpu.good", {}))[0, 0] == 4
    for tab in range(20):
        studio.call("open", plugin="mover", tab=str(tab))
        studio.frame("cpu.good", {}, tab=str(tab))
    assert len(studio.workers()) == 8


def test_a_motion_outlasts_changes_crashes_and_hangs(start_studio):
    studio = start_studio(plugin="mover")

    def first(variant="cpu.good", **settings):
        return values_of(studio.frame(variant, settings))[0, 0]

    assert [first(), first(), first(step=10), first("cpu.twin", step=10)] == [2, 3, 13, 23]
    more = values_of(studio.frame("cpu.good", {"rows": 3}))
    assert (more[:2] == counted(2, 24)).all() and (more[2] == counted(3, 2)[2]).all()
    assert first(rows=1) == 25
    assert studio.frame("cpu.crash", {})["status"] == "crashed" and first() == 26
    stuck = ThreadPoolExecutor().submit(studio.frame, "cpu.wait", {})
    waiting_worker(studio)
    assert first() == 27 and stuck.exception().kind == "cancelled"
    studio.call("measure", variant="cpu.good", settings={})
    assert first() == 28
    for settings, restarts in ({}, True), ({"columns": 5}, False):  # The state has four.
        frame = studio.frame("cpu.good", settings, restarts=restarts)
        assert frame["step"] == 1 and values_of(frame)[0, 0] == 2


def test_a_slow_motion_goes_on_from_its_last_frame_when_it_is_cut_short(start_studio):
    studio = start_studio(plugin="mover")
    gate = studio.folder / "gate"
    for step in 1, 2, 3:
        slow = ThreadPoolExecutor().submit(studio.frame, "cpu.wait", {})
        waiting_worker(studio)
        if step == 3:
            break
        time.sleep(0.2)
        gate.touch()
        assert slow.result()["step"] == step
        gate.unlink()
        (studio.folder / "waiting").unlink()
    frame = studio.frame("cpu.good", {})
    assert slow.exception().kind == "cancelled"
    assert (frame["step"], values_of(frame)[0, 0]) == (3, 4)


def test_a_client_that_stalls_or_leaves_costs_nothing(start_studio):
    studio = start_studio(plugin="mover")
    large = {
        "variant": "cpu.good",
        "settings": {"rows": "2000", "columns": "2000"},
        "mostPoints": 1,
    }
    studio.call("open", plugin="mover", tab="slow")
    body = json.dumps({**large, "tab": "slow", "number": 99})
    head = f"POST {studio.prefix}api/frame HTTP/1.1\r\nHost: localhost\r\n"
    request = f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode()
    for sent in request, request[:20], request[:-5]:
        with socket.create_connection(("127.0.0.1", studio.port)) as stalled:
            stalled.sendall(sent)
            if sent == request:
                assert stalled.recv(12) == b"HTTP/1.1 200"
            assert studio.frame("cpu.good", {})["status"] == "ok"
    assert values_of(studio.frame(**large, tab="slow", number=100))[0, 0] == 3


def test_nothing_piles_up(start_studio):
    studio = start_studio(plugin="mover")

    def use(rounds):
        for turn in range(rounds):
            for variant in ["cpu.good"] * 3 + ["cpu.crash"] * (turn % 10 == 0):
                studio.frame(variant, {"rows": 100, "columns": 500, "step": turn % 20})
        return studio.resident_bytes(), len(list(Path(f"/proc/{studio.process.pid}/fd").iterdir()))

    (memory, files), (later_memory, later_files) = use(30), use(100)
    assert later_files <= files + 3
    # ASan holds freed memory back, and reports leaks itself when the studio ends.
    if "libasan" not in Path(f"/proc/{studio.process.pid}/maps").read_text():
        assert later_memory < memory + 10e6  # A frame has 0.2 MB.


def test_the_settings_come_back_from_a_file_and_from_a_command(start_studio):
    studio = start_studio(plugin="painter")
    for remark in "-n $(touch x) 'a' \"b\": #c", "null", "[1, 2]", "two\nlines ":
        settings = {"rows": "2^3", "remark": remark, "seed": 7}
        fields = {"settings": settings, "variants": ["cpu.good"], "baseline": "cpu.good"}
        told = studio.call("settings", variant="cpu.wrong", **fields)
        done = subprocess.run(told["command"], shell=True, capture_output=True, text=True)
        assert f"cpu.wrong: wrong: {remark}".replace("\n", " ") in done.stderr
        assert shlex.split(told["command"])[3:5] == ["--rows", "8"]
        text = told["experiment"] + "measure: {max_samples: 1}\n"
        studio.call("run", name="saved.yaml", text=text)
        (case,) = assay.load(studio.folder / studio.sweep()[0]["results"]).cases.itertuples()
        assert (case.variant, case.rows, case.remark, case.seed) == ("cpu.good", 8, remark, 7)


WAITING = """plugin: painter
variants: [cpu.twin, cpu.wait]
params: {waits_from: 3}
sweep: {step: [1, 2, 3, 4]}
measure: {max_samples: 6, disturbed: keep}
"""


def test_an_experiment_fills_in_stops_and_resumes(start_studio):
    studio = start_studio(plugin="mover")
    studio.frame("cpu.good", {})
    studio.call("run", name="study.yaml", text=WAITING)
    news, cases = studio.sweep(lambda news: news.get("done") == 5)
    assert (news["state"], news["planned"], cases["step"]) == ("running", 8, [1, 1, 2, 2, 3])
    for refused in (
        lambda: studio.frame("cpu.good", {}),
        lambda: studio.call("run", name="a.yaml", text=""),
    ):
        with pytest.raises(Refused, match="an experiment is running"):
            refused()
    studio.call("stop")
    assert studio.sweep()[0]["state"] == "stopped"
    assert values_of(studio.frame("cpu.good", {}))[0, 0] == 3
    assert list(assay.load(studio.folder / "results/study.h5").cases.median_s) == cases["median_s"]

    studio.call("run", name="study.yaml", text=WAITING, resume=True)
    studio.sweep(lambda news: news.get("done") == 5)
    assert studio.end() == 0
    (studio.folder / "gate").touch()
    studio = start_studio()
    studio.call("run", name="study.yaml", text=WAITING, resume=True)
    news, later = studio.sweep()
    assert (news["state"], news["results"]) == ("finished", "results/study.h5")
    assert later["median_s"][:5] == cases["median_s"] and later["status"] == ["ok"] * 8
    stored = assay.load(studio.folder / "results/study.h5").cases
    assert list(stored.speedup) == later["speedup"]


def test_a_search_and_a_bad_file_are_reported(start_studio):
    studio = start_studio()
    studio.call("run", name="bad.yaml", text="plugin: painter\nsweep: {stepp: [1]}")
    assert "bad.yaml:2:9" in studio.sweep()[0]["message"]
    text = "plugin: painter\nvariants: [cpu.twin]\ntune: {over: {step: [1, 2, 3]}}\n"
    studio.call("run", name="search.yaml", text=text + "measure: {max_samples: 6, disturbed: keep}")
    news, cases = studio.sweep()
    if "TUNING" in news["message"]:
        pytest.skip("this runner cannot search")
    assert news["isSearch"] and sorted(cases["step"]) == [1, 2, 3] and sum(cases["run_best"]) == 1
