"""A result file as DataFrames and arrays."""

import os
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from assay.journal import Column, Entry, Table, read_journal
from assay.replay import add_entries, frame_of

FORMAT_VERSION = 1

# Without these, a table means nothing. Other columns may be absent from older files.
_NEEDED = {
    "cases": (
        "case",
        "plugin",
        "variant",
        "status",
        "message",
        "run_chosen",
        "median_s",
        "ci_low_s",
        "ci_high_s",
    ),
    "samples": ("case", "time_s"),
    "machines": (),
    "kernels": ("kernel", "case", "name", "start_s", "time_s"),
}


class ResultFileError(ValueError):
    """The file is not a result file that this version can read."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        return "cannot read {}: {}".format(*self.args)


class Outputs(Mapping[int, dict[str, NDArray[Any]]]):
    """The saved arrays, by case and then by name. A case's are read each time it is asked for."""

    def __init__(self, path: Path, attrs: Mapping[str, Any], entries: Sequence[Entry]) -> None:
        self.path = path.absolute()  # It holds even if the current folder changes.
        self._attrs = attrs
        self._in_journal = {str(e.cases["case"].values[0]): e.saved for e in entries if e.saved}

    @contextmanager
    def open(self) -> Iterator[Mapping[str, Any]]:
        """The group /outputs and what the journal adds, for reading part of a large array."""
        with _open(self.path) as file:
            now = _attributes(file)
            if any(now.get(key) != self._attrs.get(key) for key in ("started", "command")):
                raise ResultFileError(self.path, "another run has replaced it; load it again")
            yield ChainMap(self._in_journal, file.get("outputs", {}))

    @cached_property
    def _cases(self) -> dict[int, None]:
        with self.open() as outputs:
            return dict.fromkeys(sorted(int(name) for name in outputs if name.isdecimal()))

    def __getitem__(self, case: int) -> dict[str, NDArray[Any]]:
        if case not in self:
            raise KeyError(f"case {case!r} saved no arrays")
        with self.open() as outputs:
            return {name: np.array(array) for name, array in outputs[str(case)].items()}

    def __contains__(self, case: object) -> bool:
        return case in self._cases

    def __iter__(self) -> Iterator[int]:
        return iter(self._cases)

    def __len__(self) -> int:
        return len(self._cases)


@dataclass(frozen=True, eq=False)
class Results:
    """One result file. Each table is indexed by its numbers, which are also its first column."""

    path: Path
    attrs: dict[str, Any] = field(repr=False)
    cases: pd.DataFrame = field(repr=False)
    samples: pd.DataFrame = field(repr=False)
    machines: pd.DataFrame = field(repr=False)
    outputs: Outputs = field(repr=False)
    parameters: list[str]
    metrics: list[str]
    phases: list[str]
    units: dict[str, str] = field(repr=False)  # Of the columns of `cases` that have one.
    kernels: pd.DataFrame = field(repr=False, default_factory=pd.DataFrame)  # Empty unless traced.

    @property
    def complete(self) -> bool:
        """Whether every planned case has a row."""
        return bool(self.attrs.get("complete"))


def load(path: str | os.PathLike[str]) -> Results:
    """Reads a result file and its journal. Raises OSError if it cannot, else ResultFileError."""
    path = Path(path)
    with _blame_journal(path):  # First: a runner empties it only after it has replaced the file.
        entries = read_journal(path)
    with _open(path) as file:
        attrs = _attributes(file)
        _check_format(path, attrs)
        tables = {name: _table(path, file, name) for name in _NEEDED}
    entries = [entry for entry in entries if entry.sweep_id == attrs.get("sweep_id")]
    with _blame_journal(path):
        if entries:
            tables = add_entries(tables, entries, attrs["baseline"])
            attrs["inputs"] += "".join(entry.inputs for entry in entries)
            attrs["complete"] = int(len(tables["cases"]["case"].values) >= attrs["planned_cases"])
        outputs = Outputs(path, attrs, entries)
    return Results(
        path=path,
        attrs=attrs,
        cases=frame_of(tables["cases"], "case"),
        samples=frame_of(tables["samples"], "sample"),
        machines=frame_of(tables["machines"], "machine"),
        outputs=outputs,
        parameters=_with_role(tables["cases"], "parameter"),
        metrics=_with_role(tables["cases"], "metric"),
        phases=_with_role(tables["samples"], "phase"),
        units={name: column.units for name, column in tables["cases"].items() if column.units},
        kernels=frame_of(tables["kernels"], "kernel"),
    )


@contextmanager
def _blame_journal(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError) as error:
        raise ResultFileError(path, f"its journal is damaged: {error}") from error


@contextmanager
def _open(path: Path) -> Iterator[h5py.File]:
    path.open("rb").close()  # For Python's own errors: no such file, a folder, no permission.
    if not h5py.is_hdf5(path):
        raise ResultFileError(path, "it is not an HDF5 file")
    try:
        try:
            file = h5py.File(path)
        except OSError:  # Cluster file systems lack locks, and a result file needs none.
            file = h5py.File(path, locking=False)
        with file:
            yield file
    except (OSError, KeyError, RuntimeError) as error:
        cause = "it is truncated" if "truncated" in str(error) else "it is damaged"
        raise ResultFileError(path, f"{cause}: {error}") from error


def _attribute(item: h5py.HLObject, name: str) -> Any:
    value = item.attrs.get(name)
    if isinstance(value, np.ndarray | np.generic) and value.size == 1:
        value = value.item()
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _attributes(file: h5py.File) -> dict[str, Any]:
    return {name: _attribute(file, name) for name in file.attrs}


def _check_format(path: Path, attrs: Mapping[str, Any]) -> None:
    if str(attrs.get("format")) != "assay-results":
        raise ResultFileError(path, "it is an HDF5 file, but not one of Assay's results")
    version = attrs.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise ResultFileError(path, "it does not say which format version it has")
    if version > FORMAT_VERSION:
        raise ResultFileError(
            path, f"it has format version {version}, and this package reads up to {FORMAT_VERSION}"
        )


def _table(path: Path, file: h5py.File, name: str) -> Table:
    group = file.get(name)
    if group is None and name == "kernels":
        return {}
    if not isinstance(group, h5py.Group):
        raise ResultFileError(path, f"it has no /{name}")
    for needed in _NEEDED[name]:
        if needed not in group:
            raise ResultFileError(path, f"/{name}/{needed} is missing")
    table: Table = {}
    lengths = set()
    for title, column in group.items():
        is_column = isinstance(column, h5py.Dataset) and column.ndim == 1
        lengths.add(len(column) if is_column else -1)
        if not is_column or len(lengths) > 1:
            raise ResultFileError(path, f"/{name}/{title} does not have one value for each row")
        is_text = h5py.check_string_dtype(column.dtype) is not None
        values = (column.asstr("utf-8", "replace") if is_text else column)[()]
        table[title] = Column(_attribute(column, "role"), _attribute(column, "units"), values)
    return table


def _with_role(table: Table, role: str) -> list[str]:
    return [name for name, column in table.items() if column.role == role]
