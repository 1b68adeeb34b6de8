"""The distributions of integers that Generator and RandomState share. All give int64."""

from __future__ import annotations

import math
from typing import Any

import lanewise as lw
from lanewise import Array

from .._arguments import ArrayLike, Ints, converted, device_among
from ._counts import GREATEST_MEAN, binomial, poisson
from ._draws import Draws, Sampler, as_sample
from ._gamma import gamma
from ._parameters import counts, real, require, require_probability, result_shape
from ._rejection import REJECTED, by_rejection

# NumPy's limit, beyond which differences of lgamma have too few digits.
_MOST_OF_A_KIND = 10**9 - 1


class Discrete(Sampler):
    def poisson(self, lam: ArrayLike = 1.0, size: Ints | None = None) -> Any:
        """Counts of independent events, of which `lam` are expected."""
        draws, (mean,) = self._prepare(size, lam)
        require(
            (mean >= 0) & (mean <= GREATEST_MEAN), f"lam must be from 0 to {GREATEST_MEAN}", mean
        )
        return as_sample(poisson(draws, mean))

    def binomial(self, n: ArrayLike, p: ArrayLike, size: Ints | None = None) -> Any:
        """Successes in `n` trials, each of which has the chance `p`."""
        device = device_among((n, p))
        trials, chance = counts("n", n, device), real(p, device)
        draws = Draws(self._philox, result_shape(size, trials, chance), device)
        require_probability("p", chance)
        return as_sample(binomial(draws, trials, chance))

    def negative_binomial(self, n: ArrayLike, p: ArrayLike, size: Ints | None = None) -> Any:
        """Failures before `n` successes, each of which has the chance `p`."""
        draws, (successes, chance) = self._prepare(size, n, p)
        require(successes > 0, "n must be positive", successes)
        require((chance > 0) & (chance <= 1), "p must be above 0 and at most 1", chance)

        odds = (1 - chance) / chance
        reach = odds * (successes + 10 * successes**0.5)
        require(reach <= GREATEST_MEAN, "p must be so large that counts fit in int64", chance)

        means = lw.minimum(odds * gamma(draws, successes), GREATEST_MEAN)
        return as_sample(poisson(draws, means))

    def geometric(self, p: ArrayLike, size: Ints | None = None) -> Any:
        """Trials up to and with the first success, or the greatest int64 if they are more."""
        draws, (chance,) = self._prepare(size, p)
        require((chance > 0) & (chance <= 1), "p must be above 0 and at most 1", chance)
        return as_sample(_trials_until_success(draws, lw.log1p(-draws.array(chance))))

    def logseries(self, p: ArrayLike, size: Ints | None = None) -> Any:
        """Each `k` from 1 on, with a chance proportional to `p^k / k`."""
        draws, (ratio,) = self._prepare(size, p)
        require((ratio >= 0) & (ratio < 1), "p must be at least 0 and below 1", ratio)

        # Kemp (1981): it is geometric, with a chance of success whose logarithm is uniform.
        log_success = draws.open_uniform() * lw.log1p(-draws.array(ratio))
        log_failure = lw.where(
            log_success < -1, lw.log1p(-lw.exp(log_success)), lw.log(-lw.expm1(log_success))
        )
        return as_sample(_trials_until_success(draws, log_failure))

    def zipf(self, a: ArrayLike, size: Ints | None = None) -> Any:
        """Each `k` from 1 to the end of int64, with a chance proportional to `k^-a`."""
        draws, (exponent,) = self._prepare(size, a)
        require(exponent > 1, "a must be greater than 1", exponent)
        return as_sample(by_rejection(_propose_zipf, draws, exponent - 1))

    def hypergeometric(
        self, ngood: ArrayLike, nbad: ArrayLike, nsample: ArrayLike, size: Ints | None = None
    ) -> Any:
        """The good items among `nsample` that are drawn without replacement."""
        device = device_among((ngood, nbad, nsample))
        good, bad = counts("ngood", ngood, device), counts("nbad", nbad, device)
        sample = counts("nsample", nsample, device)
        draws = Draws(self._philox, result_shape(size, good, bad, sample), device)

        require(good <= _MOST_OF_A_KIND, f"ngood must be at most {_MOST_OF_A_KIND}", good)
        require(bad <= _MOST_OF_A_KIND, f"nbad must be at most {_MOST_OF_A_KIND}", bad)
        require(sample <= good + bad, "nsample must be at most ngood + nbad", sample)

        urn = [converted(draws.array(each), lw.float64) for each in (good, bad, sample)]
        return as_sample(by_rejection(_propose_hypergeometric, draws, *urn))


def _trials_until_success(draws: Draws, log_failure: Array) -> Array:
    return converted(lw.floor(draws.exponential() / -log_failure) + 1, lw.int64)


def _propose_zipf(draws: Draws, decay: Array) -> Array:
    """Devroye's method (1986), which rounds a Pareto variate down. That is kept below 2^63."""
    reach = lw.expm1(-63 * math.log(2) * decay)
    rank = lw.floor(lw.exp(-lw.log1p(draws.uniform(lw.float64) * reach) / decay))

    hat = rank * -lw.expm1(-decay * lw.log1p(1 / rank))
    is_accepted = draws.uniform() * hat <= -lw.expm1(-math.log(2) * decay)
    return lw.where(is_accepted, converted(rank, lw.int64), REJECTED)


def _propose_hypergeometric(draws: Draws, good: Array, bad: Array, sample: Array) -> Array:
    """The ratio of uniforms, with the hat of Stadlober (1989)."""

    def log_weight(count: Array) -> Any:
        drawn = lw.lgamma(count + 1) + lw.lgamma(sample - count + 1)
        left = lw.lgamma(good - count + 1) + lw.lgamma(bad - sample + count + 1)
        return -(drawn + left)

    total = lw.maximum(good + bad, 1.0)
    mean = sample * good / total
    variance = mean * (bad / total) * (total - sample) / lw.maximum(total - 1, 1.0)
    width = 2 * lw.sqrt((2 / math.e) * (variance + 0.5)) + (3 - 2 * math.sqrt(3 / math.e))
    mode = lw.floor((sample + 1) * (good + 1) / (good + bad + 2))

    level = draws.open_uniform()
    count = lw.floor(mean + 0.5 + width * (draws.uniform() - 0.5) / level)

    is_possible = (count >= lw.maximum(sample - bad, 0.0)) & (count <= lw.minimum(good, sample))
    is_below = 2 * lw.log(level) <= log_weight(count) - log_weight(mode)
    return lw.where(is_possible & is_below, converted(count, lw.int64), REJECTED)
