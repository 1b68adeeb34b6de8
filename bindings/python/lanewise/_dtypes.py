"""Making dtypes, and asking about them."""

from __future__ import annotations

import functools
import sys
import zlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _core
from ._core import DType

if TYPE_CHECKING:
    from ._array import Array
    from ._core import _DTypeLike

_OF_PYTHON_TYPES = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}

# What a struct without a name of its own is called, as when it is loaded from a file.
_UNNAMED = "record"
_LONGEST_NAME = 127


class Field(NamedTuple):
    """A field of a struct. Its offset counts bytes, and its length is 0 unless it is an array."""

    name: str
    dtype: DType
    length: int
    offset: int


def dtype(like: _DTypeLike, /) -> DType:
    """The DType for a name such as "float32" or "f4", a number type of Python, or a NumPy dtype."""
    if isinstance(like, DType):
        return like
    if isinstance(like, str):
        return _NUMBERS.get(like) or _core._find_dtype(like)
    if isinstance(like, type) or _is_numpy_dtype(like):
        return _of_object(like)
    if isinstance(like, list):
        import numpy

        return _of_object(numpy.dtype(like))
    raise TypeError(f"{like!r} is not a dtype")


@functools.lru_cache(maxsize=256, typed=True)
def _of_object(like: Any) -> DType:
    if not isinstance(like, type):
        return _from_numpy(like, _UNNAMED)
    if like in _OF_PYTHON_TYPES:
        return _NUMBERS[_OF_PYTHON_TYPES[like]]
    if not hasattr(like, "dtype"):
        raise TypeError(f"{like!r} is not a dtype")

    import numpy

    return _from_numpy(numpy.dtype(like), _UNNAMED)


def is_spelled(own: DType, like: object) -> bool:
    """Whether `like` is another way to write the dtype. Byte order and padding count."""
    try:
        if _is_numpy_dtype(like):
            return bool(to_numpy(own) == like)
        return dtype(like) is own
    except (TypeError, ValueError):
        return False


def struct_dtype(name: str, fields: Mapping[str, Any] | Any, /) -> DType:
    """A struct that snippets know as `name`, laid out as C lays it out.

    `fields` is a structured NumPy dtype, or maps each name to a dtype or to (dtype, length):

    >>> particle = struct_dtype("particle", {"mass": float32, "place": (float32, 3)})
    """
    if _is_numpy_dtype(fields) and not isinstance(fields, Mapping) and fields.names:
        return _from_numpy(fields, name)
    if not isinstance(fields, Mapping):
        raise TypeError(f"the fields are a dict or a structured NumPy dtype, not {fields!r}")

    return _core._struct_dtype(name, tuple(_field(*each) for each in fields.items()))


def _field(name: str, like: Any) -> tuple[str, DType, int]:
    if not isinstance(like, tuple):
        return name, dtype(like), 0

    element, length = like
    if length < 1:
        raise ValueError(f"the field {name!r} needs at least one element, not {length}")
    return name, dtype(element), length


def _is_numpy_dtype(like: object) -> bool:
    return hasattr(like, "subdtype")


def _inner_name(outer: str, field: str) -> str:
    """What the struct in a field is called, as when it is loaded from a file."""
    name = f"{outer}_{field}"
    if name.isascii() and name.isidentifier() and len(name) <= _LONGEST_NAME:
        return name
    return f"{_UNNAMED}_{zlib.crc32(name.encode()):08x}"


def _from_numpy(given: Any, name: str) -> DType:
    if given.names is None:
        if given.name not in NUMBER_NAMES:
            raise TypeError(f"there is no dtype for NumPy's {given}")
        return _NUMBERS[given.name]

    fields: dict[str, Any] = {}
    for field in given.names:
        element, shape = given[field].subdtype or (given[field], ())
        if len(shape) > 1:
            raise TypeError(f"the field {field!r} has the shape {shape}, and may have one axis")

        own = _from_numpy(element, _inner_name(name, field))
        fields[field] = (own, *shape) if shape else own
    return struct_dtype(name, fields)


