"""Poisson and binomial variates.

A small mean takes inversion. A large one takes the transformed rejection of Hörmann, whose
constants these are: PTRS from "The transformed rejection method for generating Poisson random
variables" (1993), and BTRS from "The generation of binomial random variates" (1993). His squeezes
are left out, since an array computes both sides of a branch.

A candidate is kept as its offset from the mean's whole part, so that counts beyond 2^53 have all
their digits.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import lanewise as lw
from lanewise import Array

from .._arguments import converted
from ._draws import Draws
from ._parameters import Real, everywhere, negated
from ._rejection import REJECTED, by_rejection

# Ten standard deviations below the end of int64.
GREATEST_MEAN = 2**63 - 10 * math.sqrt(2**63)

# Hörmann's hats are made for means from this one on.
_LARGE_MEAN = 10.0

# Below that mean, the counts that are less likely than this are together rarer than one uniform.
_NEGLIGIBLE_PROBABILITY = 2.0**-56

# Inversion with arrays of parameters repeats one kernel of this many steps. A search that is fused
# from end to end would be cut into dozens of kernels, each of which has to be compiled.
_STEPS_PER_ROUND = 6

# From here on, four terms of Stirling's series are within 2e-14.
_STIRLING_START = 16


def poisson(draws: Draws, mean: Real) -> Array:
    """For means from 0 to GREATEST_MEAN."""
    is_small = mean < _LARGE_MEAN

    def small() -> Array:
        return _by_inversion(draws, is_small, -mean, lambda count: mean / count)

    def large() -> Array:
        return by_rejection(_propose_poisson, draws, lw.maximum(draws.array(mean), _LARGE_MEAN))

    return _either(is_small, small, large)


def binomial(draws: Draws, trials: int | Array, chance: Real) -> Array:
    """For int64 trials that are not negative, and chances from 0 to 1."""
    is_mirrored = chance > 0.5
    if isinstance(chance, Array):
        rarer = _rarer_outcomes(draws, trials, lw.minimum(chance, 1 - chance))
        return lw.where(is_mirrored, trials - rarer, rarer)

    rarer = _rarer_outcomes(draws, trials, min(chance, 1 - chance))
    return trials - rarer if is_mirrored else rarer


def _rarer_outcomes(draws: Draws, whole_trials: int | Array, chance: Real) -> Array:
    """Binomial variates for chances up to one half."""
    trials = whole_trials * 1.0
    is_small = trials * chance < _LARGE_MEAN

    def small() -> Array:
        odds = chance / (1 - chance)
        log_failure = lw.log1p(-chance) if isinstance(chance, Array) else math.log1p(-chance)

        def growth(count: int) -> Real:
            return (trials - (count - 1)) * (odds / count)

        return _by_inversion(draws, is_small, trials * log_failure, growth)

    def large() -> Array:
        # Elements with a small mean get parameters for which the proposal works.
        usable_trials = lw.where(is_small, 2 * _LARGE_MEAN, draws.array(trials))
        usable_chance = lw.where(is_small, 0.5, draws.array(chance))
        peak = _binomial_peak(usable_trials, usable_chance)
        return by_rejection(_propose_binomial, draws, usable_trials, usable_chance, peak)

    return _either(is_small, small, large)


def _either(
    is_small: bool | Array, small: Callable[[], Array], large: Callable[[], Array]
) -> Array:
    """Runs only the methods that some element needs."""
    if everywhere(is_small):
        return small()
    if everywhere(negated(is_small)):
        return large()
    return lw.where(is_small, small(), large())


# Small means


def _by_inversion(
    draws: Draws, is_wanted: bool | Array, log_of_first: Real, growth: Callable[[int], Real]
) -> Array:
    """`growth(k)` is the probability of k over that of k - 1, and the first is that of 0.

    The probabilities may add up to a little less than 1, so no negligible count is ever given.
    """
    uniform = draws.uniform(lw.float64)
    if isinstance(log_of_first, float):
        totals = _running_totals(growth, math.exp(log_of_first))
        return lw.searchsorted(lw.asarray(totals, device=draws.device), uniform, side="right")

    probability = lw.where(is_wanted, lw.exp(log_of_first), lw.zeros_like(uniform))
    counts = lw.zeros_like(uniform, dtype=lw.int64)
    searched = 0
    while True:
        lw.evaluate(uniform, probability, counts)
        if not lw.any(counts == searched):
            return counts

        for count in range(searched + 1, searched + 1 + _STEPS_PER_ROUND):
            uniform = uniform - probability
            probability = probability * growth(count)
            is_reached = (uniform >= 0) & (probability > _NEGLIGIBLE_PROBABILITY)
            counts = lw.where(is_reached, count, counts)
        searched += _STEPS_PER_ROUND


def _running_totals(growth: Callable[[int], Any], probability: float) -> list[float]:
    totals = [probability]
    while (probability := probability * growth(len(totals))) > _NEGLIGIBLE_PROBABILITY:
        totals.append(totals[-1] + probability)
    return [*totals[:-1], 1.0]


# Large means


def _propose_poisson(draws: Draws, mean: Array) -> Array:
    width = 0.931 + 2.53 * lw.sqrt(mean)
    tail = -0.059 + 0.02483 * width

    # The published hat cuts up to 0.6% off the corners of some counts, most near a mean of 14.
    height = 1.01 * (1.1239 + 1.1328 / (width - 3.4))

    whole = lw.floor(mean)
    offset, log_level = _under_hat(draws, mean - whole + 0.43, width, tail, height)

    log_probability = _log_poisson(whole + offset, offset - (mean - whole), mean)
    return _count_if((whole + offset >= 0) & (log_level <= log_probability), whole, offset)


def _propose_binomial(draws: Draws, trials: Array, chance: Array, peak: Array) -> Array:
    mean = trials * chance
    deviation = lw.sqrt(mean * (1 - chance))
    width = 1.15 + 2.53 * deviation
    tail = -0.0873 + 0.0248 * width + 0.01 * chance
    height = (2.83 + 5.1 / width) * deviation

    whole = lw.floor(mean)
    offset, log_level = _under_hat(draws, mean - whole + 0.5, width, tail, height)

    is_possible = (whole + offset >= 0) & (whole + offset <= trials)
    is_below = log_level <= _log_binomial(offset, trials, mean) - peak
    return _count_if(is_possible & is_below, whole, offset)


def _under_hat(
    draws: Draws, shift: Array, width: Array, tail: Array, height: Array
) -> tuple[Array, Array]:
    """A uniform point under the hat: the floor of its position, and its height's logarithm."""
    centered = draws.uniform(lw.float64) - 0.5
    margin = 0.5 - lw.abs(centered)
    offset = lw.floor((2 * tail / margin + width) * centered + shift)
    level = draws.open_uniform(lw.float64) * height / (tail / (margin * margin) + width)
    return offset, lw.log(level)


