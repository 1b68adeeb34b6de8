"""Samples and rearrangements of given elements."""

from __future__ import annotations

import math
import operator
from collections.abc import MutableSequence
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

import lanewise as lw
from lanewise import Array

from .._arguments import Ints, axis_of, deliver, device_among, operand
from ._draws import Draws, as_sample
from ._parameters import real_array, require, result_shape
from ._philox import Philox


def holds_text(a: Any) -> bool:
    is_listed = isinstance(a, list | tuple) and any(isinstance(each, str) for each in a)
    return is_listed or (isinstance(a, numpy.ndarray) and a.dtype.kind in "OSU")


def choice(philox: Philox, a: Any, size: Ints | None, replace: bool, p: Any, axis: int) -> Any:
    if holds_text(a):  # Only the indices can be on a device.
        places = choice(philox, numpy.shape(a)[axis], size, replace, p, 0)
        return numpy.take(a, numpy.asarray(places), axis)

    device = device_among((a, p))
    source = a if isinstance(a, int) else operand(a, device)
    if isinstance(source, Array) and source.ndim > 0:
        axis = axis_of(source, axis)
        count = source.shape[axis]
    elif isinstance(source, int) or source.dtype.kind in "iu":
        source = count = max(int(source), 0)
        axis = 0
    else:
        raise ValueError(f"a must be an integer or have an axis, but is one {source.dtype}")

    shape = result_shape(size)
    weights = None if p is None else _weights(operand(p, device), count)
    if weights is not None and not replace:
        possible = lw.count_nonzero(weights)
        wanted = math.prod(shape)
        require(possible >= wanted, f"the count of positive p must be at least {wanted}", possible)

    key, sequence = philox._take_sequence()
    chosen = lw.random_choice(
        source, shape, bool(replace), weights, axis, seed=key, sequence=sequence, device=device
    )
    return as_sample(chosen) if isinstance(source, int) else deliver(chosen)


def _weights(given: Array, count: int) -> Array:
    if given.shape != (count,):
        raise ValueError(f"p must have the shape ({count},), not {given.shape}")

    weights = real_array(given, None)
    require(weights >= 0, "p must be at least 0", weights)

    total = float(lw.sum(weights))
    rounding = lw.finfo(given.dtype if given.dtype.kind == "f" else weights.dtype).eps
    require(abs(total - 1) <= math.sqrt(rounding), "the sum of p must be 1", total)
    return weights


def permutation(philox: Philox, x: Any, axis: int) -> Array:
    if isinstance(x, int | numpy.integer):
        return _order(philox, max(int(x), 0), None)

    source = operand(x)
    if source.ndim == 0 and source.dtype.kind in "iu":  # It stands for one of NumPy's scalars.
        return _order(philox, max(int(source), 0), source.device)

    axis = axis_of(source, axis)
    return lw.take(source, _order(philox, source.shape[axis], source.device), axis=axis)


def permuted(philox: Philox, x: Array, axis: int | None) -> Array:
    if x.ndim == 0:
        raise TypeError("a 0-d array cannot be permuted")
    if axis is None:
        return lw.reshape(permutation(philox, lw.ravel(x), 0), x.shape)

    axis = axis_of(x, axis)
    keys = Draws(philox, x.shape, x.device).bits()
    return lw.take_along_axis(x, lw.argsort(keys, axis=axis), axis=axis)


def shuffle(philox: Philox, x: Any, axis: int) -> None:
    if isinstance(x, Array | numpy.ndarray) and x.ndim == 0:
        raise TypeError("a 0-d array cannot be shuffled")

    if isinstance(x, Array):
        x[...] = permutation(philox, x, axis)
    elif isinstance(x, numpy.ndarray):
        axis = normalize_axis_index(operator.index(axis), x.ndim)
        x[...] = x.take(numpy.asarray(_order(philox, x.shape[axis], None)), axis)
    elif not isinstance(x, MutableSequence):
        raise TypeError(f"an array or a list can be shuffled, but not a {type(x).__name__}")
    elif axis != 0:
        raise NotImplementedError(f"a {type(x).__name__} has only the axis 0, not {axis}")
    else:
        items = list(x)
        for place, source in enumerate(_order(philox, len(items), None).tolist()):
            x[place] = items[source]


def _order(philox: Philox, count: int, device: lw.Device | None) -> Array:
    key, sequence = philox._take_sequence()
    return lw.random_permutation(count, seed=key, sequence=sequence, device=device)
