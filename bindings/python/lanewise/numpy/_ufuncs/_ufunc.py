"""The type of NumPy's elementwise functions: their keywords, and their methods."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy

import lanewise as lw
from lanewise import Array, _core
from lanewise._merging import merged_into_base

from .._arguments import (
    ArrayLike,
    Axes,
    Casting,
    DTypeLike,
    Out,
    axes_of,
    axis_of,
    check_destination,
    converted,
    deliver,
    device_among,
    integers,
    is_weak,
    mask_for,
    one_of,
    operand,
    operands,
    refuse,
    weak_operands,
    written,
)
from .._deferring import is_foreign

_Fold = Literal["sum", "prod", "min", "max"]


@dataclass(frozen=True)
class Algebra:
    """What lets a function of two operands be folded in parallel."""

    identity: Any = None
    fold: _Fold | None = None  # The library's operator, if it has one.
    is_logical: bool = False  # It folds truths, whatever the dtype.


@merged_into_base
class ufunc(_core._UFuncBase):
    """An elementwise function, with the keywords and methods of NumPy's."""

    __module__ = "lanewise.numpy"
    __slots__ = ()

    __name__: str
    nin: int
    nout: int
    _apply: Callable[..., Any]
    _algebra: Algebra | None

    @property
    def nargs(self) -> int:
        return self.nin + self.nout

    @property
    def identity(self) -> Any:
        return self._algebra and self._algebra.identity

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __reduce__(self) -> str:
        return self.__name__

    def reduce(
        self,
        array: ArrayLike,
        axis: Axes = 0,
        dtype: DTypeLike = None,
        out: Out = None,
        keepdims: bool = False,
        initial: ArrayLike | None = None,
        where: ArrayLike = True,
    ) -> Array:
        x = operand(array)
        axes = () if x.ndim == 0 and axis in (0, -1) else axes_of(x, axis)
        x = _for_fold(self, "reduce", x, dtype)
        first = None if initial is None else lw.asarray(initial, dtype=x.dtype, device=x.device)

        if self._algebra:
            total = _reduce_in_parallel(self, self._algebra, x, axes, first, where)
        else:
            refuse(f"{self.__name__}.reduce", where=where is not True)
            total = _reduce_in_turn(self, x, axes, first)
        return deliver(lw.expand_dims(total, axes) if keepdims else total, _only(out), "unsafe")

    def accumulate(
        self, array: ArrayLike, axis: int = 0, dtype: DTypeLike = None, out: Out = None
    ) -> Array:
        x = _for_fold(self, "accumulate", operand(array), dtype)
        if x.ndim == 0:
            raise TypeError("a 0-d array cannot be accumulated")
        if self._algebra and self._algebra.fold:
            scan = getattr(lw, f"cumulative_{self._algebra.fold}")
            return deliver(scan(x, axis=axis, dtype=x.dtype), _only(out), "unsafe")

        totals = lw.copy(x)
        rows = lw.moveaxis(totals, axis_of(x, axis), 0)
        if self._algebra:
            for distance in (1 << step for step in range(max(len(rows) - 1, 0).bit_length())):
                rows[distance:] = self._apply(rows[:-distance], rows[distance:])
        else:
            for i in range(1, len(rows)):
                rows[i] = self._apply(rows[i - 1], rows[i])
        return deliver(totals, _only(out), "unsafe")

    def reduceat(
        self,
        array: ArrayLike,
        indices: ArrayLike,
        axis: int = 0,
        dtype: DTypeLike = None,
        out: Out = None,
    ) -> Array:
        x = _for_fold(self, "reduceat", operand(array), dtype)
        axis = axis_of(x, axis)
        starts, length = integers(indices, x.device), x.shape[axis]
        if lw.any((starts < 0) | (starts >= length)):
            raise IndexError(f"reduceat: an index is out of range for an axis of extent {length}")

        offsets = lw.concat([starts, [length]])
        fold = self._algebra and self._algebra.fold
        if starts.size == 0:
            totals = lw.take(x, starts, axis=axis)
        elif fold and lw.all(starts < offsets[1:]):
            totals = converted(lw.reduce_by_offsets(fold, x, offsets, axis=axis), x.dtype)
        else:
            rows, bounds = lw.moveaxis(x, axis, 0), offsets.tolist()
            spans = zip(bounds, bounds[1:], strict=False)
            parts = [self.reduce(rows[i:j], 0, x.dtype) if j > i + 1 else rows[i] for i, j in spans]
            totals = lw.stack(parts, axis=axis)
        return deliver(totals, _only(out), "unsafe")

    def outer(self, A: ArrayLike, B: ArrayLike, /, **keywords: Any) -> Any:
        _require_pair(self, "outer")
        first, second = operands(A, B)
        return self(first[(..., *[None] * second.ndim)], second, **keywords)

    def at(self, a: Array, indices: Any, b: ArrayLike | None = None, /) -> None:
        if (b is None) != (self.nin == 1) or self.nout != 1:
            raise ValueError(f"{self.__name__}.at takes {self.nin} operands, and gives one result")

        target = written(a)
        places = _places_in(target, indices)
        values = [lw.broadcast_to(each, places.shape) for each in _operand_for(target, b)]
        flat = target if target.ndim == 1 else lw.flatten(target)
        _update_at(self, flat, lw.ravel(places), [lw.ravel(each) for each in values])
        if flat is not target:
            target[...] = lw.reshape(flat, target.shape)


