"""Uniform floats, integers and bytes."""

from __future__ import annotations

import functools
import math
import operator
from typing import Any

import numpy

import lanewise as lw
from lanewise import Array

from .._arguments import DTypeLike, Ints, converted, deliver, device_among, operand
from ._draws import Draws, as_sample
from ._parameters import NUMBERS, Real, require, result_shape
from ._philox import Philox


def floats_between(draws: Draws, low: Real, high: Real) -> Any:
    width = high - low
    is_finite = (width > -math.inf) & (width < math.inf)
    require(is_finite, "high - low must be finite", width, OverflowError)
    return as_sample(low + width * draws.uniform())


def random_bytes(philox: Philox, length: int) -> bytes:
    return numpy.asarray(Draws(philox, operator.index(length)).bits(lw.uint8)).tobytes()


def integers_between(
    philox: Philox, low: Any, high: Any, size: Ints | None, dtype: DTypeLike, endpoint: bool
) -> Array:
    """With `high` None, they are from 0 up to `low`. As in NumPy, float bounds are truncated."""
    if high is None:
        low, high = 0, low
    dtype, least, greatest = _integer_type(dtype)
    if not (isinstance(low, NUMBERS) and isinstance(high, NUMBERS)):
        return deliver(_between_arrays(philox, low, high, size, dtype, endpoint))

    shape = () if size is None else size
    first, last = int(low), int(high) - (not endpoint)
    if not least <= first <= last <= greatest:
        if 0 in result_shape(size):
            return lw.empty(shape, dtype=dtype)
        _require_fit(first, last, dtype)
        raise ValueError(f"there is no integer from low = {low} up to high = {high}")

    key, sequence = philox._take_sequence()
    drawn_dtype = lw.uint8 if dtype is lw.bool else dtype
    drawn = lw.random_integers(
        first, last, shape, seed=key, sequence=sequence, dtype=drawn_dtype, endpoint=True
    )
    return deliver(drawn != 0 if dtype is lw.bool else drawn)


@functools.cache
def _integer_type(given: DTypeLike) -> tuple[lw.DType, int, int]:
    """The dtype, with its least and its greatest value."""
    dtype = lw.int64 if given is None else lw.dtype(given)
    if dtype.kind not in "biu":
        raise TypeError(f"dtype must be bool or an integer type, not {dtype}")
    return (dtype, 0, 1) if dtype is lw.bool else (dtype, lw.iinfo(dtype).min, lw.iinfo(dtype).max)


def _require_fit(first: int, last: int, dtype: lw.DType) -> None:
    _, least, greatest = _integer_type(dtype)
    if first < least or last > greatest:
        raise ValueError(f"the integers from {first} to {last} do not all fit in {dtype}")


# Bounds that are arrays


def _between_arrays(
    philox: Philox, low: Any, high: Any, size: Ints | None, dtype: lw.DType, endpoint: bool
) -> Array:
    device = device_among((low, high))
    if isinstance(high, NUMBERS) and not endpoint:
        high, endpoint = int(high) - 1, True  # It may be 2^64, which no dtype holds.

    start, end = _bounds("low", low, device), _bounds("high", high, device)
    draws = Draws(philox, result_shape(size, start, end), device)
    if 0 in draws.shape:
        return lw.empty(draws.shape, dtype=dtype, device=device)

    _require_fit(int(lw.min(start)), int(lw.max(end)) - (not endpoint), dtype)
    require(start <= end if endpoint else start < end, "low must be below high", start)

    # Arithmetic modulo 2^64 serves all dtypes.
    start, end = converted(start, lw.uint64), converted(end, lw.uint64)
    return converted(start + _below(draws, end - start + int(bool(endpoint))), dtype)


def _bounds(name: str, given: Any, device: lw.Device | None) -> Array:
    if isinstance(given, NUMBERS) and not -(2**63) <= (given := int(given)) < 2**64:
        raise ValueError(f"{name} must fit in 64 bits, but is {given}")

    made = operand(given, device)
    if made.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be integers, not {made.dtype}")
    if made.dtype.kind == "f":
        require(lw.abs(made) < 2.0**63, f"{name} must fit in int64", made)
    return made if made.dtype is lw.uint64 else converted(made, lw.int64)


def _below(draws: Draws, count: Array) -> Array:
    """`floor(count r / 2^128)` for 128 random bits `r`. A count of 0 stands for 2^64."""
    upper, lower = draws.bits(), draws.bits()
    fraction = upper * count
    carries = fraction + _high_product(lower, count) < fraction
    return lw.where(count == 0, upper, _high_product(upper, count) + carries)


def _high_product(left: Array, right: Array) -> Array:
    """The upper 64 bits of the products of uint64."""
    low_half = 2**32 - 1
    left_high, left_low = left >> 32, left & low_half
    right_high, right_low = right >> 32, right & low_half

    first = left_high * right_low + (left_low * right_low >> 32)
    second = left_low * right_high + (first & low_half)
    return left_high * right_high + (first >> 32) + (second >> 32)
