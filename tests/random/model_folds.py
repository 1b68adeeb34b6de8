"""Reduces, scans and scatters over NumPy's arrays, all made of one segmented scan.

A float sum is taken only where every order of its elements gives the same bits.
"""

import math
from collections import namedtuple

import numpy as np
from model_elements import maximum, minimum
from numpy.lib.array_utils import normalize_axis_tuple
from samples import STEP, bounded, require

Operator = namedtuple("Operator", "combine identity")


def zip_step(*fields):
    made = np.empty(bounded(np.broadcast_shapes(*map(np.shape, fields))), STEP)
    for name, field in zip(STEP.names, fields, strict=True):
        made[name] = field
    return made


def then(p, q):
    shift = p["shift"] * q["scale"] + q["shift"]
    return zip_step(p["scale"] * q["scale"], shift, p["count"] + q["count"])


def packed_then(p, q):
    scale = (2 * p + 1) * (2 * q + 1) >> 1 & 0xFFFF
    return ((p >> 16) * (2 * q + 1) + (q >> 16)) << 16 | scale


# library.py has the same in the snippet language. Only `toggle` commutes.
USER_OPERATORS = {
    "then": Operator(then, np.array((1, 0, 0), STEP)),
    "packed_then": Operator(packed_then, np.uint32(0)),
    "latest": Operator(lambda p, q: np.where(q != 0, q, p), np.int16(0)),
    "toggle": Operator(np.bitwise_xor, np.int64(0)),
}


