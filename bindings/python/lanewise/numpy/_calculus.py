"""Differences, integrals, interpolation and convolution of samples, and windows for them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import lanewise as lw
from lanewise import Array

from ._arguments import (
    ArrayLike,
    Axes,
    axis_of,
    converted,
    deliver,
    is_weak,
    laid_along,
    operand,
    operands,
    part,
)
from ._elementwise import i0
from ._shapes import atleast_1d


def diff(
    a: ArrayLike,
    n: int = 1,
    axis: int = -1,
    prepend: ArrayLike | None = None,
    append: ArrayLike | None = None,
) -> Array:
    x = operand(a)
    if n == 0:
        return x

    axis = axis_of(x, axis)
    edge = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
    parts = [operand(each, x.device) for each in (prepend, x, append) if each is not None]
    if len(parts) > 1:
        x = lw.concat([p if p.ndim else lw.broadcast_to(p, edge) for p in parts], axis=axis)
    return lw.diff(x, axis=axis, n=n)


def ediff1d(
    ary: ArrayLike, to_end: ArrayLike | None = None, to_begin: ArrayLike | None = None
) -> Array:
    x = lw.ravel(operand(ary))
    parts = [each for each in (to_begin, x[1:] - x[:-1], to_end) if each is not None]
    own = [converted(operand(each, x.device), x.dtype, "same_kind") for each in parts]
    return lw.concat(own, axis=None)


def gradient(f: ArrayLike, *varargs: ArrayLike, axis: Axes = None, edge_order: int = 1) -> Any:
    return lw.gradient(operand(f), *varargs, axis=axis, edge_order=edge_order)


def trapezoid(y: ArrayLike, x: ArrayLike | None = None, dx: Any = 1.0, axis: int = -1) -> Array:
    heights = operand(y)
    axis = axis_of(heights, axis)
    if x is not None:
        places = operand(x, heights.device)
        is_line = places.ndim == 1
        dx = diff(
            laid_along(places, axis, heights.ndim) if is_line else places, 1, axis - heights.ndim
        )

    areas = dx * (part(heights, axis, 1, None) + part(heights, axis, -1)) / 2.0
    return deliver(lw.sum(areas, axis=axis - heights.ndim))


def interp(
    x: ArrayLike,
    xp: ArrayLike,
    fp: ArrayLike,
    left: ArrayLike | None = None,
    right: ArrayLike | None = None,
    period: float | None = None,
) -> Array:
    places, knots, values = operands(x, xp, fp)
    values = converted(values, lw.result_type(values, lw.asarray(0.0, device=values.device)))
    return deliver(lw.interp(places, knots, values, left, right, period))


def convolve(a: ArrayLike, v: ArrayLike, mode: Any = "full") -> Array:
    signal, kernel = atleast_1d(a, v)
    return lw.convolve(signal, kernel, mode)


def correlate(a: ArrayLike, v: ArrayLike, mode: Any = "valid") -> Array:
    signal, kernel = operands(a, v)
    return lw.correlate(signal, kernel, mode)


def unwrap(
    p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi
) -> Array:
    x = operand(p)
    x = converted(x, lw.result_type(x, period if is_weak(period) else operand(period)))
    axis, is_whole = axis_of(x, axis), x.dtype.kind in "iu"
    half = period // 2 if is_whole else period / 2

    steps = lw.diff(x, axis=axis)
    wrapped = (steps + half) % period - half
    if not is_whole or period % 2 == 0:
        wrapped = lw.where((wrapped == -half) & (steps > 0), half, wrapped)

    is_smooth = lw.abs(steps) < (period / 2 if discont is None else discont)
    result = lw.copy(x)
    later = part(result, axis, 1, None)
    later[...] = later + lw.cumsum(lw.where(is_smooth, 0, wrapped - steps), axis=axis)
    return result


# Windows


def _window(length: int, shape: Callable[[Array], Array]) -> Array:
    """`shape` is given places from -1 to 1."""
    if length < 2:
        return lw.ones(max(length, 0))
    return shape(lw.arange(1 - length, length, 2) / (length - 1))


def bartlett(M: int) -> Array:
    return _window(M, lambda t: 1 - lw.abs(t))


def blackman(M: int) -> Array:
    return _window(M, lambda t: 0.42 + 0.5 * lw.cos(math.pi * t) + 0.08 * lw.cos(2 * math.pi * t))


def hamming(M: int) -> Array:
    return _window(M, lambda t: 0.54 + 0.46 * lw.cos(math.pi * t))


def hanning(M: int) -> Array:
    return _window(M, lambda t: 0.5 + 0.5 * lw.cos(math.pi * t))


def kaiser(M: int, beta: float) -> Array:
    return _window(M, lambda t: i0(beta * lw.sqrt(1 - t * t)) / i0(beta))
