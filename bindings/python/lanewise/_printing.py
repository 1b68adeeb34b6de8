"""Arrays and dtypes as text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _core, _items
from ._core import DType
from ._placing import device_of

if TYPE_CHECKING:
    from ._array import Array

# Of an array with more items than this, only so many are shown at each end of a long axis.
_MOST_ITEMS, _EDGE = 1000, 3
_MOST_IN_STRUCT = 32
_WIDTH = 80
_MOST_DIGITS = 8


def dtype_repr(dtype: DType) -> str:
    if not dtype.fields:
        return f"lanewise.{dtype.name}"

    fields = {name: (item, length) if length else item for name, item, length, _ in dtype.fields}
    return f"lanewise.struct_dtype({dtype.name!r}, {fields!r})"


def describe(x: Array) -> str:
    facts = [f"dtype={x.dtype}"]
    if x.size == 0 or x.size > _MOST_ITEMS:
        facts.insert(0, f"shape={x.shape}")
    if device := device_of(x):
        facts.append(f"device={device.name!r}")

    indent = " " * len("Array(")
    items, ending = f"Array({lay_out(x, indent)},", f"{', '.join(facts)})"
    fits = len(items.rpartition("\n")[2]) + len(ending) < _WIDTH
    return f"{items} {ending}" if fits else f"{items}\n{indent}{ending}"


def lay_out(x: Array, indent: str = "") -> str:
    if x.size == 0:
        return "[]"

    is_cut = [x.size > _MOST_ITEMS and extent > 2 * _EDGE for extent in x.shape]
    for axis in (axis for axis, cut in enumerate(is_cut) if cut):
        earlier = (slice(None),) * axis
        x = _core.concat([x[*earlier, :_EDGE], x[*earlier, -_EDGE:]], axis=axis)

    words = [_word(value, x.dtype) for value in _items.unpack(_items.download(x), x.dtype)]
    width = max(map(len, words))
    return _rows(_items.nest([word.rjust(width) for word in words], x.shape), is_cut, indent)


def _rows(rows: Any, is_cut: list[bool], indent: str) -> str:
    if not is_cut:
        return str(rows)

    inner = indent + " "
    parts = [_rows(row, is_cut[1:], inner) for row in rows]
    if is_cut[0]:
        parts.insert(_EDGE, "...")
    if len(is_cut) > 1:
        return "[" + ("," + "\n" * (len(is_cut) - 1) + inner).join(parts) + "]"

    in_line = max(1, (_WIDTH - len(inner)) // (len(parts[0]) + len(", ")))
    lines = [", ".join(parts[start : start + in_line]) for start in range(0, len(parts), in_line)]
    return "[" + f",\n{inner}".join(lines) + "]"


def _joined(values: Sequence[Any], dtypes: Sequence[DType]) -> str:
    """The fields of a struct, or the items of one of its fields."""
    is_cut = len(values) > _MOST_IN_STRUCT
    shown = [*range(_EDGE), *range(-_EDGE, 0)] if is_cut else range(len(values))
    words = [_word(values[i], dtypes[i]) for i in shown]
    if is_cut:
        words.insert(_EDGE, "...")
    return ", ".join(words)


def _word(value: Any, dtype: DType) -> str:
    if isinstance(value, list):
        return f"[{_joined(value, [dtype] * len(value))}]"
    if isinstance(value, tuple):
        return f"({_joined(value, [field.dtype for field in dtype.fields])})"
    if isinstance(value, complex):
        part = _core._finfo(dtype)[-1]
        imaginary = _word(value.imag, part)
        return f"{_word(value.real, part)}{'' if imaginary[0] == '-' else '+'}{imaginary}j"
    return _shortest(value, dtype) if isinstance(value, float) else str(value)


def _shortest(number: float, dtype: DType) -> str:
    """The fewest digits that give the number back, within a limit."""
    for digits in range(1, _MOST_DIGITS + 1):
        rounded = float(f"{number:.{digits}g}")
        if _items.pack([rounded], dtype) == _items.pack([number], dtype):
            break
    return repr(rounded)
