"""Elements as Python's values and as bytes. A struct is a tuple, and an array in it a list."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _core, _dtypes
from ._core import DType

if TYPE_CHECKING:
    from ._array import Array
    from ._core import _DTypeLike
    from ._dtypes import Field

# The struct module's letter for each number, or for its parts or its bits.
LETTERS = {
    "bool": "?",
    **dict(zip(("int8", "int16", "int32", "int64"), "bhiq", strict=True)),
    **dict(zip(("uint8", "uint16", "uint32", "uint64"), "BHIQ", strict=True)),
    **dict(zip(("float16", "float32", "float64"), "efd", strict=True)),
    "complex64": "f",
    "complex128": "d",
    "bfloat16": "H",
}


def scalar(value: Any, dtype: _DTypeLike, /) -> Array:
    """An operand of exactly this dtype, on no device. A struct is made of a tuple."""
    own = _dtypes.dtype(dtype)
    return _core._scalar(own, pack([value], own))


def pack(values: Sequence[Any], dtype: DType) -> bytes:
    if fields := dtype.fields:
        return b"".join(_pack_struct(value, dtype, fields) for value in values)

    numbers = _as_numbers(values, dtype)
    return struct.pack(f"{len(numbers)}{LETTERS[dtype.name]}", *numbers)


def _pack_struct(value: Any, dtype: DType, fields: Sequence[Field]) -> bytearray:
    if len(value) != len(fields):
        raise ValueError(f"{dtype} has {len(fields)} fields, and {value!r} has {len(value)}")

    packed = bytearray(dtype.itemsize)
    for (name, element, length, offset), given in zip(fields, value, strict=True):
        if length and len(given) != length:
            raise ValueError(f"the field {name!r} has {length} elements, not {len(given)}")

        part = pack(given if length else [given], element)
        packed[offset : offset + len(part)] = part
    return packed


def _as_numbers(values: Sequence[Any], dtype: DType) -> Sequence[Any]:
    if any(issubclass(kind, str | bytes) for kind in set(map(type, values))):
        raise TypeError(f"text cannot be converted to {dtype}")

    if _core._is_kind(dtype, "integral"):
        return _as_integers(values, dtype)
    if _core._is_kind(dtype, "complex floating"):
        return [part for each in map(complex, values) for part in (each.real, each.imag)]
    if dtype.name == "float16":
        return [_within_float16(float(value)) for value in values]
    if dtype.name == "bfloat16":
        return [_bfloat16_bits(float(value)) for value in values]
    return values if dtype.name == "bool" else list(map(float, values))


def _as_integers(values: Sequence[Any], dtype: DType) -> list[int]:
    integers = list(map(int, values))
    limits = _dtypes.iinfo(dtype)
    for extreme in min(integers, default=0), max(integers, default=0):
        if not limits.min <= extreme <= limits.max:
            raise OverflowError(f"{extreme} does not fit in {dtype}")
    return integers


def _within_float16(number: float) -> float:
    rounds_to_infinity = abs(number) >= 65520
    return math.copysign(math.inf, number) if rounds_to_infinity else number


def _bfloat16_bits(number: float) -> int:
    if math.isfinite(number) and abs(number) < 2.0**128:
        spacing = 2.0 ** (max(math.frexp(number)[1], -125) - 8)
        number = math.copysign(round(number / spacing) * spacing, number)
    return int.from_bytes(struct.pack("f", number)[2:], "little")


def unpack(packed: bytes | bytearray, dtype: DType) -> list[Any]:
    if fields := dtype.fields:
        starts = range(0, len(packed), dtype.itemsize)
        return [_unpack_struct(packed[start : start + dtype.itemsize], fields) for start in starts]

    letter = LETTERS[dtype.name]
    numbers = struct.unpack(f"{len(packed) // struct.calcsize(letter)}{letter}", packed)
    if dtype.name.startswith("complex"):
        return list(map(complex, numbers[::2], numbers[1::2]))
    if dtype.name == "bfloat16":
        return [struct.unpack("f", struct.pack("I", bits << 16))[0] for bits in numbers]
    return list(numbers)


def _unpack_struct(packed: bytes | bytearray, fields: Sequence[Field]) -> tuple[Any, ...]:
    values = []
    for _, element, length, offset in fields:
        elements = unpack(packed[offset : offset + element.itemsize * max(length, 1)], element)
        values.append(elements if length else elements[0])
    return tuple(values)


def download(x: Array) -> bytearray:
    packed = bytearray(x.nbytes)
    _core._download(x, packed)
    return packed


def only_element(x: Array) -> Any:
    return unpack(download(x), x.dtype)[0]


def nest(elements: list[Any], shape: tuple[int, ...]) -> Any:
    """Elements in C order, as lists within lists."""
    for axis in range(len(shape) - 1, 0, -1):
        extent = shape[axis]
        elements = [elements[i * extent : (i + 1) * extent] for i in range(math.prod(shape[:axis]))]
    return elements if shape else elements[0]
