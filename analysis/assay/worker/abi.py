"""assay/abi.h, for ctypes."""

import ctypes as c
from typing import Any

MAX_RANK = 8
INPUT, OUTPUT, SCRATCH, IN_OUT = 1, 2, 3, 4
MAY_HOLD_NAN, CHECK_ONLY, ON_HOST, VARIABLE_LENGTH, MAY_GROW, REFUSE_WEAK = 1, 2, 4, 32, 64, 256
INPUT_PATH, POSITIONAL, STEPS, RESTARTS = 1, 4, 1024, 2048
GATED, BASELINE, ISOLATED = 2, 4, 8
TYPES: dict[type, int] = {int: 1, float: 2, bool: 3, str: 4}
ELEMENTS = {
    **{f"int{8 * size}": 0x100 + size for size in (1, 2, 4, 8)},
    **{f"uint{8 * size}": 0x200 + size for size in (1, 2, 4, 8)},
    **{f"float{8 * size}": 0x300 + size for size in (2, 4, 8)},
    "bfloat16": 0x402,
    "float8_e4m3fn": 0x501,
    "float8_e5m2": 0x601,
    "complex64": 0x708,
    "complex128": 0x710,
    "bool": 0x801,
}

_text, _address, _u32 = c.c_char_p, c.c_void_p, c.c_uint32
_texts = c.POINTER(_text)
_list = c.POINTER(_address)

Setup = c.CFUNCTYPE(c.c_int32, _address, c.POINTER(_address))
Step = c.CFUNCTYPE(c.c_int32, _address, _address)
Destroy = c.CFUNCTYPE(None, _address)


def _each(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


def _service(*arguments: Any) -> Any:
    # It keeps the interpreter's lock, which another thread could otherwise hold on to.
    return c.PYFUNCTYPE(c.c_int32, _address, *arguments)


class Value(c.Structure):
    _fields_ = [("type", _u32), ("integer", c.c_int64), ("real", c.c_double), ("text", _text)]


class Array(c.Structure):
    _fields_ = [
        *_each(_u32, "element role flags rank"),
        ("shape", c.c_int64 * MAX_RANK),
        ("data", _address),
    ]


class Layer(c.Structure):
    _fields_ = [
        *_each(_u32, "size kind"),
        ("title", _text),
        *_each(Array, "values headings"),
        *_each(c.c_double, "low high"),
        ("edges", c.c_double * 4),
        *_each(_text, "file file_settings"),
    ]


class Case(c.Structure):
    _fields_ = [
        ("size", _u32),
        ("gpu", c.c_int32),
        ("stream", _address),
        *_each(c.c_uint64, "seed sample"),
        ("host", _address),
        *_each(_service(_text, c.POINTER(Value)), "get_parameter set_parameter"),
        *_each(_service(_text, c.POINTER(Array)), "make_array get_array"),
        ("report_metric", _service(_text, c.c_double)),
        ("declare_work", _service(c.c_double, c.c_double, c.c_double)),
        ("begin_phase", _service(_text)),
        ("set_message", c.PYFUNCTYPE(None, _address, _text)),
        ("get_message", c.PYFUNCTYPE(_text, _address)),
        ("report_phase", _service(_text, c.c_double)),
        *_each(c.c_double, "run_s upload_s download_s"),
        ("is_tool", c.c_int32),
        ("sweep_id", c.c_uint64),
        ("note_input", _service(_text)),
        ("draw", c.c_uint64),
        ("set_length", _service(_text, c.c_uint64)),
        *_each(_service(_text, _text), "note_output withhold"),
        ("array_name", c.PYFUNCTYPE(_text, _address, _u32)),
        ("give_output", _service(_text, _address)),
        ("set_tolerance", _service(_text, c.c_double, c.c_double)),
        ("add_tolerance", _service(_text, _address, c.c_uint64)),
        *_each(_address, "get_file_input get_function launch"),
        ("declare_precision", _service(_text)),
        ("add_layer", _service(c.POINTER(Layer))),
        ("add_remark", _service(_text)),
    ]


class Parameter(c.Structure):
    _fields_ = [
        *_each(_u32, "size type flags"),
        *_each(_text, "name help"),
        *_each(Value, "default_value minimum maximum"),
        ("choices", _texts),
    ]


class Metric(c.Structure):
    _fields_ = [*_each(_u32, "size combine"), *_each(_text, "name help units")]


class Variant(c.Structure):
    _fields_ = [
        *_each(_u32, "size flags"),
        *_each(_text, "name help"),
        ("ignored", _texts),
        ("setup", Setup),
        *_each(Step, "reset run collect"),
        ("destroy", Destroy),
        ("after_run", Step),
        ("uses", _texts),
    ]


class Plugin(c.Structure):
    _fields_ = [
        *_each(_u32, "abi_version size"),
        *_each(_text, "name help compiler compiler_flags"),
        *_each(_list, "parameters metrics outputs variants"),
        ("resolve", _address),
        ("setup", Setup),
        *_each(Step, "verify write_files"),
        ("destroy", Destroy),
        ("next_chunk", _address),
        ("checks", _texts),
        ("extends", _text),
        *_each(Step, "redraw reference"),
        ("sources", _texts),
        ("show", Step),
        ("carried", _texts),
        ("showcase", _text),
    ]
