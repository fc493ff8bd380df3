"""The steps of a workload that is written in Python."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from assay.failure import Failure, Skipped, Wrong
from assay.plugin import HOST_ARGUMENTS, Declarations, Step
from assay.worker import abi
from assay.worker.arguments import Offers, bind, offer, with_out
from assay.worker.case import Case
from assay.worker.layers import add_layers
from assay.worker.libraries import LIBRARIES, HostArray, dtype_name, is_array

# The real and the complex type of each precision, from the least.
_PRECISIONS = (
    ("bfloat16", "complex64"),
    ("float16", "complex64"),
    ("float32", "complex64"),
    ("float64", "complex128"),
)


def _precision(dtype: str) -> int:
    """-1 for integers and float8."""
    return max((rank for rank, types in enumerate(_PRECISIONS) if dtype in types), default=-1)


def _answer_type(right: str, inputs: list[str]) -> str:
    """A reference may work in more precision than the problem has."""
    widest = max(map(_precision, inputs), default=-1)
    if widest < 0 or _precision(right) <= widest:
        return right
    return _PRECISIONS[widest][right.startswith("complex")]


def _check_fits(name: str, right: HostArray, dtype: str) -> None:
    """Beyond the type's range, any large number would pass."""
    if dtype == right.dtype or dtype not in ("float16", "float32"):
        return
    sizes = np.abs(right.numbers())
    largest = sizes.max(initial=0, where=np.isfinite(sizes))
    if largest > np.finfo(dtype).max:
        raise Failure(
            f"'{name}' reaches {largest:.3g}, which the inputs' {dtype} cannot hold;"
            " give its type with reference(dtype=...)"
        )


def _check_name(name: Any, kind: str, taken: list[str]) -> None:
    if not isinstance(name, str) or not name.isidentifier():
        raise Failure(f"an {kind} must be named like an argument, and {name!r} is not")
    if name in taken:
        raise Failure(f"an {kind} cannot be named '{name}', since that name is taken")


