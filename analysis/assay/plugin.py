"""What a Python plugin declares. docs/python.md is the guide, and assay.worker runs it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeVar, overload

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)

LIBRARIES = ("numpy", "torch", "cupy", "jax")
HOST_ARGUMENTS = ("case", "out", "rng")


@dataclass(frozen=True)
class Parameter:
    """A parameter that needs more than a default. Without a default it is None until given."""

    default: bool | int | float | str | None = None
    help: str = ""
    _: KW_ONLY
    kind: type | None = None  # bool, int, float or str; by default that of the default
    at_least: float | None = None
    at_most: float | None = None
    choices: Sequence[str] = ()
    input_path: bool = False
    positional: bool = False
    counts_steps: bool = False  # Both are for the studio, if the plugin carries a state.
    restarts: bool = False


@dataclass(frozen=True)
class Variant:
    name: str
    run: Function
    arrays: str
    gated: bool
    baseline: bool
    isolated: bool
    help: str
    setup: Function | None
    reset: Function | None
    collect: Function | None


@dataclass(frozen=True)
class Step:
    """One of the workload's functions, and the options that its decorator was given."""

    function: Function
    arrays: str = "numpy"
    in_place: Sequence[str] = ()
    dtype: Any = None
    rtol: float | None = None
    atol: float | None = None
    variable_length: bool = False
    refuse_weak: bool = False


@dataclass
class Declarations:
    help: str
    parameters: dict[str, Parameter]
    extends: str | None = None
    steps: dict[str, Step] = field(default_factory=dict)
    variants: list[Variant] = field(default_factory=list)
    metrics: list[tuple[str, str, str]] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    carried: dict[str, str] = field(default_factory=dict)
    showcase: str = ""


def _library(name: str) -> str:
    name = "torch" if name == "triton" else name
    if name not in LIBRARIES:
        raise ValueError(f"arrays must be one of {', '.join(LIBRARIES)}, not {name!r}")
    return name


def _summary(function: Function) -> str:
    return (function.__doc__ or "").strip().partition("\n")[0]


class Plugin:
    """A workload and its variants, named after its file. The keywords are its parameters."""

    def __init__(self, help: str = "", /, **parameters: Any) -> None:
        for name in set(parameters) & set(HOST_ARGUMENTS):
            raise ValueError(f"a parameter cannot be named '{name}'")
        self.declared = Declarations(
            help,
            {
                name: given if isinstance(given, Parameter) else Parameter(given)
                for name, given in parameters.items()
            },
        )

    @overload
    def inputs(self, function: F) -> F: ...
    @overload
    def inputs(self, *, in_place: str | Sequence[str] = ...) -> Callable[[F], F]: ...
    def inputs(self, function: Any = None, *, in_place: str | Sequence[str] = ()) -> Any:
        """The function that draws the inputs from `rng`, and returns them in a dict."""
        names = (in_place,) if isinstance(in_place, str) else tuple(in_place)
        return self._step("inputs", function, in_place=names)

    def redraw(self, function: F, /) -> F:
        """A function like `inputs` that returns only those that change from draw to draw."""
        self._step("redraw", function)
        return function

    @overload
    def reference(self, function: F) -> F: ...
    @overload
    def reference(
        self,
        *,
        arrays: str = ...,
        dtype: Any = ...,
        rtol: float | None = ...,
        atol: float | None = ...,
        variable_length: bool = ...,
        refuse_weak: bool = ...,
    ) -> Callable[[F], F]: ...
    def reference(self, function: Any = None, *, arrays: str = "numpy", **options: Any) -> Any:
        """The function that returns the right answer: one array, or a dict of them."""
        return self._step("reference", function, arrays=_library(arrays), **options)

    def outputs(self, function: F, /) -> F:
        """Without a reference: a function that returns arrays of the answer's shapes and types."""
        self._step("outputs", function)
        return function

    def verify(self, function: F, /) -> F:
        """A function that raises Wrong, or fails an assertion, unless the answer is right."""
        self._step("verify", function)
        return function

    def show(self, function: F, /) -> F:
        """For the studio: a function that returns Labels, a Field or Points, or a list of them."""
        self._step("show", function)
        return function

    def carry(self, **inputs: str) -> None:
        """Makes the studio's picture move: each output that is a keyword becomes that input."""
        self.declared.carried.update(inputs)

    def showcase(self, **settings: Any) -> None:
        """The settings that the studio starts with."""
        self.declared.showcase = json.dumps(settings, ensure_ascii=False)[1:-1]

    def variant(
        self,
        name: str,
        help: str | None = None,
        *,
        arrays: str | None = None,
        gated: bool = True,
        baseline: bool = False,
        isolated: bool = False,
        setup: Function | None = None,
        reset: Function | None = None,
        collect: Function | None = None,
    ) -> Callable[[F], F]:
        """A way to solve the problem, named "cpu.<idea>" or "cuda.<idea>"."""
        if not isinstance(name, str):
            raise TypeError('a variant needs a name, as in @plugin.variant("cpu.mine")')
        on_gpu = name.startswith("cuda.")
        library = _library(arrays or ("torch" if on_gpu else "numpy"))
        if library == ("numpy" if on_gpu else "cupy"):
            raise ValueError(f"{name} cannot have {library} arrays: they are on the other device")
        waits = library == "jax"  # It keeps to a stream of its own.

        def declare(function: F) -> F:
            text = _summary(function) if help is None else help
            is_gated = gated and on_gpu and not waits
            self.declared.variants.append(
                Variant(
                    name,
                    function,
                    library,
                    is_gated,
                    baseline,
                    isolated,
                    text,
                    setup,
                    reset,
                    collect,
                )
            )
            return function

        return declare

    def metric(self, name: str, help: str = "", units: str = "") -> None:
        """A column of /cases, for `case.report`."""
        self.declared.metrics.append((name, help, units))

    def check(self, **sweep: Any) -> None:
        """Adds cases to `runner check`: every combination of these values."""
        lists = {k: list(v) if isinstance(v, range) else v for k, v in sweep.items()}
        self.declared.checks.append(json.dumps(lists, ensure_ascii=False)[1:-1])

    def _step(self, kind: str, function: Function | None, **options: Any) -> Any:
        def declare(function: F) -> F:
            if self.declared.extends is not None:
                raise ValueError(f"{self.declared.extends} has its workload; only add variants")
            if kind in self.declared.steps:
                raise ValueError(f"the plugin has two functions for '{kind}'")
            self.declared.steps[kind] = Step(function, **options)
            return function

        return declare if function is None else declare(function)


def extend(name: str, /, **parameters: Any) -> Plugin:
    """A plugin that adds variants to the one of this name, or in this file."""
    plugin = Plugin(**parameters)
    plugin.declared.extends = name
    return plugin
