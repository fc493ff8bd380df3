"""The command line of `runner report`."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from assay.report import FIGURE_FORMATS, write_report
from assay.report.page import is_report
from assay.report.text import printable
from assay.results import ResultFileError, load


def _parse(arguments: Sequence[str] | None, program: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog=program,
        description="Draws result files on one self-contained page. Several files overlay.",
        allow_abbrev=False,
    )
    parser.add_argument("files", metavar="FILE.h5", nargs="+", type=Path, help="The result files")
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT.html",
        type=Path,
        help="The page (default: the first file's path, with .html)",
    )
    parser.add_argument(
        "--figures", metavar="DIR", type=Path, help="Also write each figure into this folder"
    )
    parser.add_argument(
        "--format",
        action="append",
        choices=FIGURE_FORMATS,
        help="Of those figures (default svg); repeatable",
    )
    options = parser.parse_intermixed_args(arguments)
    if options.format and not options.figures:
        parser.error("--format needs --figures DIR")
    if options.output is None:
        options.output = Path(str(options.files[0]).removesuffix(".h5") + ".html")
        if _is_taken(options.output):
            parser.error(f"{printable(str(options.output))} is no report; name a page with -o")
    # A report replaces the last one unasked, so it must never take another kind of file's name.
    if options.output.suffix.lower() not in (".html", ".htm"):
        parser.error("-o takes a name that ends in .html; for other formats, see --figures")
    if os.path.realpath(options.output) in map(os.path.realpath, options.files):
        parser.error("-o names one of the result files")
    return options


def _is_taken(page: Path) -> bool:
    try:
        return page.is_file() and page.stat().st_size > 0 and not is_report(page.read_bytes())
    except OSError:
        return os.path.exists(page)


def _complain(text: str) -> None:
    print(f"runner: {printable(text)}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None, program: str | None = None) -> int:
    options = _parse(arguments, program)
    try:
        try:
            files = [load(path) for path in dict.fromkeys(options.files)]
        except OSError as error:
            _complain(f"cannot read {error.filename}: {error.strerror}")
            return 2
        written = write_report(files, options.output, options.figures, options.format or ["svg"])
    except ResultFileError as error:
        _complain(str(error))
        return 2
    except OSError as error:
        _complain(f"cannot write {error.filename}: {error.strerror}")
        return 1
    except KeyboardInterrupt:
        return 130
    figures = f", and {len(written)} figures in {options.figures}" if options.figures else ""
    print(printable(f"Wrote {options.output}{figures}"))
    return 0
