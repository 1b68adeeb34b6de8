"""What the extension calls for an argument that is not one of its own objects or a plain number."""

from __future__ import annotations

import operator
import sys
from types import MethodType
from typing import Any

from . import _core, _dtypes, _elements, _messages, _operands, _pickling, _printing, _record
from ._array import Array
from ._asarray import asarray
from ._core import DType
from ._placing import device_of


def item_bytes(given: Any, dtype: DType) -> bytes:
    """An operator's identity, which must not be truncated."""
    value = given.item() if isinstance(given, Array) else given
    if isinstance(value, float) and _core._is_kind(dtype, "integral") and not value.is_integer():
        raise TypeError(f"{value} is no {dtype}")
    return _elements.pack([value], dtype)


def _is_one_integer(given: Any) -> bool:
    """Bools, and other libraries' arrays of any dtype, have __index__ too."""
    if isinstance(given, bool) or not hasattr(given, "__index__"):
        return False
    return getattr(given, "shape", ()) == () and "int" in str(getattr(given, "dtype", "int"))


def subscript(given: Any, x: Array) -> Array | int:
    if _is_one_integer(given):
        return operator.index(given)
    if not isinstance(given, bool | list | tuple | range) and not hasattr(given, "shape"):
        raise IndexError(
            f"a subscript is an int, a slice, None, ... or an array, not {type(given).__name__}"
        )

    made = asarray(given, device=x.device)
    is_untyped = made.size == 0 and not hasattr(given, "dtype")
    return _core._astype(made, "int64") if is_untyped else made


def values(given: Any, x: Array) -> Array:
    """What is written into x. Lists of numbers take its dtype."""
    is_untyped = not hasattr(given, "dtype")
    return asarray(given, dtype=x.dtype if is_untyped else None, device=x.device)


def lowered_values(given: Any, own: Array, x: Array) -> Array:
    """The same where they are of a higher kind than x. `own` is `given` as an Array."""
    if isinstance(given, int | float):
        given = bool(given) if x.dtype.kind == "b" else int(given)
        return _elements.scalar(given, x.dtype)
    return own if x.dtype.fields else asarray(own, dtype=x.dtype, device=device_of(own) or x.device)


def new_array(*arguments: Any, **keywords: Any) -> Array:
    from .numpy import empty

    return empty(*arguments, **keywords)


def call_ufunc(ufunc: Any, method: str, /, *inputs: Any, **keywords: Any) -> Any:
    from .numpy import _dispatch

    return _dispatch.call_ufunc(ufunc, method, inputs, keywords)


def bound_method(function: Any, instance: object) -> MethodType:
    return MethodType(function, instance)


def named_results(module: str, kind: str, results: tuple[Array, ...]) -> Any:
    return getattr(sys.modules[f"lanewise.{module}"], kind)(*results)


# What the extension's CONVERT finds by name.
_FUNCTIONS: tuple[Any, ...] = (
    bound_method,
    call_ufunc,
    item_bytes,
    lowered_values,
    named_results,
    new_array,
    subscript,
    values,
    _dtypes.Field,
    _dtypes.apparent_class,
    _dtypes.dtype,
    _dtypes.is_spelled,
    _dtypes.to_numpy,
    _elements.only_element,
    _messages.in_python_terms,
    _operands.compare_with_object,
    _operands.dtype_of_scalar_type,
    _operands.has_own_operators,
    _operands.indices_among,
    _operands.input_among,
    _operands.items_among,
    _operands.operand_among,
    _operands.scalar_of,
    _operands.with_one_on_device,
    _pickling.dtype_recipe,
    _pickling.function_recipe,
    _pickling.operator_recipe,
    _printing.dtype_repr,
    _record.describe_argument,
)
_core._set_conversions({each.__name__: each for each in _FUNCTIONS})
