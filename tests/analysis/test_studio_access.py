"""Whom the studio answers, and which files it touches."""

import json
import random
import socket
import stat
import subprocess
from pathlib import Path

import pytest
from conftest import RUNNER
from studio import Refused, until

PLAIN = {"variant": "cpu.good", "settings": {}}


def test_it_listens_on_loopback_alone_with_a_new_token_each_time(start_studio):
    first, second = start_studio(), start_studio()
    assert first.address == f"http://127.0.0.1:{first.port}{first.prefix}"
    assert len(first.prefix) == 34 and first.prefix != second.prefix
    rows = [
        line.split()
        for table in Path("/proc/net").glob("tcp*")
        for line in table.read_text().splitlines()
    ]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{first.port:04X}")]
    assert listening == [f"0100007F:{first.port:04X}"]


def test_every_request_needs_the_token(start_studio):
    studio = start_studio()
    almost = studio.prefix[:-2] + ("1/" if studio.prefix.endswith("0/") else "0/")
    for path in "", "main.js", "api/start", "upload?name=a":
        for method, body in ("GET", None), ("POST", "{}"):
            for prefix in "/", almost, studio.prefix[:-1]:
                status, text, _ = studio.request(method, prefix + path, body)
                assert status == 403 and studio.prefix[1:-1].encode() not in text
    assert list(studio.folder.iterdir()) == []
    status, page, headers = studio.request("GET", studio.prefix)
    assert status == 200 and b"Assay" in page
    assert "default-src 'self'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),  # As through a tunnel.
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "studio.invalid"}, 403),
        ({"Host": "127.0.0.1.invalid:9"}, 403),
        ({"Host": "localhost9"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://studio.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(start_studio, headers, status):
    studio = start_studio()
    assert studio.request("POST", studio.prefix + "api/files", "{}", **headers)[0] == status


def test_a_refused_body_is_neither_read_nor_taken_for_a_request(start_studio):
    studio = start_studio()
    inner = f"GET {studio.prefix} HTTP/1.1\r\nHost: localhost\r\n\r\n"
    for path, status in ("/", b"403"), (studio.prefix + "upload?name=vast", b"413"):
        with socket.create_connection(("127.0.0.1", studio.port), 30) as connection:
            head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {2**40}\r\n\r\n"
            connection.sendall((head + inner).encode())
            answers = connection.makefile("rb").read()
        assert answers.split()[1] == status and answers.count(b"HTTP/1.1") == 1


def test_only_the_page_is_served(start_studio):
    studio = start_studio()
    (studio.folder / "mine.js").write_text("private")
    for path in "mine.js", "../CMakeLists.txt", "%2e%2e/main.cpp", "/etc/passwd":
        assert studio.request("GET", studio.prefix + path)[0] == 404


@pytest.fixture
def outside(tmp_path, start_studio):
    """A studio whose folder has links that lead out of it, and the folder that they lead to."""
    (other := tmp_path / "project-other").mkdir()
    (other / "secret.yaml").write_text("plugin: painter")
    studio = start_studio(plugin="painter")
    (studio.folder / "door").symlink_to(other)
    (studio.folder / "link.yaml").symlink_to(other / "secret.yaml")
    (studio.folder / "dangling.yaml").symlink_to(other / "new.yaml")
    yield studio, other
    assert [file.name for file in other.iterdir()] == ["secret.yaml"]
    assert (other / "secret.yaml").read_text() == "plugin: painter"


def ways_out(other):
    return [
        f"{other}/secret.yaml",
        "../project-other/secret.yaml",
        "door/secret.yaml",
        "link.yaml",
        "dangling.yaml",
        "missing/../door/new.yaml",
        "../project-other/made/../../project/back.yaml",
    ]


def test_a_case_uses_no_file_outside_the_folder(outside):
    studio, other = outside
    for path in ways_out(other):
        for name in "in", "out", "reads", "writes":
            with pytest.raises(Refused, match="is outside"):
                studio.call("write", variant="cpu.good", settings={name: path}, replace=True)
        with pytest.raises(Refused, match="is outside"):
            studio.frame("cpu.good", {"in": path})
        assert "is outside" in studio.frame("cpu.good", {"reads": path})["message"]
    inside = {"out": f"{studio.folder}/a/../b.txt"}
    assert studio.call("write", variant="cpu.good", settings=inside)["written"]


def test_nor_does_the_page(outside):
    studio, other = outside
    for path in ways_out(other):
        with pytest.raises(Refused, match="is outside"):
            studio.call("read", name=path)
        with pytest.raises(Refused, match="is outside"):
            studio.call("run", name=path, text="plugin: painter")
        with pytest.raises(Refused, match="is outside"):
            studio.upload(path, "text", "replace")
    with pytest.raises(Refused, match="is outside"):
        studio.call("read", name=f"{other}/secret.yaml", isShipped=True)
    with pytest.raises(Refused, match="name it when you start"):
        studio.call("open", plugin=f"{other}/plugin.py")
    assert "door/secret.yaml" not in studio.call("files")["all"]


@pytest.mark.parametrize(
    "text",
    [
        "plugin: door/plugin.py",
        "plugin: painter\nparams: {in: link.yaml}",
        "plugin: painter\nparams: {out: '{remark}/new', remark: door}\nvariants: [cpu.good]",
        "plugin: painter\ninputs: {before: door/array.npy}",
        "plugin: painter\ntune: {over: {step: [1, 2]}, write: door/best.json}",
    ],
)
def test_nor_does_an_experiment(outside, text):
    studio, _ = outside
    studio.call("run", name="study.yaml", text=text)
    news, _ = studio.sweep()
    assert news["state"] == "failed" and "is outside" in news["message"]


def test_nor_do_its_results(outside):
    studio, other = outside
    (studio.folder / "results").symlink_to(other)
    studio.call("run", name="study.yaml", text="plugin: painter\nvariants: [cpu.good]")
    assert "is outside" in studio.sweep()[0]["message"]


def test_no_file_is_replaced_unasked(start_studio):
    studio = start_studio(plugin="painter")
    mine = studio.folder / "mine é&1.csv"
    assert studio.upload(mine.name, "first") == studio.upload(mine.name, "first") == mine.name
    assert studio.upload(mine.name, "second", "number") == "mine é&1-2.csv"
    (studio.folder / "sub").mkdir()
    assert [studio.upload("sub/a.csv", text, "number") for text in "ab"] == [
        "sub/a.csv",
        "sub/a-2.csv",
    ]
    for attempt in (
        lambda: studio.upload(mine.name, "second"),
        lambda: studio.call("write", variant="cpu.good", settings={"out": mine.name}),
        lambda: studio.call("write", variant="cpu.good", settings={"writes": mine.name}),
    ):
        with pytest.raises(Refused, match="exists"):
            attempt()
    with pytest.raises(Refused, match="wrong"):
        studio.call("write", variant="cpu.wrong", settings={"out": mine.name}, replace=True)
    studio.frame("cpu.good", {"out": mine.name})
    studio.call("measure", variant="cpu.good", settings={"out": mine.name})
    assert mine.read_text() == "first"
    studio.call("write", variant="cpu.good", settings={"out": mine.name}, replace=True)
    assert mine.read_text() == "written"


def test_the_browser_gets_the_token_from_a_private_file(start_studio, tmp_path):
    opener = tmp_path / "bin/xdg-open"
    opener.parent.mkdir()
    opener.write_text(
        f'#!/bin/sh\necho "$@" >{tmp_path}/part && mv {tmp_path}/part {tmp_path}/opened'
    )
    opener.chmod(0o755)
    desktop = {"DISPLAY": ":99", "PATH": f"{opener.parent}:/usr/bin:/bin"}
    quiet = start_studio("--no-browser", **desktop)
    assert quiet.end() == 0 and not (tmp_path / "opened").exists()
    studio = start_studio(**desktop)
    until((tmp_path / "opened").exists)
    file = Path((tmp_path / "opened").read_text().strip())
    assert studio.address in file.read_text() and stat.S_IMODE(file.stat().st_mode) == 0o600
    studio.request("GET", studio.prefix)
    until(lambda: not file.exists())


def test_a_bad_command_line_names_its_cause(start_studio):
    studio = start_studio()
    for arguments, cause in [
        (["--port", str(studio.port)], "Address already in use"),
        (["--port", "70000"], "--port"),
        (["boyds"], "did you mean 'boids'"),
        (["absent.py"], "there is no file absent.py"),
        (["--plugin-dir", "absent"], "there is no folder absent"),
    ]:
        command = [RUNNER, "studio", "--no-browser", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_damaged_requests_get_an_answer_and_do_no_harm(start_studio):
    studio = start_studio(plugin="painter")
    rng = random.Random(1)
    odd = [None, True, -1, 1e300, "", "\0", "cpu.good", "é" * 999, [], [[]], {}, {"rows": 7}]
    odd += [{"rows": "-1"}, {"kind": "points"}, {"parameter": "rows", "csv": ""}]
    whole = {**PLAIN, "tab": "one", "mostPoints": 5, "variants": [], "baseline": "cpu.good"}
    whole |= {"name": "a.yaml", "seen": 0, "restarts": False}
    statuses = set()
    for _ in range(400):
        call = rng.choice(["frame", "frame", "settings", "write", "read", "follow", "open", "x"])
        fields = {**whole, "number": next(studio.numbers)}
        fields[rng.choice([*whole, "edited", "plugin"])] = rng.choice(odd)
        body = json.dumps(fields)[: rng.choice([None] * 9 + [rng.randrange(99)])]
        statuses.add(studio.request("POST", f"{studio.prefix}api/{call}", body)[0])
    assert {200, 400} <= statuses <= {200, 400, 409}
    with pytest.raises(Refused, match="too deeply"):
        studio.post("api/frame", "[" * 10**6)
    studio.call("open", plugin="painter")
    assert studio.frame(**PLAIN)["status"] == "ok"
