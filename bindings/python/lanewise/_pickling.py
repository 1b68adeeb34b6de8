"""Pickles name the functions that load them, so none may move or change its parameters."""

from __future__ import annotations

import contextlib
import pickle
from typing import TYPE_CHECKING, Any

from . import _core, _elements
from ._core import Device, DType, Function, Operator
from ._placing import device_of, is_value

if TYPE_CHECKING:
    from ._array import Array


def axes_in_memory(x: Array) -> tuple[int, ...] | None:
    """From the outermost axis inwards, or None if that is C order or x repeats elements."""
    steps = [abs(step) for step, extent in zip(x.strides, x.shape, strict=True) if extent > 1]
    if 0 in steps or steps == sorted(steps, reverse=True):
        return None
    return tuple(sorted(range(x.ndim), key=lambda i: (-abs(x.strides[i]), x.shape[i] == 1)))


def duplicate(x: Array) -> Array:
    """A copy whose axes lie in memory as those of x do. A scalar cannot change, so needs none."""
    if is_value(x):
        return x
    if axes := axes_in_memory(x):
        return load_permuted(_core.copy(_core.permute_dims(x, axes)), axes)
    return _core.copy(x) if device_of(x) else x


def array_recipe(x: Array, protocol: int) -> tuple[Any, ...]:
    """From protocol 5 on, the elements can travel beside the pickle, with no further copy."""
    if is_value(x):
        return load_value, (_core.copy(x),)
    if axes := axes_in_memory(x):
        return load_permuted, (_core.permute_dims(x, axes), axes)

    device, elements = device_of(x), _elements.download(x)
    buffer = pickle.PickleBuffer(elements) if protocol >= 5 else elements
    return load_array, (buffer, x.dtype, x.shape, device and device.name)


def load_array(
    elements: bytearray, dtype: DType, shape: tuple[int, ...], name: str | None
) -> Array:
    """Where its device cannot be used, the array goes to the default one, or else to the host."""
    if name is None:
        return _core._scalar(dtype, elements)

    for candidate in name, None:
        with contextlib.suppress(RuntimeError, ValueError):
            return _core._upload(elements, dtype, shape, Device(candidate))
    return _core._upload(elements, dtype, shape, Device("host"))


def load_value(x: Array) -> Array:
    return _core._as_value(x)


def load_permuted(x: Array, axes: tuple[int, ...]) -> Array:
    return _core.moveaxis(x, tuple(range(x.ndim)), axes)


def dtype_recipe(dtype: DType) -> tuple[Any, ...]:
    return load_dtype, (dtype.name, tuple(field[:3] for field in dtype.fields))


def load_dtype(name: str, fields: tuple[tuple[str, DType, int], ...]) -> DType:
    return _core._struct_dtype(name, fields) if fields else _core._find_dtype(name)


def function_recipe(name: str, source: str, structs: tuple[DType, ...]) -> tuple[Any, ...]:
    return load_function, (name, source, structs)


def load_function(name: str, source: str, structs: tuple[DType, ...]) -> Function:
    return Function(name, source, structs=structs)


def operator_recipe(combine: Function, identity: bytes, commutative: int) -> tuple[Any, ...]:
    return load_operator, (combine, identity, bool(commutative))


def load_operator(combine: Function, identity: bytes, commutative: bool) -> Operator:
    return Operator(combine, _core._scalar(combine.dtype, identity), commutative=commutative)
