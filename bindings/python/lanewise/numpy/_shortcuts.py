"""Leaves the plainest calls of a function to the main namespace's of the same name.

Such a call has the arguments that that requires, and no others but those that both have. It then
costs no more than there.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy

import lanewise as lw
from lanewise import _core

from ._deferring import deferring

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Keywords that mean something else there, beside `device`.
_UNLIKE = {"mean": "dtype", "var": "dtype", "std": "dtype"}

# A pickle has it by its name, as it has a function.
cast(Any, _core._Shortcut).__reduce__ = lambda self: self.__name__
cast(Any, _core._Shortcut).__repr__ = lambda self: repr(self.__wrapped__)


def shortcut(general: _Function) -> _Function:
    return cast(_Function, _make(general, gives_values=False))


def shortcut_to_value(general: _Function) -> _Function:
    """A 0-d result is then like NumPy's scalars."""
    return cast(_Function, _make(general, gives_values=True))


def _make(general: Callable[..., Any], gives_values: bool) -> Any:
    plain = getattr(lw, general.__name__)
    parameters = inspect.signature(plain).parameters.values()
    required = sum(each.default is each.empty for each in parameters)

    optional = {each.name for each in parameters if each.default is not each.empty}
    own = list(inspect.signature(general).parameters.values())[required:]
    shared = [
        each for each in own if each.name in optional - {"device", _UNLIKE.get(general.__name__)}
    ]
    leading = [
        each
        for each, at in zip(shared, own, strict=False)
        if each is at and each.kind < each.KEYWORD_ONLY
    ]

    keywords = tuple(each.name for each in shared)
    call = deferring(general, getattr(numpy, general.__name__))
    made: Any = _core._Shortcut(call, plain, required, keywords, len(leading), gives_values)
    return functools.update_wrapper(made, general)
