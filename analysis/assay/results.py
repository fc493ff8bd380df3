"""A result file as DataFrames and arrays."""

import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

FORMAT_VERSION = 1

# Without these, a table means nothing. Other columns may be absent from older files.
_NEEDED = {
    "cases": (
        "case",
        "plugin",
        "variant",
        "status",
        "message",
        "median_s",
        "ci_low_s",
        "ci_high_s",
    ),
    "samples": ("case", "time_s"),
    "machines": (),
}


class ResultFileError(ValueError):
    """The file is not a result file that this version can read."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        return "cannot read {}: {}".format(*self.args)


class Outputs(Mapping[int, dict[str, NDArray[Any]]]):
    """The saved arrays, by case and then by name. A case's are read each time it is asked for."""

    def __init__(self, path: Path, attrs: Mapping[str, Any]) -> None:
        self._path = path.absolute()
        self._attrs = attrs

    @contextmanager
    def open(self) -> Iterator[Mapping[str, h5py.Group]]:
        """The group /outputs itself, for reading part of a large array."""
        with _open(self._path) as file:
            now = _attributes(file)
            if any(now.get(key) != self._attrs.get(key) for key in ("started", "command")):
                raise ResultFileError(self._path, "another run has replaced it; load it again")
            yield file.get("outputs", {})

    @cached_property
    def _cases(self) -> dict[int, None]:
        with self.open() as outputs:
            return dict.fromkeys(sorted(int(name) for name in outputs if name.isdecimal()))

    def __getitem__(self, case: int) -> dict[str, NDArray[Any]]:
        if case not in self:
            raise KeyError(f"case {case!r} saved no arrays")
        with self.open() as outputs:
            return {name: array[...] for name, array in outputs[str(case)].items()}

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

    @property
    def complete(self) -> bool:
        """Whether every planned case has a row."""
        return bool(self.attrs.get("complete"))


def load(path: str | os.PathLike[str]) -> Results:
    """Reads a result file. Raises OSError if it cannot be opened, else ResultFileError."""
    path = Path(path)
    with _open(path) as file:
        attrs = _attributes(file)
        _check_format(path, attrs)
        _warn_of_journal(path)
        cases, samples, machines = (_table(path, file, name) for name in _NEEDED)
        units = {name: _attribute(column, "units") for name, column in file["cases"].items()}
        return Results(
            path=path,
            attrs=attrs,
            cases=cases,
            samples=samples,
            machines=machines,
            outputs=Outputs(path, attrs),
            parameters=_with_role(file["cases"], "parameter"),
            metrics=_with_role(file["cases"], "metric"),
            phases=_with_role(file["samples"], "phase"),
            units={name: unit for name, unit in units.items() if unit},
        )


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


def _warn_of_journal(path: Path) -> None:
    with suppress(OSError):
        if os.path.getsize(f"{path.resolve()}.journal") > 0:
            warnings.warn(
                f"the latest cases of {path} are only in its journal; "
                "`runner merge FILE -o COPY.h5` makes a copy that has them",
                stacklevel=3,
            )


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


def _table(path: Path, file: h5py.File, name: str) -> pd.DataFrame:
    group = file.get(name)
    if not isinstance(group, h5py.Group):
        raise ResultFileError(path, f"it has no /{name}")
    for needed in _NEEDED[name]:
        if needed not in group:
            raise ResultFileError(path, f"/{name}/{needed} is missing")
    columns: dict[str, NDArray[Any]] = {}
    for title, column in group.items():
        is_column = isinstance(column, h5py.Dataset) and column.ndim == 1
        if not is_column or len(column) != len(next(iter(columns.values()), column)):
            raise ResultFileError(path, f"/{name}/{title} does not have one value for each row")
        is_text = h5py.check_string_dtype(column.dtype) is not None
        columns[title] = (column.asstr("utf-8", "replace") if is_text else column)[()]
    return pd.DataFrame(columns, index=columns.get(name.removesuffix("s")))


def _with_role(table: h5py.Group, role: str) -> list[str]:
    return [name for name, column in table.items() if _attribute(column, "role") == role]
