"""Reads the result files of Assay's runner."""

from assay.results import FORMAT_VERSION, ResultFileError, Results, load

__all__ = ["FORMAT_VERSION", "ResultFileError", "Results", "load"]
