"""Products of vectors, matrices and tensors."""

from __future__ import annotations

import string
from typing import Any

import lanewise as lw
from lanewise import Array

from ._arguments import (
    ArrayLike,
    Casting,
    DTypeLike,
    Out,
    check_cast,
    converted,
    deliver,
    one_of,
    operands,
    promoted,
    refuse,
)
from ._shortcuts import shortcut, shortcut_to_value


@shortcut_to_value
def matmul(
    x1: ArrayLike,
    x2: ArrayLike,
    /,
    out: Out = None,
    *,
    casting: Casting = "same_kind",
    dtype: DTypeLike = None,
) -> Array:
    a, b = (converted(each, dtype, casting) for each in operands(x1, x2))
    return deliver(lw.matmul(a, b), out, casting)


def matvec(x1: ArrayLike, x2: ArrayLike, /, out: Out = None) -> Array:
    matrices, vectors = operands(x1, x2)
    return deliver(lw.matmul(matrices.mT.mT, vectors[..., None])[..., 0], out)


def vecmat(x1: ArrayLike, x2: ArrayLike, /, out: Out = None) -> Array:
    vectors, matrices = operands(x1, x2)
    return matvec(matrices.mT, _conjugate(vectors), out)


def vecdot(x1: ArrayLike, x2: ArrayLike, /, out: Out = None, *, axis: int = -1) -> Array:
    a, b = (lw.moveaxis(each, axis, -1) for each in operands(x1, x2))
    return deliver(lw.vecdot(a, b), out)


def _conjugate(x: Array) -> Array:
    return lw.conj(x) if x.dtype.kind == "c" else x


@shortcut_to_value
def dot(a: ArrayLike, b: ArrayLike, out: Out = None) -> Array:
    return deliver(lw.dot(*operands(a, b)), out, "no")


def vdot(a: ArrayLike, b: ArrayLike, /) -> Array:
    return deliver(lw.vecdot(*map(lw.ravel, operands(a, b))))


def inner(a: ArrayLike, b: ArrayLike, /) -> Array:
    return deliver(lw.inner(*operands(a, b)))


@shortcut
def outer(a: ArrayLike, b: ArrayLike, out: Out = None) -> Array:
    return deliver(lw.outer(*map(lw.ravel, operands(a, b))), out)


def tensordot(a: ArrayLike, b: ArrayLike, axes: Any = 2) -> Array:
    first, second = operands(a, b)
    return lw.tensordot(first, second, axes=axes)


def kron(a: ArrayLike, b: ArrayLike) -> Array:
    own = operands(a, b)
    ndim = max(each.ndim for each in own)
    first, second = (each[(None,) * (ndim - each.ndim) + (...,)] for each in own)

    blocks = first[(slice(None), None) * ndim] * second[(None, slice(None)) * ndim]
    shape = [m * n for m, n in zip(first.shape, second.shape, strict=True)]
    return deliver(lw.reshape(blocks, shape))


def cross(
    a: ArrayLike,
    b: ArrayLike,
    axisa: int = -1,
    axisb: int = -1,
    axisc: int = -1,
    axis: int | None = None,
) -> Array:
    if axis is not None:
        axisa = axisb = axisc = axis

    first, second = promoted(*operands(a, b))
    u, v = lw.moveaxis(first, axisa, -1), lw.moveaxis(second, axisb, -1)
    if u.shape[-1] == v.shape[-1] == 2:
        return deliver(u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0])

    u, v = (lw.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, x.shape[-1] == 2)]) for x in (u, v))
    return lw.moveaxis(lw.linalg.cross(u, v), -1, axisc)


# Einstein's summation

_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def _as_text(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """For operands that alternate with lists of their axes' numbers."""

    def spelled(axes: Any) -> str:
        return "".join("..." if each is Ellipsis else _LETTERS[each] for each in axes)

    pairs = len(arguments) // 2 * 2
    text = ",".join(map(spelled, arguments[1:pairs:2]))
    return "->".join([text, *map(spelled, arguments[pairs:])]), *arguments[:pairs:2]


def einsum(
    *arguments: Any,
    out: Out = None,
    optimize: Any = False,
    dtype: DTypeLike = None,
    order: str = "K",
    casting: Casting = "safe",
) -> Array:
    """As numpy.einsum. It always chooses the order of the products, whatever `optimize` is."""
    refuse("einsum", order=order == "F")
    one_of("order", order, *"CAK")
    text, *given = arguments if isinstance(arguments[0], str) else _as_text(arguments)

    own = operands(*given)
    for each in own if dtype is not None else ():
        check_cast(each.dtype, lw.dtype(dtype), casting)
    return deliver(lw.einsum(text, *(converted(each, dtype) for each in own)), out, casting)
