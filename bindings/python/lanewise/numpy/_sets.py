"""Distinct elements, and operations on sets. Their results are sorted."""

from __future__ import annotations

import math
from typing import Any

import lanewise as lw
from lanewise import Array, _core
from lanewise import unique_all as unique_all
from lanewise import unique_counts as unique_counts
from lanewise import unique_inverse as unique_inverse
from lanewise import unique_values as unique_values

from ._arguments import ArrayLike, axis_of, one_of, operand, operands
from ._sorting import lexsort


def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    x = operand(ar)
    wanted = {"indices": return_index, "inverse": return_inverse, "counts": return_counts}
    if axis is None or (x.ndim == 1 and axis_of(x, axis) == 0):
        names = ["values", *filter(wanted.get, wanted)]
        found = dict(zip(names, _core._unique(x, **wanted), strict=True))
        found = _with_one_nan(found) if equal_nan and x.dtype.kind in "fc" else found
    else:
        found = _unique_rows(x, axis_of(x, axis))

    extras = [found[name] for name in wanted if wanted[name]]
    return (found["values"], *extras) if extras else found["values"]


def _with_one_nan(found: dict[str, Array]) -> dict[str, Array]:
    """The library keeps each NaN, after all numbers."""
    values = found["values"]
    first = values.size - int(lw.count_nonzero(lw.isnan(values)))
    if first >= values.size - 1:
        return found

    if "counts" in found:
        found["counts"][first] = values.size - first
    return {
        name: lw.minimum(each, first) if name == "inverse" else each[: first + 1]
        for name, each in found.items()
    }


def _unique_rows(x: Array, axis: int) -> dict[str, Array]:
    length, others = x.shape[axis], math.prod(x.shape[:axis] + x.shape[axis + 1 :])
    rows = lw.reshape(lw.moveaxis(x, axis, 0), (length, others))
    order = lexsort(rows.T[::-1]) if others else lw.arange(length, device=x.device)

    is_new = lw.ones(length, dtype=lw.bool, device=x.device)
    is_new[1:] = lw.any(rows[order[1:]] != rows[order[:-1]], axis=1)
    starts, inverse = lw.flatnonzero(is_new), lw.empty_like(order)
    inverse[order] = lw.cumsum(is_new) - 1
    return {
        "values": lw.take(x, order[starts], axis=axis),
        "indices": order[starts],
        "inverse": inverse,
        "counts": lw.diff(starts, append=[length]),
    }


def isin(
    element: ArrayLike,
    test_elements: ArrayLike,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    one_of("kind", kind, None, "sort", "table")
    x, members = operands(element, test_elements)
    return lw.isin(x, members, invert=invert)


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Array:
    return lw.asarray(unique(lw.concat(operands(ar1, ar2), axis=None)))


def intersect1d(
    ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    a, b = operands(ar1, ar2)
    (first, in_first), (second, in_second) = unique(a, True), unique(b, True)
    is_shared = isin(first, second)
    shared = lw.astype(first[is_shared], lw.result_type(a, b))
    if not return_indices:
        return shared
    return shared, in_first[is_shared], in_second[isin(second, first)]


def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    a, b = operands(ar1, ar2)
    first: Array = lw.ravel(a) if assume_unique else unique(a)
    return first[isin(first, b, invert=True)]


def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    a, b = operands(ar1, ar2)
    return lw.asarray(unique(lw.concat([setdiff1d(a, b), setdiff1d(b, a)]), equal_nan=False))