def define(
    name: str,
    nin: int,
    apply: Callable[..., Any],
    algebra: Algebra | None = None,
    *,
    nout: int = 1,
) -> ufunc:
    """`apply` is given Arrays and Python's numbers, and may be of the main namespace."""
    plain = apply if getattr(apply, "__module__", "") == _core.__name__ else None
    made: ufunc = ufunc(
        lambda *given, **named: _call(made, *given, **named), plain, nin, (), 0, True
    )
    vars(made).update(__name__=name, nin=nin, nout=nout, _apply=apply, _algebra=algebra)
    _core._stand_for(made, getattr(numpy, name))
    return made


# Calls


def _call(
    function: ufunc,
    /,
    *arguments: Any,
    out: Any = None,
    where: ArrayLike = True,
    casting: Casting = "same_kind",
    order: str = "K",
    dtype: DTypeLike = None,
    subok: bool = True,
    **others: Any,
) -> Any:
    name, count = function.__name__, function.nin
    if not count <= len(arguments) <= function.nargs or (out is not None and arguments[count:]):
        raise TypeError(f"{name}() takes {count} operands, and then where to put its result")
    if any(map(is_foreign, arguments)):
        given = {"out": out, "dtype": dtype, "where": None if where is True else where}
        keywords = {keyword: value for keyword, value in given.items() if value is not None}
        return getattr(numpy, name)(*arguments, **keywords, **others)
    if others or order != "K":
        refuse(name, **dict.fromkeys(others, True), order=order == "F")
        one_of("order", order, "A", "C")

    inputs = weak_operands(*arguments[:count])
    made = (
        function._apply(*inputs) if dtype is None else _apply_in(function, inputs, dtype, casting)
    )
    outs = arguments[count:] or (out if isinstance(out, tuple) else (out,))
    if function.nout == 1:
        return _store(made, outs[0], where, casting)
    return tuple(_store(*each, where, casting) for each in zip(made, (*outs, None), strict=False))


def _apply_in(function: ufunc, inputs: list[Any], dtype: DTypeLike, casting: Casting) -> Any:
    wanted, device = lw.dtype(dtype), device_among(inputs)
    if wanted is lw.bool and (made := function._apply(*inputs)).dtype is wanted:
        return made

    def typed(given: Any) -> Array:
        if is_weak(given) and lw.result_type(wanted, given) is wanted:
            return lw.asarray(given, dtype=wanted, device=device)
        return converted(operand(given, device), wanted, casting)

    made = function._apply(*map(typed, inputs))
    if (made if function.nout == 1 else made[0]).dtype is not wanted:
        raise TypeError(f"{function.__name__} cannot give {wanted} for these operands")
    return made


def _store(result: Array, out: Any, where: ArrayLike, casting: Casting) -> Array:
    """Where there is no `out`, what `where` leaves out is zero."""
    if out is None:
        return deliver(
            result if where is True else lw.where(mask_for(result, where), result, False)
        )

    check_destination(out)
    if out.shape != result.shape:
        result = lw.broadcast_to(result, out.shape)
    if where is not True:
        result = lw.where(mask_for(result, where), converted(result, out.dtype, casting), out)
    return deliver(result, out, casting)


def _only(out: Any) -> Any:
    return out[0] if isinstance(out, tuple) else out


# Folds


def _require_pair(function: ufunc, method: str) -> None:
    if (function.nin, function.nout) != (2, 1):
        raise ValueError(f"{function.__name__} has no {method}: that takes two operands to one")


