"""Reading and checking the parameters of distributions.

A number stays on the host, where it is checked at no cost. The check of an array waits for it.
"""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import numpy

import lanewise as lw
from lanewise import Array

from .._arguments import Ints, converted, extents, integers, operand

Real: TypeAlias = float | Array

NUMBERS = (int, float, numpy.integer, numpy.floating, numpy.bool_)


# Reading


def real(given: Any, device: lw.Device | None) -> Real:
    return float(given) if isinstance(given, NUMBERS) else real_array(given, device)


def real_array(given: Any, device: lw.Device | None) -> Array:
    """In the device's default float."""
    made = operand(given, device)
    if made.dtype.kind not in "biuf":
        raise TypeError(f"a parameter must be real, not {made.dtype}")
    return converted(made, lw.float64 if made.device.get_property("float64") else lw.float32)


def counts(name: str, given: Any, device: lw.Device | None) -> int | Array:
    """A non-negative int, or an array of them in int64. As in NumPy, a float is truncated."""
    made = int(given) if isinstance(given, NUMBERS) else integers(given, device, name)
    if isinstance(made, int) and made >= 2**63:
        raise OverflowError(f"{name} must fit in int64, but is {made}")

    require(made >= 0, f"{name} must not be negative", made)
    return made


def result_shape(size: Ints | None, *parameters: Real) -> tuple[int, ...]:
    """`size`, to which the parameters must broadcast, or for None their common shape."""
    shapes = [each.shape for each in parameters if isinstance(each, Array)]
    if size is None:
        return lw.broadcast_shapes(*shapes) if shapes else ()

    shape = extents(size)
    if shape and min(shape) < 0:
        raise ValueError(f"size must have no negative extent, but is {shape}")
    if shapes and lw.broadcast_shapes(shape, *shapes) != shape:
        listed = " and ".join(map(str, shapes))
        raise ValueError(f"parameters of shape {listed} do not broadcast to the size {shape}")
    return shape


# Checking


def everywhere(condition: bool | Array) -> bool:
    return condition if isinstance(condition, bool) else bool(lw.all(condition))


def negated(condition: bool | Array) -> bool | Array:
    return not condition if isinstance(condition, bool) else ~condition


def require(
    is_good: bool | Array, rule: str, value: Real, error: type[Exception] = ValueError
) -> None:
    """Raises with the rule, and with `value` at the first place where that is broken."""
    if everywhere(is_good):
        return

    if isinstance(is_good, Array) and isinstance(value, Array):
        value = lw.broadcast_to(value, is_good.shape)[~is_good][0].item()
    raise error(f"{rule}, but is {value}")


def forbid(is_bad: bool | Array, rule: str, value: Real) -> None:
    """For parameters that may be NaN, which fails every comparison, and then gives NaNs."""
    require(negated(is_bad), rule, value)


def require_positive(name: str, value: Real) -> None:
    forbid(value <= 0, f"{name} must be positive", value)


def require_non_negative(name: str, value: Real) -> None:
    """As in NumPy, a negative zero counts as negative, and no NaN does."""
    sign = lw.copysign(1.0, value) if isinstance(value, Array) else math.copysign(1, value)
    forbid((sign < 0) & (value == value), f"{name} must not be negative", value)


def require_probability(name: str, value: Real) -> None:
    require((value >= 0) & (value <= 1), f"{name} must be from 0 to 1", value)
