"""Linear algebra, with the signatures of numpy.linalg."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import lanewise as lw
from lanewise import Array, _core
from lanewise.linalg import LinAlgError as LinAlgError
from lanewise.linalg import cross as cross
from lanewise.linalg import diagonal as diagonal
from lanewise.linalg import matrix_transpose as matrix_transpose
from lanewise.linalg import outer as outer
from lanewise.linalg import svdvals as svdvals
from lanewise.linalg import tensordot as tensordot

from ._arguments import ArrayLike, Axes, DTypeLike, Ints, deliver, one_of, operand, operands
from ._exports import publish
from ._products import matmul as matmul
from ._products import vecdot as vecdot


def _matrices(a: ArrayLike) -> Array:
    x = operand(a)
    if x.ndim < 2:
        raise LinAlgError(f"a matrix has two axes, unlike the shape {x.shape}")
    return x


def _squares(a: ArrayLike) -> Array:
    x = _matrices(a)
    if x.shape[-1] != x.shape[-2]:
        raise LinAlgError(f"the last two axes of the shape {x.shape} are not square")
    return x


def _checked(result: Array) -> Array:
    """Waits for it, so that a bad matrix raises at the call. A recording cannot wait."""
    if result.size and not _core._is_recording():
        lw.evaluate(result)
        result[(0,) * result.ndim].item()
    return result


# Factorisations


def cholesky(a: ArrayLike, /, *, upper: bool = False) -> Array:
    return _checked(lw.linalg.cholesky(_squares(a), upper=upper))


def qr(a: ArrayLike, mode: Any = "reduced") -> Any:
    if mode == "raw":
        raise NotImplementedError("qr: the mode 'raw' is not supported")

    factors = lw.linalg.qr(_matrices(a), mode="reduced" if mode == "r" else mode)
    return factors.R if mode == "r" else factors


def _from_lower(x: Array) -> Array:
    below = lw.tril(x, k=-1)
    return below + lw.conj(below).mT + lw.triu(lw.tril(x.real))


def svd(
    a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    x = _from_lower(_squares(a)) if hermitian else _matrices(a)
    return lw.linalg.svd(x, full_matrices=full_matrices) if compute_uv else svdvals(x)


def eigh(a: ArrayLike, UPLO: str = "L") -> lw.linalg.EighResult:
    return lw.linalg.eigh(_squares(a), UPLO=_triangle(UPLO))


def eigvalsh(a: ArrayLike, UPLO: str = "L") -> Array:
    return lw.linalg.eigvalsh(_squares(a), UPLO=_triangle(UPLO))


def _triangle(letter: str) -> Any:
    one_of("UPLO", letter.upper(), "L", "U")
    return letter.upper()


def _are_real(values: Array, x: Array) -> bool:
    return x.dtype.kind != "c" and not lw.any(values.imag)


def eig(a: ArrayLike) -> lw.linalg.EigResult:
    x = _squares(a)
    found = lw.linalg.eig(x)
    values, vectors = found
    return lw.linalg.EigResult(values.real, vectors.real) if _are_real(values, x) else found


def eigvals(a: ArrayLike) -> Array:
    x = _squares(a)
    values = lw.linalg.eigvals(x)
    return values.real if _are_real(values, x) else values


# Solutions and inverses


def solve(a: ArrayLike, b: ArrayLike) -> Array:
    matrices, sides = operands(a, b)
    return _checked(lw.linalg.solve(_squares(matrices), sides))


def inv(a: ArrayLike) -> Array:
    return _checked(lw.linalg.inv(_squares(a)))


def lstsq(a: ArrayLike, b: ArrayLike, rcond: float | None = None) -> lw.linalg.LstsqResult:
    matrix, sides = operands(a, b)
    if matrix.ndim != 2 or sides.ndim not in (1, 2) or len(matrix) != len(sides):
        raise LinAlgError(f"lstsq cannot solve the shape {matrix.shape} for {sides.shape}")

    found = lw.linalg.lstsq(matrix, sides, rcond)
    rows, columns = matrix.shape
    residuals = lw.ravel(found.residuals)
    has_residuals = rows > columns and found.rank == columns
    return found._replace(
        residuals=residuals if has_residuals else residuals[:0],
        rank=deliver(lw.astype(found.rank, lw.int32)),
    )


def pinv(
    a: ArrayLike,
    rcond: ArrayLike | None = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike | None = 1e-15,
) -> Array:
    x = _from_lower(_squares(a)) if hermitian else _matrices(a)
    return lw.linalg.pinv(x, rtol=rtol if rcond is None else rcond)


def tensorsolve(a: ArrayLike, b: ArrayLike, axes: Ints | None = None) -> Array:
    x, sides = operands(a, b)
    if axes is not None:
        x = lw.moveaxis(x, axes, range(-operand(axes).size, 0))

    matrix = _squares(lw.reshape(x, (sides.size, -1)))
    return lw.reshape(solve(matrix, lw.ravel(sides)), x.shape[sides.ndim :])


def tensorinv(a: ArrayLike, ind: int = 2) -> Array:
    x = operand(a)
    if ind <= 0:
        raise ValueError(f"ind must be positive, not {ind}")

    inverse = inv(lw.reshape(x, (math.prod(x.shape[:ind]), -1)))
    return lw.reshape(inverse, x.shape[ind:] + x.shape[:ind])


# Products


def matrix_power(a: ArrayLike, n: int) -> Array:
    return lw.linalg.matrix_power(_squares(a), n)


def multi_dot(arrays: Sequence[ArrayLike], *, out: Array | None = None) -> Array:
    """As numpy.linalg.multi_dot: the products are taken in the cheapest order."""
    own = operands(*arrays)
    if len(own) < 2:
        raise ValueError("multi_dot takes at least two arrays")

    extents = [math.prod(own[0].shape[:-1]), *map(len, own[1:]), math.prod(own[-1].shape[1:])]

    @functools.cache
    def cheapest(first: int, end: int) -> tuple[int, int]:
        """The cost of the product of own[first:end], and where to cut it."""
        outside = extents[first] * extents[end]
        costs = (
            (cheapest(first, cut)[0] + cheapest(cut, end)[0] + outside * extents[cut], cut)
            for cut in range(first + 1, end)
        )
        return min(costs, default=(0, first))

    def product(first: int, end: int) -> Array:
        cut = cheapest(first, end)[1]
        return own[first] if cut == first else lw.dot(product(first, cut), product(cut, end))

    return deliver(product(0, len(own)), out)


# Numbers that describe a matrix


def det(a: ArrayLike) -> Array:
    return deliver(lw.linalg.det(_squares(a)))


def slogdet(a: ArrayLike) -> lw.linalg.SlogdetResult:
    return lw.linalg.SlogdetResult._make(map(deliver, lw.linalg.slogdet(_squares(a))))


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike = None) -> Array:
    return deliver(lw.linalg.trace(operand(x), offset=offset, dtype=dtype))


def norm(x: ArrayLike, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> Array:
    return deliver(lw.linalg.norm(operand(x), ord, axis, keepdims))


def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: Any = "fro") -> Array:
    return deliver(lw.linalg.matrix_norm(operand(x), keepdims=keepdims, ord=ord))


def vector_norm(
    x: ArrayLike, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2
) -> Array:
    return deliver(lw.linalg.vector_norm(operand(x), axis=axis, keepdims=keepdims, ord=ord))


def matrix_rank(
    A: ArrayLike,
    tol: ArrayLike | None = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike | None = None,
) -> Array:
    x = operand(A)
    if tol is not None and rtol is not None:
        raise ValueError("give either `tol` or `rtol`")
    if x.ndim < 2:
        return deliver(lw.astype(lw.any(x), lw.int64))

    x = _from_lower(_squares(x)) if hermitian else x
    if tol is None:
        return deliver(lw.linalg.matrix_rank(x, rtol=rtol))
    return deliver(lw.count_nonzero(svdvals(x) > operand(tol, x.device)[..., None], axis=-1))


def cond(x: ArrayLike, p: Any = None) -> Array:
    own = _matrices(x)
    if p in (None, 2, -2):
        values = svdvals(own)
        ratio = values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
        return deliver(lw.where(lw.isnan(ratio), math.inf, ratio))

    # A singular matrix would fail the inverse of all.
    is_singular = slogdet(own).sign == 0
    identity = lw.eye(own.shape[-1], dtype=own.dtype, device=own.device)
    inverse = inv(lw.where(is_singular[..., None, None], identity, own))
    product = matrix_norm(own, ord=p) * matrix_norm(inverse, ord=p)
    return deliver(lw.where(is_singular, math.inf, product))


publish(globals())
