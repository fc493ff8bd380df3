"""What differs between the libraries whose arrays a plugin's functions can have."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assay.failure import Failure, Skipped
from assay.worker.buffer import Buffer

_EXOTIC = ("bfloat16", "float8_e4m3fn", "float8_e5m2")


def _require(module: str, reason: str = "") -> Any:
    if module not in sys.modules and find_spec(module) is None:
        raise Skipped(f"{sys.executable} has no {module}{reason}")
    return import_module(module)


def _numpy_dtype(name: str) -> Any:
    if name not in _EXOTIC:
        return np.dtype(name)
    reason = f', which NumPy needs for {name}: install it, or use arrays="torch"'
    return np.dtype(getattr(_require("ml_dtypes", reason), name))


def is_array(value: Any) -> bool:
    return hasattr(value, "__dlpack__")


def dtype_name(dtype: Any) -> str:
    """Of a name, or of any library's type."""
    name = str(dtype).removeprefix("torch.")
    return name if name in _EXOTIC or name != str(dtype) else np.dtype(dtype).name


class HostArray:
    """Any library's array, or a number, as dense bytes in host memory."""

    def __init__(self, value: Any) -> None:
        torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
        self.bytes: NDArray[np.uint8]
        if torch is not None and isinstance(value, torch.Tensor):
            value = value.detach().cpu().resolve_conj().resolve_neg().contiguous()
            flat = value.as_strided((value.numel(),), (1,))
            self.bytes = flat.view(torch.uint8).numpy() if len(flat) else np.empty(0, np.uint8)
        else:
            value = value.get() if cupy is not None and isinstance(value, cupy.ndarray) else value
            value = np.asarray(value)
            if value.dtype.kind in "OSU":
                raise Failure(f"{value!r:.80} is no array of numbers")
            dense = np.ascontiguousarray(
                value, value.dtype.newbyteorder("=") if not value.dtype.isnative else None
            )
            self.bytes = dense.reshape(-1).view(np.uint8)
        self.dtype = dtype_name(value.dtype)
        self.shape = tuple(value.shape)

    def numbers(self) -> NDArray[Any]:
        return self.bytes.view(_numpy_dtype(self.dtype))


class Library:
    """For one case. `gpu` is -1 on the CPU, and `stream` is then None."""

    def __init__(self, gpu: int, stream: int | None, undo: ExitStack) -> None:
        """Makes the host's stream the current one, until `undo` closes."""

    def view(self, buffer: Buffer) -> Any:
        """The same memory."""
        raise NotImplementedError

    def private(self, buffer: Buffer) -> Any:
        """The same numbers, in a form through which the buffer cannot be changed."""
        return self.view(buffer)

    def dense(self, answer: Any, like: Any) -> tuple[Any, int]:
        """A plain array with the type, device and layout of `like`, and its address.

        This is timed, so whatever a lazy array has put off is too.
        """
        raise NotImplementedError

    def fill(self, view: Any, answer: Any) -> None:
        view[: len(answer)] = answer


class NumPy(Library):
    def view(self, buffer: Buffer) -> Any:
        return buffer.bytes().view(_numpy_dtype(buffer.dtype)).reshape(buffer.shape)

    def private(self, buffer: Buffer) -> Any:
        view = self.view(buffer)
        view.flags.writeable = False
        return view

    def dense(self, answer: Any, like: Any) -> tuple[Any, int]:
        answer = np.asarray(answer, like.dtype, "C")
        return answer, answer.__array_interface__["data"][0]


