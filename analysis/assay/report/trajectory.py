"""A saved trajectory, packed for player.js."""

import base64
from dataclasses import dataclass
from typing import Any, ClassVar
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from assay.report.markup import tag


@dataclass
class Trajectory:
    MOST_FRAMES: ClassVar[int] = 160

    title: str
    caption: str
    positions: NDArray[Any]  # Frames x points x 2 or 3.

    def player(self) -> Element:
        frames, points, _ = self.positions.shape
        canvas = tag("canvas", tabindex="0", role="img", aria_label=self.title)
        controls = tag(
            "div",
            tag("button", "Play", type="button"),
            tag("input", type="range", min="0", max=str(frames - 1), value="0", aria_label="Frame"),
            tag("output"),
        )
        help_text = "Drag, or use the arrow keys, to turn it. Colour is the direction of travel."
        return tag(
            "figure",
            tag("p", self.title),
            canvas,
            controls,
            tag("figcaption", f"{self.caption} {help_text}"),
            class_="player",
            data_points=str(points),
            data_positions=base64.b64encode(self._packed().tobytes()).decode(),
        )

    def _packed(self) -> NDArray[np.int16]:
        """In a cube about the origin, as 16-bit integers. The least one stands for "nowhere"."""
        positions = np.zeros((*self.positions.shape[:2], 3))
        positions[..., : self.positions.shape[2]] = self.positions
        is_known = np.isfinite(positions).all(axis=2)
        packed = np.full(positions.shape, -32768, "<i2")
        if is_known.any():
            known = positions[is_known]
            low, high = known.min(axis=0), known.max(axis=0)
            reach = (high - low).max() / 2 or 1
            packed[is_known] = np.round((known - (low + high) / 2) / reach * 32767)
        return packed
