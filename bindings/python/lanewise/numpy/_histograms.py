"""Counts in bins."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import lanewise as lw
from lanewise import Array

from ._arguments import ArrayLike, as_floats, converted, integers, operand, operands, refuse
from ._shapes import ndim


def bincount(x: ArrayLike, /, weights: ArrayLike | None = None, minlength: int = 0) -> Array:
    own = operand(x)
    own = own if own.dtype.kind in "iu" else integers(x, None, "the elements")
    if own.ndim != 1:
        raise ValueError(f"bincount takes a 1-d array, not the shape {own.shape}")
    if weights is not None:
        weights = converted(operand(weights, own.device), lw.float64, "safe")
    return lw.bincount(own, weights=weights, minlength=minlength)


# Rules for the width of a bin


def _spread(x: Array) -> float:
    return float(lw.max(x)) - float(lw.min(x))


def _by_quartiles(x: Array) -> float:
    low, high = lw.percentile(x, [25, 75]).tolist()
    return float(2 * (high - low) * x.size ** (-1 / 3))


_WIDTHS: dict[str, Callable[[Array], float]] = {
    "sqrt": lambda x: _spread(x) / math.sqrt(x.size),
    "sturges": lambda x: _spread(x) / (math.log2(x.size) + 1),
    "rice": lambda x: _spread(x) / (2 * x.size ** (1 / 3)),
    "scott": lambda x: (24 * math.sqrt(math.pi) / x.size) ** (1 / 3) * float(lw.std(x)),
    "fd": _by_quartiles,
    "auto": lambda x: min(max(_by_quartiles(x), _WIDTHS["sqrt"](x) / 2), _WIDTHS["sturges"](x)),
}


def _bins_for(x: Array, bins: Any, bounds: Any, weights: ArrayLike | None) -> dict[str, Any]:
    """Edges take the place of a range."""
    if isinstance(bins, str):
        bins = _count_by_rule(x, bins, bounds, weights)
    return {"bins": bins, "range": bounds if ndim(bins) == 0 else None}


def _count_by_rule(x: Array, bins: str, bounds: Any, weights: ArrayLike | None) -> int:
    if weights is not None:
        raise TypeError("a rule for the bins takes no weights")
    if bins not in _WIDTHS:
        refuse("histogram", **{f"bins={bins!r}": bins in ("doane", "stone")})
        raise ValueError(f"{bins!r} is no rule for the bins")

    low, high = lw.histogram_bin_edges(x, 1, range=bounds).tolist()
    inside = lw.ravel(x) if bounds is None else x[(x >= low) & (x <= high)]
    width = _WIDTHS[bins](inside) if inside.size else 0
    least = 1 if x.dtype.kind in "iu" else 0
    return math.ceil((high - low) / max(width, least)) if width else 1


def _numbers(a: ArrayLike) -> Array:
    x = operand(a)
    return converted(x, lw.uint8) if x.dtype is lw.bool else x


def histogram_bin_edges(
    a: ArrayLike, bins: Any = 10, range: Any = None, weights: ArrayLike | None = None
) -> Array:
    x = _numbers(a)
    return lw.histogram_bin_edges(x, **_bins_for(x, bins, range, weights))


def histogram(
    a: ArrayLike,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array]:
    x = _numbers(a)
    own = None if weights is None else operand(weights, x.device)
    counts, edges = lw.histogram(x, weights=own, **_bins_for(x, bins, range, own))
    counts = converted(counts, None if own is None else own.dtype)
    if density:
        counts = counts / converted(lw.diff(edges), lw.float64) / lw.sum(counts)
    return counts, edges


def histogramdd(
    sample: Any,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, list[Array]]:
    own = None if weights is None else converted(operand(weights), lw.float64, "safe")
    counts, edges = lw.histogramdd(sample, bins, range=range, density=bool(density), weights=own)
    return as_floats(counts), list(edges)


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, ...]:
    first, second = operands(x, y)
    own = None if weights is None else converted(operand(weights, first.device), lw.float64, "safe")
    counts, *edges = lw.histogram2d(
        first, second, bins, range=range, density=bool(density), weights=own
    )
    return as_floats(counts), *edges
