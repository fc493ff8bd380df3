"""The exact distance transform of NVIDIA's NPP, on CuPy's arrays."""

import ctypes as c
from typing import Any

from harness import Work


class Size(c.Structure):
    _fields_ = [("width", c.c_int), ("height", c.c_int)]


class StreamContext(c.Structure):
    _fields_ = [
        ("stream", c.c_void_p),
        *((name, c.c_int) for name in ("device", "multiprocessors", "threads", "block_threads")),
        ("shared_bytes", c.c_size_t),
        *((name, c.c_int) for name in ("major", "minor", "flags", "reserved")),
    ]


def default_stream() -> StreamContext:
    import cupy

    card = cupy.cuda.runtime.getDeviceProperties(0)
    names = "multiProcessorCount maxThreadsPerMultiProcessor maxThreadsPerBlock sharedMemPerBlock"
    return StreamContext(None, 0, *(card[name] for name in [*names.split(), "major", "minor"]))


def npp_transform(background: Any) -> Work:
    """Finds each pixel's nearest site, which is a False. Raises OSError if NPP is missing."""
    import cupy

    library = c.CDLL("libnppif.so.13")
    height, width = background.shape
    size, scratch_bytes, stream = Size(width, height), c.c_size_t(), default_stream()
    library.nppiDistanceTransformPBAGetBufferSize(size, c.byref(scratch_bytes))
    scratch = cupy.empty(scratch_bytes.value, cupy.uint8)
    nearest = cupy.empty((height, width, 2), cupy.int16)

    def transform() -> None:
        source = c.c_void_p(background.data.ptr), width, c.c_uint8(0), c.c_uint8(0)
        outputs = c.c_void_p(nearest.data.ptr), 4 * width, *(None, 0) * 3
        status = library.nppiDistanceTransformPBA_8u16u_C1R_Ctx(
            *source, *outputs, size, c.c_void_p(scratch.data.ptr), stream
        )
        if status != 0:
            raise RuntimeError(f"NPP failed with status {status}")

    return transform
