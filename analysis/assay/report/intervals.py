"""95% intervals for the columns that follow from the median time."""

import numpy as np
import pandas as pd

from assay.report.study import COMBINATION, FILE, Study
from assay.report.titles import SHARES_OF_ROOFS

_RATES = ("items_per_s", "bytes_per_s", "run_operations_per_s", *SHARES_OF_ROOFS)

Bounds = tuple["pd.Series[float]", "pd.Series[float]"]


def has_interval(column: str) -> bool:
    return column in ("median_s", "speedup", "run_ratio", *_RATES)


def interval_of(study: Study, column: str) -> Bounds:
    """The low and high ends for each case; NaN where there are none."""
    cases = study.cases
    if column == "median_s":
        return cases["ci_low_s"], cases["ci_high_s"]
    if column == "run_ratio":
        return cases["run_ratio_low"], cases["run_ratio_high"]
    if column == "speedup":
        return _speedup_interval(study)
    if column in _RATES:
        work = cases[column] * cases["median_s"]
        return work / cases["ci_high_s"], work / cases["ci_low_s"]
    if column == "run_energy_j":
        error = cases["run_energy_error_j"]
        return cases[column] - error, cases[column] + error
    nothing = pd.Series(np.nan, index=cases.index)
    return nothing, nothing


def _speedup_interval(study: Study) -> Bounds:
    """As in `runner compare` on like cores: errors added in quadrature, and the drift."""
    cases = study.cases
    baselines = {label: file.attrs.get("baseline") for label, file in study.files.items()}
    is_baseline = cases["variant"] == cases[FILE].map(baselines)
    with np.errstate(divide="ignore", invalid="ignore"):
        errors = cases[[COMBINATION]].assign(
            below=np.log(cases["median_s"] / cases["ci_low_s"]),
            above=np.log(cases["ci_high_s"] / cases["median_s"]),
            drift=np.log1p(cases.get("run_drift", 0.0)),
        )
    theirs = errors[is_baseline].drop_duplicates(COMBINATION).set_index(COMBINATION)
    theirs = theirs.reindex(cases[COMBINATION].to_numpy())
    down = np.hypot(theirs["below"].to_numpy(), errors["above"].to_numpy())
    up = np.hypot(theirs["above"].to_numpy(), errors["below"].to_numpy())
    speedup = cases["speedup"].where(~is_baseline)
    drift = np.nan_to_num(np.fmax(theirs["drift"].to_numpy(), errors["drift"].to_numpy()))
    return speedup / np.exp(down + drift), speedup * np.exp(up + drift)
