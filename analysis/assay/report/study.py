"""The cases of one plugin, from one file or several, and what tells them apart."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from assay.report.anonymous import without_homes
from assay.report.text import value_text
from assay.report.titles import title_of, units_of
from assay.results import Results

# Columns of our own. No stored column starts with an underscore.
FILE = "_file"
COMBINATION = "_combination"  # The same for a file's cases that differ only in their variant.
IS_BOUND = "_is_bound"  # Its time is only an upper bound.

Row = Mapping[Any, Any]


def label_files(files: Sequence[Results]) -> dict[str, Results]:
    """By the shortest ends of their paths that differ."""
    by_path = {os.path.abspath(file.path): file for file in files}
    paths = [Path(without_homes(path)).parts for path in by_path]
    for depth in range(1, max(map(len, paths)) + 1):
        labels = [str(Path(*parts[-depth:])) for parts in paths]
        if len(set(labels)) == len(set(paths)):
            break
    return {
        f"{label} ({number})" if labels.count(label) > 1 else label: file  # From different homes.
        for number, (label, file) in enumerate(zip(labels, by_path.values(), strict=True), 1)
    }


def group_numbers(cases: pd.DataFrame, columns: Sequence[str]) -> "pd.Series[int]":
    """Equal for rows that agree in these columns, counting from 0 as they first appear."""
    numbers = np.zeros(len(cases), np.int64)
    for column in columns:
        codes, values = pd.factorize(cases[column])  # NaN gets -1.
        numbers = pd.factorize(numbers * (len(values) + 1) + codes + 1)[0]
    return pd.Series(numbers, index=cases.index)


def count_groups(cases: pd.DataFrame, columns: Sequence[str]) -> int:
    return group_numbers(cases, columns).nunique()


class Study:
    def __init__(self, plugin: str, files: Mapping[str, Results]) -> None:
        self.plugin = plugin
        self.files = files
        self.parameters = _union(file.parameters for file in files.values())
        self.metrics = _union(file.metrics for file in files.values())
        tables = [
            file.cases[file.cases["plugin"] == plugin].assign(**{FILE: label})
            for label, file in files.items()
        ]
        self.cases = pd.concat(tables, ignore_index=True)
        stored = {name: unit for file in files.values() for name, unit in file.units.items()}
        self.units = stored | units_of(self.cases)
        self._restore_settings()
        self.ok = self.cases["status"] == "ok"
        self.cases[IS_BOUND] = self.cases.get("run_upper_bound", 0) == 1
        chosen = set[str]().union(*map(_chosen_parameters, files.values()))
        self.chosen = [name for name in self.parameters if name in chosen]
        self.axes = self._find_axes()
        self.cases[COMBINATION] = self._number_combinations()
        self._fill_in_failed_cases()

    @property
    def baseline(self) -> str:
        """In words; empty if no file has one."""
        names = {str(file.attrs.get("baseline", "")) for file in self.files.values()} - {""}
        return "each file's own baseline" if len(names) > 1 else "".join(names)

    def varies(self, column: str) -> bool:
        return self.cases[column].nunique(dropna=False) > 1

    def has_values(self, column: str) -> bool:
        return column in self.cases and bool(self.cases.loc[self.ok, column].notna().any())

    def describe(self, row: Row, columns: Sequence[str] | None = None) -> str:
        """Its values in these columns; by default, in all that tell it from other cases."""
        if columns is None:
            columns = ["variant", *self.axes, *([FILE] if len(self.files) > 1 else [])]
        words = []
        for column in columns:
            text = value_text(row[column])
            named = f"{title_of(column)}={text or 'unset'}"
            words.append(text if column in ("variant", FILE) else named)
        return ", ".join(words)

    def borrowed(self, column: str) -> "pd.Series[Any]":
        """For each case, the value in the first `ok` case of its combination."""
        lenders = self.cases[self.ok].drop_duplicates(COMBINATION).set_index(COMBINATION)
        return self.cases[COMBINATION].map(lenders[column])

    def pick(self, cases: pd.DataFrame, most: int) -> pd.DataFrame:
        """Whole combinations from across the sweep, the last among them, with up to `most` cases."""
        if len(cases) <= most:
            return cases
        combinations = group_numbers(cases, self.axes)
        count = max(1, most // int(combinations.value_counts().max()))
        wanted = np.linspace(combinations.max(), 0, count).round()
        return cases[combinations.isin(wanted)].head(most)

    def _restore_settings(self) -> None:
        """A file has 0 for false, and for an integer that was not set."""
        lists = (str(file.attrs.get("booleans", "")).split(",") for file in self.files.values())
        for name in set(_union(lists)) & set(self.parameters):
            self.cases[name] = self.cases[name].map(
                lambda value: {0: "false", 1: "true"}.get(value, value_text(value))
            )
        if "run_unset" not in self.cases:
            return
        unset = self.cases["run_unset"]
        for names in unset.dropna().unique():
            for name in set(names.split(",")) & set(self.parameters):
                self.cases[name] = self.cases[name].where(unset != names)

    def _find_axes(self) -> list[str]:
        """The settings that were swept, or that differ between the files."""
        settings = [name for name in ("seed", *self.parameters) if name in self.cases]
        varying = [name for name in settings if self.varies(name)]
        axes = [name for name in varying if name in ("seed", *self.chosen)]
        timed = self.cases[self.ok]
        for name in varying:
            known = [FILE, "variant", *axes]
            if name not in axes and count_groups(timed, [*known, name]) > count_groups(
                timed, known
            ):
                axes.append(name)
        return axes

    def _number_combinations(self) -> "pd.Series[int]":
        keys = self.cases[[FILE, *self.axes]].copy()
        lists = self.cases["run_chosen"]
        for name in set(self.axes) & set(self.parameters):
            naming = [text for text in lists.unique() if name in text.split(",")]
            if naming:
                keys[name] = keys[name].where(lists.isin(naming))
        return group_numbers(keys, list(keys.columns))

    def _fill_in_failed_cases(self) -> None:
        """A case that fails early lacks the parameters that its plugin would have worked out."""
        for name in self.parameters:
            column = self.cases[name]
            gaps = ~self.ok & (column.isna() | column.isin([0, ""]))
            if gaps.any():
                values = self.borrowed(name)[gaps].dropna()
                self.cases.loc[values.index, name] = values.astype(column.dtype)


def _union(lists: Iterable[Sequence[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))


def _chosen_parameters(file: Results) -> set[str]:
    return {name for names in file.cases["run_chosen"].unique() for name in names.split(",")}
