"""Judges a solution in KernelBench's format. docs/kernelbench.md is the guide."""

from collections.abc import Callable
from typing import Any

import torch
from kernelbench_parts.problem import DEVICE, Problem, Tensors, defined_in

import assay
from assay.failure import Failure
from assay.worker.script import users_modules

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

TYPES: dict[str, torch.dtype] = {}  # Of the answer, as Model gives it.
OWN_MODULES = set(users_modules())


def note_modules(case: Any) -> None:
    for file in set(users_modules()) - OWN_MODULES:
        case.note_input(file)


@plugin.inputs
def inputs(case: Any, problem: str) -> dict[str, Any]:
    task = Problem(problem, case.seed)
    note_modules(case)
    TYPES.update({name: answer.dtype for name, answer in task.answer_like.items()})
    return {**task.draw(case.seed), "task": task}


@plugin.redraw
def redraw(case: Any, task: Problem) -> Tensors:
    return task.draw(case.seed)


@plugin.reference(arrays="torch", dtype=TYPES, refuse_weak=True)
def reference(case: Any, task: Problem, **tensors: torch.Tensor) -> Tensors:
    right, errors = task.solve(tensors)
    for name, error in errors.items():
        case.add_tolerance(name, error)
    return right


def eager(task: Problem, **tensors: torch.Tensor) -> dict[str, Any]:
    return {"call": task.bind(task.build(task.model_type), tensors)}


def compiled(task: Problem, **tensors: torch.Tensor) -> dict[str, Any]:
    return {"call": task.bind(torch.compile(task.build(task.model_type)), tensors)}


def solved(case: Any, task: Problem, solution: str, **tensors: torch.Tensor) -> dict[str, Any]:
    model = must_succeed(lambda: task.build(defined_in(solution, "ModelNew")))
    note_modules(case)
    return {"call": task.bind(model, tensors)}


def forward(call: Callable[[], Any]) -> Any:
    return call()


def must_succeed(call: Callable[[], Any]) -> Any:
    """A solution that is skipped would leave the exit status at 0."""
    try:
        return call()
    except (MemoryError, torch.cuda.OutOfMemoryError, Failure) as error:
        raise Failure(str(error) or "the solution ran out of memory") from None


for idea, setup, run, summary in (
    ("eager", eager, forward, "Model as it is"),
    ("compile", compiled, forward, "Model through torch.compile"),
    ("solution", solved, must_succeed, "ModelNew"),
):
    plugin.variant(
        f"{DEVICE}.{idea}",
        summary,
        arrays="torch",
        setup=setup,
        baseline=idea == "eager",
        isolated=True,
    )(run)
