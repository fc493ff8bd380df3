"""Chooses and dresses axes."""

import math
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import NDArray

from assay.report.text import quantity, value_text

Numbers = NDArray[np.floating[Any]]

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def is_geometric(values: Numbers) -> bool:
    """Whether the distinct values are spread more evenly in their logarithms."""
    steps = np.unique(values[np.isfinite(values)])
    if len(steps) < 2 or steps[0] <= 0 or steps[-1] < 3 * steps[0]:
        return False
    if len(steps) == 2:
        return bool(steps[1] >= 8 * steps[0])

    def unevenness(positions: Numbers) -> float:
        gaps = np.diff(positions)
        return float(gaps.std() / gaps.mean())

    return unevenness(np.log(steps)) < unevenness(steps)


def spans(values: Numbers, factor: float) -> bool:
    """Whether all are positive, and the largest is this many times the smallest."""
    finite = values[np.isfinite(values)]
    return finite.size > 0 and bool(finite.min() > 0 and finite.max() > factor * finite.min())


def value_limits(values: Numbers, log: bool) -> tuple[float, float]:
    """Room for all of them. A linear axis includes zero, so that lengths can be compared."""
    finite = values[np.isfinite(values) & ((values > 0) | (not log))]
    if finite.size == 0:
        return (1, 10) if log else (0, 1)
    low, high = float(finite.min()), float(finite.max())
    if log:
        margin = min(max(high / low, 2), 1e9) ** 0.06
        return low / margin, high * margin
    return min(0, 1.06 * low), max(0, 1.06 * high) or float(low >= 0)


def tick_quantities(axis: Axis, unit: str, log: bool, most: int = 8) -> None:
    if log:
        low, high = axis.get_view_interval()
        few_decades = 3 * (math.log10(high) - math.log10(low)) <= most
        axis.set_major_locator(
            LogLocator(subs=(1, 2, 5) if few_decades else (1,), numticks=most + 1)
        )
        axis.set_minor_locator(NullLocator())
    else:
        axis.set_major_locator(MaxNLocator(most - 2, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: quantity(value, unit)))


def tick_sweep(axis: Axis, values: Numbers, unit: str, log: bool) -> None:
    """Ticks at the swept values if they are few or powers of two, else at round numbers."""
    most = 9
    steps = np.unique(values[np.isfinite(values)])
    if log and np.all(steps >= 1) and np.all(np.log2(steps) % 1 == 0):
        axis.set_major_locator(FixedLocator(list(steps[:: math.ceil(len(steps) / most)])))
        axis.set_major_formatter(FuncFormatter(lambda value, _: _power_text(value, steps[-1])))
        axis.set_minor_locator(NullLocator())
        return
    tick_quantities(axis, unit, log)
    places = np.log(steps) if log else steps
    labels = [_step_text(step, unit) for step in steps[:most]]
    width = max(map(len, labels), default=0) + 1
    fits = 0 < len(steps) <= most and np.all(np.diff(places) >= np.ptp(places) * width / 50)
    if fits and (width <= 7 or len(steps) == 1):
        axis.set_major_locator(FixedLocator(list(steps)))
    elif not log and np.all(steps % 1 == 0):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    axis.set_major_formatter(FuncFormatter(lambda value, _: _step_text(value, unit)))


def _power_text(value: float, largest: float) -> str:
    power = str(round(math.log2(value))).translate(_SUPERSCRIPTS)
    return f"2{power}" if largest > 2**14 else value_text(value)


def _step_text(value: float, unit: str) -> str:
    is_round = float(f"{value:.3g}") == value
    return quantity(value, unit) if unit or is_round else value_text(value)
