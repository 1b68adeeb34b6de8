"""numpy.testing, whose assertions are given copies of Arrays on the host."""

from __future__ import annotations

import functools
from typing import Any

import numpy.testing

from ._dispatch import on_host


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)

    found = getattr(numpy.testing, name)
    if not name.startswith("assert_") or name.endswith(("raises", "raises_regex", "warns")):
        return found

    @functools.wraps(found)
    def check(*arguments: Any, **keywords: Any) -> Any:
        return found(*on_host(arguments), **on_host(keywords))

    return check
