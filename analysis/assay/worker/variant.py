"""The steps of a variant that is written in Python."""

import gc
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from assay.failure import Failure, Skipped, Wrong
from assay.plugin import Function, Variant
from assay.worker import abi
from assay.worker.arguments import bind, offer, with_out
from assay.worker.buffer import Buffer
from assay.worker.case import Case
from assay.worker.libraries import LIBRARIES, HostArray
from assay.worker.workload import Workload


def _own_copy(value: Any) -> Any:
    """The candidates of a search share a workload, and must not meet in its lists and dicts."""
    if type(value) is dict:
        return {key: _own_copy(item) for key, item in value.items()}
    if type(value) in (list, tuple, set):
        return type(value)(map(_own_copy, value))
    return value


class LiveVariant:
    def __init__(self, declared: Variant, case: Case) -> None:
        self._declared = declared
        self._case = case
        self._undo = ExitStack()
        self._constants = _own_copy(Workload.constants)
        self._prepared: Mapping[str, Any] = {}
        self._views: dict[str, Any] = {}
        self._arguments: dict[str, Any] = {}
        self._answer: list[Any] = []  # The host reads its memory until the next reset.
        self._narrowed: list[tuple[str, Any, Any]] = []  # As returned, and as converted.

    def setup(self) -> None:
        declared, case = self._declared, self._case
        self._library = LIBRARIES[declared.arrays](case.gpu, case.stream, self._undo)
        self._find_arrays()
        if declared.setup is not None:
            self._prepared = self._call(declared.setup) or {}
            if not isinstance(self._prepared, Mapping):
                raise Failure("a variant's setup must return a dict, or nothing")
            self._find_arrays()
        self._bind_run()
        # Whatever compiles or tunes on its first call does so here, untimed and with no gate.
        self.reset()
        case.is_warming_up = True
        self._answer = [self._take(declared.run(**self._arguments), gives=False)]
        case.is_warming_up = False
        self._check_conversions()

    def reset(self) -> None:
        self._check_conversions()
        self._answer = []
        if any(self._case.array(b.name) != b for b in self._outputs.values() if b.varies):
            self._find_arrays()  # One has grown, and so moved.
            self._bind_run()
        if self._declared.reset is not None:
            self._call(self._declared.reset)

    def run(self) -> None:
        gc.disable()  # A collection would be of garbage that is mostly not the variant's.
        try:
            returned = self._declared.run(**self._arguments)
            if returned is not None or not self._fills:
                self._answer = [returned, self._take(returned, gives=True)]
        finally:
            gc.enable()

    def collect(self) -> None:
        if self._declared.collect is not None:
            self._call(self._declared.collect)

    def close(self) -> None:
        self._answer, self._prepared, self._views, self._arguments = [], {}, {}, {}
        self._narrowed, self._constants = [], {}
        gc.collect()
        self._undo.close()

    def _check_conversions(self) -> None:
        """Truncating could make a wrong answer right. This is untimed, so it comes after a run."""
        while self._narrowed:
            name, returned, answer = self._narrowed.pop()
            before, after = HostArray(returned), HostArray(answer)
            if before.dtype != after.dtype and (before.numbers() != after.numbers()).any():
                raise Wrong(f"it returned numbers for '{name}' that are no {after.dtype}")

    def _find_arrays(self) -> None:
        self._views = {}
        self._inputs: list[str] = []
        self._outputs: dict[str, Buffer] = {}
        for name in self._case.array_names():
            buffer = None
            with suppress(Skipped):  # It is withheld, which matters only to one that asks for it.
                buffer = self._case.array(name)
            if buffer is None or buffer.role == abi.INPUT:
                self._inputs.append(name)
            elif name.isidentifier():
                self._outputs[name] = buffer
        self._asked = [b.name for b in self._outputs.values() if not b.flags & abi.CHECK_ONLY]

    def _view(self, name: str) -> Any:
        if name not in self._views:
            self._views[name] = self._library.view(self._case.array(name))
        return self._views[name]

    def _bind(self, function: Function) -> dict[str, Any]:
        def views(names: Any) -> dict[str, Any]:
            return {name: partial(self._view, name) for name in names}

        others = {
            **offer(self._constants),
            **views(self._outputs),
            **with_out(views(self._asked)),
            **offer(self._prepared),
        }
        return bind(function, self._case, views(self._inputs), others)

    def _call(self, function: Function) -> Any:
        return function(**self._bind(function))

    def _bind_run(self) -> None:
        self._arguments = self._bind(self._declared.run)
        taken = [name for name in self._outputs if name in self._arguments]
        self._fills = "out" in self._arguments or bool(taken)
        in_place = any(self._case.array(name, abi.INPUT).role == abi.INPUT for name in taken)
        # What a launch returns, such as Triton's compiled kernel, is no answer.
        self._may_return = not self._fills or (in_place and "out" not in self._arguments)
        for name in self._asked:
            self._view(name)

    def _take(self, returned: Any, gives: bool) -> list[Any]:
        """Hands a returned answer to the host. Returns what must be kept alive."""
        if not isinstance(returned, dict):
            if self._fills and not (self._may_return and hasattr(returned, "__dlpack__")):
                return []
            if returned is None:
                raise Wrong("it returned nothing: return the answer, or take `out` and fill that")
            if len(self._asked) != 1:
                raise Wrong(f"it must return a dict, with {', '.join(self._asked)}")
            returned = {self._asked[0]: returned}
        kept = []
        for name, value in returned.items():
            if name not in self._outputs:
                raise Wrong(f"it returned {name!r}, which is none of {', '.join(self._outputs)}")
            buffer, view = self._outputs[name], self._view(name)
            answer, address = self._library.dense(value, view)
            kept.append(answer)
            if answer is not value and buffer.dtype.startswith(("int", "uint", "bool")):
                self._narrowed.append((name, value, answer))
            shape = tuple(answer.shape)
            if shape != buffer.shape and not (
                buffer.varies and shape and shape[1:] == buffer.shape[1:]
            ):
                raise Wrong(f"it returned the shape {shape} for '{name}', not {buffer.shape}")
            if gives and buffer.varies:
                self._case.call("set_length", name.encode(), shape[0])
                if shape[0] <= buffer.shape[0]:
                    self._library.fill(view, answer)
            elif gives and address != buffer.address:
                self._case.call("give_output", name.encode(), address)
        return kept
