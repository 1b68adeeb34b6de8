"""Generator, and `default_rng`, which makes one."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any

import lanewise as lw
from lanewise import Array

from .._arguments import (
    ArrayLike,
    DTypeLike,
    Ints,
    Out,
    check_destination,
    converted,
    deliver,
    device_among,
    extents,
    one_of,
    operand,
)
from . import _choices
from ._continuous import Continuous
from ._discrete import Discrete
from ._draws import Draws, Sampler, as_sample
from ._gamma import gamma
from ._multivariate import Multivariate
from ._parameters import forbid, real, require_non_negative, result_shape
from ._philox import Philox
from ._uniform import floats_between, integers_between, random_bytes


def default_rng(seed: Any = None) -> Generator:
    """A Generator from fresh entropy, non-negative integers, a SeedSequence or a Philox.

    A Generator is given back as it is, and one from a RandomState shares its state.
    """
    if isinstance(seed, Generator):
        return seed
    return Generator(seed._philox if isinstance(seed, Sampler) else seed)


class Generator(Continuous, Discrete, Multivariate):
    """Random arrays, from a Philox or from a seed for one. Threads may share it.

    Parameters broadcast against each other, and to `size` if that is given. A result is on the
    device of the first Array among them, or else on the default one.
    """

    def __init__(self, bit_generator: Any) -> None:
        self._philox = bit_generator if isinstance(bit_generator, Philox) else Philox(bit_generator)

    def __repr__(self) -> str:
        return f"Generator(Philox) at 0x{id(self):X}"

    @property
    def bit_generator(self) -> Philox:
        """What holds the state."""
        return self._philox

    def spawn(self, n_children: int) -> list[Generator]:
        """Generators that are independent of this one and of all its other children."""
        return [Generator(child) for child in self._philox.spawn(n_children)]

    # Floats of a chosen dtype

    def random(self, size: Ints | None = None, dtype: DTypeLike = None, out: Out = None) -> Any:
        """Floats from 0 up to but never 1."""
        if dtype is None and out is None:
            return self._plain(lw.random_uniform, size)

        draws, dtype = self._prepare_floats(size, dtype, out)
        return as_sample(draws.uniform(dtype), out)

    def standard_normal(
        self, size: Ints | None = None, dtype: DTypeLike = None, out: Out = None
    ) -> Any:
        """Normals with mean 0 and variance 1."""
        if dtype is None and out is None:
            return self._plain(lw.random_normal, size)

        draws, dtype = self._prepare_floats(size, dtype, out)
        return as_sample(draws.normal(dtype), out)

    def standard_exponential(
        self,
        size: Ints | None = None,
        dtype: DTypeLike = None,
        method: str = "zig",
        out: Out = None,
    ) -> Any:
        """Waiting times with mean 1. Both methods invert the distribution function."""
        one_of("method", method, "zig", "inv")
        draws, dtype = self._prepare_floats(size, dtype, out)
        return as_sample(converted(draws.exponential(), dtype), out)

    def standard_gamma(
        self, shape: ArrayLike, size: Ints | None = None, dtype: DTypeLike = None, out: Out = None
    ) -> Any:
        """A density proportional to `x^(shape - 1) exp(-x)`."""
        sized, dtype = self._prepare_floats(size, dtype, out)
        device = device_among((shape, out))
        order = real(shape, device)
        require_non_negative("shape", order)

        wanted = size if out is None else sized.shape
        draws = Draws(self._philox, result_shape(wanted, order), device)
        return as_sample(converted(gamma(draws, order), dtype), out)

    def _plain(self, function: Callable[..., Array], size: Ints | None) -> Any:
        """The shortest way to the main namespace, for the most common calls."""
        key, sequence = self._philox._take_sequence()
        return as_sample(function(() if size is None else size, seed=key, sequence=sequence))

    def _prepare_floats(
        self, size: Ints | None, dtype: DTypeLike, out: Out
    ) -> tuple[Draws, DTypeLike]:
        """A dtype of None is the device's default float."""
        if dtype is not None and (dtype := lw.dtype(dtype)) not in (lw.float64, lw.float32):
            raise TypeError(f"dtype must be float32 or float64, not {dtype}")
        if out is None:
            return Draws(self._philox, () if size is None else size), dtype

        check_destination(out)
        device = device_among([out])
        wanted = dtype or lw.asarray(0.0, device=device).dtype
        if lw.dtype(out.dtype) is not wanted:
            raise TypeError(f"out has the dtype {out.dtype}, but dtype is {wanted}")
        if size is not None and extents(size) != out.shape:
            raise ValueError(f"out has the shape {out.shape}, but size is {size}")
        return Draws(self._philox, out.shape, device), dtype

    # Ranges

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Ints | None = None) -> Any:
        """Floats from `low` up to `high`, which only rounding may give."""
        draws, (start, end) = self._prepare(size, low, high)
        forbid(end < start, "high must not be less than low", end)
        return floats_between(draws, start, end)

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Ints | None = None,
        dtype: DTypeLike = lw.int64,
        endpoint: bool = False,
    ) -> Array:
        """Integers from `low` up to `high`, or from 0 up to `low`. `endpoint` includes the end."""
        return integers_between(self._philox, low, high, size, dtype, endpoint)

    def bytes(self, length: int) -> builtins.bytes:
        """Random bytes, which are not for cryptography."""
        return random_bytes(self._philox, length)

    # Given elements

    def choice(
        self,
        a: ArrayLike,
        size: Ints | None = None,
        replace: bool = True,
        p: ArrayLike | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        """A sample of a's slices along an axis or, for an integer, of the indices below it.

        `p` has their chances. A false `shuffle` permits any order, and this one is always random.
        """
        return _choices.choice(self._philox, a, size, replace, p, axis)

    def permutation(self, x: ArrayLike, axis: int = 0) -> Array:
        """x's slices along an axis in a random order or, for an integer, the indices below it."""
        return _choices.permutation(self._philox, x, axis)

    def permuted(self, x: ArrayLike, *, axis: int | None = None, out: Out = None) -> Array:
        """x with each line along an axis in an order of its own. None mixes all elements."""
        source = operand(x, device_among([out]))
        return deliver(_choices.permuted(self._philox, source, axis), out, "safe")

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Puts an array's slices along an axis, or a list's items, into a random order."""
        _choices.shuffle(self._philox, x, axis)

    # Vectors

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Ints | None = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
    ) -> Array:
        """Normal vectors with this mean and covariance, which `method` factors."""
        return self._multivariate_normal(mean, cov, size, check_valid, tol, method)
