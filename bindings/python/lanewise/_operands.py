"""Lists, NumPy's arrays and other values beside an Array, in an operator or in a call."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import _core, _dtypes
from ._asarray import asarray, refuse_mask
from ._core import _ArrayBase
from ._placing import device_of

if TYPE_CHECKING:
    from ._array import Array

_SEQUENCES = (list, tuple, range)
_NUMBERS = (int, float, complex)

# Each comparison, with the method that gives it when the Array is on the right.
_COMPARISONS = {
    "equal": "__eq__",
    "not_equal": "__ne__",
    "less": "__gt__",
    "less_equal": "__ge__",
    "greater": "__lt__",
    "greater_equal": "__le__",
}

# The same for each ufunc that NumPy calls for an operator.
_OPERATORS = _COMPARISONS | {
    "add": "__radd__",
    "subtract": "__rsub__",
    "multiply": "__rmul__",
    "divide": "__rtruediv__",
    "floor_divide": "__rfloordiv__",
    "remainder": "__rmod__",
    "power": "__rpow__",
    "matmul": "__rmatmul__",
    "bitwise_and": "__rand__",
    "bitwise_or": "__ror__",
    "bitwise_xor": "__rxor__",
    "left_shift": "__rlshift__",
    "right_shift": "__rrshift__",
}


def _is_numpy(given: Any) -> bool:
    return hasattr(type(given), "__array_interface__") and hasattr(given, "astype")


def _arrays_among(arguments: tuple[Any, ...]) -> Iterator[Array]:
    for argument in arguments:
        entries: Any = argument if isinstance(argument, list | tuple) else (argument,)
        yield from (each for each in entries if isinstance(each, _ArrayBase))  # type: ignore[misc]


def input_among(given: Any, function: str, arguments: tuple[Any, ...]) -> Any:
    """An array that is only read. It joins the first Array of the call on its device.

    What stands for no array is returned as it is, for the caller to refuse.
    """
    if not isinstance(given, (*_SEQUENCES, *_NUMBERS)) and not _is_numpy(given):
        return given
    return asarray(given, device=next(filter(None, map(device_of, _arrays_among(arguments))), None))


def operand_among(given: Any, function: str, arguments: tuple[Any, ...]) -> Any:
    """The same where a scalar will do. An int comes here only if it has more than 64 bits."""
    if isinstance(given, int):
        return _wide_integer(given, function, arguments)
    if isinstance(given, _SEQUENCES) or (_is_numpy(given) and given.shape != ()):
        return input_among(given, function, arguments)

    scalar = scalar_of(given)
    return given if scalar is None else scalar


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


def call_ufunc(ufunc: Any, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """`ndarray + x` gives an Array. Anything else, such as `ndarray += x`, is left to NumPy."""
    import numpy

    reflected = _OPERATORS.get(ufunc.__name__)
    if reflected and method == "__call__" and not keywords and _is_numpy(inputs[0]):
        return getattr(inputs[1], reflected)(inputs[0])

    written = inputs[:1] if method == "at" else keywords.get("out", ())
    if any(isinstance(each, _ArrayBase) for each in written):
        raise TypeError(f"NumPy's {ufunc.__name__} cannot write an Array: assign its result")

    def on_host(given: Any) -> Any:
        return numpy.asarray(given) if isinstance(given, _ArrayBase) else given

    options = {name: on_host(each) for name, each in keywords.items()}
    return getattr(ufunc, method)(*map(on_host, inputs), **options)