class Workload:
    # Whatever `inputs` returned for draw 0 that is no array. A variant's functions get it too.
    constants: dict[str, Any] = {}

    def __init__(self, declared: Declarations, case: Case) -> None:
        self._declared = declared
        self._steps = declared.steps
        self._case = case
        self._undo = ExitStack()
        self._inputs: list[str] = []
        self._outputs: list[str] = []

    def setup(self) -> None:
        Workload.constants = {}
        step = self._steps["inputs"]
        for name, value in self._draw(step).items():
            _check_name(name, "input", [*HOST_ARGUMENTS, *self._declared.parameters])
            if not is_array(value):
                Workload.constants[name] = value
                continue
            array = HostArray(value)
            role = abi.IN_OUT if name in step.in_place else abi.INPUT
            flags = abi.MAY_HOLD_NAN if role == abi.IN_OUT and "reference" in self._steps else 0
            self._case.make(name, array.dtype, array.shape, role, flags).bytes()[:] = array.bytes
            self._inputs.append(name)
        for name in set(step.in_place) - set(self._inputs):
            raise Failure(f"in_place names '{name}', which is no array that inputs returned")
        self._make_outputs()

    def redraw(self) -> None:
        step = self._steps.get("redraw", self._steps["inputs"])
        drawn = {name: HostArray(v) for name, v in self._draw(step).items() if is_array(v)}
        if "redraw" not in self._steps and set(drawn) != set(self._inputs):
            raise Skipped("it has other inputs")
        for name, array in drawn.items():
            if name not in self._inputs:
                raise Failure(f"redraw returned '{name}', which is no array that inputs returned")
            buffer = self._case.array(name, abi.INPUT)
            if (array.dtype, array.shape) != (buffer.dtype, buffer.shape):
                raise Skipped(f"'{name}' is not as it was for the case's own seed")
            buffer.bytes()[:] = array.bytes

    def reference(self) -> None:
        step = self._steps["reference"]
        answers = self._answers(step)
        if list(answers) != self._outputs:
            raise Failure("the reference gave other outputs for another draw")
        for name, right in answers.items():
            shape = self._case.array(name).shape
            if step.variable_length and right.shape:
                self._case.call("set_length", name.encode(), right.shape[0])
                shape = (right.shape[0], *shape[1:])
            if right.shape != shape:
                raise Failure(
                    f"the reference's '{name}' has the shape {right.shape} for one draw and {shape}"
                    " for another; if only the first side varies, pass variable_length=True"
                )
            self._case.array(name, dtype=right.dtype).bytes()[: right.bytes.size] = right.bytes
            if step.rtol is not None or step.atol is not None:
                self._case.call("set_tolerance", name.encode(), step.rtol or 0, step.atol or 0)
        while self._case.tolerances:
            name, each = self._case.tolerances.popitem()
            dense = np.ascontiguousarray(HostArray(each).numbers(), np.float64)
            self._case.call("add_tolerance", name.encode(), dense.ctypes.data, dense.size)

    def verify(self) -> None:
        step = self._steps["verify"]
        answers = self._offer(step, self._outputs, abi.OUTPUT)
        try:
            verdict = self._call(step, with_out(answers))
        except AssertionError as failed:
            raise Wrong(" ".join(str(failed).split()) or "an assertion in verify failed") from None
        if verdict is not None and not verdict:
            raise Wrong("verify returned false")

    def show(self) -> None:
        step = self._steps["show"]
        answers = self._offer(step, self._outputs, abi.OUTPUT)
        add_layers(self._case, self._call(step, with_out(answers)))

    def close(self) -> None:
        Workload.constants = {}
        self._undo.close()

    def _draw(self, step: Step) -> Mapping[str, Any]:
        offers = {"rng": lambda: np.random.default_rng(self._case.seed % 2**64)}
        drawn = step.function(
            **bind(step.function, self._case, {}, {**offer(Workload.constants), **offers})
        )
        if not isinstance(drawn, Mapping):
            raise Failure('the inputs must be returned in a dict, such as {"x": x}')
        return drawn

    def _offer(self, step: Step, names: list[str], role: int) -> Offers:
        library = LIBRARIES[step.arrays](-1, None, self._undo)
        return {name: partial(library.private, self._case.array(name, role)) for name in names}

    def _call(self, step: Step, others: Offers) -> Any:
        inputs = self._offer(step, self._inputs, abi.INPUT)
        return step.function(
            **bind(step.function, self._case, inputs, {**offer(Workload.constants), **others})
        )

    def _answers(self, step: Step) -> dict[str, HostArray]:
        self._case.tolerances.clear()
        given = self._call(step, {})
        if given is None or isinstance(given, tuple) or (isinstance(given, Mapping) and not given):
            raise Failure(f"{step.function.__name__} must return one array, or a dict of them")
        in_place = self._steps["inputs"].in_place
        if not isinstance(given, Mapping):
            given = {in_place[0] if len(in_place) == 1 else "out": given}
        return {name: HostArray(value) for name, value in given.items()}

    def _make_outputs(self) -> None:
        in_place = self._steps["inputs"].in_place
        step = self._steps.get("reference") or self._steps.get("outputs")
        if step is None:
            self._outputs = list(in_place)
            return
        judges = "reference" in self._steps
        buffers = [self._case.array(name, abi.INPUT) for name in self._inputs]
        # A lone factor does not set the precision.
        inputs = [b.dtype for b in buffers if b.shape and _precision(b.dtype) >= 0]
        inputs = inputs or [b.dtype for b in buffers]
        # The answer is dropped, so that no variant can come upon it.
        for name, right in self._answers(step).items():
            self._outputs.append(name)
            if name in in_place:
                continue
            _check_name(name, "output", ["case", "rng", *self._inputs, *self._declared.parameters])
            asked = step.dtype.get(name) if isinstance(step.dtype, Mapping) else step.dtype
            dtype = _answer_type(right.dtype, inputs) if judges else right.dtype
            if asked is None:
                _check_fits(name, right, dtype)
            flags = abi.MAY_HOLD_NAN if judges else 0  # The comparison says more.
            flags |= abi.MAY_GROW if step.variable_length and right.shape else 0
            flags |= abi.REFUSE_WEAK if step.refuse_weak else 0
            self._case.make(
                name, dtype if asked is None else dtype_name(asked), right.shape, abi.OUTPUT, flags
            )
