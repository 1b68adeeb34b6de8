"""The methods and attributes of NumPy's arrays that are not just functions of the same name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy

import lanewise as lw
from lanewise import Array, _core

from . import _creation, _elementwise, _indexing, _shapes, _sorting
from ._arguments import ArrayLike, Casting, DTypeLike, Ints, Out, check_cast, deliver


def _like_self(result: Array, self: Array) -> Array:
    return deliver(result) if self._is_element else result


def astype(
    self: Array,
    dtype: DTypeLike,
    order: str = "K",
    casting: Casting = "unsafe",
    subok: bool = True,
    copy: bool = True,
) -> Array:
    """The elements in another dtype."""
    if dtype is not None and casting == "unsafe" and order == "K" and copy and self.writable:
        return _like_self(_core._astype(self, dtype), self)

    wanted = lw.dtype(float if dtype is None else dtype)
    check_cast(self.dtype, wanted, casting)
    result = lw.astype(self, wanted, copy=copy)
    return _like_self(result if order == "K" else _creation.asarray(result, order=order), self)


def copy(self: Array, order: str = "C") -> Array:
    """The same elements, in new memory."""
    return _like_self(lw.copy(self) if order == "C" else _creation.copy(self, order), self)


def reshape(self: Array, *shape: Any, order: str = "C", copy: bool | None = None) -> Array:
    """The elements in another shape: a view, if that can be."""
    if not shape:
        raise TypeError("reshape() takes a shape")

    extents = shape[0] if len(shape) == 1 else shape
    if order == "C" and copy is None:
        return _shapes.reshape(self, extents)
    return _shapes.reshape(self, extents, order, copy=copy)


def transpose(self: Array, *axes: Any) -> Array:
    """A view with the axes in another order, by default reversed."""
    return _shapes.transpose(self, axes[0] if len(axes) == 1 else axes) if axes else self.T


def flatten(self: Array, order: str = "C") -> Array:
    """A copy with one axis."""
    return lw.flatten(self if order == "C" else _shapes.ravel(self, order))


def clip(
    self: Array,
    min: ArrayLike | None = None,
    max: ArrayLike | None = None,
    out: Out = None,
    **keywords: Any,
) -> Array:
    """The elements, within bounds."""
    return _elementwise.clip(self, min, max, out, **keywords)


def compress(self: Array, condition: ArrayLike, axis: int | None = None, out: Out = None) -> Array:
    """The slices along an axis for which the condition holds."""
    return _indexing.compress(condition, self, axis, out)


def conj(self: Array) -> Array:
    """The complex conjugates."""
    return deliver(lw.conj(self)) if self.dtype.kind == "c" else self


def conjugate(self: Array) -> Array:
    """The complex conjugates."""
    return conj(self)


def fill(self: Array, value: Any) -> None:
    """Sets each element."""
    if _shapes.ndim(value) > 0:
        raise ValueError("fill takes one value")
    self[...] = value


def sort(
    self: Array,
    axis: int = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
) -> None:
    """Sorts in place."""
    self[...] = _sorting.sort(self, axis, kind, order, stable=stable)


def partition(
    self: Array, kth: Ints, axis: int = -1, kind: str = "introselect", order: Any = None
) -> None:
    """Partitions in place."""
    self[...] = _sorting.partition(self, kth, axis, kind, order)


def tobytes(self: Array, order: str = "C") -> bytes:
    """The bytes of the elements."""
    return bytes(_shapes.ravel(self, order))


def tofile(self: Array, *arguments: Any, **keywords: Any) -> None:
    """Writes the elements to a file, as NumPy does."""
    numpy.asarray(self).tofile(*arguments, **keywords)


class Flat:
    """The elements of an array in C order, to read and to write."""

    def __init__(self, x: Array) -> None:
        self.base = x

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Iterator[Array]:
        return iter(lw.ravel(self.base))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.copy().__array__(dtype, copy)

    def copy(self) -> Array:
        return lw.flatten(self.base)

    def __getitem__(self, key: Any) -> Array:
        chosen = lw.ravel(self.base)[key]
        return lw.copy(chosen) if chosen.ndim else chosen

    def __setitem__(self, key: Any, values: ArrayLike) -> None:
        x = self.base
        is_view = x.ndim == 1 or x.flags.c_contiguous
        flat = lw.reshape(x, -1, copy=False) if is_view else lw.flatten(x)

        own = lw.asarray(values, dtype=x.dtype, device=x.device)
        flat[key] = _shapes.resize(own, flat[key].shape) if own.ndim else own
        if not is_view:
            x[...] = lw.reshape(flat, x.shape)
