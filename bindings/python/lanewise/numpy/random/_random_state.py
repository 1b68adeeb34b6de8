"""RandomState: NumPy's older interface to the same distributions."""

from __future__ import annotations

import builtins
import warnings
from typing import Any

import numpy
from numpy.random import SeedSequence

import lanewise as lw
from lanewise import Array

from .._arguments import ArrayLike, DTypeLike, Ints, device_among, operand
from ._choices import holds_text
from ._continuous import Continuous
from ._discrete import Discrete
from ._draws import as_sample
from ._generator import Generator
from ._multivariate import Multivariate
from ._philox import Philox
from ._uniform import floats_between, integers_between

# No child of a Generator gets so far, so RandomState(1) is independent of default_rng(1).
_SPAWN_KEY = (2**32 - 1,)


class RandomState(Continuous, Discrete, Multivariate):
    """Random arrays, from a Philox or from what `seed` takes. Threads may share it."""

    def __init__(self, seed: Any = None) -> None:
        self._philox = seed if isinstance(seed, Philox) else _seeded(seed)
        self._generator = Generator(self._philox)

    def __repr__(self) -> str:
        return f"RandomState(Philox) at 0x{id(self):X}"

    # The state

    def seed(self, seed: Any = None) -> None:
        """Starts anew, from fresh entropy or from one or more integers below 2^32."""
        fresh = _seeded(seed)
        self._philox.state, self._philox._seed_seq = fresh.state, fresh.seed_seq

    def get_state(self, legacy: bool = True) -> tuple[str, int, int] | dict[str, Any]:
        """For `set_state`: the bit generator's name, key and sequence, or else its dict."""
        state = self._philox.state
        if not legacy:
            return state
        return state["bit_generator"], state["state"]["key"], state["state"]["sequence"]

    def set_state(self, state: Any) -> None:
        """Goes back to what `get_state` gave."""
        if isinstance(state, tuple | list):
            name, key, sequence = state[:3]
            state = {"bit_generator": name, "state": {"key": key, "sequence": sequence}}
        self._philox.state = state

    # Floats

    def random(self, size: Ints | None = None) -> Any:
        """Floats from 0 up to but never 1."""
        return self._generator.random(size)

    random_sample = random

    def rand(self, *args: int) -> Any:
        """As `random`, with the extents one by one."""
        return self._generator.random(args)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Ints | None = None) -> Any:
        """Floats from `low` towards `high`, which may be the lesser."""
        draws, (start, end) = self._prepare(size, low, high)
        return floats_between(draws, start, end)

    def standard_normal(self, size: Ints | None = None) -> Any:
        """Normals with mean 0 and variance 1."""
        return self._generator.standard_normal(size)

    def randn(self, *args: int) -> Any:
        """As `standard_normal`, with the extents one by one."""
        return self._generator.standard_normal(args)

    def standard_exponential(self, size: Ints | None = None) -> Any:
        """Waiting times with mean 1."""
        return self._generator.standard_exponential(size)

    def standard_gamma(self, shape: ArrayLike, size: Ints | None = None) -> Any:
        """A density proportional to `x^(shape - 1) exp(-x)`."""
        return self._generator.standard_gamma(shape, size)

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Ints | None = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
    ) -> Array:
        """Normal vectors with this mean and covariance."""
        return self._multivariate_normal(mean, cov, size, check_valid, tol, "svd")

    # Integers

    def randint(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Ints | None = None,
        dtype: DTypeLike = int,
    ) -> Any:
        """Integers from `low` up to but never `high`, or from 0 up to `low`."""
        drawn = integers_between(self._philox, low, high, size, dtype, False)
        return as_sample(drawn) if dtype is int else drawn

    def random_integers(
        self, low: ArrayLike, high: ArrayLike | None = None, size: Ints | None = None
    ) -> Array:
        """Integers from `low` to `high`, or from 1 to `low`. NumPy has deprecated it."""
        warnings.warn("random_integers is deprecated: use randint", DeprecationWarning, 2)
        first, last = (1, low) if high is None else (low, high)
        return integers_between(self._philox, first, last, size, lw.int64, True)

    def tomaxint(self, size: Ints | None = None) -> Any:
        """Integers from 0 to the greatest int64."""
        return self.randint(2**63, size=size)

    def bytes(self, length: int) -> builtins.bytes:
        """Random bytes, which are not for cryptography."""
        return self._generator.bytes(length)

    # Given elements

    def choice(
        self,
        a: ArrayLike,
        size: Ints | None = None,
        replace: bool = True,
        p: ArrayLike | None = None,
    ) -> Any:
        """A sample of a 1-d array or, for an integer, of the indices below it."""
        source = a if isinstance(a, int) or holds_text(a) else operand(a, device_among((a, p)))
        if isinstance(source, Array) and source.ndim > 1:
            raise ValueError(f"a must be 1-d, but has the shape {source.shape}")
        return self._generator.choice(source, size, replace, p)

    def permutation(self, x: ArrayLike) -> Array:
        """x's rows in a random order or, for an integer, the indices below it."""
        return self._generator.permutation(x)

    def shuffle(self, x: Any) -> None:
        """Puts an array's rows, or a list's items, into a random order."""
        self._generator.shuffle(x)


def _seeded(seed: Any) -> Philox:
    if seed is None:
        return Philox()

    words = numpy.atleast_1d(numpy.asarray(seed))
    if words.ndim != 1 or words.size == 0:
        raise ValueError(f"a seed must be 1-d and not empty, but has the shape {words.shape}")
    if words.dtype.kind not in "biu" and not isinstance(seed, int):
        raise TypeError(f"a seed must be made of integers, not {seed!r}")
    if words.min() < 0 or words.max() >= 2**32:
        raise ValueError(f"a seed must be from 0 to 2**32 - 1, but is {seed}")

    # With the length, seeds that differ by trailing zeros stay apart.
    entropy = numpy.append(words, words.size).astype(numpy.uint32)
    return Philox(SeedSequence(entropy, spawn_key=_SPAWN_KEY))
