"""The repr of arrays and of dtypes."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING

from . import _core
from ._core import DType
from ._placing import device_of, is_value

if TYPE_CHECKING:
    from ._array import Array

_MOST_ELEMENTS = 1000  # Beyond these the library abridges, so the shape no longer shows.
_WIDTH = 80

# Takes the place of the library's, once NumPy's options for printing are in use.
formatter: ContextVar[Callable[[Array], str] | None] = ContextVar("formatter", default=None)


def as_text(x: Array) -> str:
    chosen = formatter.get()
    if is_value(x) and x.dtype.name in ("float64", "complex128"):
        return str(x.item())  # With all its digits.
    return chosen(x) if chosen else _core._array_text(x, 0)


def dtype_repr(dtype: DType) -> str:
    if not dtype.fields:
        return f"lanewise.{dtype.name}"

    fields = {
        name: (element, length) if length else element for name, element, length, _ in dtype.fields
    }
    return f"lanewise.struct_dtype({dtype.name!r}, {fields!r})"


def describe(x: Array) -> str:
    facts = [f"dtype={x.dtype}"]
    if x.size == 0 or x.size > _MOST_ELEMENTS:
        facts.insert(0, f"shape={x.shape}")
    if device := device_of(x):
        facts.append(f"device={device.name!r}")

    indent = " " * len("Array(")
    elements, ending = f"Array({_core._array_text(x, len(indent))},", f"{', '.join(facts)})"
    fits = len(elements.rpartition("\n")[2]) + len(ending) < _WIDTH
    return f"{elements} {ending}" if fits else f"{elements}\n{indent}{ending}"
