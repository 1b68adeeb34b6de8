"""NumPy's own functions, called with an Array, become those of this package."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable, Collection
from typing import Any

import numpy

from lanewise import Array
from lanewise._operands import has_own_operators


@functools.cache
def _counterpart(function: Any) -> Any:
    """Of a function or a ufunc of NumPy's."""
    module, name = getattr(function, "__module__", None) or "", function.__name__
    own = getattr(sys.modules.get(f"lanewise.{module}"), name, None)
    if own is None or own is function:
        raise TypeError(
            f"{module}.{name} is not supported for Lanewise's arrays: to run it on the host, pass "
            "numpy.asarray(x)".removeprefix(".")
        )
    return own


@functools.cache
def _takes_like(function: Callable[..., Any]) -> bool:
    """NumPy takes that out of the keywords."""
    return "like" in inspect.signature(function).parameters


def _is_known(kind: type) -> bool:
    return kind is Array or kind is numpy.ndarray


def _is_left_to_numpy(inputs: tuple[Any, ...], outs: tuple[Any, ...]) -> bool:
    """Only NumPy knows what an operator means for a subclass of its array, such as a masked one."""
    return any(map(has_own_operators, (*inputs, *outs))) and Array not in map(type, outs)


def _broadcast_each(*given: Any, subok: bool = False) -> tuple[Any, ...]:
    """What is no Array stays NumPy's: Matplotlib has colours and None among them."""
    shape = numpy.broadcast_shapes(*map(numpy.shape, given))
    return tuple(numpy.broadcast_to(each, shape, subok) for each in given)


def call_function(
    function: Callable[..., Any],
    types: Collection[type],
    arguments: tuple[Any, ...],
    keywords: dict[str, Any],
    like: Array,
) -> Any:
    if not all(map(_is_known, types)):
        return NotImplemented

    if function is numpy.broadcast_arrays:
        return _broadcast_each(*arguments, **keywords)

    own = _counterpart(function)
    if _takes_like(own):
        keywords = {**keywords, "like": like}
    return own(*arguments, **keywords)


def call_ufunc(
    function: numpy.ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    outs = keywords.get("out", ())
    if method == "__call__" and _is_left_to_numpy(inputs, outs):
        on_host = (numpy.asarray(each) if type(each) is Array else each for each in inputs)
        return function(*on_host, **keywords)

    for each in (*inputs, *outs):
        if not _is_known(type(each)) and hasattr(each, "__array_ufunc__"):
            return NotImplemented

    own = _counterpart(function)
    if function.signature and "out" in keywords:
        (keywords["out"],) = keywords["out"]
    return (own if method == "__call__" else getattr(own, method))(*inputs, **keywords)
