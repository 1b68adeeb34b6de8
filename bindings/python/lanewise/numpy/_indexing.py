"""Reading and writing at indices, under masks and along diagonals."""

from __future__ import annotations

from typing import Any

import lanewise as lw
from lanewise import Array

from ._arguments import (
    ArrayLike,
    Casting,
    DTypeLike,
    Out,
    axes_of,
    axis_of,
    check_cast,
    check_destination,
    converted,
    counting,
    deliver,
    flat_unless,
    integers,
    is_weak,
    mask_for,
    operand,
    operands,
    promoted,
    written,
)
from ._grids import bounded

# Reading


def _places(indices: ArrayLike, x: Array, extent: int, mode: str) -> Array:
    """The library checks them on the device, and counts negative ones from the end."""
    own = integers(indices, x.device)
    return own if mode == "raise" else bounded(own, extent, mode)


def take(
    a: ArrayLike, indices: ArrayLike, axis: int | None = None, out: Out = None, mode: str = "raise"
) -> Array:
    x, axis = flat_unless(operands(a, indices)[0], axis)
    return deliver(lw.take(x, _places(indices, x, x.shape[axis], mode), axis=axis), out)


def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> Array:
    x, places = operands(arr, indices)
    x, axis = flat_unless(x, axis)
    return lw.take_along_axis(x, places, axis=axis)


def choose(a: ArrayLike, choices: Any, out: Out = None, mode: str = "raise") -> Array:
    options = promoted(*choices)
    which = bounded(integers(a, options[0].device), len(options), mode)
    which, *options = lw.broadcast_arrays(which, *options)
    return deliver(lw.take_along_axis(lw.stack(options), which[None], axis=0)[0], out)


def compress(condition: ArrayLike, a: ArrayLike, axis: int | None = None, out: Out = None) -> Array:
    mask, x = operands(condition, a)
    x, axis = flat_unless(x, axis)
    if mask.ndim != 1:
        raise ValueError(f"the condition must be 1-d, not of the shape {mask.shape}")
    if len(mask) == x.shape[axis]:
        return deliver(lw.compress(mask, x, axis=axis), out)
    return take(x, lw.flatnonzero(mask), axis, out)


def extract(condition: ArrayLike, arr: ArrayLike) -> Array:
    mask, x = operands(condition, arr)
    return compress(lw.ravel(mask), x)


def nonzero(a: ArrayLike) -> tuple[Array, ...]:
    return lw.nonzero(operand(a))


def flatnonzero(a: ArrayLike) -> Array:
    return lw.flatnonzero(operand(a))


def argwhere(a: ArrayLike) -> Array:
    x = operand(a)
    return lw.argwhere(x) if x.ndim else lw.argwhere(x[None])[:, :0]


# Writing


def _cycled(values: ArrayLike, x: Array, counts: Array) -> Array | None:
    """The values for x at these counts, which start over at their end. None if there are none."""
    own = lw.ravel(lw.asarray(values, dtype=x.dtype, device=x.device))
    return own[counts % own.size] if own.size else None


def put(a: Array, ind: ArrayLike, v: ArrayLike, mode: str = "raise") -> None:
    x = written(a)
    places = lw.ravel(_places(ind, x, x.size, mode))
    if (values := _cycled(v, x, counting(places.size, x))) is not None:
        x.flat[places] = values


