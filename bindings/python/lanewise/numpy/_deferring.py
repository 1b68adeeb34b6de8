"""Leaves a call to another library's object where NumPy does, to keep its labels or laziness."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from lanewise import Array

# NumPy calls a method or an attribute of their first argument, such as that of a pandas Series.
_BY_METHOD = """
    all any argmax argmin argsort choose clip compress cumprod cumsum fix imag max mean min nonzero
    permute_dims prod real repeat reshape round searchsorted squeeze std sum swapaxes take var
"""


class ForeignError(TypeError):
    """An operand implements NumPy's functions itself, as Dask's arrays do."""


def is_foreign(given: object) -> bool:
    """What has memory to share, such as one of CuPy's arrays, is simply imported."""
    kind = type(given)
    return (
        kind is not Array and hasattr(kind, "__array_ufunc__") and not hasattr(kind, "__dlpack__")
    )


def refuse_foreign(given: object) -> None:
    if is_foreign(given) and hasattr(type(given), "__array_function__"):
        raise ForeignError(f"a {type(given).__name__} of another library needs `asarray` first")


def deferring(own: Callable[..., Any], theirs: Any) -> Callable[..., Any]:
    """`theirs` is NumPy's function."""
    calls_method = own.__name__ in _BY_METHOD.split()

    @functools.wraps(own)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            if calls_method and arguments and is_foreign(arguments[0]):
                refuse_foreign(arguments[0])
                return theirs.__wrapped__(*arguments, **keywords)
            return own(*arguments, **keywords)
        except ForeignError:
            return theirs(*arguments, **keywords)

    return call
