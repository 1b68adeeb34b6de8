"""The distributions of real numbers that Generator and RandomState share."""

from __future__ import annotations

import math
from typing import Any

import lanewise as lw
from lanewise import Array

from .._arguments import ArrayLike, Ints
from ._draws import Draws, Sampler, as_sample
from ._gamma import gamma, gamma_ratio
from ._parameters import Real, forbid, require_non_negative, require_positive
from ._rejection import REJECTED, by_rejection


class Continuous(Sampler):
    # From uniforms

    def triangular(
        self, left: ArrayLike, mode: ArrayLike, right: ArrayLike, size: Ints | None = None
    ) -> Any:
        """A density that rises in a line from `left` to `mode`, and falls in one to `right`."""
        draws, (start, peak, end) = self._prepare(size, left, mode, right)
        forbid(start > peak, "mode must not be less than left", peak)
        forbid(peak > end, "mode must not be greater than right", peak)
        forbid(start == end, "right must differ from left", end)

        uniform, base = draws.uniform(), end - start
        rising_share = (peak - start) / base
        rising = start + base * lw.sqrt(uniform * rising_share)
        falling = end - base * lw.sqrt((1 - uniform) * (1 - rising_share))
        return as_sample(lw.where(uniform < rising_share, rising, falling))

    def standard_cauchy(self, size: Ints | None = None) -> Any:
        """A density proportional to `1 / (1 + x^2)`."""
        draws, _ = self._prepare(size)
        return as_sample(lw.tan(math.pi * (draws.uniform() - 0.5)))

    def laplace(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Ints | None = None
    ) -> Any:
        """A density proportional to `exp(-|x - loc| / scale)`."""
        draws, center, spread = self._prepare_scaled(size, loc, scale)
        uniform = draws.open_uniform()
        distance = lw.log(2 * lw.minimum(uniform, 1 - uniform))
        return as_sample(center + spread * lw.copysign(distance, uniform - 0.5))

    def logistic(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Ints | None = None
    ) -> Any:
        """The distribution function is `1 / (1 + exp((loc - x) / scale))`."""
        draws, center, spread = self._prepare_scaled(size, loc, scale)
        uniform = draws.open_uniform()
        return as_sample(center + spread * lw.log(uniform / (1 - uniform)))

    # From exponentials

    def exponential(self, scale: ArrayLike = 1.0, size: Ints | None = None) -> Any:
        """Waiting times whose mean is `scale`."""
        draws, _, mean = self._prepare_scaled(size, 0.0, scale)
        return as_sample(mean * draws.exponential())

    def gumbel(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Ints | None = None) -> Any:
        """The distribution function is `exp(-exp((loc - x) / scale))`."""
        draws, center, spread = self._prepare_scaled(size, loc, scale)
        return as_sample(center - spread * lw.log(draws.exponential()))

    def rayleigh(self, scale: ArrayLike = 1.0, size: Ints | None = None) -> Any:
        """Lengths of vectors of two normals whose standard deviation is `scale`."""
        draws, _, spread = self._prepare_scaled(size, 0.0, scale)
        return as_sample(spread * lw.sqrt(2 * draws.exponential()))

    def pareto(self, a: ArrayLike, size: Ints | None = None) -> Any:
        """Pareto's second kind, which starts at 0: `x` is exceeded with chance `(1 + x)^-a`."""
        draws, (exponent,) = self._prepare_positive(size, a=a)
        return as_sample(lw.expm1(draws.exponential() / exponent))

    def power(self, a: ArrayLike, size: Ints | None = None) -> Any:
        """The distribution function is `x^a`, from 0 to 1."""
        draws, (exponent,) = self._prepare_positive(size, a=a)
        return as_sample(lw.exp(-draws.exponential() / exponent))

    def weibull(self, a: ArrayLike, size: Ints | None = None) -> Any:
        """`x` is exceeded with chance `exp(-x^a)`. An `a` of 0 gives 0."""
        draws, (exponent,) = self._prepare(size, a)
        require_non_negative("a", exponent)

        exponent = draws.array(exponent)
        return as_sample(lw.where(exponent == 0, 0.0, draws.exponential() ** (1 / exponent)))

    # From normals

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Ints | None = None) -> Any:
        """Normals with the mean `loc` and the standard deviation `scale`."""
        draws, center, spread = self._prepare_scaled(size, loc, scale)
        return as_sample(center + spread * draws.normal())

    def lognormal(
        self, mean: ArrayLike = 0.0, sigma: ArrayLike = 1.0, size: Ints | None = None
    ) -> Any:
        """Numbers whose logarithms are normal, with this mean and standard deviation."""
        draws, (center, spread) = self._prepare(size, mean, sigma)
        require_non_negative("sigma", spread)
        return as_sample(lw.exp(center + spread * draws.normal()))

    def wald(self, mean: ArrayLike, scale: ArrayLike, size: Ints | None = None) -> Any:
        """The inverse Gaussian distribution, whose variance is `mean^3 / scale`."""
        draws, (center, shape) = self._prepare_positive(size, mean=mean, scale=scale)

        # Michael, Schucany and Haas (1976) choose between two roots of a quadratic. Those are the
        # mean times and over one factor, which is computed without a difference.
        half = lw.square(draws.normal()) * (center / shape / 2)
        factor = 1 + half + lw.sqrt(half) * lw.sqrt(half + 2)
        takes_greater = draws.open_uniform() * (1 + factor) < 1
        return as_sample(lw.where(takes_greater, center * factor, center / factor))

    # From gammas

    def gamma(self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Ints | None = None) -> Any:
        """A density proportional to `x^(shape - 1) exp(-x / scale)`."""
        draws, order, spread = self._prepare_scaled(size, shape, scale)
        require_non_negative("shape", order)
        return as_sample(spread * gamma(draws, order))

    def beta(self, a: ArrayLike, b: ArrayLike, size: Ints | None = None) -> Any:
        """A density proportional to `x^(a - 1) (1 - x)^(b - 1)`, from 0 to 1."""
        draws, (first, second) = self._prepare_positive(size, a=a, b=b)

        # Each form keeps all digits at its own end of the interval.
        odds = gamma_ratio(draws, first, second)
        return as_sample(lw.where(odds < 1, odds / (1 + odds), 1 - 1 / (1 + odds)))

    def chisquare(self, df: ArrayLike, size: Ints | None = None) -> Any:
        """Sums of the squares of `df` standard normals. `df` need not be whole."""
        draws, (freedom,) = self._prepare_positive(size, df=df)
        return as_sample(2 * gamma(draws, freedom / 2))

    def noncentral_chisquare(self, df: ArrayLike, nonc: ArrayLike, size: Ints | None = None) -> Any:
        """As `chisquare`, of normals whose squared means add up to `nonc`."""
        draws, (freedom, shift) = self._prepare(size, df, nonc)
        require_positive("df", freedom)
        require_non_negative("nonc", shift)
        return as_sample(_noncentral_chisquare(draws, freedom, shift))

    def f(self, dfnum: ArrayLike, dfden: ArrayLike, size: Ints | None = None) -> Any:
        """Quotients of two chi-square variates, each divided by its degrees of freedom."""
        draws, (above, below) = self._prepare_positive(size, dfnum=dfnum, dfden=dfden)
        return as_sample(gamma_ratio(draws, above / 2, below / 2) * (below / above))

    def noncentral_f(
        self, dfnum: ArrayLike, dfden: ArrayLike, nonc: ArrayLike, size: Ints | None = None
    ) -> Any:
        """As `f`, with a noncentral numerator."""
        draws, (above, below, shift) = self._prepare(size, dfnum, dfden, nonc)
        require_positive("dfnum", above)
        require_positive("dfden", below)
        require_non_negative("nonc", shift)

        numerator = _noncentral_chisquare(draws, above, shift) / above
        return as_sample(numerator / (2 * gamma(draws, below / 2) / below))

    def standard_t(self, df: ArrayLike, size: Ints | None = None) -> Any:
        """Student's distribution with `df` degrees of freedom."""
        draws, (freedom,) = self._prepare_positive(size, df=df)
        return as_sample(draws.normal() * lw.rsqrt(2 * gamma(draws, freedom / 2) / freedom))

    # On the circle

    def vonmises(self, mu: ArrayLike, kappa: ArrayLike, size: Ints | None = None) -> Any:
        """Angles from -pi to pi, with a density proportional to `exp(kappa cos(x - mu))`."""
        draws, (center, concentration) = self._prepare(size, mu, kappa)
        require_non_negative("kappa", concentration)

        distance = by_rejection(_propose_angle, draws, concentration)
        angle = center + lw.copysign(distance, draws.uniform() - 0.5)
        wrapped = (angle + math.pi) % math.tau - math.pi
        return as_sample(lw.where(lw.abs(angle) <= math.pi, angle, wrapped))

    # Parameters

    def _prepare_scaled(
        self, size: Ints | None, first: ArrayLike, scale: ArrayLike
    ) -> tuple[Draws, Real, Real]:
        draws, (parameter, spread) = self._prepare(size, first, scale)
        require_non_negative("scale", spread)
        return draws, parameter, spread

    def _prepare_positive(self, size: Ints | None, **given: ArrayLike) -> tuple[Draws, list[Real]]:
        draws, parameters = self._prepare(size, *given.values())
        for name, parameter in zip(given, parameters, strict=True):
            require_positive(name, parameter)
        return draws, parameters


