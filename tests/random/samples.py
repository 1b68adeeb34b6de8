"""What a program starts from, which is the same for the model and for the library."""

import math

import numpy as np

MOST_ELEMENTS = 1 << 20

# The map x -> scale * x + shift, and the count of maps that it is made of. 12 bytes fit no pack.
STEP = np.dtype([("scale", "u4"), ("shift", "u4"), ("count", "u4")])


class Refused(Exception):
    """The library promises no exact result for a statement, or the result would be too large."""


def require(condition):
    if not condition:
        raise Refused


def bounded(shape):
    require(math.prod(max(extent, 1) for extent in shape) <= MOST_ELEMENTS)
    return shape


def elements(seed, dtype, shape):
    """Mostly small numbers, whose sums are exact. One seed in five brings in extreme ones."""
    dtype = STEP if dtype == "step" else np.dtype(dtype)
    made = np.empty(bounded(shape), dtype)
    random = np.random.default_rng(seed)

    if dtype == STEP:
        for field in STEP.names:
            made[field] = random.integers(2**32, size=shape) | 1
    elif dtype.kind == "b":
        made[...] = random.random(shape) < random.choice([0.02, 0.3, 0.5, 0.9])
    elif dtype.kind in "iu":
        limits = np.iinfo(dtype)
        low, high = (limits.min, limits.max) if seed % 5 == 0 else (max(limits.min, -50), 50)
        made[...] = random.integers(low, high, shape, dtype, endpoint=True)
    else:
        parts = made.reshape(-1).view(made.real.dtype)
        parts[:] = random.integers(-8, 8, parts.size) + 0.5
        if seed % 5 == 0 and parts.size:
            extremes = [np.nan, np.inf, -np.inf, 0.0, -0.0]
            parts[random.integers(parts.size, size=3)] = random.choice(extremes, 3)
    return made


def indices(seed, extent, shape):
    """They are in range, counted from either end, and may all crowd into a few places."""
    require(extent > 0)
    reach = min(extent, 3) if seed % 4 == 0 else extent
    drawn = np.random.default_rng(seed).integers(-reach, reach, bounded(shape))
    return np.asarray(drawn, "int32" if seed % 1000 % 3 else "int64")


def offsets(seed, extent, count):
    return np.sort(np.random.default_rng(seed).integers(extent, size=count, endpoint=True))
