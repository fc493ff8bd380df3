"""Reads the examples of a page of the manual. docs/building.md lists the marks."""

import re
import sys
from dataclasses import dataclass, field

PIECE = re.compile(
    r"^<!-- (?P<mark>\w+): (?P<value>.*?) -->$|^```(?P<language>\w*)\n(?P<text>.*?)^```$",
    re.M | re.S,
)
INTERPRETERS = {"python": [sys.executable, "-c"], "sh": ["bash", "-ec"], "r": ["Rscript", "-e"]}


@dataclass
class Example:
    line: int = 0
    language: str = "sh"
    text: str = ""
    save: str = ""
    skip: str = ""
    exit: str = "0"
    needs: list = field(default_factory=list)
    shows: list = field(default_factory=list)


def examples_of(page):
    """In order: the blocks to run or save, and the hidden commands between them."""
    example = Example()
    for piece in PIECE.finditer(page):
        mark, value = piece["mark"], piece["value"]
        example.line = page.count("\n", 0, piece.start()) + 1
        if mark in ("save", "skip", "exit"):
            setattr(example, mark, value)
        elif mark in ("needs", "shows"):
            getattr(example, mark).append(value)
        else:
            assert mark in (None, "run"), f"line {example.line}: '{mark}' is no mark"
            example.language, example.text = ("sh", value) if mark else piece.group(3, 4)
            if not example.skip and (example.save or example.language in INTERPRETERS):
                yield example
            example = Example()


def first_in_python(page):
    return next(example.text for example in examples_of(page) if example.language == "python")
