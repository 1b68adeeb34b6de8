"""What the extension calls for an argument that is not one of its own objects or a plain number."""

from __future__ import annotations

import operator
from typing import Any

from . import _core, _items
from ._array import Array
from ._asarray import asarray, refuse_mask
from ._core import DType
from ._dtypes import Field, dtype, is_spelled, to_numpy
from ._items import scalar
from ._messages import in_python_terms
from ._pickling import dtype_recipe
from ._printing import dtype_repr

__all__ = [
    "Field",
    "dtype",
    "dtype_recipe",
    "dtype_repr",
    "in_python_terms",
    "is_spelled",
    "item_bytes",
    "operand",
    "scalar",
    "subscript",
    "to_numpy",
    "values",
]


def operand(given: Any) -> Array | complex | None:
    """NumPy's scalars keep their dtype. None for what is no operand."""
    if hasattr(type(given), "__array_interface__") and hasattr(given, "astype"):
        if given.shape != ():
            raise TypeError("a NumPy array is not on the device: pass it through asarray")
        refuse_mask(given)

        own = dtype(given.dtype)
        return _core._scalar(own, given.astype(to_numpy(own)).tobytes())
    if isinstance(given, float):
        return float(given)
    return complex(given) if isinstance(given, complex) else None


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
