"""Rejection sampling of a whole array, in a few rounds that each wait for the device once."""

from __future__ import annotations

import math
from collections.abc import Callable

import lanewise as lw
from lanewise import Array

from ._draws import Draws
from ._parameters import Real

# What a proposal gives in place of a variate. No variate that is made by rejection is negative.
REJECTED = -1

# Where few elements are left, each gets several candidates at once, which is cheaper than more
# rounds. A round may have this many candidates, or this share of the first round's.
_CHEAP_CANDIDATES = 2048
_SHARE_OF_FIRST_ROUND = 1 / 8
_MOST_TRIES = 16


def by_rejection(propose: Callable[..., Array], draws: Draws, *parameters: Real) -> Array:
    """For each element, the first result of `propose(draws, *parameters)` that is not REJECTED.

    The proposal gets its parameters as arrays. For each of their values, NaN too, it must accept
    a fair share of its candidates.
    """
    count = math.prod(draws.shape)
    budget = max(_CHEAP_CANDIDATES, int(count * _SHARE_OF_FIRST_ROUND))

    def accepted(count: int, parameters: list[Array]) -> Array:
        tries = min(budget // count, _MOST_TRIES) if 0 < count < budget else 1
        variates = _first_accepted(propose(draws.shaped(tries, count), *parameters))

        missing = lw.flatnonzero(variates == REJECTED)
        if missing.size > 0:
            theirs = [each[missing] if each.ndim else each for each in parameters]
            variates[missing] = accepted(missing.size, theirs)
        return variates

    flat = [_flattened(draws.array(each), draws.shape) for each in parameters]
    return lw.reshape(accepted(count, flat), draws.shape)


def _flattened(parameter: Array, shape: tuple[int, ...]) -> Array:
    return lw.ravel(lw.broadcast_to(parameter, shape)) if parameter.ndim else parameter


def _first_accepted(candidates: Array) -> Array:
    """Of each column, or REJECTED if it has none."""
    lw.evaluate(candidates)  # They are read twice.
    if len(candidates) == 1:
        return candidates[0]

    first = lw.argmax(candidates != REJECTED, axis=0, keepdims=True)
    return lw.take_along_axis(candidates, first, axis=0)[0]
