"""Other shapes and orders of the same elements. These are views, where NumPy's are."""

from __future__ import annotations

import math
from typing import Any

import lanewise as lw
from lanewise import Array, _pickling

from ._arguments import (
    ArrayLike,
    Axes,
    Ints,
    axes_of,
    axis_of,
    deliver,
    extents,
    integers,
    one_of,
    operand,
    operands,
    viewed,
)
from ._layouts import is_packed
from ._shortcuts import shortcut
from ._types import isscalar


def shape(a: Any) -> tuple[int, ...]:
    return tuple(a.shape if hasattr(a, "shape") else operand(a).shape)


def ndim(a: Any) -> int:
    return int(a.ndim) if hasattr(a, "ndim") else len(shape(a))


def size(a: ArrayLike, axis: Axes = None) -> int:
    x = operand(a)
    return math.prod(x.shape[each] for each in axes_of(x, axis))


def _goes_by_columns(x: Array, order: str | None) -> bool:
    one_of("order", order, None, *"CFA")
    return order == "F" or (order == "A" and not is_packed(x, "C") and is_packed(x, "F"))


@shortcut
def reshape(
    a: ArrayLike, /, shape: Ints, order: str | None = "C", *, copy: bool | None = None
) -> Array:
    x = viewed(a)
    if _goes_by_columns(x, order):
        return lw.reshape(x.T, extents(shape)[::-1], copy=copy).T
    return lw.reshape(x, extents(shape), copy=copy)


def ravel(a: ArrayLike, order: str | None = "C") -> Array:
    x = viewed(a)
    if order == "K":
        x = lw.permute_dims(x, _pickling.axes_in_memory(x) or range(x.ndim))
    elif order != "C" and _goes_by_columns(x, order):
        x = x.T

    flat = lw.ravel(x)  # NumPy's is a view only of elements that follow each other.
    return flat if flat.size < 2 or flat.strides[0] == flat.itemsize else lw.copy(flat)


def resize(a: ArrayLike, new_shape: Ints) -> Array:
    x, wanted = ravel(a), extents(new_shape)
    if x.size == 0 or min(wanted, default=0) < 0:
        return lw.zeros(wanted, dtype=x.dtype, device=x.device)
    return lw.reshape(x[lw.arange(math.prod(wanted), device=x.device) % x.size], wanted)


# Axes


@shortcut
def permute_dims(a: ArrayLike, axes: Axes = None) -> Array:
    return viewed(a).T if axes is None else lw.permute_dims(viewed(a), extents(axes))


transpose = permute_dims


def matrix_transpose(x: ArrayLike, /) -> Array:
    return viewed(x).mT


@shortcut
def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> Array:
    return lw.swapaxes(viewed(a), axis1, axis2)


@shortcut
def moveaxis(a: ArrayLike, source: Ints, destination: Ints) -> Array:
    return lw.moveaxis(viewed(a), source, destination)


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> Array:
    x = viewed(a)
    axis, before = axis_of(x, axis), start if start == x.ndim else axis_of(x, start)
    return lw.moveaxis(x, axis, before - (axis < before))


@shortcut
def expand_dims(a: ArrayLike, axis: Ints) -> Array:
    return lw.expand_dims(viewed(a), axis)


def squeeze(a: ArrayLike, axis: Axes = None) -> Array:
    x = viewed(a)
    if axis is None or (x.ndim == 0 and axis in (0, -1)):
        axis = [i for i, extent in enumerate(x.shape) if extent == 1]
    return deliver(x) if isscalar(a) else lw.squeeze(x, axis)


def _each_padded(arrays: tuple[ArrayLike, ...], *keys: Any) -> Any:
    """Subscripts each array by the key for its number of axes, if there is one."""
    own = [lw.asarray(each) for each in operands(*arrays)]
    padded = tuple(x[keys[x.ndim]] if x.ndim < len(keys) else x for x in own)
    return padded[0] if len(padded) == 1 else padded


def atleast_1d(*arys: ArrayLike) -> Any:
    return _each_padded(arys, None)


def atleast_2d(*arys: ArrayLike) -> Any:
    return _each_padded(arys, (None, None), None)


def atleast_3d(*arys: ArrayLike) -> Any:
    return _each_padded(arys, (None, None, None), (None, ..., None), (..., None))


# Broadcasting and repeating


def broadcast_to(array: ArrayLike, shape: Ints, subok: bool = False) -> Array:
    return lw.broadcast_to(operand(array), shape)


def broadcast_arrays(*args: ArrayLike, subok: bool = False) -> tuple[Array, ...]:
    return lw.broadcast_arrays(*operands(*args))


def broadcast_shapes(*args: Ints) -> tuple[int, ...]:
    return lw.broadcast_shapes(*args)


def tile(A: ArrayLike, reps: Ints) -> Array:
    return lw.tile(operand(A), reps)


def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> Array:
    x = operand(a)
    counts = repeats if type(repeats) is int else integers(repeats, x.device, "repeats")
    return lw.repeat(x if x.ndim else x[None], counts, axis=axis)


# Turning


@shortcut
def flip(m: ArrayLike, axis: Axes = None) -> Array:
    return lw.flip(viewed(m), axis=axis)


def fliplr(m: ArrayLike) -> Array:
    return flip(m, axis_of(operand(m), 1))


def flipud(m: ArrayLike) -> Array:
    return flip(m, axis_of(operand(m), 0))


@shortcut
def roll(a: ArrayLike, shift: Ints, axis: Axes = None) -> Array:
    return lw.roll(operand(a), shift, axis=axis)


def rot90(m: ArrayLike, k: int = 1, axes: tuple[int, int] = (0, 1)) -> Array:
    x = operand(m)
    first, second = axes_of(x, axes)
    for _ in range(k % 4):
        x = lw.swapaxes(lw.flip(x, axis=second), first, second)
    return x[...]
