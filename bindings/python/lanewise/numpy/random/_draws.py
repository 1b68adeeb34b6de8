"""The elementary random arrays of which all distributions are made."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import lanewise as lw
from lanewise import Array

from .._arguments import DTypeLike, Ints, Out, deliver, device_among
from ._parameters import Real, real, result_shape
from ._philox import Philox

# Half the step between float64 uniforms.
_LEAST_UNIFORM = 2.0**-54


def as_sample(drawn: Array, out: Out = None) -> Any:
    """A single draw is a number of Python, which takes the dtype of the arrays that it meets."""
    return drawn.item() if drawn.ndim == 0 and out is None else deliver(drawn, out)


class Draws:
    """Makes arrays of one shape on one device, each independent of all the others."""

    __slots__ = ("device", "philox", "shape")

    def __init__(self, philox: Philox, shape: Any, device: lw.Device | None = None) -> None:
        self.philox = philox
        self.shape = shape
        self.device = device

    def shaped(self, *shape: int) -> Draws:
        return Draws(self.philox, shape, self.device)

    def array(self, parameter: Real) -> Array:
        """For arithmetic that Python's floats refuse, such as a division by zero."""
        return lw.asarray(parameter, device=self.device)

    def bits(self, dtype: DTypeLike = lw.uint64) -> Array:
        return self._draw(lw.random_bits, dtype)

    def normal(self, dtype: DTypeLike = None) -> Array:
        return self._draw(lw.random_normal, dtype)

    def uniform(self, dtype: DTypeLike = None) -> Array:
        """In [0, 1)."""
        return self._draw(lw.random_uniform, dtype)

    def open_uniform(self, dtype: DTypeLike = None) -> Array:
        """In (0, 1), so that its logarithm is finite and negative."""
        return lw.maximum(self.uniform(dtype), _LEAST_UNIFORM)

    def exponential(self, dtype: DTypeLike = None) -> Array:
        """Positive and finite, with mean 1."""
        return -lw.log(self.open_uniform(dtype))

    def _draw(self, function: Callable[..., Array], dtype: DTypeLike) -> Array:
        key, sequence = self.philox._take_sequence()
        return function(self.shape, seed=key, sequence=sequence, dtype=dtype, device=self.device)


class Sampler:
    """The base of the classes that have distributions as their methods."""

    _philox: Philox

    def _prepare(self, size: Ints | None, *given: Any) -> tuple[Draws, list[Real]]:
        """Draws of the result's shape, and the parameters as floats."""
        device = device_among(given)
        parameters = [real(each, device) for each in given]
        return Draws(self._philox, result_shape(size, *parameters), device), parameters
