"""NumPy expressions as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core
from ._array import Array
from ._placing import device_of

if TYPE_CHECKING:
    from ._core import _Operand


def formula(text: str, /, **operands: _Operand) -> Array:
    """The value of a NumPy expression, in which each keyword stands for its array or number.

    It is one call, so it fuses even where its arrays share their memory with another library.

    >>> formula("sum((x - y) ** 2, axis=-1)", x=points, y=centre)
    """
    devices = (device_of(each) for each in operands.values() if isinstance(each, Array))
    device = next(filter(None, devices), None)
    return _core._formula(text, device, tuple(operands), tuple(operands.values()))
