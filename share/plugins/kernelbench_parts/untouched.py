"""PyTorch as it was before a solution was loaded, for the inputs and the reference."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy
import torch

_FLAGS = (torch.backends.cudnn, torch.backends.cuda.matmul)


def forbid_tf32() -> None:
    """PyTorch's convolutions use it unasked, and would not pass for float32."""
    for owner in _FLAGS:
        owner.allow_tf32 = False


class Untouched:
    def __init__(self, problem: ModuleType) -> None:
        modules = [torch, torch.linalg, torch.fft, torch.special, numpy.random, problem]
        modules += [random, torch.nn, torch.nn.functional]
        classes = [torch.Tensor, *vars(torch.nn).values(), *vars(problem).values()]
        owners = [*modules, *(one for one in classes if isinstance(one, type))]
        self._members = [(owner, dict(vars(owner))) for owner in owners]
        self._dtype = torch.get_default_dtype()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        """Within it, whatever has replaced or overridden a function since is taken back."""
        patches: list[tuple[Any, str, Any]] = []
        for owner, members in self._members:
            for name, now in list(vars(owner).items()):
                if members.get(name) is now or not callable(now):
                    continue
                if name in members:
                    setattr(owner, name, members[name])
                elif isinstance(owner, type) and hasattr(super(owner, owner), name):
                    delattr(owner, name)
                else:
                    continue
                patches.append((owner, name, now))
        patches += [(owner, "allow_tf32", owner.allow_tf32) for owner in _FLAGS]
        dtype = torch.get_default_dtype()
        forbid_tf32()
        torch.set_default_dtype(self._dtype)
        try:
            yield
        finally:
            torch.set_default_dtype(dtype)
            for owner, name, value in patches:
                setattr(owner, name, value)
