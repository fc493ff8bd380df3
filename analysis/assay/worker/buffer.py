"""One of the host's arrays, and how other libraries get at its memory."""

import ctypes as c
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assay.worker import abi

_DTYPES = {code: name for name, code in abi.ELEMENTS.items()}
_DLPACK_KINDS = {1: 0, 2: 1, 3: 2, 4: 4, 5: 10, 6: 12, 7: 5, 8: 6}
_DLPACK_CPU, _DLPACK_CUDA = 1, 2
_CAPSULE_NAME = b"dltensor"

_libc = c.CDLL(None)
_libc.malloc.restype = c.c_void_p
_new_capsule = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)(
    ("PyCapsule_New", c.pythonapi)
)


class _ManagedTensor(c.Structure):
    """DLManagedTensor with its shape and strides behind it, so that free() is its deleter."""

    _fields_ = [
        ("data", c.c_void_p),
        ("device_type", c.c_int32),
        ("device_id", c.c_int32),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.c_void_p),
        ("strides", c.c_void_p),
        ("byte_offset", c.c_uint64),
        ("manager_ctx", c.c_void_p),
        ("deleter", c.c_void_p),
        ("sides", c.c_int64 * abi.MAX_RANK),
        ("steps", c.c_int64 * abi.MAX_RANK),
    ]


@dataclass(frozen=True)
class Buffer:
    name: str
    dtype: str
    shape: tuple[int, ...]
    address: int
    gpu: int  # -1 for host memory
    role: int
    flags: int

    @classmethod
    def of(cls, name: str, raw: abi.Array, gpu: int) -> "Buffer":
        gpu = -1 if raw.flags & abi.ON_HOST else gpu
        shape = tuple(raw.shape[: raw.rank])
        return cls(name, _DTYPES[raw.element], shape, raw.data or 0, gpu, raw.role, raw.flags)

    @property
    def item_size(self) -> int:
        return abi.ELEMENTS[self.dtype] & 0xFF

    @property
    def varies(self) -> bool:
        return bool(self.flags & (abi.VARIABLE_LENGTH | abi.MAY_GROW))

    def bytes(self) -> NDArray[np.uint8]:
        """Of a buffer in host memory."""
        size = math.prod(self.shape) * self.item_size
        # ctypes would keep a type for each size.
        interface = {
            "data": (self.address, False),
            "shape": (size,),
            "typestr": "|u1",
            "version": 3,
        }
        return np.asarray(_Memory(interface))

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_DLPACK_CPU, 0) if self.gpu < 0 else (_DLPACK_CUDA, self.gpu)

    def __dlpack__(self, **_: Any) -> Any:
        """No stream need wait: the host has finished with the memory before any step."""
        address = _libc.malloc(c.c_size_t(c.sizeof(_ManagedTensor)))
        tensor = _ManagedTensor(
            self.address,
            *self.__dlpack_device__(),
            len(self.shape),
            _DLPACK_KINDS[abi.ELEMENTS[self.dtype] >> 8],
            8 * self.item_size,
            1,
            shape=address + _ManagedTensor.sides.offset,
            strides=address + _ManagedTensor.steps.offset,
            deleter=c.cast(_libc.free, c.c_void_p),
            sides=self.shape,
            steps=tuple(math.prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))),
        )
        c.memmove(address, c.byref(tensor), c.sizeof(tensor))
        return _new_capsule(address, _CAPSULE_NAME, None)


@dataclass
class _Memory:
    __array_interface__: dict[str, Any]
