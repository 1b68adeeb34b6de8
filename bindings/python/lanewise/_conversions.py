"""What the extension calls for an argument that is not one of its own objects or a plain number."""

from __future__ import annotations

import operator
from typing import Any

from . import _core, _items
from ._array import Array
from ._asarray import asarray
from ._core import DType, unstack
from ._dtypes import Field, dtype, is_spelled, to_numpy
from ._messages import in_python_terms
from ._operands import (
    compare_with_object,
    has_own_operators,
    indices_among,
    input_among,
    items_among,
    operand_among,
    scalar_of,
    with_one_on_device,
)
from ._pickling import dtype_recipe, function_recipe, operator_recipe
from ._printing import dtype_repr

__all__ = [
    "Field",
    "compare_with_object",
    "dtype",
    "dtype_recipe",
    "dtype_repr",
    "function_recipe",
    "has_own_operators",
    "in_python_terms",
    "indices_among",
    "input_among",
    "is_spelled",
    "item_bytes",
    "items_among",
    "operand_among",
    "operator_recipe",
    "scalar_of",
    "subscript",
    "to_numpy",
    "unstack",
    "values",
    "with_one_on_device",
]


def item_bytes(given: Any, dtype: DType) -> bytes:
    """An operator's identity, which must not be truncated."""
    value = given.item() if isinstance(given, Array) else given
    if isinstance(value, float) and _core._is_kind(dtype, "integral") and not value.is_integer():
        raise TypeError(f"{value} is no {dtype}")
    return _items.pack([value], dtype)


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
