"""The functions that make, move, choose and sort elements, over NumPy's arrays."""

import numpy as np
from samples import bounded, require


def take(x, indices, axis):
    require(x.shape[axis] > 0)
    bounded(x.shape[:axis] + indices.shape + x.shape[axis + 1 :])
    return np.asarray(np.take(x, indices, axis))


def take_along_axis(x, indices, axis):
    require(x.shape[axis] > 0)
    bounded(np.maximum(x.shape, indices.shape).tolist())
    return np.take_along_axis(x, indices, axis)


def filter(x, mask, axis, capacity=None):
    require(mask.shape == (x.shape[axis],))
    kept = np.compress(mask, x, axis)
    if capacity is None:
        return kept

    room = np.zeros(bounded((*x.shape[:axis], capacity, *x.shape[axis + 1 :])), x.dtype)
    return np.concatenate([kept, room], axis).take(range(capacity), axis), mask.sum()


def partition_by_mask(x, mask, axis):
    return np.concatenate([filter(x, mask, axis), filter(x, ~mask, axis)], axis), mask.sum()


def argsort(x, axis, descending=False):
    require(x.dtype.kind in "biuf")
    ranks = np.unique(x, return_inverse=True)[1].reshape(x.shape)
    return np.argsort(-ranks if descending else ranks, axis, kind="stable")


def sort_by_key(keys, values, **options):
    order = argsort(keys, **options)
    pair = keys, np.broadcast_to(values, keys.shape)
    return tuple(np.take_along_axis(each, order, options["axis"]) for each in pair)


def searchsorted(haystack, needles, side):
    require(haystack.dtype == needles.dtype)
    return np.searchsorted(haystack, needles, side)


def unique_counts(x):
    require(x.dtype.kind in "iu")
    return tuple(np.unique_counts(x))


def matmul(x, y):
    require(np.result_type(x, y).kind in "iu")
    bounded(x.shape + y.shape[-1:])
    return x @ y


def triangle(function):
    def checked(x, k):
        require(x.ndim >= 2 and x.dtype.kind != "V")
        return function(x, k)

    return checked


def arange(count, dtype):
    require(np.dtype(dtype).itemsize >= 4)
    return np.arange(*bounded([count]), dtype=dtype)


FUNCTIONS = {
    "full": lambda shape, filling, dtype: np.full(bounded(shape), filling, dtype),
    "copy": np.copy,
    "concat": np.concatenate,
    "stack": np.stack,
    "roll": np.roll,
    "tile": np.tile,
    "repeat": np.repeat,
    "diff": np.diff,
    "tril": triangle(np.tril),
    "triu": triangle(np.triu),
    "nonzero": np.nonzero,
    "bincount": np.bincount,
    "sort": lambda x, **options: sort_by_key(x, x, **options)[0],
    **{each.__name__: each for each in (arange, take, take_along_axis, filter, partition_by_mask)},
    **{each.__name__: each for each in (argsort, sort_by_key, searchsorted, unique_counts, matmul)},
}
