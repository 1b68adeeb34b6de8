"""Joining arrays, splitting them, and adding or removing parts."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Sequence
from typing import Any

import lanewise as lw
from lanewise import Array

from ._arguments import (
    ArrayLike,
    Axes,
    Casting,
    DTypeLike,
    Out,
    axes_of,
    axis_of,
    converted,
    counting,
    deliver,
    flat_unless,
    integers,
    one_of,
    operand,
    operands,
    part,
)
from ._shapes import atleast_1d, atleast_2d, atleast_3d
from ._shortcuts import shortcut

Arrays = Sequence[ArrayLike] | Array


def _parts(arrays: Arrays, out: Out, dtype: DTypeLike, casting: Casting) -> list[Array]:
    if not hasattr(arrays, "__getitem__"):
        raise TypeError(f"the arrays to join are a sequence, not a {type(arrays).__name__}")
    if out is not None and dtype is not None:
        raise TypeError("give either `out` or `dtype`")
    return [converted(each, dtype, casting) for each in operands(*arrays)]


@shortcut
def concat(
    arrays: Arrays,
    /,
    axis: int | None = 0,
    out: Out = None,
    *,
    dtype: DTypeLike = None,
    casting: Casting = "same_kind",
) -> Array:
    return deliver(lw.concat(_parts(arrays, out, dtype, casting), axis=axis), out, casting)


concatenate = concat


@shortcut
def stack(
    arrays: Arrays,
    axis: int = 0,
    out: Out = None,
    *,
    dtype: DTypeLike = None,
    casting: Casting = "same_kind",
) -> Array:
    return deliver(lw.stack(_parts(arrays, out, dtype, casting), axis=axis), out, casting)


@shortcut
def vstack(tup: Arrays, *, dtype: DTypeLike = None, casting: Casting = "same_kind") -> Array:
    return lw.vstack(_parts(tup, None, dtype, casting))


@shortcut
def hstack(tup: Arrays, *, dtype: DTypeLike = None, casting: Casting = "same_kind") -> Array:
    return lw.hstack(_parts(tup, None, dtype, casting))


def dstack(tup: Arrays) -> Array:
    return lw.concat([atleast_3d(each) for each in operands(*tup)], axis=2)


def column_stack(tup: Arrays) -> Array:
    return lw.concat([x if x.ndim > 1 else atleast_2d(x).T for x in operands(*tup)], axis=1)


def block(arrays: Any) -> Array:
    def leaves(given: Any, depth: int) -> list[tuple[Any, int]]:
        if isinstance(given, tuple):
            raise TypeError("the blocks are arranged by lists, not by tuples")
        if not isinstance(given, list):
            return [(given, depth)]
        if not given:
            raise ValueError("a list of blocks cannot be empty")
        return [leaf for each in given for leaf in leaves(each, depth + 1)]

    found, depths = zip(*leaves(arrays, 0), strict=True)
    if len(set(depths)) > 1:
        raise ValueError("the blocks are not all nested equally deep")

    own = operands(*found)
    ndim = max(depths[0], *(each.ndim for each in own))
    padded = (each[(None,) * (ndim - each.ndim) + (...,)] for each in own)

    def joined(given: Any, axis: int) -> Array:
        if axis == 0:
            return next(padded)
        return lw.concat([joined(each, axis + 1) for each in given], axis=axis)

    return lw.copy(joined(arrays, -depths[0]))


# Splitting


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    return tuple(lw.moveaxis(x, axis_of(operand(x), axis), 0))


def _is_count(given: Any) -> bool:
    return not isinstance(given, Sequence) and getattr(given, "ndim", 0) == 0


def array_split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    x = operand(ary)
    axis = axis_of(x, axis)
    if not _is_count(indices_or_sections):
        cuts = integers(indices_or_sections, x.device).tolist()
    elif (count := int(indices_or_sections)) > 0:
        least, longer = divmod(x.shape[axis], count)
        cuts = [i * least + min(i, longer) for i in range(1, count)]
    else:
        raise ValueError(f"an array cannot be split into {count} sections")
    return [part(x, axis, *bounds) for bounds in itertools.pairwise([0, *cuts, None])]


def split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    parts = array_split(ary, indices_or_sections, axis)
    if _is_count(indices_or_sections) and parts[0].shape[axis] != parts[-1].shape[axis]:
        raise ValueError(f"the axis does not split into {indices_or_sections} equal sections")
    return parts


def hsplit(ary: ArrayLike, indices_or_sections: Any) -> list[Array]:
    return split(ary, indices_or_sections, 1 if operand(ary).ndim > 1 else 0)


def vsplit(ary: ArrayLike, indices_or_sections: Any) -> list[Array]:
    if operand(ary).ndim < 2:
        raise ValueError("vsplit takes an array of two or more axes")
    return split(ary, indices_or_sections, 0)


def dsplit(ary: ArrayLike, indices_or_sections: Any) -> list[Array]:
    return split(ary, indices_or_sections, 2)


# Adding and removing


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> Array:
    return lw.concat(operands(arr, values), axis=axis)


def _places_of(obj: Any, x: Array, length: int) -> Array:
    """Of a slice, a mask or indices."""
    if isinstance(obj, slice):
        return counting(length, x)[obj]

    given = operand(obj, x.device)
    return lw.flatnonzero(given) if given.dtype is lw.bool else integers(obj, x.device)


def delete(arr: ArrayLike, obj: Any, axis: int | None = None) -> Array:
    x, axis = flat_unless(operand(arr), axis)
    length = x.shape[axis]
    if isinstance(obj, int) and not isinstance(obj, bool):
        place = range(length)[obj]
        return lw.concat([part(x, axis, place), part(x, axis, place + 1, None)], axis=axis)

    given = None if isinstance(obj, slice) else operand(obj, x.device)
    if given is not None and given.dtype is lw.bool and given.shape != (length,):
        raise ValueError(f"a mask of the shape {given.shape} does not fit an extent of {length}")

    stays = lw.ones(length, dtype=lw.bool, device=x.device)
    stays[_places_of(obj, x, length)] = False
    return lw.filter(x, stays, axis=axis)


def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: int | None = None) -> Array:
    x, axis = flat_unless(operand(arr), axis)
    length = x.shape[axis]
    places = _places_of(obj, x, length)
    if places.ndim > 1:
        raise ValueError("the places to insert at are one index, or a 1-d array of them")
    if lw.any((places < -length) | (places > length)):
        raise IndexError(f"a place to insert at is out of range for an axis of extent {length}")

    added = lw.asarray(values, dtype=x.dtype, device=x.device)
    added = added[(None,) * (x.ndim - added.ndim) + (...,)]
    if places.ndim == 0:
        added = lw.moveaxis(added, 0, axis)
    count = added.shape[axis] if places.size == 1 else places.size
    added = lw.broadcast_to(added, (*x.shape[:axis], count, *x.shape[axis + 1 :]))

    # A stable sort puts each new row before the old one whose place it has.
    places = lw.broadcast_to(lw.where(places < 0, places + length, places), count)
    order = lw.argsort(lw.concat([places, counting(length, x)]))
    return lw.take(lw.concat([added, x], axis=axis), order, axis=axis)


def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Axes = None) -> Array:
    x, ends = operand(filt), trim.lower()
    one_of("trim", ends, "fb", "bf", "f", "b")
    is_set = x != 0
    for along in axes_of(x, axis):
        others = [each for each in range(x.ndim) if each != along]
        kept = lw.flatnonzero(lw.any(is_set, axis=others))
        start = operator.index(kept[0]) if kept.size and "f" in ends else 0
        stop = 0 if kept.size == 0 else operator.index(kept[-1]) + 1 if "b" in ends else None
        x = part(x, along, start, stop)
    return x


def pad(array: ArrayLike, pad_width: Any, mode: Any = "constant", **kwargs: Any) -> Array:
    x = operand(array)
    if callable(mode):
        raise NotImplementedError("pad: a function as the `mode` is not supported")
    if isinstance(pad_width, dict):
        given = {axis_of(x, axis): atleast_1d(each).tolist() for axis, each in pad_width.items()}
        pad_width = [(given.get(axis, [0]) * 2)[:2] for axis in range(x.ndim)]
    if "constant_values" in kwargs:
        kwargs["constant_values"] = lw.asarray(
            kwargs["constant_values"], dtype=x.dtype, device=x.device
        )
    return lw.pad(x, pad_width, mode, **kwargs)
