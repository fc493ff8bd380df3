"""A script's plugin as the ABI's tables."""

import ctypes as c
import itertools
import os
import platform
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from assay.failure import Failure
from assay.plugin import Declarations, Parameter, Variant
from assay.worker import abi
from assay.worker.arguments import names_taken
from assay.worker.case import Case
from assay.worker.errors import describe
from assay.worker.script import load_plugin, users_modules, versions
from assay.worker.variant import LiveVariant
from assay.worker.workload import Workload

# What each setup made, by the number that the host keeps as its state.
_states: dict[int, Any] = {}
_numbers = itertools.count(1)


def _fail(case: int, error: BaseException) -> int:
    status, message = describe(error)
    Case(case).set_message(message)
    return status


def _setup(kind: Callable[[Any, Case], Any], declared: Any) -> Any:
    def setup(case: int, state: Any) -> int:
        try:
            number = state[0] = next(_numbers)
            _states[number] = kind(declared, Case(case))
            _states[number].setup()
        except BaseException as error:
            return _fail(case, error)
        return 0

    return abi.Setup(setup)


def _step(method: Callable[[Any], None]) -> Any:
    def step(case: int, state: int) -> int:
        try:
            method(_states[state])
        except BaseException as error:
            return _fail(case, error)
        return 0

    return abi.Step(step)


def _destroy(state: int) -> None:
    try:
        _states.pop(state).close()
    except Exception as error:  # After a fault on the GPU, every call fails.
        if not isinstance(error, RuntimeError):
            describe(error)


def _texts(items: Iterable[str]) -> Any:
    encoded = [*map(os.fsencode, items), None]
    return (c.c_char_p * len(encoded))(*encoded)


def _value(value: Any, kind: type) -> abi.Value:
    if value is None:
        return abi.Value()
    member = {str: "text", float: "real"}.get(kind, "integer")
    return abi.Value(abi.TYPES[kind], **{member: os.fsencode(value) if kind is str else value})


def _parameter(name: str, given: Parameter) -> abi.Parameter:
    default: Any = given.default
    default = os.fspath(default) if isinstance(default, os.PathLike) else default
    default = default.item() if hasattr(default, "item") else default
    kind = given.kind or (str if default is None else type(default))
    if kind not in abi.TYPES:
        raise Failure(
            f"the default of '{name}' must be one number, bool or text; an experiment sweeps it"
        )
    return abi.Parameter(
        c.sizeof(abi.Parameter),
        abi.TYPES[kind],
        abi.INPUT_PATH * given.input_path
        | abi.POSITIONAL * given.positional
        | abi.STEPS * given.counts_steps
        | abi.RESTARTS * given.restarts,
        name.encode(),
        given.help.encode(),
        *(_value(value, kind) for value in (default, given.at_least, given.at_most)),
        _texts(given.choices),
    )


def _parameters_of(functions: Iterable[Any], declared: Declarations) -> set[str]:
    """Those that the functions name."""
    named = {name for one in functions if one for name in names_taken(one)}
    return named & set(declared.parameters)


def _variant(variant: Variant, declared: Declarations) -> abi.Variant:
    functions = [variant.run, variant.setup, variant.reset, variant.collect]
    functions += [step.function for step in declared.steps.values()]
    raw = abi.Variant(
        c.sizeof(abi.Variant),
        abi.GATED * variant.gated
        | abi.BASELINE * variant.baseline
        | abi.ISOLATED * variant.isolated,
        variant.name.encode(),
        variant.help.encode(),
        ignored=_texts(sorted(set(declared.parameters) - _parameters_of(functions, declared))),
        setup=_setup(LiveVariant, variant),
        reset=_step(LiveVariant.reset),
        run=_step(LiveVariant.run),
        destroy=abi.Destroy(_destroy),
    )
    if variant.collect is not None:
        raw.collect = _step(LiveVariant.collect)
    return raw


def _name_after(path: str) -> str:
    name = re.sub("[^A-Za-z0-9]", "_", Path(path).stem)
    return name if name[:1].isalpha() else "p" + name


class Table:
    def __init__(self, path: str) -> None:
        declared = load_plugin(path).declared
        self._entries: list[Any] = []
        own = os.path.abspath(path)
        self.raw = abi.Plugin(
            1,
            c.sizeof(abi.Plugin),
            help=declared.help.encode(),
            compiler=f"Python {platform.python_version()}".encode(),
            compiler_flags=versions([variant.arrays for variant in declared.variants]).encode(),
            parameters=self._list(itertools.starmap(_parameter, declared.parameters.items())),
            metrics=self._list(
                abi.Metric(c.sizeof(abi.Metric), 0, *map(str.encode, texts))
                for texts in declared.metrics
            ),
            variants=self._list(_variant(variant, declared) for variant in declared.variants),
            checks=_texts(declared.checks),
            sources=_texts([own, *(file for file in users_modules() if file != own)]),
        )
        if declared.extends is None:
            self._add_workload(_name_after(path), declared)
        else:
            self.raw.extends = os.fsencode(declared.extends)

    def _list(self, entries: Iterable[c.Structure]) -> Any:
        kept = list(entries)
        self._entries += kept
        return (c.c_void_p * (len(kept) + 1))(*map(c.addressof, kept))

    def _add_workload(self, name: str, declared: Declarations) -> None:
        steps, raw = declared.steps, self.raw
        if "inputs" not in steps:
            raise Failure("it has no function marked @plugin.inputs")
        has_outputs = "outputs" in steps or steps["inputs"].in_place
        if "reference" not in steps and not ("verify" in steps and has_outputs):
            raise Failure("it needs @plugin.reference, or else @plugin.outputs and @plugin.verify")
        raw.name = name.encode()
        raw.setup = _setup(Workload, declared)
        raw.carried = _texts(itertools.chain(*declared.carried.items()))
        raw.showcase = declared.showcase.encode()
        raw.redraw = _step(Workload.redraw)
        raw.destroy = abi.Destroy(_destroy)
        for step in {"reference", "verify", "show"} & set(steps):
            setattr(raw, step, _step(getattr(Workload, step)))
