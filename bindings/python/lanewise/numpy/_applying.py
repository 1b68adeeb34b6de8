"""Calling a function of Python for each element, row or axis."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Collection, Iterator
from typing import Any

import lanewise as lw
from lanewise import Array

from ._arguments import ArrayLike, Ints, axis_of, converted, extents, operand, operands, refuse


def _indices(shape: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    return itertools.product(*map(range, shape))


def ndenumerate(arr: ArrayLike) -> Iterator[tuple[tuple[int, ...], Array]]:
    x = operand(arr)
    return ((index, x[index]) for index in _indices(x.shape))


def apply_along_axis(
    func1d: Callable[..., ArrayLike], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any
) -> Array:
    x = operand(arr)
    axis = axis_of(x, axis)
    rows = lw.moveaxis(x, axis, -1)
    if 0 in rows.shape[:-1]:
        raise ValueError(f"the shape {x.shape} has no rows along axis {axis}")

    results = [
        operand(func1d(rows[i], *args, **kwargs), x.device) for i in _indices(rows.shape[:-1])
    ]
    first = results[0]
    stacked = lw.stack([converted(each, first.dtype) for each in results])
    stacked = lw.reshape(stacked, rows.shape[:-1] + first.shape)
    return lw.moveaxis(stacked, range(-first.ndim, 0), range(axis, axis + first.ndim))


def apply_over_axes(func: Callable[[Array, int], Array], a: ArrayLike, axes: Ints) -> Array:
    x = operand(a)
    for axis in [axis_of(x, each) for each in extents(axes)]:
        result = func(x, axis)
        if result.ndim not in (x.ndim, x.ndim - 1):
            raise ValueError(f"the function gave the shape {result.shape} for {x.shape}")
        x = result if result.ndim == x.ndim else lw.expand_dims(result, axis)
    return x


class vectorize:
    """As numpy.vectorize: a loop in Python, on the host. lanewise.Function makes a kernel."""

    def __init__(
        self,
        pyfunc: Callable[..., Any],
        otypes: Any = None,
        doc: str | None = None,
        excluded: Collection[int | str] | None = None,
        cache: bool = False,
        signature: str | None = None,
    ) -> None:
        refuse("vectorize", signature=signature)
        functools.update_wrapper(self, pyfunc)
        self.__doc__ = doc or self.__doc__
        self.pyfunc, self.otypes, self.excluded = pyfunc, otypes, excluded or ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        given: dict[Any, Any] = dict(enumerate(args)) | kwargs
        keys = [key for key in given if key not in self.excluded]
        arrays = lw.broadcast_arrays(*operands(*map(given.get, keys)))

        def call(*elements: Any) -> Any:
            own = given | dict(zip(keys, elements, strict=True))
            return self.pyfunc(*[own.pop(i) for i in range(len(args))], **own)

        results = list(map(call, *(lw.ravel(each).tolist() for each in arrays)))
        if not results and self.otypes is None:
            raise ValueError("without elements, a vectorized function needs `otypes`")

        is_tuple = isinstance(results[0], tuple) if results else len(self.otypes) > 1
        columns = zip(*results, strict=True) if is_tuple else [results]
        dtypes = self.otypes or [None] * (len(results[0]) if is_tuple else 1)
        made = tuple(
            lw.reshape(lw.asarray(column, dtype=dtype, device=arrays[0].device), arrays[0].shape)
            for column, dtype in itertools.zip_longest(columns, dtypes, fillvalue=())
        )
        return made if is_tuple else made[0]