def _count_if(is_accepted: Array, whole: Array, offset: Array) -> Array:
    return lw.where(is_accepted, converted(whole, lw.int64) + converted(offset, lw.int64), REJECTED)


def _binomial_peak(trials: Array, chance: Array) -> Array:
    """What `_log_binomial` gives for the mode."""
    mean = trials * chance
    return _log_binomial(lw.floor(mean - lw.floor(mean) + chance), trials, mean)


def _log_binomial(offset: Array, trials: Array, mean: Array) -> Array:
    """Up to a constant: successes and failures are two Poisson counts with a given sum."""
    whole = lw.floor(mean)
    successes, excess = whole + offset, offset - (mean - whole)
    of_failures = _log_poisson(trials - successes, -excess, trials - mean)
    return _log_poisson(successes, excess, mean) + of_failures


def _log_poisson(count: Array, excess: Array, mean: Array) -> Array:
    """The logarithm of a count's probability. `excess` is `count - mean`, without its rounding.

    The usual formula subtracts terms of size `mean log(mean)`. With Stirling's formula for the
    factorial, they cancel on paper, and terms of the size of `excess` are left.
    """
    following = count + 1
    leading = (excess + 1) - count * lw.log1p((excess + 1) / mean)

    log_following = lw.log(following)
    inverse = 1 / following
    square = inverse * inverse
    series = inverse * (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square * (1 / 1680))))
    rest = lw.where(
        following < _STIRLING_START,
        lw.lgamma(lw.maximum(following, 1.0)) - count * log_following + following,
        (log_following + math.log(math.tau)) / 2 + series,
    )
    return leading - rest
