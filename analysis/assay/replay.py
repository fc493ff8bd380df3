"""Adds a journal's entries to the tables of its result file, as the runner does."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from assay.journal import Column, Entry, Table

Row = Mapping[Any, Any]

_MACHINE_TRAITS = ("build", "cpu", "cores", "default_threads", "gpu", "hostname")


def frame_of(table: Table, index: str) -> pd.DataFrame:
    columns = {name: column.values for name, column in table.items()}
    return pd.DataFrame(columns, index=columns.get(index))


def add_entries(
    tables: Mapping[str, Table], entries: Sequence[Entry], baseline: str
) -> dict[str, Table]:
    """A case replaces an earlier one of its number."""
    latest = {int(entry.cases["case"].values[0]): entry for entry in entries if entry.cases}
    joined = dict(tables)
    for name, scale in ("cases", ""), ("samples", "sample"), ("kernels", "kernel"):
        added = [getattr(entry, name) for entry in latest.values()]
        joined[name] = _join(tables[name], list(latest), [part for part in added if part])
        if scale in joined[name]:
            joined[name][scale].values[:] = np.arange(len(joined[name][scale].values))
    for entry in entries:
        _keep_larger_measurements(joined["machines"], entry.machines)
    _fill_speedups(joined["cases"], joined["machines"], list(latest), baseline)
    _fill_bandwidth_shares(joined["cases"], joined["machines"])
    _fill_roof_shares(joined["cases"], joined["machines"])
    return joined


def _join(stored: Table, replaced: Sequence[int], added: Sequence[Table]) -> Table:
    """In the order of the cases. A column that only some have is empty in the others' rows."""
    parts = [stored, *added] if stored else list(added)
    if not parts:
        return {}
    numbers = np.concatenate([part["case"].values for part in parts])
    is_added = np.arange(len(numbers)) >= (len(stored["case"].values) if stored else 0)
    rows = np.flatnonzero(is_added | ~np.isin(numbers, replaced))
    rows = rows[np.argsort(numbers[rows], kind="stable")]
    joined = {}
    for name, model in {name: column for part in parts for name, column in part.items()}.items():
        dtype = model.values.dtype
        blank = {"f": np.nan, "O": ""}.get(dtype.kind, 0)
        pieces = [
            part[name].values if name in part else np.full(len(part["case"].values), blank, dtype)
            for part in parts
        ]
        joined[name] = Column(model.role, model.units, np.concatenate(pieces)[rows])
    return joined


def _keep_larger_measurements(known: Table, news: Table) -> None:
    """Reals are measurements, and the other columns tell which machine is meant."""
    reals = [name for name, column in news.items() if column.values.dtype.kind == "f"]
    traits = set(news) - {"machine", *reals}
    for row in range(len(news["machine"].values) if news else 0):
        is_same = np.all([known[name].values == news[name].values[row] for name in traits], axis=0)
        for name in reals:
            values = known[name].values
            values[is_same] = np.fmax(values[is_same], news[name].values[row])


def _fill_speedups(cases: Table, machines: Table, added: Sequence[int], baseline: str) -> None:
    """Only in the groups that have changed."""
    groups = cases["run_group"].values
    changed = np.flatnonzero(np.isin(groups, groups[np.isin(cases["case"].values, added)]))
    rows = frame_of(cases, "case").iloc[changed].to_dict("records")
    # A baseline that is itself tuned has many rows, of which its best counts.
    timed = [row for row in rows if row["variant"] == baseline and row["median_s"] > 0]
    timed.sort(key=lambda row: (row.get("run_best", 0), -row["median_s"]))
    bases = {row["run_group"]: row for row in timed}
    hosts = frame_of(machines, "machine").to_dict("records")
    for place, row in zip(changed, rows, strict=True):
        base = bases.get(row["run_group"])
        is_fair = base and row["median_s"] > 0 and _are_comparable(row, base, hosts)
        speedup = base["median_s"] / row["median_s"] if base and is_fair else np.nan
        cases["speedup"].values[place] = speedup


def _are_comparable(left: Row, right: Row, machines: Sequence[Row]) -> bool:
    if left.get("run_upper_bound") or right.get("run_upper_bound"):
        return False
    if left.get("run_problem") != right.get("run_problem"):
        return False
    for name in _MACHINE_TRAITS:
        ours, theirs = (machines[row["machine"]].get(name) for row in (left, right))
        if ours and theirs and ours != theirs:
            return False
    lines = {line for row in (left, right) for line in row.get("run_input_files", "").split("\n")}
    checksums = dict(line.split(" = ") for line in lines if line)
    return len(checksums) == len(lines - {""}) and "changing" not in checksums.values()


def _fill_bandwidth_shares(cases: Table, machines: Table) -> None:
    gpu, host = (
        machines[name].values[cases["machine"].values]
        for name in ("gpu_bytes_per_s", "memory_bytes_per_s")
    )
    shares = cases["bytes_per_s"].values / np.where(cases["device"].values == "cuda", gpu, host)
    if "run_upper_bound" in cases:
        shares[cases["run_upper_bound"].values != 0] = np.nan
    cases["run_bandwidth_share"].values[:] = shares


def peak_of(machine: Row, device: str, precision: str) -> float:
    """The most operations a second on any of the device's cores; NaN if that is not known."""
    kinds = ("gpu", "gpu_tensor") if device == "cuda" else ("cpu",)
    peaks = [machine.get(f"{kind}_{precision}_operations_per_s", np.nan) for kind in kinds]
    return float(np.fmax.reduce(peaks))


def _fill_roof_shares(cases: Table, machines: Table) -> None:
    if "run_roof_share" not in cases:
        return
    hosts = frame_of(machines, "machine").to_dict("records")
    names = ("machine", "device", "run_precision")
    keys = list(zip(*(cases[name].values for name in names), strict=True))
    peaks = {key: peak_of(hosts[key[0]], *key[1:]) for key in set(keys)}
    shares = cases["run_operations_per_s"].values / [peaks[key] for key in keys]
    shares[cases["run_upper_bound"].values != 0] = np.nan
    cases["run_compute_share"].values[:] = shares
    cases["run_roof_share"].values[:] = np.fmax(shares, cases["run_bandwidth_share"].values)
