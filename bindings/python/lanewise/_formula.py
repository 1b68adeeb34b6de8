"""NumPy expressions as text."""

from __future__ import annotations

from . import _core
from ._array import Array
from ._pickling import device_name


def formula(text: str, /, **operands: Array | complex) -> Array:
    """The value of a NumPy expression, in which each keyword stands for its array or number.

    It is one call, so it fuses even where its arrays share their memory with another library.

    >>> formula("sum((x - y) ** 2, axis=-1)", x=points, y=centre)
    """
    arrays = (each for each in operands.values() if isinstance(each, Array) and device_name(each))
    device = next((each.device for each in arrays), None)
    return _core._formula(text, device, tuple(operands), tuple(operands.values()))
