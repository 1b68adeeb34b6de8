"""Gamma variates, and their ratios.

The method is from Marsaglia and Tsang, "A simple method for generating gamma variables" (2000).
It needs a shape of at least 1. For a smaller shape `a`, a variate of shape `a + 1` is multiplied
by a damping factor `u^(1 / a)`, where `u` is uniform. That factor underflows for tiny shapes, so
ratios combine the factors' logarithms first.
"""

from __future__ import annotations

import lanewise as lw
from lanewise import Array

from ._draws import Draws
from ._parameters import Real
from ._rejection import REJECTED, by_rejection


def gamma(draws: Draws, shape: Real) -> Array:
    """With scale 1. A shape of 0 gives 0."""
    variates = _undamped(draws, shape)
    return variates if _needs_no_damping(shape) else variates * lw.exp(_damping(draws, shape, 1.0))


def gamma_ratio(draws: Draws, above: Real, below: Real) -> Array:
    """The quotient of two independent variates of these shapes."""
    ratio = _undamped(draws, above) / _undamped(draws, below)
    if _needs_no_damping(above) and _needs_no_damping(below):
        return ratio

    unit = lw.minimum(lw.maximum(draws.array(above), below), 1.0)
    return ratio * lw.exp((_damping(draws, above, unit) - _damping(draws, below, unit)) / unit)


def gamma_shares(draws: Draws, shapes: Array) -> Array:
    """Variates divided by their sum along the last axis. One of the shapes must not be 0."""
    unit = lw.minimum(lw.max(shapes), 1.0)
    damping = _damping(draws, shapes, unit)
    relative = damping - lw.max(damping, axis=-1, keepdims=True)

    weights = _undamped(draws, shapes) * lw.exp(relative / unit)
    return weights / lw.sum(weights, axis=-1, keepdims=True)


def _needs_no_damping(shape: Real) -> bool:
    return isinstance(shape, float) and shape >= 1


def _damping(draws: Draws, shape: Real, unit: Real) -> Array:
    """The factor's logarithm times `unit`, which keeps it finite for a shape of that size."""
    shape = draws.array(shape)
    return lw.where(shape < 1, -draws.exponential() * (unit / shape), 0.0)


def _undamped(draws: Draws, shape: Real) -> Array:
    return by_rejection(_propose, draws, shape + (shape < 1) - 1 / 3)


def _propose(draws: Draws, center: Array) -> Array:
    step = draws.normal() * (lw.rsqrt(center) / 3)
    root = 1 + step

    # The paper's bound, in a form whose error stays below the result's own rounding.
    cubic = step * (1 - step * (1 / 2 - step * (1 / 3)))
    log_acceptance = center * (3 * (lw.log1p(step) - cubic))

    # An infinite or NaN shape fails both comparisons, and so becomes the result.
    is_rejected = (root <= 0) | (-draws.exponential() > log_acceptance)
    return lw.where(is_rejected, REJECTED, center * (root * root * root))
