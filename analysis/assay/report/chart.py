"""A figure with what the page needs beside it, and the style that all figures share."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from assay.report.text import shortened

WIDTH = 5.4  # Inches; at this width the text is still legible on a phone.

# Okabe and Ito's palette, which suits colour-blind readers, without its yellow; and three more.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"),
    *("#7f5fc4", "#8c6d31", "#808080"),
)

_STYLE = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.titlesize": 11,
    "font.size": 9.5,
    "grid.color": "#e4e4e4",
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,  # Publishers refuse Type 3.
    "svg.fonttype": "none",
    "text.parse_math": False,  # Users' text stays text, dollar signs and all.
}


@contextmanager
def house_style() -> Iterator[None]:
    """Whatever the user's matplotlibrc says. Figures must be both made and saved within it."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # A browser has other fonts.
        yield


def new_figure(title: str, height: float, legend: Sequence[tuple[Artist, str]] = ()) -> Figure:
    """`height` is for the axes; the title and the legend get room besides."""
    lines = textwrap.wrap(shortened(title, 180), 58)
    # A zero-width space, since a legend leaves out labels that start with an underscore.
    labels = [shortened(label, 64) for _, label in legend]
    labels = ["\u200b" + label if label.startswith("_") else label for label in labels]
    columns = max(1, min(4, 72 // (max(map(len, labels), default=0) + 9)))
    legend_height = 0.2 * -(-len(labels) // columns) + (0.1 if legend else 0)
    total = height + 0.2 * len(lines) + legend_height
    share = legend_height / total
    figure = Figure((WIDTH, total), layout=ConstrainedLayoutEngine(rect=(0, share, 1, 1 - share)))
    figure.suptitle("\n".join(lines))
    if legend:
        handles = [handle for handle, _ in legend]
        figure.legend(handles, labels, loc="lower center", ncol=columns, handlelength=2.8)
    return figure


@dataclass
class Chart:
    name: str  # For its file.
    title: str
    figure: Figure
    caption: str = ""
    tips: dict[str, list[str]] = field(default_factory=dict)

    def add_tips(self, markers: Artist, tips: list[str]) -> None:
        """What each of the artist's markers says when it is pointed at."""
        key = f"tips{len(self.tips)}"
        markers.set_gid(key)
        self.tips[key] = tips

    def svg(self, number: int) -> ElementTree.Element:
        """For use within HTML. Its ids differ from those of charts with other numbers."""
        content = io.BytesIO()
        with matplotlib.rc_context({"svg.hashsalt": str(number)}):
            self.figure.savefig(content, format="svg", dpi=150)
        root = ElementTree.fromstring(content.getvalue())
        for node in root.iter():
            node.tag = node.tag.rpartition("}")[2]
            node.attrib = {key.rpartition("}")[2]: value for key, value in node.attrib.items()}
        for node in list(root.iter()):
            node[:] = [child for child in node if child.tag not in ("metadata", "style")]
            if node.tag not in ("path", "clipPath"):  # Only these are referred to.
                self._attach_tips(node, self.tips.get(node.attrib.pop("id", ""), []))
        root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": self.title}
        return root

    @staticmethod
    def _attach_tips(group: ElementTree.Element, tips: list[str]) -> None:
        markers = list(group.iter("use")) if tips else []
        if len(markers) == len(tips):
            for marker, tip in zip(markers, tips, strict=True):
                ElementTree.SubElement(marker, "title").text = shortened(tip, 400)
