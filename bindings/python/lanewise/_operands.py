"""Lists, NumPy's arrays and other values beside an Array, in an operator or in a call."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import _core, _dtypes
from ._asarray import asarray, refuse_mask
from ._core import DType, _ArrayBase
from ._elements import scalar
from ._placing import device_of

if TYPE_CHECKING:
    from ._array import Array

_SEQUENCES = (list, tuple, range)
_NUMBERS = (int, float, complex)

_COMPARISONS = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")


def _is_numpy(given: Any) -> bool:
    return hasattr(type(given), "__array_interface__") and hasattr(given, "astype")


def has_own_operators(given: Any) -> bool:
    """A subclass of NumPy's array, such as its matrix, may mean something else by an operator."""
    numpy = sys.modules.get("numpy")
    return bool(numpy and isinstance(given, numpy.ndarray) and type(given) is not numpy.ndarray)


def _arrays_among(arguments: tuple[Any, ...]) -> Iterator[Array]:
    for argument in arguments:
        entries: Any = argument if isinstance(argument, list | tuple) else (argument,)
        yield from (each for each in entries if isinstance(each, _ArrayBase))  # type: ignore[misc]


def _device_among(arguments: tuple[Any, ...]) -> _core.Device | None:
    return next(filter(None, map(device_of, _arrays_among(arguments))), None)


def input_among(given: Any, function: str, arguments: tuple[Any, ...]) -> Any:
    """An array that is only read. It joins the first Array of the call on its device.

    What stands for no array is returned as it is, for the caller to refuse.
    """
    if not isinstance(given, (*_SEQUENCES, *_NUMBERS)) and not _is_numpy(given):
        return given
    return asarray(given, device=_device_among(arguments))


def indices_among(given: Any, dtype_if_empty: str, arguments: tuple[Any, ...]) -> Any:
    """An input of integers or of bools, which an empty list does not show."""
    made = input_among(given, "", arguments)
    is_untyped = isinstance(given, _SEQUENCES) and made.size == 0
    return _core._astype(made, dtype_if_empty) if is_untyped else made


def items_among(given: Any, dtype: DType, arguments: tuple[Any, ...]) -> Any:
    """What is to become elements of `dtype`. Python's numbers must fit in it."""
    if dtype.fields and isinstance(given, tuple):
        return scalar(given, dtype)
    if not isinstance(given, _SEQUENCES):
        return operand_among(given, "", arguments)

    device = _device_among(arguments)
    if _dtypes.isdtype(dtype, ("bool", "integral")):
        own = asarray(given, device=device)
        narrows = _dtypes.isdtype(own.dtype, "integral") and _dtypes.isdtype(dtype, "integral")
        if own.size > 0 and (own.dtype is dtype or not narrows):
            return own  # The call decides whether floats may become integers.
    return asarray(given, dtype=dtype, device=device)


def operand_among(given: Any, function: str, arguments: tuple[Any, ...]) -> Any:
    """An input where a scalar will do. An int comes here only if it has more than 64 bits."""
    if isinstance(given, int):
        return _wide_integer(given, function, arguments)
    if isinstance(given, _SEQUENCES) or (_is_numpy(given) and given.shape != ()):
        return input_among(given, function, arguments)

    number = scalar_of(given)
    return given if number is None else number


def dtype_of_scalar_type(kind: type) -> DType | None:
    """For NumPy's own number types, whose objects the extension then reads as buffers."""
    numpy = sys.modules.get("numpy")
    if numpy is None or kind not in numpy.sctypeDict.values():
        return None

    own = numpy.dtype(kind)
    return _dtypes.dtype(own) if own.str[1:] in _dtypes.TYPE_CODES.values() else None


def scalar_of(given: Any) -> Array | complex | None:
    """NumPy's scalars keep their dtype. None for what is no number."""
    if _is_numpy(given) and given.shape == ():
        refuse_mask(given)
        own = _dtypes.dtype(given.dtype)
        return _core._scalar(own, given.astype(_dtypes.to_numpy(own)).tobytes())
    if isinstance(given, float):
        return float(given)
    return complex(given) if isinstance(given, complex) else None


def _wide_integer(given: int, function: str, arguments: tuple[Any, ...]) -> int | float:
    """A number of 64 bits that gives the same result, where there is one."""
    x = next(_arrays_among(arguments), None)
    meets_integers = x is not None and _dtypes.isdtype(x.dtype, ("bool", "integral"))
    compares = function in (*_COMPARISONS, "searchsorted", "isin")
    if meets_integers and compares:
        return math.inf if given > 0 else -math.inf
    if meets_integers and function == "clip":
        return max(-(2**63), min(given, 2**64 - 1))
    return float(given) if compares or function == "divide" else given


def with_one_on_device(scalars: tuple[Any, ...]) -> tuple[Any, ...]:
    """Scalars alone run on the default device. A typed one goes there, so promotion is the same."""
    typed = [i for i, each in enumerate(scalars) if isinstance(each, _ArrayBase)]
    weak = [i for i, each in enumerate(scalars) if isinstance(each, _NUMBERS)]
    moved = (typed + weak)[:1]
    return tuple(asarray(each) if i in moved else each for i, each in enumerate(scalars))


def compare_with_object(x: Array, other: Any, method: str) -> Any:
    """`==` or `!=` with what is no operand, for which Python would compare the identities."""
    answer = getattr(type(other), method)(other, x)
    if answer is not NotImplemented:
        return answer

    kind: Any = type(other)
    is_opaque = kind.__eq__ is object.__eq__ and not hasattr(kind, "__len__")
    if not (is_opaque or other is None or isinstance(other, str | bytes)):
        raise TypeError(f"an Array cannot be compared with the type {kind.__name__}")
    return _core.full(x.shape, method == "__ne__", device=device_of(x))
