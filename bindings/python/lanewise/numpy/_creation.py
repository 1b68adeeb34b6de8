"""New arrays, and copies."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy

import lanewise as lw
from lanewise import Array, _pickling
from lanewise._placing import forbid_copy

from ._arguments import (
    ArrayLike,
    DeviceLike,
    DTypeLike,
    Ints,
    as_floats,
    converted,
    deliver,
    extents,
    is_weak,
    listed,
    one_of,
    operand,
    operands,
    promoted,
)
from ._layouts import is_packed
from ._shortcuts import shortcut

# Of other objects


def array(
    object: Any,
    dtype: DTypeLike = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    like: Array | None = None,
) -> Array:
    x = asarray(object, dtype, order, copy=copy, like=like)
    return x[(None,) * (ndmin - x.ndim)] if ndmin > x.ndim else x


def asarray(
    a: Any,
    dtype: DTypeLike = None,
    order: str | None = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
    like: Array | None = None,
) -> Array:
    is_unchanged = dtype is None and order is None and device is None and like is None and not copy
    if is_unchanged and type(a) is Array and a.writable and not a._is_element:
        return a

    try:
        x = lw.asarray(listed(a), dtype=dtype, device=_device(device, like), copy=copy and None)
    except TypeError:
        if dtype is None or not isinstance(a, list | tuple | str):
            raise
        # NumPy reads numbers from text, and None as NaN.
        x = lw.asarray(numpy.array(a, lw.dtype(dtype), copy=copy), device=_device(device, like))

    if order is not None and order not in ("K", "A") and not is_packed(x, order):
        forbid_copy(copy, f"the elements are not in the order {order!r}")
        return _copy_in_order(x, order)

    is_shared = isinstance(a, Array) or hasattr(a, "__dlpack__")
    return _copy_in_order(x, order or "K") if copy and is_shared else x


asanyarray = asarray


def ascontiguousarray(a: Any, dtype: DTypeLike = None, *, like: Array | None = None) -> Array:
    return array(a, dtype, copy=None, order="C", ndmin=1, like=like)


def asfortranarray(a: Any, dtype: DTypeLike = None, *, like: Array | None = None) -> Array:
    return array(a, dtype, copy=None, order="F", ndmin=1, like=like)


def copy(a: ArrayLike, order: str | None = "K", subok: bool = False) -> Array:
    return _copy_in_order(operand(a), order or "K")


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    return lw.astype(x, dtype or float, copy=copy, device=_device(device, None))


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    return lw.from_dlpack(x, device=_device(device, None), copy=copy)


def _device(device: DeviceLike, like: Array | None) -> DeviceLike:
    if device is None and isinstance(like, Array):
        return like.device
    return "host" if device == "cpu" else device


def _copy_in_order(x: Array, order: str) -> Array:
    one_of("order", order, *"CFAK")
    if order == "F" or (order == "A" and not is_packed(x, "C") and is_packed(x, "F")):
        return lw.copy(x.T).T
    return _pickling.duplicate(x) if order == "K" and x.ndim > 1 else lw.copy(x)


# Of one value


def _made_in_order(make: Callable[..., Array], shape: Ints, order: str, **keywords: Any) -> Array:
    one_of("order", order, "C", "F")
    return make(shape, **keywords) if order == "C" else make(extents(shape)[::-1], **keywords).T


@shortcut
def empty(
    shape: Ints,
    dtype: DTypeLike = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    return _made_in_order(lw.empty, shape, order, dtype=dtype, device=_device(device, like))


@shortcut
def zeros(
    shape: Ints,
    dtype: DTypeLike = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    return _made_in_order(lw.zeros, shape, order, dtype=dtype, device=_device(device, like))


@shortcut
def ones(
    shape: Ints,
    dtype: DTypeLike = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    return _made_in_order(lw.ones, shape, order, dtype=dtype, device=_device(device, like))


def full(
    shape: Ints,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    device = _device(device, like)
    if is_weak(fill_value) and dtype is None and order == "C":
        return lw.full(shape, fill_value, device=device)

    one_of("order", order, "C", "F")
    filling = lw.asarray(fill_value, dtype=dtype, device=device)
    return _copy_in_order(lw.broadcast_to(filling, shape), order)


def _like(
    a: ArrayLike, dtype: DTypeLike, order: str, shape: Ints | None, device: DeviceLike
) -> dict[str, Any]:
    x = operand(a)
    one_of("order", order, *"CFAK")
    is_column_major = order == "A" and not is_packed(x, "C") and is_packed(x, "F")
    return {
        "shape": x.shape if shape is None else shape,
        "dtype": x.dtype if dtype is None else dtype,
        "order": "F" if order == "F" or is_column_major else "C",
        "device": x.device if device is None else device,
    }


@shortcut
def empty_like(
    prototype: ArrayLike,
    /,
    dtype: DTypeLike = None,
    order: str = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    return empty(**_like(prototype, dtype, order, shape, device))


@shortcut
def zeros_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    return zeros(**_like(a, dtype, order, shape, device))


@shortcut
def ones_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    return ones(**_like(a, dtype, order, shape, device))


def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: str = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    return full(fill_value=fill_value, **_like(a, dtype, order, shape, device))


# Ranges


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = None,
    dtype: DTypeLike = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    if start is None and stop is not None:
        start = 0
    step = 1 if step is None else step
    return lw.arange(start, stop, step, dtype=dtype, device=_device(device, like))


def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Any:
    if operator.index(num) < 0:
        raise ValueError(f"the number of samples cannot be negative, as {num} is")
    is_plain = axis == 0 and not retstep and (dtype is None or lw.dtype(dtype) is lw.float64)
    if is_plain and isinstance(start, int | float) and isinstance(stop, int | float):
        return lw.linspace(
            start, stop, num, dtype=dtype, endpoint=endpoint, device=_device(device, None)
        )
    if device is not None:
        start = asarray(start, device=device)

    first, last = lw.broadcast_arrays(*map(as_floats, promoted(start, stop)))
    intervals = num - 1 if endpoint else num
    step = (last - first) / intervals if intervals > 0 else lw.full_like(first, lw.nan)

    counts = lw.reshape(lw.arange(num, device=first.device), (num,) + (1,) * first.ndim)
    samples = converted(counts, first.dtype) * (step if intervals > 0 else last - first) + first
    if endpoint and num > 1:
        samples = lw.where(counts == intervals, last, samples)
    if dtype is not None and lw.dtype(dtype).kind in "iu":
        samples = lw.floor(samples)

    samples = converted(lw.moveaxis(samples, 0, axis), dtype)
    return (samples, deliver(step)) if retstep else samples


def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: ArrayLike = 10.0,
    dtype: DTypeLike = None,
    axis: int = 0,
) -> Array:
    if is_weak(base):
        return converted(lw.pow(base, linspace(start, stop, num, endpoint, axis=axis)), dtype)

    first, last, bases = lw.broadcast_arrays(*promoted(start, stop), operand(base))
    powers = lw.pow(bases, linspace(first, last, num, endpoint))
    return converted(lw.moveaxis(powers, 0, axis), dtype)


def geomspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike = None,
    axis: int = 0,
) -> Array:
    first, last, _ = lw.broadcast_arrays(*promoted(*operands(start, stop, 1.0)))
    if lw.any((first == 0) | (last == 0)):
        raise ValueError("a geometric sequence cannot start or end at zero")

    sign = lw.sign(first)
    samples = logspace(lw.log10(first / sign), lw.log10(last / sign), num, endpoint) * sign
    samples[:1] = first
    if endpoint and num > 1:
        samples[-1] = last
    return converted(lw.moveaxis(samples, 0, axis), dtype)


# Matrices


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    return asarray(lw.eye(N, M, k=k, dtype=dtype, device=_device(device, like)), order=order)


def identity(n: int, dtype: DTypeLike = None, *, like: Array | None = None) -> Array:
    return eye(n, dtype=dtype, like=like)


def tri(
    N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = None, *, like: Array | None = None
) -> Array:
    return lw.tril(ones((N, N if M is None else M), dtype, like=like), k=k)
