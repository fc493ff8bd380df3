"""Turns an exception into a case's status and message."""

import os
import traceback

from assay.failure import Failure, Skipped

_OURS = os.path.dirname(os.path.dirname(__file__)) + os.sep


def describe(error: BaseException) -> tuple[int, bytes]:
    """Also prints the traceback, from the user's first frame on."""
    if isinstance(error, Failure):
        return error.status, _encoded(str(error))
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return Skipped.status, _encoded(f"would not fit in memory: {error}")
    report = traceback.TracebackException.from_exception(error)
    frames = [f for f in report.stack if not f.filename.startswith((_OURS, "<frozen"))]
    report.stack = traceback.StackSummary.from_list(frames)
    os.write(2, _encoded("".join(report.format())))
    own = [frame for frame in frames if "-packages/" not in frame.filename]
    places = [f"{os.path.basename(f.filename)}:{f.lineno} in {f.name}" for f in own[-4:]]
    cause = " ".join(str(error).split())[:1000]
    text = type(error).__name__ + (f": {cause}" if cause else "")
    return Failure.status, _encoded(f"{text} (at {', '.join(places)})" if places else text)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