class Torch(Library):
    def __init__(self, gpu: int, stream: int | None, undo: ExitStack) -> None:
        self.torch = torch = _require("torch")
        if gpu < 0:
            return
        if not torch.cuda.is_available():
            raise Skipped(f"PyTorch {torch.__version__} cannot use the GPU")
        torch.cuda.set_device(gpu)
        undo.callback(torch.cuda.empty_cache)
        undo.enter_context(torch.cuda.stream(torch.cuda.ExternalStream(stream, gpu)))

    def view(self, buffer: Buffer) -> Any:
        if not buffer.dtype.startswith("float8"):
            return self.torch.from_dlpack(buffer)
        # Older versions have these types, but not their DLPack codes.
        return self.view(replace(buffer, dtype="uint8")).view(getattr(self.torch, buffer.dtype))

    def private(self, buffer: Buffer) -> Any:
        return self.view(buffer).clone()

    def dense(self, answer: Any, like: Any) -> tuple[Any, int]:
        torch = self.torch
        if not isinstance(answer, torch.Tensor):
            answer = (
                torch.from_dlpack(answer)
                if is_array(answer)
                else torch.as_tensor(answer, dtype=like.dtype)
            )
        if (
            type(answer) is not torch.Tensor
            or answer.dtype is not like.dtype
            or answer.device != like.device
            or not answer.is_contiguous()
            or answer.is_conj()
            or answer.is_neg()
        ):
            plain = like.new_empty(answer.shape)
            plain.copy_(answer.detach())
            answer = plain
        return answer, answer.data_ptr()


class CuPy(Library):
    def __init__(self, gpu: int, stream: int | None, undo: ExitStack) -> None:
        self.cupy = cupy = _require("cupy")
        self._on_host = NumPy(-1, None, undo)
        if gpu < 0:
            return
        cupy.cuda.Device(gpu).use()
        undo.callback(cupy.get_default_memory_pool().free_all_blocks)
        self._stream = stream
        adopt = getattr(cupy.cuda.Stream, "from_external", None)  # Since version 14.
        undo.enter_context(adopt(self) if adopt else cupy.cuda.ExternalStream(stream, gpu))

    def __cuda_stream__(self) -> tuple[int, int | None]:
        return 0, self._stream

    def view(self, buffer: Buffer) -> Any:
        if buffer.gpu < 0:
            return self._on_host.view(buffer)
        if buffer.dtype not in _EXOTIC:
            return self.cupy.from_dlpack(buffer)
        bits = replace(buffer, dtype=f"uint{8 * buffer.item_size}")
        if buffer.dtype.startswith("float8"):  # CuPy has no such type, but a raw kernel can.
            return self.view(bits)
        return self.view(bits).view(_numpy_dtype(buffer.dtype))

    def private(self, buffer: Buffer) -> Any:
        return self.cupy.asarray(self.view(buffer))

    def dense(self, answer: Any, like: Any) -> tuple[Any, int]:
        if isinstance(like, np.ndarray):
            return self._on_host.dense(self.cupy.asnumpy(answer), like)
        answer = self.cupy.asarray(answer, like.dtype, "C")
        return answer, answer.data.ptr


class Jax(Library):
    def __init__(self, gpu: int, stream: int | None, undo: ExitStack) -> None:
        self.jax = jax = _require("jax")
        self._undo = undo
        try:
            self._device = jax.devices("cpu" if gpu < 0 else "cuda")[max(gpu, 0)]
        except RuntimeError as error:
            raise Skipped(f"JAX cannot use the GPU: {error}") from error
        undo.enter_context(jax.default_device(self._device))

    def view(self, buffer: Buffer) -> Any:
        jax = self.jax
        # Otherwise JAX would work on a narrowed copy, which no new draw would reach.
        if buffer.dtype.endswith(("int64", "float64", "128")) and not jax.config.jax_enable_x64:
            jax.config.update("jax_enable_x64", True)
            self._undo.callback(jax.config.update, "jax_enable_x64", False)
        return jax.dlpack.from_dlpack(buffer, copy=False)

    def dense(self, answer: Any, like: Any) -> tuple[Any, int]:
        if not isinstance(answer, self.jax.Array) or answer.dtype != like.dtype:
            answer = self.jax.numpy.asarray(answer, like.dtype)
        if answer.sharding != like.sharding:
            answer = self.jax.device_put(answer, like.sharding)
        return answer, answer.block_until_ready().unsafe_buffer_pointer()

    def fill(self, view: Any, answer: Any) -> None:
        raise Failure("JAX cannot write to an array, as an output of variable length needs")


LIBRARIES: dict[str, type[Library]] = {"numpy": NumPy, "torch": Torch, "cupy": CuPy, "jax": Jax}