def put_along_axis(arr: Array, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    x = written(arr)
    own = lw.asarray(values, dtype=x.dtype, device=x.device)
    if axis is None:
        put(x, indices, lw.broadcast_to(own, operand(indices).shape))
    else:
        lw.scatter_along_axis(x, indices, own, axis=axis_of(x, axis))


def _mask_like(x: Array, mask: ArrayLike) -> Array:
    return lw.reshape(converted(operand(mask, x.device), lw.bool), x.shape)


def putmask(a: Array, /, mask: ArrayLike, values: ArrayLike) -> None:
    x = written(a)
    if (cycled := _cycled(values, x, lw.reshape(counting(x.size, x), x.shape))) is not None:
        x[...] = lw.where(_mask_like(x, mask), cycled, x)


def place(arr: Array, mask: ArrayLike, vals: ArrayLike) -> None:
    x = written(arr)
    chosen = _mask_like(x, mask)
    if (cycled := _cycled(vals, x, lw.reshape(lw.cumsum(chosen), x.shape) - 1)) is not None:
        x[...] = lw.where(chosen, cycled, x)
    elif lw.any(chosen):
        raise ValueError("there are no values to place")


def copyto(
    dst: Array, src: ArrayLike, casting: Casting = "same_kind", where: ArrayLike = True
) -> None:
    check_destination(dst)
    if is_weak(src) and lw.result_type(dst.dtype, src) == dst.dtype:
        src = lw.scalar(src, dst.dtype)

    old, new = operands(dst, src)
    check_cast(new.dtype, old.dtype, casting)
    new = converted(new, old.dtype)
    dst[...] = new if where is True else lw.where(mask_for(old, where), new, old)


# Diagonals and triangles


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    x = operand(a)
    return lw.diagonal(lw.moveaxis(x, axes_of(x, (axis1, axis2)), (-2, -1)), offset=offset)


def trace(
    a: ArrayLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike = None,
    out: Out = None,
) -> Array:
    return deliver(lw.sum(diagonal(a, offset, axis1, axis2), axis=-1, dtype=dtype), out, "unsafe")


def diag(v: ArrayLike, k: int = 0) -> Array:
    x = operand(v)
    if x.ndim not in (1, 2):
        raise ValueError(f"diag takes a vector or a matrix, not the shape {x.shape}")
    return diagflat(x, k) if x.ndim == 1 else lw.diagonal(x, offset=k)


def diagflat(v: ArrayLike, k: int = 0) -> Array:
    x = lw.ravel(operand(v))
    matrix = lw.zeros((x.size + abs(k),) * 2, dtype=x.dtype, device=x.device)
    lw.diagonal(matrix, offset=k)[...] = x
    return matrix


def fill_diagonal(a: Array, val: ArrayLike, wrap: bool = False) -> None:
    x = written(a)
    if x.ndim < 2 or (x.ndim > 2 and len(set(x.shape)) > 1):
        raise ValueError(f"the shape {x.shape} has no diagonal")
    if wrap and x.ndim == 2:
        put(x, lw.arange(0, x.size, x.shape[1] + 1, device=x.device), val)
        return

    while x.ndim > 1:
        x = lw.diagonal(x)
    if (values := val if is_weak(val) else _cycled(val, x, counting(x.size, x))) is not None:
        x[...] = values


def _as_matrices(m: ArrayLike) -> Array:
    x = operand(m)
    return lw.broadcast_to(x, x.shape * 2) if x.ndim == 1 else x


def tril(m: ArrayLike, k: int = 0) -> Array:
    return lw.tril(_as_matrices(m), k=k)


def triu(m: ArrayLike, k: int = 0) -> Array:
    return lw.triu(_as_matrices(m), k=k)


# Bits


def _bit_shifts(bitorder: str, like: Array) -> Array:
    if bitorder not in ("big", "little"):
        raise ValueError(f"bitorder is 'big' or 'little', not {bitorder!r}")
    shifts = lw.arange(8, dtype=lw.uint8, device=like.device)
    return shifts if bitorder == "little" else 7 - shifts


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: str = "big") -> Array:
    x, axis = flat_unless(operand(a), axis)
    if x.dtype.kind not in "biu":
        raise TypeError(f"packbits takes bools or integers, not {x.dtype}")

    rows = lw.astype(lw.moveaxis(x, axis, -1) != 0, lw.uint8)
    rows = lw.pad(rows, [(0, 0)] * (x.ndim - 1) + [(0, -x.shape[axis] % 8)])
    bits = lw.reshape(rows, (*rows.shape[:-1], rows.shape[-1] // 8, 8))
    return lw.moveaxis(lw.sum(bits << _bit_shifts(bitorder, x), axis=-1, dtype=lw.uint8), -1, axis)


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> Array:
    x, axis = flat_unless(operand(a), axis)
    if x.dtype is not lw.uint8:
        raise TypeError(f"unpackbits takes uint8, not {x.dtype}")

    length = 8 * x.shape[axis]
    if count is not None and count < -length:
        raise ValueError(f"{-count} of {length} bits cannot be left out")

    bits = lw.moveaxis(x, axis, -1)[..., None] >> _bit_shifts(bitorder, x) & 1
    rows = lw.reshape(bits, (*bits.shape[:-2], length))[..., :count]
    rows = lw.pad(rows, [(0, 0)] * (x.ndim - 1) + [(0, max((count or 0) - length, 0))])
    return lw.moveaxis(rows, -1, axis)