def _for_fold(function: ufunc, method: str, x: Array, dtype: DTypeLike) -> Array:
    """x in the dtype of the totals."""
    _require_pair(function, method)
    algebra = function._algebra
    if algebra and algebra.is_logical:
        return converted(x, lw.bool)
    if dtype is not None:
        return converted(x, dtype)
    if algebra and algebra.fold in ("sum", "prod") and x.dtype.kind in "biu":
        return converted(x, lw.uint64 if x.dtype.kind == "u" else lw.int64)
    if algebra and algebra.fold:
        return x

    sample = lw.ones((), dtype=x.dtype, device=x.device)
    return converted(x, function._apply(sample, sample).dtype, "safe")


def _reduce_in_parallel(
    function: ufunc,
    algebra: Algebra,
    x: Array,
    axes: tuple[int, ...],
    first: Array | None,
    where: ArrayLike,
) -> Array:
    is_empty = any(x.shape[axis] == 0 for axis in axes)
    if is_empty or where is not True:
        neutral = _neutral_element(function, x, first)
        if is_empty:
            kept = [extent for axis, extent in enumerate(x.shape) if axis not in axes]
            return lw.full(kept, neutral if first is None else first)
        x = lw.where(lw.broadcast_to(mask_for(x, where), x.shape), x, neutral)

    if algebra.fold in ("sum", "prod"):
        total: Array = getattr(lw, algebra.fold)(x, axis=axes, dtype=x.dtype)
    elif algebra.fold:
        total = getattr(lw, algebra.fold)(x, axis=axes)
    else:
        total = _reduce_by_halves(function, _as_rows(x, axes))
        if algebra.identity is not None:
            total = function._apply(_neutral_element(function, x, None), total)
    return total if first is None else function._apply(first, total)


def _neutral_element(function: ufunc, x: Array, first: Array | None) -> Array:
    """A function that has no identity is a kind of maximum, and may see `first` again and again."""
    if function.identity is not None:
        return converted(lw.asarray(function.identity, device=x.device), x.dtype)
    if first is None:
        raise ValueError(f"{function.__name__} has no identity: give `initial` for no elements")
    return first


def _as_rows(x: Array, axes: tuple[int, ...]) -> Array:
    moved = lw.moveaxis(x, axes, range(len(axes)))
    return lw.reshape(moved, (math.prod(moved.shape[: len(axes)]), *moved.shape[len(axes) :]))


def _reduce_by_halves(function: ufunc, rows: Array) -> Array:
    while (half := len(rows) // 2) > 0:
        pairs = function._apply(rows[:half], rows[half : 2 * half])
        rows = lw.concat([pairs, rows[-1:]]) if len(rows) % 2 else pairs
    return lw.copy(rows[0])


def _reduce_in_turn(function: ufunc, x: Array, axes: tuple[int, ...], first: Array | None) -> Array:
    if len(axes) > 1:
        raise ValueError(f"{function.__name__} depends on the order, so it reduces only one axis")

    rows = _as_rows(x, axes)
    if first is None and len(rows) == 0:
        raise ValueError(f"{function.__name__} has no identity: give `initial` for no elements")
    start = [] if first is None else [lw.broadcast_to(first, rows.shape[1:])]
    return lw.copy(functools.reduce(function._apply, [*start, *rows]))


# Updates at indices that may repeat


def _places_in(x: Array, indices: Any) -> Array:
    """Where `x[indices]` lie in x, in C order."""
    if x.ndim == 1 and isinstance(indices, Array) and indices.dtype.kind == "i":
        return indices
    return lw.reshape(lw.arange(x.size, device=x.device), x.shape)[indices]


def _operand_for(x: Array, given: Any) -> list[Array]:
    if given is None:
        return []
    dtype = lw.result_type(x, given) if is_weak(given) else None
    return [lw.asarray(given, dtype=dtype, device=x.device)]


def _update_at(function: ufunc, x: Array, places: Array, values: list[Array]) -> None:
    """All are 1-d."""
    algebra = function._algebra
    if algebra and algebra.fold and not algebra.is_logical and lw.can_cast(values[0], x.dtype):
        lw.scatter(x, places, converted(values[0], x.dtype), op=algebra.fold)
        return

    # Each round takes the first of the updates that are left for each element.
    places = lw.where(places < 0, places + x.size, places)
    while places.size > 0:
        distinct, firsts = _core._unique(places, indices=True)
        x[distinct] = function._apply(x[distinct], *(each[firsts] for each in values))

        is_left = lw.ones_like(places, dtype=lw.bool)
        is_left[firsts] = False
        places, values = places[is_left], [each[is_left] for each in values]
