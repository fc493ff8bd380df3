"""The host's services for one case. A plugin's function gets this as its argument `case`."""

import itertools
import os
from typing import Any

from assay.failure import Failure, Infeasible, Skipped, Wrong
from assay.worker import abi
from assay.worker.buffer import Buffer
from assay.worker.libraries import dtype_name

_FAILURES = {kind.status: kind for kind in (Wrong, Infeasible, Skipped)}


class Case:
    def __init__(self, address: int) -> None:
        self._address = address
        self._raw = abi.Case.from_address(address)
        self.tolerances: dict[str, Any] = {}  # Kept until the host asks for the reference.
        self.is_warming_up = False  # The variant is being called within its setup.

    @property
    def seed(self) -> int:
        return int(self._raw.seed)

    @property
    def draw(self) -> int:
        return int(self._raw.draw)

    @property
    def gpu(self) -> int:
        """The CUDA ordinal in a CUDA variant's functions, and otherwise -1."""
        return int(self._raw.gpu)

    @property
    def stream(self) -> int | None:
        """The host's cudaStream_t there, and otherwise None."""
        stream: int | None = self._raw.stream
        return stream

    def declare(
        self, *, items: float = 0, bytes: float = 0, operations: float = 0, precision: str = ""
    ) -> None:
        """What one run processes, for the throughput columns."""
        self.call("declare_work", items, bytes, operations)
        if precision:
            self.call("declare_precision", precision.encode())

    def report(self, metric: str, value: float) -> None:
        self.call("report_metric", metric.encode(), value)

    def phase(self, name: str) -> None:
        if not self.is_warming_up:
            self.call("begin_phase", name.encode())

    def note_input(self, path: str | os.PathLike[str]) -> None:
        self.call("note_input", os.fsencode(path))

    def add_tolerance(self, name: str, each: Any) -> None:
        """In the reference: how much further off each number of this output may be."""
        self.tolerances[name] = each

    def make_output(self, name: str, shape: tuple[int, ...], dtype: Any) -> None:
        """In a variant's setup: an output of its own, which its functions then get by name."""
        self.make(name, dtype_name(dtype), shape, abi.OUTPUT)

    # The rest serves this package.

    def call(self, service: str, *arguments: Any) -> None:
        if status := getattr(self._raw, service)(self._address, *arguments):
            message = self._raw.get_message(self._address).decode(errors="replace")
            raise _FAILURES.get(status, Failure)(message)

    def set_message(self, text: bytes) -> None:
        self._raw.set_message(self._address, text)

    def parameter(self, name: str) -> Any:
        """Raises Failure if there is none of this name."""
        value = abi.Value()
        self.call("get_parameter", name.encode(), value)
        if value.type == abi.TYPES[str]:
            return os.fsdecode(value.text)
        return (None, value.integer, value.real, bool(value.integer))[value.type]

    def array_names(self) -> list[str]:
        names = (self._raw.array_name(self._address, index) for index in itertools.count())
        return [name.decode() for name in itertools.takewhile(bool, names)]

    def make(
        self, name: str, dtype: str, shape: tuple[int, ...], role: int, flags: int = 0
    ) -> Buffer:
        if len(shape) > abi.MAX_RANK:
            raise Failure(f"'{name}' has over {abi.MAX_RANK} dimensions")
        raw = abi.Array(_element(name, dtype), role, flags, len(shape), tuple(shape))
        self.call("make_array", name.encode(), raw)
        return Buffer.of(name, raw, self.gpu)

    def array(self, name: str, role: int = abi.OUTPUT, dtype: str | None = None) -> Buffer:
        """`role` chooses between the halves of an array for work in place."""
        raw = abi.Array(_element(name, dtype) if dtype else 0, role)
        self.call("get_array", name.encode(), raw)
        return Buffer.of(name, raw, self.gpu)


def _element(name: str, dtype: str) -> int:
    if dtype not in abi.ELEMENTS:
        raise Failure(f"'{name}' is {dtype}, and an array must be one of {', '.join(abi.ELEMENTS)}")
    return abi.ELEMENTS[dtype]
