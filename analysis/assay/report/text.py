"""Values and quantities as people read them."""

import math
import re
from collections.abc import Sequence

import numpy as np

_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_PREFIXES = {-3: "n", -2: "µ", -1: "m", 0: "", 1: "k", 2: "M", 3: "G", 4: "T", 5: "P"}


def printable(text: str) -> str:
    """Without the characters that XML forbids, or that steer a terminal."""
    return _UNPRINTABLE.sub(" ", text)


def shortened(text: str, most: int) -> str:
    """One line, which keeps both its ends."""
    line = " ".join(printable(text).split())
    return line if len(line) <= most else f"{line[: most // 2]}…{line[1 - most // 2 :]}"


def value_text(value: object) -> str:
    """A setting, as it would be typed."""
    if isinstance(value, float | np.floating):
        value = float(value)
        if math.isnan(value):
            return ""
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else f"{value:.8g}"
    return "" if value is None else str(value)


def quantity(value: float, unit: str = "") -> str:
    """Three significant digits and a fitting prefix. NaN gives nothing."""
    if not math.isfinite(value):
        return "" if math.isnan(value) else str(value)
    if unit == "%":
        return f"{float(f'{100 * value:.3g}'):g}%"
    rounded = float(f"{value:.3g}")
    if unit == "×":
        return f"{rounded:g}×"
    if unit == "ns":
        return quantity(value / 1e9, "s")
    unit = "/s" if unit == "1/s" else unit
    power = math.floor(math.log10(abs(rounded)) / 3) if rounded else 0
    if unit == "s":
        power = min(power, 0)
    elif power in _PREFIXES and power < 0 and unit != "J" or (not unit and abs(rounded) < 10_000):
        power = 0
    if power not in _PREFIXES:
        power = 0
    return f"{rounded / 1000.0**power:.6g} {_PREFIXES[power]}{unit}".strip()


def case_list(numbers: Sequence[int]) -> str:
    most = 8
    more = f" and {len(numbers) - most} more" if len(numbers) > most else ""
    plural = "s" if len(numbers) > 1 else ""
    return f"case{plural} {', '.join(map(str, numbers[:most]))}{more}"
