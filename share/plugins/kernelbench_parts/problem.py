"""A KernelBench problem: its inputs, its models and its right answer."""

import random
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy
import torch
from torch.utils._pytree import tree_flatten, tree_unflatten

from assay.failure import Failure, Skipped
from assay.worker.script import run_file
from kernelbench_parts.untouched import Untouched, forbid_tf32

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

Tensors = dict[str, torch.Tensor]

_run_once = cache(run_file)


def defined_in(path: str | None, name: str) -> Any:
    if path is None:
        raise Failure("it takes two files: runner kernelbench PROBLEM.py SOLUTION.py")
    if not hasattr(_run_once(path), name):
        raise Failure(f"{path} does not define {name}")
    return getattr(_run_once(path), name)


def _seed_all(seed: int) -> None:
    torch.manual_seed(seed)
    numpy.random.seed(seed % 2**32)
    random.seed(seed)


def _random_states() -> list[list[int]]:
    devices = (torch, torch.cuda) if DEVICE == "cuda" else (torch,)
    return [device.get_rng_state().tolist() for device in devices]


def _leaves(answer: Any) -> list[Any]:
    if isinstance(answer, Mapping):
        answer = [answer[key] for key in sorted(answer)]
    if isinstance(answer, tuple | list):
        return [leaf for part in answer for leaf in _leaves(part)]
    return [] if answer is None else [answer]


def _outputs(answer: Any) -> dict[str, Any]:
    leaves = [answer] if isinstance(answer, torch.Tensor) else _leaves(answer)
    if len(leaves) == 1:
        return {"out": leaves[0]}
    return {f"out{index}": leaf for index, leaf in enumerate(leaves)}


def _distance(one: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
    wide = torch.complex128 if one.is_complex() else torch.float64
    apart = one.to(wide) - other.to(wide)
    return (torch.view_as_real(apart) if one.is_complex() else apart).abs().nan_to_num(0, 0)


class Problem:
    def __init__(self, path: str, seed: int) -> None:
        self.model_type = defined_in(path, "Model")
        self._get_inputs = defined_in(path, "get_inputs")
        self._get_init_inputs = defined_in(path, "get_init_inputs")
        self._seed = seed
        self._untouched = Untouched(_run_once(path))
        forbid_tf32()

        _seed_all(seed)
        leaves, self._nesting = tree_flatten(list(self._get_inputs()))
        self._others = [None if torch.is_tensor(leaf) else leaf for leaf in leaves]
        # The host's arrays are row-major, so a tensor is stored with its axes in memory's order.
        self._axes = {
            f"x{index}": sorted(range(leaf.ndim), key=leaf.stride, reverse=True)
            for index, leaf in enumerate(leaves)
            if torch.is_tensor(leaf)
        }
        self._changed: set[str] = set()
        self._model = self.build(self.model_type)
        self._double = None
        self._examine(self._stored(leaves))

    def draw(self, seed: int) -> Tensors:
        with self._untouched():
            _seed_all(seed)
            return self._stored(tree_flatten(list(self._get_inputs()))[0])

    def build(self, kind: Callable[..., Any]) -> Any:
        """The same seed gives a solution the same weights, if it makes its layers in order."""
        _seed_all(self._seed)
        arguments = self._get_init_inputs()
        _seed_all(self._seed)
        return kind(*arguments).to(DEVICE).requires_grad_(False)

    def bind(self, model: Any, tensors: Tensors) -> Callable[[], dict[str, Any]]:
        def arguments() -> Any:
            leaves = list(self._others)
            for name, axes in self._axes.items():
                tensor = tensors[name].clone() if name in self._changed else tensors[name]
                leaves[int(name[1:])] = tensor.permute([axes.index(a) for a in sorted(axes)])
            return tree_unflatten(leaves, self._nesting)

        fixed = None if self._changed else arguments()

        def call() -> dict[str, Any]:
            with torch.no_grad():
                return _outputs(model(*(fixed or arguments())))

        return call

    def solve(self, tensors: Tensors) -> tuple[Tensors, Tensors]:
        """The right answer, and how far Model's own is from it in each number."""
        with self._untouched():
            own = self._run(self._model, tensors)
            if self._double is None:
                return own, {}
            right = self._run(self._double, tensors)
            # An index that rounding decides is as Model finds it.
            inexact = [n for n, x in own.items() if x.is_floating_point() or x.is_complex()]
            errors = {name: _distance(own[name], right[name]).cpu() for name in inexact}
            return {**own, **{name: right[name] for name in inexact}}, errors

    def _stored(self, leaves: list[Any]) -> Tensors:
        return {name: leaves[int(name[1:])].permute(axes) for name, axes in self._axes.items()}

    def _run(self, model: Any, tensors: Tensors) -> Tensors:
        def placed(tensor: torch.Tensor) -> torch.Tensor:
            widens = model is self._double and tensor.is_floating_point()
            return tensor.to(DEVICE).to(torch.float64 if widens else tensor.dtype)

        default = torch.get_default_dtype()
        torch.set_default_dtype(torch.float64 if model is self._double else default)
        try:
            answer = self.bind(model, {name: placed(x) for name, x in tensors.items()})()
            return {name: torch.as_tensor(value) for name, value in answer.items()}
        finally:
            torch.set_default_dtype(default)

    def _examine(self, tensors: Tensors) -> None:
        """Finds out whether Model can be judged, and how it must be called."""
        states = _random_states()
        given = {name: tensor.to(DEVICE, copy=True) for name, tensor in tensors.items()}
        versions = {name: tensor._version for name, tensor in given.items()}
        first = {name: answer.clone() for name, answer in self._run(self._model, given).items()}
        if states != _random_states():
            raise Skipped("it cannot be judged: Model draws random numbers, as dropout does")
        self._changed = {name for name in given if given[name]._version != versions[name]}
        for name, again in self._run(self._model, tensors).items():
            # Atomic sums may differ a little from call to call.
            size = _distance(again, torch.zeros_like(again)).sum()
            if again.shape != first[name].shape or _distance(again, first[name]).sum() > size / 200:
                raise Skipped("it cannot be judged: Model keeps state from call to call")
        self.answer_like = {name: answer.to("meta") for name, answer in first.items()}
        del given, first
        for name, other in self._run(self._model, self.draw(self._seed + 1)).items():
            if other.shape != self.answer_like[name].shape:
                raise Skipped("it cannot be judged: the answer's shape changes with the inputs")

        self._double = self.build(self.model_type).double()
        try:
            self._run(self._double, tensors)
        except RuntimeError:  # It fixes a type itself, or would not fit.
            self._double = None
