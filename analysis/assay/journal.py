"""Reads OUT.h5.journal, version 1: what has finished since OUT.h5 was last written."""

import errno
import os
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HEADER = b"assay-journal 1\n"
_FRAME = struct.Struct("<QQ")  # An entry's length and its CRC-32.
_DTYPES = {
    **{0x100 + size: f"<i{size}" for size in (1, 2, 4, 8)},
    **{0x200 + size: f"<u{size}" for size in (1, 2, 4, 8)},
    **{0x300 + size: f"<f{size}" for size in (2, 4, 8)},
    **{0x708: "<c8", 0x710: "<c16", 0x801: "?"},
}


@dataclass(frozen=True)
class Column:
    role: str
    units: str
    values: NDArray[Any]


Table = dict[str, Column]


@dataclass(frozen=True)
class Entry:
    """A case with its samples and arrays, or news of a machine."""

    sweep_id: int
    cases: Table
    samples: Table
    machines: Table
    saved: dict[str, NDArray[Any]]
    inputs: str
    kernels: Table


def read_journal(results: Path) -> list[Entry]:
    """The entries up to the first that is not whole. Raises ValueError if it is no journal."""
    try:
        with open(f"{os.path.realpath(results)}.journal", "rb") as file:
            data = memoryview(file.read())
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
            return []
        raise
    # A power cut can leave zeros where the data never arrived.
    if not _HEADER.startswith(bytes(data[: len(_HEADER)]).rstrip(b"\0")):
        raise ValueError("it is not of version 1")
    entries = []
    at = len(_HEADER)
    while at + _FRAME.size <= len(data):
        size, checksum = _FRAME.unpack_from(data, at)
        at += _FRAME.size + size
        body = data[at - size : at]
        if size == 0 or len(body) < size or zlib.crc32(body) != checksum:
            break
        entries.append(_Decoder(body).entry())
    return entries


class _Decoder:
    """The counterpart of core/store/journal_entry.cpp."""

    def __init__(self, data: memoryview) -> None:
        self._rest = data

    def entry(self) -> Entry:
        sweep_id = self._number()
        cases, samples, machines = self._table(), self._table(), self._table()
        saved = {self._text(): self._array() for _ in range(self._number())}
        inputs = self._text()
        kernels = self._table() if self._rest else {}
        return Entry(sweep_id, cases, samples, machines, saved, inputs, kernels)

    def _take(self, size: int) -> memoryview:
        if size > len(self._rest):
            raise ValueError("an entry ends too soon")
        taken, self._rest = self._rest[:size], self._rest[size:]
        return taken

    def _number(self, size: int = 8) -> int:
        return int.from_bytes(self._take(size), "little")

    def _text(self) -> str:
        return str(self._take(self._number()), "utf-8", "replace")

    def _numbers(self, dtype: str) -> NDArray[Any]:
        return np.frombuffer(self._take(8 * self._number()), dtype)

    def _values(self) -> NDArray[Any]:
        kind = self._number()
        if kind > 2:
            raise ValueError("a column has no known type")
        if kind < 2:
            return self._numbers(("<i8", "<f8")[kind])
        return np.array([self._text() for _ in range(self._number())], object)

    def _table(self) -> Table:
        table = {
            self._text(): Column(self._text(), self._text(), self._values())
            for _ in range(self._number())
        }
        if len({len(column.values) for column in table.values()}) > 1:
            raise ValueError("a column does not have one value for each row")
        return table

    def _array(self) -> NDArray[Any]:
        dtype = _DTYPES.get(self._number(4))
        if dtype is None:
            raise ValueError("an array has no known type")
        shape = self._numbers("<i8").tolist()
        return np.frombuffer(self._take(self._number()), dtype).reshape(shape)
