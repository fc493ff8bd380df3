"""assay.load has the cases that are only in the journal, just as the runner has them."""

import random
import shutil
import signal
import struct
import subprocess
import zlib

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, RUNNER

import assay
from assay.cli import main

KILLED = ROOT / "tests/fixtures/killed-v1.h5"
JOURNAL = (ROOT / "tests/fixtures/killed-v1.h5.journal").read_bytes()


def check_against_merge(runner, path, copy):
    runner("merge", path, "-o", copy, status=None)
    ours, theirs = assay.load(path), assay.load(copy)
    for table in "cases", "samples", "machines", "kernels":
        pd.testing.assert_frame_equal(getattr(ours, table), getattr(theirs, table), check_like=True)
    assert (ours.phases, ours.units, ours.complete) == (
        theirs.phases,
        theirs.units,
        theirs.complete,
    )
    assert list(ours.outputs) == list(theirs.outputs)
    for case, arrays in theirs.outputs.items():
        for name, array in arrays.items():
            np.testing.assert_array_equal(ours.outputs[case][name], array, strict=True)
    return ours


def test_the_first_release(runner, tmp_path):
    assert len(check_against_merge(runner, KILLED, tmp_path / "copy.h5").cases) == 2
    assert main([str(KILLED), "-o", str(tmp_path / "page.html")]) == 0
    assert "y of case 0" in (tmp_path / "page.html").read_text()


def test_a_killed_sweep(runner, tmp_path):
    (tmp_path / "s.yaml").write_text(
        "plugin: echo\nbaseline: cpu.second\nsave: grid\nsweep: {count: {from: 1, to: 900, step: 1}}\n"
        "params: {source: s.yaml}\nmeasure: {max_samples: 2, disturbed: keep}"
    )
    command = [RUNNER, "s.yaml", "-o", "out.h5", "--plugin-dir", RUNNER.parent / "fixtures"]
    journal = tmp_path / "out.h5.journal"
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        for number, _ in enumerate(process.stderr):
            process.send_signal(signal.SIGSTOP)
            if number > 20 and journal.stat().st_size > 30_000:  # Several cases.
                process.kill()
                break
            process.send_signal(signal.SIGCONT)
    results = check_against_merge(runner, tmp_path / "out.h5", tmp_path / "copy.h5")
    journal.unlink()
    assert len(results.cases) > len(assay.load(tmp_path / "out.h5").cases)
    assert results.cases.speedup.iloc[:-1].notna().all()


def load_with(journal, tmp_path):
    shutil.copy(KILLED, tmp_path / "k.h5")
    (tmp_path / "k.h5.journal").write_bytes(journal)
    return assay.load(tmp_path / "k.h5")


def test_kernels_end_an_entry(runner, tmp_path):
    def text(words):
        return struct.pack("<Q", len(words)) + words.encode()

    def column(name, kind, *values):
        cells = (
            map(text, values)
            if kind == 2
            else [struct.pack(f"<{len(values)}{'qd'[kind]}", *values)]
        )
        start = text(name) + text("host") + text("") + struct.pack("<QQ", kind, len(values))
        return start + b"".join(cells)

    (size,) = struct.unpack_from("<Q", JOURNAL, 16)
    body = JOURNAL[32 : 32 + size] + struct.pack("<Q", 5)
    body += column("kernel", 0, 7, 7) + column("case", 0, 0, 0) + column("name", 2, "a", "b")
    body += column("start_s", 1, 0, 2) + column("time_s", 1, 1, 3)
    traced = struct.pack("<QQ", len(body), zlib.crc32(body)) + body
    load_with(JOURNAL + traced, tmp_path)
    kernels = check_against_merge(runner, tmp_path / "k.h5", tmp_path / "copy.h5").kernels
    assert kernels[["kernel", "name", "time_s"]].to_numpy().tolist() == [[0, "a", 1], [1, "b", 3]]
    assert load_with(JOURNAL[:16] + traced + JOURNAL[16:], tmp_path).kernels.empty  # Run again.


def test_a_journal_that_is_cut_short_or_foreign(tmp_path):
    assert len(load_with(JOURNAL[:-1], tmp_path).cases) == 1
    for unwritten in b"", JOURNAL[:5], bytes(100):
        assert load_with(unwritten, tmp_path).cases.empty
    with pytest.raises(assay.ResultFileError, match="journal"):
        load_with(JOURNAL.replace(b"journal 1", b"journal 2"), tmp_path)


def test_damage_that_passes_the_checksum_gives_a_clear_error(tmp_path):
    chance = random.Random(1)
    (size,) = struct.unpack_from("<Q", JOURNAL, 16)
    refused = 0
    for _ in range(150):
        body = bytearray(JOURNAL[32 : 32 + size])
        for _ in range(chance.randint(1, 3)):
            body[chance.randrange(size)] = chance.choice([0, 1, 2, 255, chance.randrange(256)])
        frame = struct.pack("<QQ", size, zlib.crc32(body))
        try:
            assert len(load_with(JOURNAL[:16] + frame + body, tmp_path).cases) <= 1
        except assay.ResultFileError as error:
            assert "its journal is damaged" in str(error)
            refused += 1
    assert 0 < refused < 150
