"""Polynomials as arrays of their coefficients, from the highest power down."""

from __future__ import annotations

import functools
from typing import Any

import lanewise as lw
from lanewise import Array

from . import linalg
from ._arguments import ArrayLike, as_floats, converted, deliver, operand, operands
from ._joins import trim_zeros
from ._shapes import atleast_1d


def _vector(given: ArrayLike, role: str) -> Array:
    x: Array = atleast_1d(given)
    if x.ndim != 1:
        raise ValueError(f"{role} must be 1-d, not of the shape {x.shape}")
    return x


def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> Array:
    own = _vector(x, "the numbers")
    own = converted(own, lw.result_type(own, lw.int64))
    powers = lw.arange(len(own) if N is None else N, device=own.device)
    rising = lw.cumprod(lw.where(powers == 0, 1, own[:, None]), axis=1)
    return rising if increasing else lw.copy(rising[:, ::-1])


def polyval(p: ArrayLike, x: ArrayLike) -> Array:
    coefficients, places = operands(p, x)
    return deliver(
        functools.reduce(lambda y, each: y * places + each, coefficients, lw.zeros_like(places))
    )


def _aligned(a1: ArrayLike, a2: ArrayLike) -> list[Array]:
    own = atleast_1d(a1, a2)
    return [lw.pad(each, (max(map(len, own)) - len(each), 0)) for each in own]


def polyadd(a1: ArrayLike, a2: ArrayLike) -> Array:
    return lw.add(*_aligned(a1, a2))


def polysub(a1: ArrayLike, a2: ArrayLike) -> Array:
    return lw.subtract(*_aligned(a1, a2))


def _without_leading_zeros(p: Array) -> Array:
    trimmed = trim_zeros(p, "f")
    return trimmed if trimmed.size else lw.zeros(1, dtype=p.dtype, device=p.device)


def polymul(a1: ArrayLike, a2: ArrayLike) -> Array:
    first, second = map(_without_leading_zeros, atleast_1d(a1, a2))
    return lw.convolve(first, second)


def polydiv(u: ArrayLike, v: ArrayLike) -> tuple[Array, Array]:
    dividend, divisor = map(as_floats, atleast_1d(u, v))
    rest = lw.astype(dividend, lw.result_type(dividend, divisor))
    quotient = lw.zeros(max(len(rest) - len(divisor) + 1, 1), dtype=rest.dtype, device=rest.device)
    for k in range(len(rest) - len(divisor) + 1):
        quotient[k] = rest[k] / divisor[0]
        rest[k : k + len(divisor)] -= quotient[k] * divisor

    # What is left of a term that has been taken out is only rounding.
    counts = lw.flatnonzero(~lw.isclose(rest[:-1], 0))
    return quotient, rest[counts[0] if counts.size else -1 :]


def polyder(p: ArrayLike, m: int = 1) -> Array:
    if m < 0:
        raise ValueError(f"the order of a derivative cannot be negative, as {m} is")

    own = _vector(p, "the coefficients")
    for _ in range(m):
        own = own[:-1] * lw.arange(len(own) - 1, 0, -1, device=own.device)
    return own


def polyint(p: ArrayLike, m: int = 1, k: ArrayLike | None = None) -> Array:
    if m < 0:
        raise ValueError(f"the order of an integral cannot be negative, as {m} is")

    own = _vector(p, "the coefficients")
    constants = _vector(operand(0.0 if k is None else k, own.device), "the constants")
    for constant in lw.broadcast_to(constants[:m], m):
        own = lw.concat([own / lw.arange(len(own), 0, -1, device=own.device), constant[None]])
    return own


def poly(seq_of_zeros: ArrayLike) -> Any:
    zeros = atleast_1d(seq_of_zeros)
    zeros = as_floats(linalg.eigvals(zeros) if zeros.ndim == 2 else _vector(zeros, "the zeros"))
    if zeros.size == 0:
        return 1.0

    product = lw.ones(1, dtype=zeros.dtype, device=zeros.device)
    for zero in zeros:
        product = lw.pad(product, (0, 1)) - zero * lw.pad(product, (1, 0))

    is_real = zeros.dtype.kind == "c" and _is_closed(zeros)
    return lw.copy(product.real) if is_real else product


def _is_closed(zeros: Array) -> Array:
    """Under conjugation."""
    conjugates = lw.conj(zeros)
    return lw.all(zeros[zeros.argsort()] == conjugates[conjugates.argsort()])


def roots(p: ArrayLike) -> Array:
    significant = trim_zeros(_vector(p, "the coefficients"), "f")
    own = as_floats(trim_zeros(significant, "b"))
    zeros = lw.zeros(significant.size - own.size, device=own.device)
    if own.size < 2:
        return zeros

    companion = lw.eye(own.size - 1, k=-1, dtype=own.dtype, device=own.device)
    companion[0] = -own[1:] / own[0]
    found = linalg.eigvals(companion)
    return lw.concat([found, converted(zeros, found.dtype)])


def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike | None = None,
    cov: bool | str = False,
) -> Any:
    places, values = map(as_floats, operands(x, y))
    if deg < 0:
        raise ValueError(f"the degree cannot be negative, as {deg} is")
    if places.ndim != 1 or places.size == 0 or values.ndim > 2 or values.shape[:1] != places.shape:
        raise TypeError(f"polyfit cannot fit the shape {values.shape} at {places.shape} places")
    if rcond is None:
        rcond = len(places) * lw.finfo(places.dtype).eps

    powers = vander(places, int(deg) + 1)
    if w is not None:
        weights = operand(w, places.device)
        powers, values = powers * weights[:, None], (values.T * weights).T

    # Columns of one length make the matrix better conditioned.
    lengths = lw.linalg.vector_norm(powers, axis=0)
    powers /= lengths
    solution, residuals, rank, singular_values = linalg.lstsq(powers, values, rcond)
    coefficients = (solution.T / lengths).T
    if full:
        return coefficients, residuals, rank, singular_values, rcond
    if not cov:
        return coefficients

    freedom = len(places) - len(lengths)
    if cov != "unscaled" and freedom <= 0:
        raise ValueError("a covariance takes more points than coefficients")

    unscaled = linalg.inv(powers.T @ powers) / lw.outer(lengths, lengths)
    scale = 1 if cov == "unscaled" else residuals / freedom
    return coefficients, (unscaled if values.ndim == 1 else unscaled[..., None]) * scale