@functools.cache
def to_numpy(given: DType) -> Any:
    """NumPy's dtype of the same layout."""
    import numpy

    if given.name == "bfloat16" and not given.fields:
        try:
            import ml_dtypes
        except ImportError:
            raise TypeError("NumPy has no bfloat16: install ml_dtypes, or use astype") from None
        return numpy.dtype(ml_dtypes.bfloat16)
    if not given.fields:
        return numpy.dtype(given.name)

    fields = [
        (name, to_numpy(element), (length,) if length else ())
        for name, element, length, _ in given.fields
    ]
    return numpy.dtype(fields, align=True)


def apparent_class(given: DType) -> type:
    is_known = "numpy" in sys.modules and not given.fields and given.name in TYPE_CODES
    return type(to_numpy(given)) if is_known else DType


# The array interfaces' names for the numbers, without the byte order.
TYPE_CODES = {
    "bool": "b1",
    **{f"int{8 * size}": f"i{size}" for size in (1, 2, 4, 8)},
    **{f"uint{8 * size}": f"u{size}" for size in (1, 2, 4, 8)},
    **{f"float{8 * size}": f"f{size}" for size in (2, 4, 8)},
    **{f"complex{8 * size}": f"c{size}" for size in (8, 16)},
}
NUMBER_NAMES = (*TYPE_CODES, "bfloat16")

# NumPy's other names for them, in the host's byte order.
_LETTERS = dict(zip("?bhilBHILefdFD", TYPE_CODES, strict=True)) | {"q": "int64", "Q": "uint64"}
_CODES = _LETTERS | {code: name for name, code in TYPE_CODES.items()}
_ALIASES = {
    **{order + code: name for order in ("", "<", "=", "|") for code, name in _CODES.items()},
    **{kind.__name__: name for kind, name in _OF_PYTHON_TYPES.items()},
    **{"bool_": "bool", "half": "float16", "single": "float32", "double": "float64"},
    **{"intp": "int64", "uintp": "uint64", "uint": "uint64"},
}

# The number types, by each of their names.
_NUMBERS = {
    name: _core._find_dtype(_ALIASES.get(name, name)) for name in (*NUMBER_NAMES, *_ALIASES)
}


def typestr(given: DType) -> str | None:
    """The array interfaces' name for a dtype, if they have one."""
    if given.fields or given.name not in TYPE_CODES:
        return None
    return ("|" if given.itemsize == 1 else "<") + TYPE_CODES[given.name]


def from_typestr(text: str) -> DType:
    for name, code in TYPE_CODES.items():
        if text[1:] == code and (text[0] != ">" or code[1:] == "1"):
            return dtype(name)
    raise TypeError(f"there is no dtype for elements of the type {text!r}")


def usual(name: str, device: _core.Device) -> DType:
    """The number type `name`, in single precision where the device has no other."""
    narrower = {"float64": "float32", "complex128": "complex64"}
    return dtype(name if device.get_property("float64") else narrower.get(name, name))


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: _DTypeLike | Array, /) -> FloatInfo:
    """The limits of a float type, or of the parts of a complex one."""
    return FloatInfo(*_core._finfo(type))


def iinfo(type: _DTypeLike | Array, /) -> IntegerInfo:
    """The limits of an integer type."""
    return IntegerInfo(*_core._iinfo(type))


def isdtype(dtype: _DTypeLike, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether a dtype is the given one, or is of the given kind, or of any in a tuple.

    The kinds are "bool", "signed integer", "unsigned integer", "integral", "real floating",
    "complex floating" and "numeric".
    """
    kinds = kind if isinstance(kind, tuple) else (kind,)
    answers = [_is_of(dtype, each) for each in kinds]  # A wrong kind fails wherever it stands.
    return any(answers)


def _is_of(like: _DTypeLike, kind: DType | str) -> bool:
    return _core._is_kind(like, kind) if isinstance(kind, str) else dtype(like) is dtype(kind)


def result_type(*arrays_and_dtypes: Array | _DTypeLike | complex) -> DType:
    """The dtype in which an operation on such arrays and scalars is computed."""
    return _core._result_type([_as_operand(each) for each in arrays_and_dtypes])


def _as_operand(given: Any) -> Any:
    if not isinstance(given, DType | str | type) and not _is_numpy_dtype(given):
        return given

    own = dtype(given)
    return _core._scalar(own, bytes(own.itemsize))
