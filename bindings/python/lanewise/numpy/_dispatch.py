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
    """pandas and the subclasses of NumPy's array, such as a masked one, work only on the host. And
    a 0-d operand is read there, rather than move a whole array from the host.
    """
    given = (*inputs, *outs)
    if Array in map(type, outs):
        return False
    if any(has_own_operators(each) or hasattr(each, "__pandas_priority__") for each in given):
        return True

    kinds = {type(each) for each in inputs if getattr(each, "ndim", 0) > 0}
    return kinds == {numpy.ndarray}


def on_host(given: Any) -> Any:
    """With NumPy's arrays and scalars for the Arrays, at any depth."""
    if type(given) in (list, tuple):
        return type(given)(map(on_host, given))
    if type(given) is dict:
        return {key: on_host(each) for key, each in given.items()}
    if type(given) is not Array:
        return given
    return given.to_numpy()[()] if given._is_element else numpy.asarray(given)


def _concerns_their_memory(function: Any, arguments: tuple[Any, ...]) -> bool:
    """Whether it writes to one of NumPy's arrays, or asks where that lies."""
    if function in (numpy.may_share_memory, numpy.shares_memory):
        return numpy.ndarray in map(type, arguments)

    writers = numpy.fill_diagonal, numpy.place, numpy.put, numpy.put_along_axis, numpy.putmask
    return function in writers and numpy.ndarray in map(type, arguments[:1])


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

    if _concerns_their_memory(function, arguments):
        return function(*on_host(arguments), **on_host(keywords))
    if function is numpy.broadcast_arrays:
        return _broadcast_each(*arguments, **keywords)

    own = inspect.unwrap(_counterpart(function))  # It must not leave the call to NumPy again.
    if _takes_like(own):
        keywords = {**keywords, "like": like}
    return own(*arguments, **keywords)


def call_ufunc(
    function: numpy.ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    outs = keywords.get("out", ())
    if method == "at" and isinstance(inputs[0], numpy.ndarray):
        return function.at(*on_host(inputs))
    if method == "__call__" and _is_left_to_numpy(inputs, outs):
        return function(*on_host(inputs), **on_host(keywords))

    for each in (*inputs, *outs):
        if not _is_known(type(each)) and hasattr(each, "__array_ufunc__"):
            return NotImplemented

    own = _counterpart(function)
    if function.signature and "out" in keywords:
        (keywords["out"],) = keywords["out"]
    return (own if method == "__call__" else getattr(own, method))(*inputs, **keywords)
