"""The layers that a plugin's `show` returns, for the studio. Those of one title share a panel."""

from dataclasses import KW_ONLY, dataclass
from typing import Any


@dataclass(frozen=True)
class Labels:
    """An image of integers, in rows from the top, with a colour for each."""

    title: str
    values: Any


@dataclass(frozen=True)
class Field:
    """An image with a colour scale from `low` to `high`, or else over its values."""

    title: str
    values: Any
    _: KW_ONLY
    low: float = 0
    high: float = 0
    edges: tuple[float, float, float, float] = (0, 0, 0, 0)  # Left, right, top and bottom.


@dataclass(frozen=True)
class Points:
    """n x 2 or n x 3, in a box from `low` to `high`. On an image, they are columns and rows."""

    title: str
    values: Any
    _: KW_ONLY
    headings: Any = None
    low: float = 0
    high: float = 0
    file: str = ""  # The parameter that takes edited points, as a CSV file.
    file_settings: str = ""


Layer = Labels | Field | Points
