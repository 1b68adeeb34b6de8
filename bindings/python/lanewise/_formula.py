"""NumPy expressions as text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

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
    wide = {name: each for name, each in operands.items() if _is_wide(each)}
    if wide:
        # No scalar has more than 64 bits, but a number in the text may.
        text = "".join(f"{name} = {each:d}; " for name, each in wide.items()) + text
        operands = {name: each for name, each in operands.items() if name not in wide}

    devices = (device_of(each) for each in operands.values() if isinstance(each, Array))
    device = next(filter(None, devices), None)
    return _core._formula(text, device, tuple(operands), tuple(operands.values()))


def _is_wide(given: Any) -> bool:
    return isinstance(given, int) and not -(2**63) <= given < 2**64
