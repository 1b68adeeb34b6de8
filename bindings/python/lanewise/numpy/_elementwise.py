"""Functions of each element that are no ufuncs."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import lanewise as lw
from lanewise import Array

from . import _ufuncs
from ._arguments import (
    ArrayLike,
    Out,
    as_floats,
    converted,
    deliver,
    is_weak,
    operand,
    operands,
    promoted,
    weak_operands,
)
from ._shortcuts import shortcut


@shortcut
def where(condition: ArrayLike, /, *choices: ArrayLike) -> Any:
    if not choices:
        return lw.nonzero(operand(condition))
    if len(choices) != 2:
        raise ValueError("where takes both x and y, or neither")
    return lw.where(*weak_operands(condition, *choices))


def select(
    condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0
) -> Array:
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise ValueError("select takes a choice for each condition, and at least one")

    *conditions, result = weak_operands(*condlist, *choicelist, default)
    *choices, result = promoted(*conditions[len(condlist) :], result)
    for condition, choice in reversed(list(zip(conditions, choices, strict=False))):
        if lw.result_type(condition) is not lw.bool:
            raise TypeError(f"the conditions must be bool, not {lw.result_type(condition)}")
        result = lw.where(condition, choice, result)
    return result


def piecewise(x: ArrayLike, condlist: Any, funclist: Sequence[Any], *args: Any, **kw: Any) -> Array:
    own = operand(x)
    stacked = converted(operand(condlist, own.device), lw.bool)
    conditions = list(stacked if stacked.ndim > own.ndim else stacked[None])
    if len(funclist) == len(conditions) + 1:
        conditions.append(~functools.reduce(lw.logical_or, conditions))
    if len(funclist) != len(conditions):
        raise ValueError(f"{len(conditions)} conditions take as many functions, or one more")

    result = lw.zeros_like(own)
    for condition, piece in zip(conditions, funclist, strict=True):
        result[condition] = piece(own[condition], *args, **kw) if callable(piece) else piece
    return result


def clip(
    a: ArrayLike,
    a_min: ArrayLike | None = None,
    a_max: ArrayLike | None = None,
    out: Out = None,
    *,
    min: ArrayLike | None = None,
    max: ArrayLike | None = None,
    **keywords: Any,
) -> Array:
    if (min is not None or max is not None) and (a_min is not None or a_max is not None):
        raise ValueError("clip takes either a_min and a_max, or min and max")

    x = operand(a)
    low, high = (min, max) if a_min is None and a_max is None else (a_min, a_max)
    if x.dtype.kind == "f" and {type(low), type(high)} <= {int, float} and not keywords:
        return deliver(lw.clip(x, low, high), out)

    x, *bounds = weak_operands(x, *(each for each in (low, high) if each is not None))
    floats = [each for each in bounds if not is_weak(each) or not isinstance(each, int)]
    x = converted(x, lw.result_type(x, *(bounds if x.dtype is lw.bool else floats)))
    clipped = lw.clip(x, None if low is None else bounds[0], None if high is None else bounds[-1])
    return _ufuncs.minimum(clipped, clipped, out, **keywords) if keywords else deliver(clipped, out)


def round(a: ArrayLike, decimals: int = 0, out: Out = None) -> Array:
    x = operand(a)
    if x.dtype.kind == "c":
        return deliver(lw.make_complex(round(x.real, decimals), round(x.imag, decimals)), out)
    if x.dtype.kind in "iu" and decimals >= 0:
        return deliver(lw.copy(x), out)
    if decimals == 0:
        return deliver(_ufuncs.rint(x), out)

    scale = 10.0 ** abs(decimals)
    rounded = lw.round(x * scale) / scale if decimals > 0 else lw.round(x / scale) * scale
    return deliver(converted(rounded, x.dtype, "unsafe" if x.dtype.kind != "b" else "safe"), out)


around = round


def fix(x: ArrayLike, out: Out = None) -> Array:
    return deliver(lw.trunc(operand(x)), out)


def nan_to_num(
    x: ArrayLike,
    copy: bool = True,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Array:
    own = operand(x)
    if own.dtype.kind == "c":
        parts = (nan_to_num(each, True, nan, posinf, neginf) for each in (own.real, own.imag))
        result = lw.make_complex(*parts)
    elif own.dtype.kind == "f":
        limits = lw.finfo(own.dtype)
        result = lw.where(own == math.inf, limits.max if posinf is None else posinf, own)
        result = lw.where(own == -math.inf, limits.min if neginf is None else neginf, result)
        result = converted(lw.where(lw.isnan(own), nan, result), own.dtype)
    else:
        result = lw.copy(own)
    return deliver(result, None if copy or own._is_element else own)


# Complex numbers


def real(val: ArrayLike) -> Array:
    return operand(val).real


def imag(val: ArrayLike) -> Array:
    return operand(val).imag


def angle(z: ArrayLike, deg: bool = False) -> Array:
    x = operand(z)
    radians = lw.atan2(x.imag if x.dtype.kind == "c" else 0, x.real)
    return deliver(radians * (180 / math.pi) if deg else radians)


def iscomplex(x: ArrayLike) -> Array:
    return deliver(imag(x) != 0)


def isreal(x: ArrayLike) -> Array:
    return deliver(imag(x) == 0)


def real_if_close(a: ArrayLike, tol: float = 100) -> Array:
    x = operand(a)
    if x.dtype.kind != "c":
        return x
    bound = tol * lw.finfo(x.dtype).eps if tol > 1 else tol
    return x.real if lw.all(lw.abs(x.imag) < bound) else x


# Comparisons


def isposinf(x: ArrayLike, out: Out = None) -> Array:
    own = operand(x)
    return deliver(lw.isinf(own) & (own > 0), out)


def isneginf(x: ArrayLike, out: Out = None) -> Array:
    own = operand(x)
    return deliver(lw.isinf(own) & (own < 0), out)


def isclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: ArrayLike = 1e-05,
    atol: ArrayLike = 1e-08,
    equal_nan: bool = False,
) -> Array:
    first, second = weak_operands(a, b)
    return deliver(lw.isclose(first, second, rtol, atol, equal_nan))


def allclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: ArrayLike = 1e-05,
    atol: ArrayLike = 1e-08,
    equal_nan: bool = False,
) -> bool:
    return bool(lw.all(isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    a, b = operands(a1, a2)
    if a.shape != b.shape:
        return False
    return bool(lw.all((a == b) | (lw.isnan(a) & lw.isnan(b)) if equal_nan else a == b))


def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    a, b = operands(a1, a2)
    pairs = zip(a.shape[::-1], b.shape[::-1], strict=False)
    return all(m == n or 1 in (m, n) for m, n in pairs) and bool(lw.all(a == b))


# Special functions


def sinc(x: ArrayLike) -> Array:
    turned = as_floats(operand(x)) * math.pi
    return deliver(lw.where(turned == 0, 1, lw.sin(turned) / turned))


# Up to this magnitude I0 is its power series, and from there on its asymptotic one. Both have
# positive terms, of which so many give the accuracy of float64.
_I0_THRESHOLD, _I0_POWER_TERMS, _I0_ASYMPTOTIC_TERMS = 20, 36, 26


def i0(x: ArrayLike) -> Array:
    own = as_floats(operand(x))
    if own.dtype.kind == "c":
        raise TypeError(f"i0 takes real numbers, not {own.dtype}")

    size = lw.abs(converted(own, lw.result_type(own, lw.float32)))
    square, inverse = size * size / 4, 1 / (8 * size)
    near = far = lw.ones_like(size)
    for k in range(_I0_POWER_TERMS, 0, -1):
        near = 1 + near * square * (1 / k**2)
    for k in range(_I0_ASYMPTOTIC_TERMS, 0, -1):
        far = 1 + far * inverse * ((2 * k - 1) ** 2 / k)

    far *= lw.exp(size) / lw.sqrt(2 * math.pi * size)
    return converted(lw.where(size <= _I0_THRESHOLD, near, far), own.dtype)
