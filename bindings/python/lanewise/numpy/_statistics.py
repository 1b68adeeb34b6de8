"""Means, spreads and quantiles."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import lanewise as lw
from lanewise import Array

from ._arguments import (
    ArrayLike,
    Axes,
    DTypeLike,
    Out,
    as_floats,
    axes_of,
    converted,
    deliver,
    mask_for,
    operand,
    operands,
    refuse,
)
from ._shortcuts import shortcut_to_value

# Means


def _counted(x: Array, where: ArrayLike, skips_nans: bool) -> Array:
    mask = lw.broadcast_to(mask_for(x, where), x.shape)
    return mask & ~lw.isnan(x) if skips_nans else mask


def _mean_of(x: Array, mask: Array, axis: Axes, keepdims: bool, correction: float = 0) -> Array:
    """Of floats."""
    wide = lw.result_type(x, lw.float32)
    total = lw.sum(lw.where(mask, x, 0), axis=axis, keepdims=keepdims, dtype=wide)
    count = converted(lw.sum(mask, axis=axis, keepdims=keepdims), lw.finfo(wide).dtype)
    return converted(total / lw.maximum(count - correction, 0), x.dtype)


def _mean(
    a: ArrayLike, axis: Axes, dtype: DTypeLike, keepdims: bool, where: ArrayLike, skips_nans: bool
) -> Array:
    x = converted(operand(a), dtype)
    if dtype is not None and x.dtype.kind not in "fc":
        mask = _counted(x, where, False)
        total = lw.sum(x * mask, axis=axis, keepdims=keepdims, dtype=dtype)
        return converted(total / lw.sum(mask, axis=axis, keepdims=keepdims), dtype)

    x = as_floats(x)
    if where is True:
        return converted(
            (lw.nanmean if skips_nans else lw.mean)(x, axis=axis, keepdims=keepdims), dtype
        )
    return converted(_mean_of(x, _counted(x, where, skips_nans), axis, keepdims), dtype)


@shortcut_to_value
def mean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> Array:
    return deliver(_mean(a, axis, dtype, keepdims, where, False), out, "unsafe")


def nanmean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> Array:
    return deliver(_mean(a, axis, dtype, keepdims, where, True), out, "unsafe")


def average(
    a: ArrayLike,
    axis: Axes = None,
    weights: ArrayLike | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    x = operand(a)
    if weights is None:
        result = mean(x, axis=axis, keepdims=keepdims)
        total = lw.full_like(result, x.size // max(result.size, 1))
        return (result, deliver(total)) if returned else result

    own = _weights_along(x, operand(weights, x.device), axis)
    dtype = lw.result_type(as_floats(x), own)
    total = lw.sum(own, axis=axis, keepdims=keepdims, dtype=dtype)
    if lw.any(total == 0):
        raise ZeroDivisionError("the weights add up to zero")

    result = deliver(lw.sum(converted(x, dtype) * own, axis=axis, keepdims=keepdims) / total)
    return (result, deliver(lw.copy(lw.broadcast_to(total, result.shape)))) if returned else result


def _weights_along(x: Array, weights: Array, axis: Axes) -> Array:
    if weights.shape == x.shape:
        return weights
    if axis is None:
        raise TypeError(f"weights of the shape {weights.shape} need an axis in {x.shape}")

    axes = axes_of(x, axis)
    if weights.shape != tuple(x.shape[each] for each in axes):
        raise ValueError(f"weights of the shape {weights.shape} do not fit {axes} of {x.shape}")
    return lw.moveaxis(weights[(..., *[None] * (x.ndim - len(axes)))], range(len(axes)), axes)


# Spreads


def _variance(
    a: ArrayLike,
    axis: Axes,
    dtype: DTypeLike,
    ddof: float,
    keepdims: bool,
    where: ArrayLike,
    centre: ArrayLike | None,
    correction: float | None,
    skips_nans: bool,
) -> Array:
    if correction is not None and ddof != 0:
        raise ValueError("give either `ddof` or `correction`")
    if dtype is not None and lw.dtype(dtype).kind not in "fc":
        raise NotImplementedError(f"a variance is computed in floats, not in {lw.dtype(dtype)}")

    x, correction = as_floats(operand(a)), ddof if correction is None else correction
    x = converted(x, None if dtype is None else lw.result_type(x, dtype))
    if where is True and centre is None and x.dtype.kind == "f":
        plain = lw.nanvar if skips_nans else lw.var
        return converted(plain(x, axis=axis, correction=correction, keepdims=keepdims), dtype)

    mask = _counted(x, where, skips_nans)
    offsets = lw.abs(x - (_mean_of(x, mask, axis, True) if centre is None else centre))
    variance = _mean_of(offsets * offsets, mask, axis, keepdims, correction)
    return converted(variance, x.real.dtype if dtype is None and skips_nans else dtype)


@shortcut_to_value
def var(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike | None = None,
    correction: float | None = None,
) -> Array:
    variance = _variance(a, axis, dtype, ddof, keepdims, where, mean, correction, False)
    return deliver(variance, out, "unsafe")


@shortcut_to_value
def std(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike | None = None,
    correction: float | None = None,
) -> Array:
    variance = _variance(a, axis, dtype, ddof, keepdims, where, mean, correction, False)
    return deliver(lw.sqrt(variance), out, "unsafe")


def nanvar(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike | None = None,
    correction: float | None = None,
) -> Array:
    variance = _variance(a, axis, dtype, ddof, keepdims, where, mean, correction, True)
    return deliver(variance, out, "unsafe")


def nanstd(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike | None = None,
    correction: float | None = None,
) -> Array:
    variance = _variance(a, axis, dtype, ddof, keepdims, where, mean, correction, True)
    return deliver(lw.sqrt(variance), out, "unsafe")


def cov(
    m: ArrayLike,
    y: ArrayLike | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: ArrayLike | None = None,
    aweights: ArrayLike | None = None,
    *,
    dtype: DTypeLike = None,
) -> Array:
    x, other = (operand(m), None) if y is None else operands(m, y)
    return lw.cov(x, other, rowvar, bias, ddof, fweights, aweights, dtype=dtype)


def corrcoef(
    x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, *, dtype: DTypeLike = None
) -> Array:
    own, other = (operand(x), None) if y is None else operands(x, y)
    return deliver(lw.corrcoef(own, other, rowvar, dtype=dtype))


# Quantiles. `overwrite_input` allows what is never needed.


def median(
    a: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    return deliver(lw.median(operand(a), axis=axis, keepdims=keepdims), out, "unsafe")


def nanmedian(
    a: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    return deliver(lw.nanmedian(operand(a), axis=axis, keepdims=keepdims), out, "unsafe")


def _quantiles(
    find: Callable[..., Array],
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes,
    out: Out,
    method: str,
    keepdims: bool,
    weights: ArrayLike | None,
) -> Array:
    refuse(find.__name__, weights=weights)
    return deliver(find(operand(a), q, axis=axis, method=method, keepdims=keepdims), out, "unsafe")


def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    return _quantiles(lw.quantile, a, q, axis, out, method, keepdims, weights)


def percentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    return _quantiles(lw.percentile, a, q, axis, out, method, keepdims, weights)


def nanquantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    return _quantiles(lw.nanquantile, a, q, axis, out, method, keepdims, weights)


def nanpercentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Out = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    return _quantiles(lw.nanpercentile, a, q, axis, out, method, keepdims, weights)
