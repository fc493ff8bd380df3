"""Assay's Python side: write plugins, run experiments, and read their result files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from assay.drawing import Field, Labels, Points
from assay.failure import Infeasible, Skipped, Wrong
from assay.plugin import Parameter, Plugin, extend

if TYPE_CHECKING:
    from assay.results import FORMAT_VERSION, ResultFileError, Results, load
    from assay.running import RunError, run

__all__ = [
    "FORMAT_VERSION",
    "Field",
    "Infeasible",
    "Labels",
    "Parameter",
    "Plugin",
    "Points",
    "ResultFileError",
    "Results",
    "RunError",
    "Skipped",
    "Wrong",
    "extend",
    "load",
    "run",
]


def __getattr__(name: str) -> Any:
    """A plugin needs neither h5py nor pandas, so they are imported only for what does."""
    if name not in __all__:
        raise AttributeError(f"module 'assay' has no attribute '{name}'")
    return getattr(
        import_module("assay.running" if name in ("run", "RunError") else "assay.results"), name
    )


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
