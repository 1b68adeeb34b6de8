"""Arrays of indices and of coordinates."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from numpy import index_exp as index_exp
from numpy import ndindex as ndindex
from numpy import s_ as s_

import lanewise as lw
from lanewise import Array

from ._arguments import (
    ArrayLike,
    DTypeLike,
    Ints,
    converted,
    deliver,
    device_among,
    extents,
    integers,
    laid_along,
    one_of,
    operand,
    operands,
    weak_operands,
)
from ._creation import linspace


def _crossed(lines: list[Array]) -> tuple[Array, ...]:
    """Each along an axis of its own."""
    return tuple(
        laid_along(each, axis, len(lines))[(None,) * axis] for axis, each in enumerate(lines)
    )


def meshgrid(
    *xi: ArrayLike, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[Array, ...]:
    one_of("indexing", indexing, "xy", "ij")
    grids = _crossed([lw.ravel(each) for each in operands(*xi)])
    if indexing == "xy" and len(grids) > 1:
        grids = tuple(lw.swapaxes(each, 0, 1) for each in grids)
    if not sparse:
        grids = lw.broadcast_arrays(*grids)
    return tuple(map(lw.copy, grids)) if copy else grids


def indices(dimensions: Ints, dtype: DTypeLike = int, sparse: bool = False) -> Any:
    lines = _crossed([converted(lw.arange(extent), dtype) for extent in extents(dimensions)])
    if sparse:
        return lines
    return lw.stack(lw.broadcast_arrays(*lines)) if lines else lw.empty(0, dtype=dtype)


def fromfunction(
    function: Callable[..., Any], shape: Ints, *, dtype: DTypeLike = float, **kwargs: Any
) -> Any:
    return function(*map(lw.copy, lw.broadcast_arrays(*indices(shape, dtype, True))), **kwargs)


def ix_(*args: ArrayLike) -> tuple[Array, ...]:
    lines = operands(*args)
    if any(each.ndim != 1 for each in lines):
        raise ValueError("ix_ takes 1-d arrays")

    lines = [lw.flatnonzero(each) if each.dtype is lw.bool else each for each in lines]
    return _crossed([each if each.size else converted(each, lw.int64) for each in lines])


# Subscripts that make arrays


def _range_of(bounds: slice) -> Array:
    """An imaginary step is the number of points, which then include the stop."""
    start, step = bounds.start or 0, 1 if bounds.step is None else bounds.step
    if isinstance(step, complex):
        return lw.asarray(linspace(start, bounds.stop, int(abs(step))))
    return lw.arange(start, bounds.stop, step)


class _Grid:
    def __init__(self, is_sparse: bool) -> None:
        self._is_sparse = is_sparse

    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        if isinstance(key, slice):
            return _range_of(key)

        lines = list(map(_range_of, key))
        grids = _crossed([converted(each, lw.result_type(*lines)) for each in lines])
        return grids if self._is_sparse else lw.stack(lw.broadcast_arrays(*grids))


class _Joiner:
    def __init__(self, joins_columns: bool) -> None:
        self._joins_columns = joins_columns

    def __getitem__(self, key: Any) -> Array:
        entries = key if isinstance(key, tuple) else (key,)
        if any(isinstance(each, str) for each in entries):
            raise NotImplementedError("r_ and c_ take no directive in a string: use concatenate")

        parts = weak_operands(*(_range_of(e) if isinstance(e, slice) else e for e in entries))
        dtype, device = lw.result_type(*parts), device_among(parts)
        arrays = [lw.asarray(each, dtype=dtype, device=device) for each in parts]
        if not self._joins_columns:
            return lw.concat([each if each.ndim else each[None] for each in arrays])
        return lw.concat([e if e.ndim > 1 else lw.reshape(e, (-1, 1)) for e in arrays], axis=-1)


mgrid = _Grid(is_sparse=False)
ogrid = _Grid(is_sparse=True)
r_ = _Joiner(joins_columns=False)
c_ = _Joiner(joins_columns=True)


# The indices of parts of matrices


def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    return (lw.arange(n),) * ndim


def diag_indices_from(arr: ArrayLike) -> tuple[Array, ...]:
    x = operand(arr)
    if x.ndim < 2 or len(set(x.shape)) > 1:
        raise ValueError(f"a diagonal takes two or more equal extents, unlike {x.shape}")
    return (lw.arange(len(x), device=x.device),) * x.ndim


def mask_indices(n: int, mask_func: Callable[..., ArrayLike], k: int = 0) -> tuple[Array, ...]:
    return lw.nonzero(mask_func(lw.ones((n, n), dtype=lw.int64), k))


def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    return tril_indices_from(lw.empty((n, n if m is None else m), dtype=lw.bool), k)


def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    return triu_indices_from(lw.empty((n, n if m is None else m), dtype=lw.bool), k)


def _all_of_matrix(arr: ArrayLike) -> Array:
    x = operand(arr)
    if x.ndim != 2:
        raise ValueError(f"a matrix has two axes, unlike the shape {x.shape}")
    return lw.ones_like(x, dtype=lw.bool)


def tril_indices_from(arr: ArrayLike, k: int = 0) -> tuple[Array, ...]:
    return lw.nonzero(lw.tril(_all_of_matrix(arr), k=k))


def triu_indices_from(arr: ArrayLike, k: int = 0) -> tuple[Array, ...]:
    return lw.nonzero(lw.triu(_all_of_matrix(arr), k=k))


# Between flat indices and those of each axis


def bounded(places: Array, extent: int, mode: str) -> Array:
    """Brings indices into range by one of NumPy's modes. To raise, it waits for them."""
    one_of("mode", mode, "raise", "wrap", "clip")
    if mode == "raise" and lw.any((places < 0) | (places >= extent)):
        raise ValueError(f"an index is not from 0 to {extent - 1}")
    return places % extent if mode == "wrap" else lw.clip(places, 0, extent - 1)


def _steps(shape: tuple[int, ...], order: str) -> list[int]:
    one_of("order", order, "C", "F")
    return [math.prod(shape[i + 1 :] if order == "C" else shape[:i]) for i in range(len(shape))]


def unravel_index(indices: ArrayLike, shape: Ints, order: str = "C") -> tuple[Array, ...]:
    shape = extents(shape)
    flat = bounded(integers(indices, None), math.prod(shape), "raise")
    axes = zip(_steps(shape, order), shape, strict=True)
    return tuple(deliver(flat // step % extent) for step, extent in axes)


def ravel_multi_index(multi_index: Any, dims: Ints, mode: Any = "raise", order: str = "C") -> Array:
    shape, device = extents(dims), device_among(multi_index)
    modes = [mode] * len(shape) if isinstance(mode, str) else mode
    flat = lw.zeros((), dtype=lw.int64, device=device)
    for given, extent, way, step in zip(
        multi_index, shape, modes, _steps(shape, order), strict=True
    ):
        flat = flat + bounded(integers(given, device), extent, way) * step
    return deliver(flat)