def _noncentral_chisquare(draws: Draws, freedom: Real, shift: Real) -> Array:
    """Each event of a Poisson process of rate 1/2, up to the time `shift`, adds two degrees.

    After the first event there are more than two, so one normal can carry the rest of the shift.
    """
    rest = shift - 2 * draws.exponential()
    is_central = rest < 0
    carrier = lw.where(is_central, 0.0, lw.square(draws.normal() + lw.sqrt(rest)))
    return carrier + 2 * gamma(draws, (freedom + lw.astype(~is_central, rest.dtype)) / 2)


def _propose_angle(draws: Draws, concentration: Array) -> Array:
    """Distances from the mean, by the wrapped Cauchy hat of Best and Fisher (1979).

    Half angles take the place of their cosines, which are all 1 for a great concentration.
    """
    least = 0.5 + 0.25 / (lw.hypot(0.5, concentration) + concentration)
    width = lw.sqrt(least / 2) * lw.rsqrt(least / 2 + concentration)
    tangent = width * lw.tan(math.pi / 2 * draws.uniform())

    square = tangent * tangent
    level = least + concentration * (2 * square / (1 + square))
    is_rejected = draws.uniform() > level * lw.exp(1 - level)
    return lw.where(is_rejected, REJECTED, 2 * lw.abs(lw.atan(tangent)))
