"""Elementwise functions that the main namespace lacks, made of those that it has."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import lanewise as lw
from lanewise import Array

from .._arguments import converted, integers, operands, promoted

# Euclid's steps between two looks at whether any element needs more.
_STEPS_AT_ONCE = 8


def _real(*given: Any) -> list[Array]:
    own = promoted(*given)
    if own[0].dtype.kind == "c":
        raise TypeError(f"this function takes real numbers, not {own[0].dtype}")
    return own


def _floats(*given: Any) -> list[Array]:
    """Integers become the narrowest float that holds them."""
    own = _real(*given)
    if own[0].dtype.kind == "f":
        return own
    return [lw.astype(each, lw.result_type(each, lw.float16)) for each in own]


def _no_bools(*given: Array) -> list[Array]:
    return [converted(each, lw.int8) if each.dtype is lw.bool else each for each in given]


def _magnitudes(*given: Any) -> list[Array]:
    """Of integers, without a sign."""
    own = promoted(*given)
    if own[0].dtype.kind not in "iu":
        raise TypeError(f"this function takes integers, not {own[0].dtype}")
    return [lw.astype(lw.abs(each), f"u{each.dtype.itemsize}") for each in own]


def fabs(x: Any) -> Array:
    return lw.abs(*_floats(x))


def rint(x: Any) -> Array:
    (own,) = operands(x)
    return lw.round(own if own.dtype.kind == "c" else _floats(own)[0])


def reciprocal(x: Any) -> Array:
    (own,) = _no_bools(*operands(x))
    return lw.reciprocal(own) if own.dtype.kind in "fc" else lw.where(lw.abs(own) == 1, own, 0)


def scaled_by(factor: float) -> Callable[[Any], Array]:
    return lambda x: _floats(x)[0] * factor


def float_power(x1: Any, x2: Any) -> Array:
    base, exponent = operands(x1, x2)
    return lw.pow(converted(base, lw.result_type(base, exponent, lw.float64)), exponent)


def fmax(x1: Any, x2: Any) -> Array:
    a, b = _real(x1, x2)
    return lw.where((a >= b) | (b != b), a, b)


def fmin(x1: Any, x2: Any) -> Array:
    a, b = _real(x1, x2)
    return lw.where((a <= b) | (b != b), a, b)


def fmod(x1: Any, x2: Any) -> Array:
    a, b = _no_bools(*_real(x1, x2))
    if a.dtype.kind == "f":
        return lw.copysign(lw.abs(a) % lw.abs(b), a)

    rest = a % b
    return lw.where((rest != 0) & ((a < 0) != (b < 0)), rest - b, rest)


def divmod(x1: Any, x2: Any) -> tuple[Array, Array]:
    return lw.floor_divide(x1, x2), lw.remainder(x1, x2)


def modf(x: Any) -> tuple[Array, Array]:
    (own,) = _floats(x)
    whole = lw.trunc(own)
    return lw.copysign(lw.where(lw.isinf(own), 0, own - whole), own), whole


def heaviside(x1: Any, x2: Any) -> Array:
    x, at_zero = _floats(x1, x2)
    return lw.where(x == 0, at_zero, lw.maximum(lw.sign(x), 0))


def logaddexp2(x1: Any, x2: Any) -> Array:
    a, b = _floats(x1, x2)
    gain = lw.log1p(lw.exp2(-lw.abs(a - b))) / math.log(2)
    return lw.where(a == b, a + 1, lw.maximum(a, b) + gain)


def spacing(x: Any) -> Array:
    (own,) = _floats(x)
    return lw.nextafter(own, lw.where(own < 0, -math.inf, lw.full_like(own, math.inf))) - own


# The parts of floats


def _fraction_bits(dtype: lw.DType) -> int:
    return round(-math.log2(lw.finfo(dtype).eps))


def _bias(dtype: lw.DType) -> int:
    return 1 - round(math.log2(lw.finfo(dtype).smallest_normal))


def frexp(x: Any) -> tuple[Array, Array]:
    (own,) = _floats(x)
    width, half = _fraction_bits(own.dtype), _bias(own.dtype) - 1

    is_subnormal = lw.abs(own) < lw.finfo(own.dtype).smallest_normal
    normal = lw.where(is_subnormal, own * 2.0**width, own)
    bits = lw.view_as(lw.abs(normal), f"i{own.dtype.itemsize}")
    fraction = lw.view_as(bits & (1 << width) - 1 | half << width, own.dtype)
    exponent = lw.astype((bits >> width) - half - is_subnormal * width, lw.int32)

    is_ordinary = lw.isfinite(own) & (own != 0)
    return lw.where(is_ordinary, lw.copysign(fraction, own), own), exponent * is_ordinary


def ldexp(x1: Any, x2: Any) -> Array:
    x, count = operands(x1, x2)
    fraction, exponent = frexp(x)
    dtype = fraction.dtype

    # The first of the two factors leaves a normal number, so the result is rounded once.
    lowest, highest = -_bias(dtype) - _fraction_bits(dtype) - 1, _bias(dtype) + 2
    count = lw.clip(integers(count, None, "exponents"), 2 * lowest, -2 * lowest)
    total = lw.clip(exponent + count, lowest, highest)
    factors = [lw.exp2(lw.astype(each, dtype)) for each in (total - total // 2, total // 2)]
    return fraction * factors[0] * factors[1]


# Integers


def gcd(x1: Any, x2: Any) -> Array:
    a, b = lw.broadcast_arrays(*_magnitudes(x1, x2))
    while lw.any(b):
        for _ in range(_STEPS_AT_ONCE):
            a, b = lw.where(b == 0, a, b), a % b
        lw.evaluate(a, b)
    return lw.astype(a, lw.result_type(x1, x2))


def lcm(x1: Any, x2: Any) -> Array:
    a, b = _magnitudes(x1, x2)
    return lw.astype(a // gcd(a, b) * b, lw.result_type(x1, x2))


def bitwise_count(x: Any) -> Array:
    (bits,) = _magnitudes(*_no_bools(*operands(x)))
    every_bit = lw.iinfo(bits.dtype).max

    # Each step adds up neighbouring fields, which then have twice the width.
    for width in (1 << step for step in range(bits.dtype.itemsize.bit_length() + 2)):
        low_fields = every_bit // ((1 << width) + 1)
        bits = (bits & low_fields) + (bits >> width & low_fields)
    return lw.astype(bits, lw.uint8)
