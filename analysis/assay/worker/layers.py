"""Hands the host what a plugin's `show` has returned."""

import ctypes as c
from typing import Any

from assay.drawing import Field, Labels, Layer, Points
from assay.failure import Failure
from assay.worker import abi
from assay.worker.case import Case
from assay.worker.libraries import HostArray

_KINDS = {Labels: 1, Field: 2, Points: 3}


def _described(array: HostArray) -> abi.Array:
    shape = array.shape[: abi.MAX_RANK]
    element = abi.ELEMENTS.get(array.dtype, 0)
    return abi.Array(element, rank=len(shape), shape=shape, data=array.bytes.ctypes.data)


def _add(case: Case, layer: Layer) -> None:
    if type(layer) not in _KINDS:
        raise Failure("show must return assay.Labels, Field or Points, or a list of them")
    values = HostArray(layer.values)
    raw = abi.Layer(c.sizeof(abi.Layer), _KINDS[type(layer)], layer.title.encode())
    raw.values = _described(values)
    if not isinstance(layer, Labels):
        raw.low, raw.high = layer.low, layer.high
    if isinstance(layer, Field):
        raw.edges = tuple(layer.edges)
    if isinstance(layer, Points):
        raw.file, raw.file_settings = layer.file.encode(), layer.file_settings.encode()
        if layer.headings is not None:
            headings = HostArray(layer.headings)
            raw.headings = _described(headings)
    case.call("add_layer", raw)


def add_layers(case: Case, given: Any) -> None:
    for layer in given if isinstance(given, list | tuple) else [given]:
        _add(case, layer)