def operator_for(op, dtype):
    if isinstance(op, Operator):
        require(op.identity.dtype == dtype)
        return op

    require(dtype.kind in {"sum": "iufc", "prod": "iu"}.get(op, "iuf"))
    if op in ("sum", "prod"):
        return (
            Operator(np.add, dtype.type(0)) if op == "sum" else Operator(np.multiply, dtype.type(1))
        )

    low, high = (
        (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    )
    return (
        Operator(minimum, dtype.type(high)) if op == "min" else Operator(maximum, dtype.type(low))
    )


def require_exact_sums(rows):
    """All are multiples of a grain, and the float can count the grains of a whole row."""
    for part in (rows.real, rows.imag):
        sizes = np.abs(np.where(np.isfinite(part), part, 0), dtype="float64")
        grain = next((grain for grain in (1, 2**-2, 2**-6, 2**-12) if not (sizes % grain).any()), 0)
        require(sizes.sum(-1).max(initial=0) < grain * 2 ** (np.finfo(part.dtype).nmant + 1))


def running(op, rows, starts=False):
    """The running totals along the last axis, afresh wherever `starts` is true."""
    is_float_sum = op.combine is np.add and rows.dtype.kind in "fc"
    totals = rows.astype("float32" if rows.dtype == "float16" else rows.dtype)
    if is_float_sum:
        require_exact_sums(totals)

    is_whole = np.array(np.broadcast_to(starts, rows.shape))
    for reach in (1 << level for level in range((rows.shape[-1] - 1).bit_length())):
        earlier, later = np.s_[..., :-reach], np.s_[..., reach:]
        joined = op.combine(totals[earlier], totals[later])
        totals[later] = np.where(is_whole[later], totals[later], joined)
        is_whole[later] = is_whole[later] | is_whole[earlier]

    # A sum of nothing but -0 has a sign that depends on whether the identity takes part.
    for part in (totals.real, totals.imag) if is_float_sum else ():
        require(not (np.signbit(part) & (part == 0)).any())
    return totals.astype(rows.dtype)


def prepend(first, rows):
    column = np.broadcast_to(np.asarray(first, rows.dtype), rows.shape[:-1])
    return np.concatenate([column[..., None], rows], axis=-1)


def over_rows(function, x, axis, keepdims):
    """Gives `function` the reduced axes as one last axis."""
    axes = range(x.ndim) if axis is None else sorted(normalize_axis_tuple(axis, x.ndim))
    kept = [each for each in range(x.ndim) if each not in axes]
    shape = [x.shape[each] for each in kept] + [math.prod(x.shape[each] for each in axes)]
    totals = function(x.transpose(*kept, *axes).reshape(shape))
    return np.expand_dims(totals, tuple(axes)) if keepdims else totals


def reduce(op, x, axis=None, keepdims=False):
    op = operator_for(op, x.dtype)

    def total(rows):
        return running(op, rows if rows.shape[-1] else prepend(op.identity, rows))[..., -1]

    return over_rows(total, x, axis, keepdims)


def starts_of(x, axis, flags, keys, offsets):
    """Along a last axis with one more index than x's, which is never true."""
    starts = np.zeros(x.shape[axis] + 1, bool)
    if offsets is not None:
        starts[offsets[offsets < x.shape[axis]]] = True
    if flags is None and keys is None:
        return starts

    given = keys if flags is None else flags
    require(given.shape in (x.shape, (x.shape[axis],)) and given.dtype.kind in "biu")
    rows = given if given.ndim == 1 else np.moveaxis(given, axis, -1)
    starts = np.zeros((*rows.shape[:-1], len(starts)), bool)
    if flags is None:
        starts[..., 1:-1] = rows[..., 1:] != rows[..., :-1]
    else:
        starts[..., :-1] = rows
    return starts


def scan(
    op, x, axis, exclusive=False, reverse=False, include_initial=False, carry=None, **segments
):
    op = operator_for(op, x.dtype)
    order = np.s_[..., :: -1 if reverse else 1]
    rows = np.moveaxis(x, axis, -1)[order]
    starts = starts_of(x, axis, *map(segments.get, ("flags", "keys", "offsets")))[order][..., :-1]

    if carry is None and not (exclusive or include_initial):
        return np.moveaxis(running(op, rows, starts)[order], -1, axis)

    require(carry is None or carry.dtype == x.dtype)
    first = op.identity if carry is None else carry
    totals = running(op, prepend(first, rows), prepend(False, starts))
    if exclusive:
        totals = np.where(starts, op.identity, totals[..., :-1])
    elif not include_initial:
        totals = totals[..., 1:]
    return np.moveaxis(totals[order], -1, axis)


def reduce_by_offsets(op, x, offsets, axis):
    totals = np.moveaxis(scan(op, x, axis, offsets=offsets), axis, -1)
    identity = operator_for(op, x.dtype).identity
    ends = prepend(identity, totals)[..., offsets[1:]]
    return np.moveaxis(np.where(offsets[1:] > offsets[:-1], ends, identity), -1, axis)


def reduce_by_flags(op, x, flags, axis):
    require(flags.shape == (x.shape[axis],) and flags.size)
    offsets = np.flatnonzero(np.concatenate([[True], flags[1:], [True]]))
    return reduce_by_offsets(op, x, offsets, axis)


def scattered(x, places, values, op, mask):
    """A copy of x in which `values` have arrived at `places`, which index it in C order."""
    require(values.dtype == x.dtype and not (op and x.dtype == "float16"))
    chosen = np.broadcast_to(True if mask is None else mask, places.shape)
    places = np.concatenate([np.arange(x.size), places[chosen]])
    values = np.concatenate([x.ravel(), np.broadcast_to(values, chosen.shape)[chosen]])

    order = np.argsort(places, kind="stable")
    places, values = places[order], values[order]
    if op and x.size:
        values = running(operator_for(op, x.dtype), values, np.diff(places, prepend=-1) != 0)
    return values[np.diff(places, append=x.size) != 0].reshape(x.shape)


def widened(x):
    return x.astype({"b": "int64", "i": "int64", "u": "uint64"}.get(x.dtype.kind, x.dtype))


def of_some_elements(function):
    def checked(x, axis=None, keepdims=False):
        require(x.size and x.dtype.kind in "iuf")
        return over_rows(function, x, axis, keepdims)

    return checked


def of_truths(function):
    def checked(x, axis=None, keepdims=False):
        require(x.dtype != STEP)
        return function(x != 0, axis=axis, keepdims=keepdims)

    return checked


REDUCES = {
    "sum": lambda x, **options: reduce("sum", widened(x), **options),
    "prod": lambda x, **options: reduce("prod", widened(x), **options),
    "min": of_some_elements(lambda rows: reduce("min", rows, -1)),
    "max": of_some_elements(lambda rows: reduce("max", rows, -1)),
    "argmin": of_some_elements(lambda rows: rows.argmin(-1)),
    "argmax": of_some_elements(lambda rows: rows.argmax(-1)),
    "any": of_truths(np.any),
    "count_nonzero": of_truths(np.sum),
}
FUNCTIONS = {
    **REDUCES,
    "cumulative_sum": lambda x, **options: scan("sum", widened(x), **options),
    "cumulative_max": lambda x, **options: scan("max", x, **options),
    "zip": lambda dtype, *fields: zip_step(*fields),
    **{each.__name__: each for each in (reduce, scan, reduce_by_offsets, reduce_by_flags)},
}
