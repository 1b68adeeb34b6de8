"""Scalar types, and questions about dtypes. Those that need no array are NumPy's own."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING, Any

import numpy
from numpy import False_ as False_
from numpy import True_ as True_
from numpy import character as character
from numpy import complexfloating as complexfloating
from numpy import dtype as dtype
from numpy import finfo as finfo
from numpy import flexible as flexible
from numpy import floating as floating
from numpy import generic as generic
from numpy import iinfo as iinfo
from numpy import inexact as inexact
from numpy import integer as integer
from numpy import issubdtype as issubdtype
from numpy import iterable as iterable
from numpy import number as number
from numpy import object_ as object_
from numpy import promote_types as promote_types
from numpy import signedinteger as signedinteger
from numpy import str_ as str_
from numpy import unsignedinteger as unsignedinteger

import lanewise as lw
from lanewise import Array
from lanewise import isdtype as isdtype

from ._arguments import ArrayLike, Casting, deliver


class _ScalarType(type):
    """Stands for one of NumPy's, whose constructor would take an Array to the host."""

    dtype: numpy.dtype[Any]

    def __call__(cls, *given: Any) -> Any:
        if len(given) == 1 and isinstance(given[0], Array | list | tuple | numpy.ndarray):
            return deliver(lw.asarray(given[0], dtype=cls.dtype, copy=True))
        return cls.dtype.type(*given)

    def __instancecheck__(cls, given: object) -> builtins.bool:
        if isinstance(given, Array):
            return given._is_element and given.dtype == cls.dtype
        return isinstance(given, cls.dtype.type)

    def __eq__(cls, other: object) -> builtins.bool:
        if isinstance(other, type):
            return other is cls or other is cls.dtype.type
        return NotImplemented

    def __hash__(cls) -> int:
        return hash(cls.dtype.type)


def _scalar_type(name: str) -> Any:
    return _ScalarType(name, (), {"dtype": numpy.dtype(name), "__module__": "lanewise.numpy"})


if TYPE_CHECKING:
    from numpy import bool as bool
    from numpy import complex64 as complex64
    from numpy import complex128 as complex128
    from numpy import float16 as float16
    from numpy import float32 as float32
    from numpy import float64 as float64
    from numpy import int8 as int8
    from numpy import int16 as int16
    from numpy import int32 as int32
    from numpy import int64 as int64
    from numpy import uint8 as uint8
    from numpy import uint16 as uint16
    from numpy import uint32 as uint32
    from numpy import uint64 as uint64
else:
    globals().update({name: _scalar_type(name) for name in lw._dtypes.TYPE_CODES})

bool_ = bool
byte = int8
short = int16
intc = int32
int_ = intp = long = longlong = int64
ubyte = uint8
ushort = uint16
uintc = uint32
uint = uintp = ulong = ulonglong = uint64
half = float16
single = float32
double = float64
csingle = complex64
cdouble = complex128

ndarray = Array


def _dtype_if_array(given: Any) -> Any:
    return given.dtype if isinstance(given, Array) else given


def result_type(*arrays_and_dtypes: Any) -> numpy.dtype[Any]:
    return numpy.result_type(*map(_dtype_if_array, arrays_and_dtypes))


def can_cast(from_: Any, to: Any, casting: Casting = "safe") -> builtins.bool:
    return numpy.can_cast(_dtype_if_array(from_), to, casting)


def common_type(*arrays: Any) -> Any:
    return numpy.common_type(*(numpy.empty(0, each.dtype) for each in arrays))


def isscalar(element: object) -> builtins.bool:
    return element._is_element if isinstance(element, Array) else numpy.isscalar(element)


def iscomplexobj(x: ArrayLike) -> builtins.bool:
    return (x if isinstance(x, Array) else lw.asarray(x)).dtype.kind == "c"


def isrealobj(x: ArrayLike) -> builtins.bool:
    return not iscomplexobj(x)
