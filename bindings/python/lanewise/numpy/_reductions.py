"""Reductions and running totals, and their forms that leave NaNs out."""

from __future__ import annotations

from collections.abc import Callable

import lanewise as lw
from lanewise import Array

from . import _ufuncs
from ._arguments import (
    ArrayLike,
    Axes,
    DTypeLike,
    Out,
    deliver,
    flat_unless,
    operand,
)
from ._shapes import atleast_1d
from ._shortcuts import shortcut, shortcut_to_value


def _filled(a: ArrayLike, filling: bool) -> Array:
    """With 0 or 1 for each NaN."""
    x = operand(a)
    return lw.where(lw.isnan(x), filling, x) if x.dtype.kind in "fc" else x


# Sums and products


@shortcut_to_value
def sum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    return _ufuncs.add.reduce(a, axis, dtype, out, keepdims, initial, where)


@shortcut_to_value
def prod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    return _ufuncs.multiply.reduce(a, axis, dtype, out, keepdims, initial, where)


def nansum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    return sum(_filled(a, False), axis, dtype, out, keepdims, initial, where)


def nanprod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    return prod(_filled(a, True), axis, dtype, out, keepdims, initial, where)


@shortcut
def cumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Out = None
) -> Array:
    x, axis = flat_unless(operand(a), axis)
    return deliver(lw.cumsum(x, axis=axis, dtype=dtype), out, "unsafe")


@shortcut
def cumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Out = None
) -> Array:
    x, axis = flat_unless(operand(a), axis)
    return deliver(lw.cumprod(x, axis=axis, dtype=dtype), out, "unsafe")


def nancumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Out = None
) -> Array:
    return cumsum(_filled(a, False), axis, dtype, out)


def nancumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Out = None
) -> Array:
    return cumprod(_filled(a, True), axis, dtype, out)


def cumulative_sum(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    out: Out = None,
    include_initial: bool = False,
) -> Array:
    totals = lw.cumulative_sum(
        atleast_1d(x), axis=axis, dtype=dtype, include_initial=include_initial
    )
    return deliver(totals, out, "unsafe")


def cumulative_prod(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    out: Out = None,
    include_initial: bool = False,
) -> Array:
    totals = lw.cumulative_prod(
        atleast_1d(x), axis=axis, dtype=dtype, include_initial=include_initial
    )
    return deliver(totals, out, "unsafe")


# Truths


@shortcut_to_value
def all(
    a: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> Array:
    return _ufuncs.logical_and.reduce(a, axis, None, out, keepdims, None, where)


@shortcut_to_value
def any(
    a: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> Array:
    return _ufuncs.logical_or.reduce(a, axis, None, out, keepdims, None, where)


@shortcut_to_value
def count_nonzero(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return sum(operand(a) != 0, axis, None, None, keepdims)


# Extremes


@shortcut_to_value
def max(
    a: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    return _ufuncs.maximum.reduce(a, axis, None, out, keepdims, initial, where)


@shortcut_to_value
def min(
    a: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    return _ufuncs.minimum.reduce(a, axis, None, out, keepdims, initial, where)


amax = max
amin = min


def nanmax(
    a: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    if initial is None and where is True:
        return deliver(lw.nanmax(operand(a), axis=axis, keepdims=keepdims), out, "unsafe")
    return _ufuncs.fmax.reduce(a, axis, None, out, keepdims, initial, where)


def nanmin(
    a: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    if initial is None and where is True:
        return deliver(lw.nanmin(operand(a), axis=axis, keepdims=keepdims), out, "unsafe")
    return _ufuncs.fmin.reduce(a, axis, None, out, keepdims, initial, where)


def ptp(a: ArrayLike, axis: Axes = None, out: Out = None, keepdims: bool = False) -> Array:
    x = operand(a)
    return deliver(max(x, axis, None, keepdims) - min(x, axis, None, keepdims), out)


def _index_by(
    find: Callable[..., Array], a: ArrayLike, axis: int | None, out: Out, keepdims: bool
) -> Array:
    x = operand(a)
    axis = None if x.ndim == 0 and axis in (0, -1) else axis
    return deliver(find(x, axis=axis, keepdims=keepdims), out)


@shortcut_to_value
def argmax(
    a: ArrayLike, axis: int | None = None, out: Out = None, *, keepdims: bool = False
) -> Array:
    return _index_by(lw.argmax, a, axis, out, keepdims)


@shortcut_to_value
def argmin(
    a: ArrayLike, axis: int | None = None, out: Out = None, *, keepdims: bool = False
) -> Array:
    return _index_by(lw.argmin, a, axis, out, keepdims)


def nanargmax(
    a: ArrayLike, axis: int | None = None, out: Out = None, *, keepdims: bool = False
) -> Array:
    return _index_by(lw.nanargmax, a, axis, out, keepdims)


def nanargmin(
    a: ArrayLike, axis: int | None = None, out: Out = None, *, keepdims: bool = False
) -> Array:
    return _index_by(lw.nanargmin, a, axis, out, keepdims)
