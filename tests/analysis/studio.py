"""A running `runner studio`, and a client that asks it what its page would."""

import contextlib
import http.client
import itertools
import json
import os
import signal
import struct
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np

# No browser must open, and a runner that pip installed must find its own package.
UNSET = "DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "PYTHONPATH"


class Refused(Exception):
    def __init__(self, status, body):
        told = json.loads(body) if body.startswith(b"{") else {"message": body.decode()}
        super().__init__(told["message"])
        self.status, self.kind = status, told.get("kind")


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result


def _array(arrays, place, dtype):
    return np.frombuffer(arrays, dtype, place[1], place[0])


def decode_frame(body):
    (length,) = struct.unpack_from("<I", body)
    frame, arrays = json.loads(body[4 : 4 + length]), body[4 + length :]
    for layer in frame["layers"]:
        dtype = np.uint32 if layer["kind"] == "labels" else np.float32
        if "runs" in layer:
            runs = _array(arrays, layer["runs"], np.uint32)
            values = np.repeat(runs[::2], runs[1::2]).view(dtype)
        else:
            values = _array(arrays, layer["values"], dtype)
        stride = 1 if layer["kind"] == "points" else layer["stride"]
        layer["values"] = values.reshape(-1, -(-layer["columns"] // stride))
        if "headings" in layer:
            layer["headings"] = _array(arrays, layer["headings"], np.int8).reshape(
                -1, layer["columns"]
            )
    return frame


class Studio:
    def __init__(self, runner, folder, *arguments, **environment):
        self.folder = Path(folder)
        self.process = subprocess.Popen(
            [runner, "studio", *arguments],
            cwd=folder,
            env=os.environ | dict.fromkeys(UNSET, "") | environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        self.port, self.prefix = urlsplit(self.address).port, urlsplit(self.address).path
        self.numbers = itertools.count(1)

    def end(self):
        """Returns its exit status."""
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, {"Content-Type": "text/plain", **headers})
            response = connection.getresponse()
            return response.status, response.read(), response.headers
        finally:
            connection.close()

    def post(self, path, body):
        status, answer, _ = self.request("POST", self.prefix + path, body)
        if status != 200:
            raise Refused(status, answer)
        return answer

    def ask(self, call, /, **fields):
        fields = {"tab": "one", "number": next(self.numbers), **fields}
        if "settings" in fields:
            fields["settings"] = {name: str(value) for name, value in fields["settings"].items()}
        return self.post(f"api/{call}", json.dumps(fields))

    def call(self, call, /, **fields):
        return json.loads(self.ask(call, **fields))

    def frame(self, variant, settings, **fields):
        fields = {"variant": variant, "settings": settings, "mostPoints": 50_000, **fields}
        return decode_frame(self.ask("frame", **fields))

    def upload(self, name, contents, if_taken="refuse"):
        query = urlencode({"name": name, "ifTaken": if_taken})
        return json.loads(self.post(f"upload?{query}", contents))["name"]

    def sweep(self, condition=lambda news: news["state"] != "running"):
        """The experiment's status and columns, once they meet the condition."""
        news = until(lambda: condition(news := self.call("follow", seen=0)) and news)
        return news, {column["name"]: column["values"] for column in news["columns"]}

    def workers(self):
        """The ids of its children."""
        children = []
        for status in Path("/proc").glob("[0-9]*/status"):
            with contextlib.suppress(OSError):
                if f"PPid:\t{self.process.pid}\n" in status.read_text():
                    children.append(int(status.parent.name))
        return children

    def resident_bytes(self):
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")
