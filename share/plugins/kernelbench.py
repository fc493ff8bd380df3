"""Judges a solution in KernelBench's format. docs/kernelbench.md is the guide."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch

import assay
from assay.failure import Failure
from assay.worker.script import run_file

plugin = assay.Plugin(
    "Times a KernelBench solution beside eager PyTorch and torch.compile",
    problem=assay.Parameter(
        None,
        "The file with Model, get_inputs and get_init_inputs",
        input_path=True,
        positional=True,
    ),
    solution=assay.Parameter(None, "The file with ModelNew", input_path=True, positional=True),
)
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

Tensors = dict[str, torch.Tensor]

TYPES: dict[str, torch.dtype] = {}  # Of the answer, as Model gives it.

_run_once = cache(run_file)


def defined_in(path: str | None, name: str) -> Any:
    if path is None:
        raise Failure("it takes two files: runner kernelbench PROBLEM.py SOLUTION.py")
    if not hasattr(_run_once(path), name):
        raise Failure(f"{path} does not define {name}")
    return getattr(_run_once(path), name)


def named(values: list[Any], stem: str) -> Tensors:
    return {f"{stem}{index}": v for index, v in enumerate(values) if isinstance(v, torch.Tensor)}


@dataclass
class Problem:
    path: str
    seed: int
    others: list[Any]  # The arguments of a call, with None for each tensor.
    model: Any = None  # The reference's.
    is_double: bool = False

    def build(self, kind: Callable[..., Any]) -> Any:
        """The same seed gives a solution the same weights, if it makes its layers in order."""
        torch.manual_seed(self.seed)
        arguments = defined_in(self.path, "get_init_inputs")()
        torch.manual_seed(self.seed)
        return kind(*arguments).to(DEVICE).requires_grad_(False)

    def call(self, model: Any, tensors: Tensors) -> Any:
        with torch.no_grad():
            answer = model(*(tensors.get(f"x{i}", other) for i, other in enumerate(self.others)))
        return named(list(answer), "out") if isinstance(answer, tuple | list) else answer

    def solve(self, tensors: Tensors) -> Tensors:
        def placed(tensor: torch.Tensor) -> torch.Tensor:
            widens = self.is_double and tensor.is_floating_point()
            return tensor.to(DEVICE).to(torch.float64 if widens else tensor.dtype, copy=True)

        with precision(torch.float64 if self.is_double else torch.get_default_dtype()):
            answer = self.call(self.model, {name: placed(x) for name, x in tensors.items()})
        return answer if isinstance(answer, dict) else {"out": answer}


def allow_tf32(in_cudnn: bool, in_cublas: bool) -> None:
    torch.backends.cudnn.allow_tf32 = in_cudnn
    torch.backends.cuda.matmul.allow_tf32 = in_cublas


@contextmanager
def precision(dtype: torch.dtype) -> Iterator[None]:
    """For the reference, whatever a solution has set."""
    default = torch.get_default_dtype()
    tf32 = torch.backends.cudnn.allow_tf32, torch.backends.cuda.matmul.allow_tf32
    torch.set_default_dtype(dtype)
    allow_tf32(False, False)
    try:
        yield
    finally:
        torch.set_default_dtype(default)
        allow_tf32(*tf32)


def draw(case: Any, problem: str) -> list[Any]:
    torch.manual_seed(case.seed)
    return list(defined_in(problem, "get_inputs")())


@plugin.inputs
def inputs(case: Any, problem: str) -> dict[str, Any]:
    arguments = draw(case, problem)
    tensors = named(arguments, "x")
    task = Problem(problem, case.seed, [None if torch.is_tensor(x) else x for x in arguments])
    allow_tf32(False, False)  # Convolutions use it unasked, and would not pass for float32.
    task.model = task.build(defined_in(problem, "Model"))
    state = torch.get_rng_state(), torch.cuda.get_rng_state() if DEVICE == "cuda" else None
    plain = task.solve(tensors)
    if not torch.equal(state[0], torch.get_rng_state()) or (
        state[1] is not None and not torch.equal(state[1], torch.cuda.get_rng_state())
    ):
        raise assay.Skipped("it cannot be judged: Model draws random numbers, as dropout does")
    TYPES.update({name: answer.dtype for name, answer in plain.items()})
    single, task.model, task.is_double = task.model, copy.deepcopy(task.model).double(), True
    try:
        task.solve(tensors)
    except RuntimeError:  # It fixes a type itself, or would not fit.
        task.model, task.is_double = single, False
    return {**tensors, "task": task}


@plugin.redraw
def redraw(case: Any, problem: str) -> Tensors:
    return named(draw(case, problem), "x")


@plugin.reference(arrays="torch", dtype=TYPES, refuse_weak=True)
def reference(task: Problem, **tensors: torch.Tensor) -> Tensors:
    return task.solve(tensors)


def eager(task: Problem) -> dict[str, Any]:
    return {"model": task.build(defined_in(task.path, "Model"))}


def compiled(task: Problem) -> dict[str, Any]:
    torch.compiler.reset()
    return {"model": torch.compile(eager(task)["model"])}


def solved(task: Problem, solution: str) -> dict[str, Any]:
    return {"model": task.build(defined_in(solution, "ModelNew"))}


def forward(task: Problem, model: Any, **tensors: torch.Tensor) -> Any:
    return task.call(model, tensors)


for idea, setup, summary in (
    ("eager", eager, "Model as it is"),
    ("compile", compiled, "Model through torch.compile"),
    ("solution", solved, "ModelNew"),
):
    name = f"{DEVICE}.{idea}"
    plugin.variant(name, summary, arrays="torch", setup=setup, baseline=idea == "eager")(forward)
