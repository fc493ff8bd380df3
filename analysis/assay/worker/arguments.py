"""Gives a plugin's function what its arguments name."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from assay.failure import Failure
from assay.plugin import Function
from assay.worker.case import Case

# Each makes its value only if it is asked for.
Offers = Mapping[str, Callable[[], Any]]


def names_taken(function: Function) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except ValueError:
        raise Failure(f"{function} names no arguments: call it from a function that does") from None


def bind(function: Function, case: Case, inputs: Offers, others: Offers) -> dict[str, Any]:
    """Beside these, it may name a parameter or `case`. With ** it gets the remaining inputs."""
    offers = {"case": lambda: case, **others, **inputs}
    bound = {}
    for name, argument in inspect.signature(function).parameters.items():
        if argument.kind is argument.VAR_KEYWORD:
            bound.update({key: make() for key, make in inputs.items() if key not in bound})
        elif name in offers:
            bound[name] = offers[name]()
        elif argument.kind is not argument.VAR_POSITIONAL:
            try:
                bound[name] = case.parameter(name)
            except Failure as unknown:
                if argument.default is argument.empty:
                    title = getattr(function, "__name__", "a function")
                    known = ", ".join(sorted(offers))
                    raise Failure(
                        f"{title} takes '{name}', which is none of {known}, and is an {unknown}"
                    ) from None
    return bound


def offer(values: Mapping[str, Any]) -> Offers:
    return {name: partial(values.__getitem__, name) for name in values}


def with_out(outputs: Offers) -> Offers:
    """Adds `out`: the only output, or else a dict of them all."""
    if len(outputs) == 1:
        return {"out": next(iter(outputs.values())), **outputs}
    return {"out": lambda: {name: make() for name, make in outputs.items()}, **outputs}
