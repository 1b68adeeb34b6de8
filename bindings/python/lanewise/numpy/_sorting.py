"""Sorts and searches. Every sort is stable, which suits each `kind`."""

from __future__ import annotations

from typing import Any

import lanewise as lw
from lanewise import Array

from ._arguments import (
    ArrayLike,
    Ints,
    axis_of,
    converted,
    deliver,
    flat_unless,
    one_of,
    operand,
    operands,
    refuse,
)
from ._shortcuts import shortcut

_KINDS = None, "quicksort", "mergesort", "heapsort", "stable"


@shortcut
def sort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
) -> Array:
    refuse("sort", order=order)
    one_of("kind", kind, *_KINDS)
    x = lw.ravel(operand(a)) if axis is None else operand(a)
    axis = axis_of(x, axis or 0)
    if x.dtype.kind == "c":
        return lw.take_along_axis(x, argsort(x, axis), axis=axis)
    return lw.sort(x, axis=axis)


def argsort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
) -> Array:
    refuse("argsort", order=order)
    one_of("kind", kind, *_KINDS)
    x, axis = flat_unless(operand(a), axis)
    return lexsort([x], axis) if x.dtype.kind == "c" else lw.argsort(x, axis=axis)


def sort_complex(a: ArrayLike) -> Array:
    x = sort(a)
    is_narrow = x.dtype is lw.complex64 or (x.dtype.kind in "iu" and x.dtype.itemsize <= 2)
    return converted(x, lw.complex64 if is_narrow else lw.complex128)


def lexsort(keys: Any, axis: int = -1) -> Array:
    own = operands(*keys)
    real_keys = [(key.imag, key.real) if key.dtype.kind == "c" else (key,) for key in own]
    return lw.lexsort([each for parts in real_keys for each in parts], axis)


def partition(
    a: ArrayLike, kth: Ints, axis: int | None = -1, kind: str = "introselect", order: Any = None
) -> Array:
    refuse("partition", order=order)
    one_of("kind", kind, "introselect")
    return lw.partition(operand(a), kth, axis=axis)


def argpartition(
    a: ArrayLike, kth: Ints, axis: int | None = -1, kind: str = "introselect", order: Any = None
) -> Array:
    refuse("argpartition", order=order)
    one_of("kind", kind, "introselect")
    return lw.argpartition(operand(a), kth, axis=axis)


def searchsorted(
    a: ArrayLike, v: ArrayLike, side: Any = "left", sorter: ArrayLike | None = None
) -> Array:
    table, values = operands(a, v)
    return deliver(lw.searchsorted(table, values, side=side, sorter=sorter))


def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Array:
    values, edges = operands(x, bins)
    side = "left" if right else "right"
    if edges.ndim != 1:
        raise ValueError(f"the bins must be 1-d, not of the shape {edges.shape}")
    if not lw.any(edges[1:] < edges[:-1]):
        return searchsorted(edges, values, side)
    if lw.any(edges[1:] > edges[:-1]):
        raise ValueError("the bins must ascend or descend")
    return len(edges) - searchsorted(edges[::-1], values, side)
