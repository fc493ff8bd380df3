"""Hands this process to the host's worker, which calls back to load a script."""

import ctypes
import faulthandler
import os
import sys
from importlib.util import find_spec
from typing import Any

import assay.worker
from assay.failure import Failure
from assay.worker.errors import describe

_LOAD = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p, ctypes.POINTER(ctypes.c_void_p))


def serve(library: str, gpu: int, progress: int) -> int:
    assay.worker.is_serving = True
    # Loading all of PyTorch's kernels takes long, and no Python variant's first call is timed.
    os.environ.setdefault("CUDA_MODULE_LOADING", "LAZY")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    faulthandler.enable()
    tables: dict[bytes, Any] = {}
    reasons = []

    def load(path: bytes, table: Any) -> int | None:
        try:
            if find_spec("numpy") is None:
                raise Failure(f"{sys.executable} lacks NumPy: install it, or set ASSAY_PYTHON")
            # Only now, when the worker has forked and has said how many threads there may be.
            from assay.worker.table import Table

            if path not in tables:
                tables[path] = Table(os.fsdecode(path))
            table[0] = ctypes.addressof(tables[path].raw)
        except BaseException as error:
            reasons.append(ctypes.create_string_buffer(describe(error)[1]))
            return ctypes.addressof(reasons[-1])
        return None

    return int(ctypes.CDLL(library).assay_serve(gpu, progress, _LOAD(load)))
