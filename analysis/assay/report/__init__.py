"""Draws result files on one self-contained page."""

import io
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from assay.report.chart import Chart, house_style
from assay.report.page import Page
from assay.results import Results

__all__ = ["FIGURE_FORMATS", "write_report"]

FIGURE_FORMATS = ("png", "svg", "pdf")


def write_report(
    files: Sequence[Results],
    path: str | os.PathLike[str],
    figures: str | os.PathLike[str] | None = None,
    formats: Sequence[str] = ("svg",),
) -> list[Path]:
    """Writes the page. With a folder for `figures`, also writes those, and returns their paths."""
    mode = 0o666
    for file in files:  # The page of a private file is private.
        mode &= file.outputs.path.stat().st_mode | 0o600
    with house_style():
        page = Page(files)
        _write_whole(Path(path), page.html.encode(), mode)
        if figures is None:
            return []
        written = []
        for name, chart in _name_charts(page.charts).items():
            for suffix in dict.fromkeys(formats):
                content = io.BytesIO()
                chart.figure.savefig(content, format=suffix, dpi=300)
                written.append(Path(figures, f"{name}.{suffix}"))
                _write_whole(written[-1], content.getvalue(), mode)
        return written


def _name_charts(charts: Sequence[Chart]) -> dict[str, Chart]:
    named: dict[str, Chart] = {}
    for chart in charts:
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", chart.name).strip("-")[:100]
        name, count = stem, 1
        while name in named:
            count += 1
            name = f"{stem}-{count}"
        named[name] = chart
    return named


def _write_whole(path: Path, content: bytes, mode: int) -> None:
    """A file that is replaced keeps its permissions, and a link its target."""
    target = Path(os.path.realpath(path))
    staged = target.with_name(f".assay-{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            staged.touch(0o600 if target.exists() else mode)
            staged.write_bytes(content)
            if target.exists():
                _copy_permissions(target, staged)
            staged.replace(target)
        finally:
            staged.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def _copy_permissions(model: Path, file: Path) -> None:
    try:
        os.chown(file, -1, model.stat().st_gid)
    except OSError:  # Another group must not get that one's rights.
        file.chmod(model.stat().st_mode & 0o707)
        return
    shutil.copystat(model, file)  # With its access control list.
    file.touch()
