"""Arrays on CUDA, OpenCL or the CPU, whose operations are deferred and fused.

This is a namespace of the Array API standard, with both its extensions. The default device is the
one that LANEWISE_BACKEND names, or else the best there is.

>>> import lanewise as lw
>>> x = lw.asarray([1.0, 2.0, 3.0])
>>> float(lw.sum(x * x))  # One kernel, and no temporary.
14.0
"""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from . import _conversions, _core, _partners  # noqa: F401 (the first completes the second)
from . import fft as fft
from . import linalg as linalg
from ._array import API_VERSIONS as _API_VERSIONS
from ._array import Array as Array
from ._asarray import asarray as asarray
from ._asarray import astype as astype
from ._asarray import from_dlpack as from_dlpack
from ._core import *  # noqa: F403
from ._dtypes import Field as Field
from ._dtypes import FloatInfo as FloatInfo
from ._dtypes import IntegerInfo as IntegerInfo
from ._dtypes import dtype as dtype
from ._dtypes import finfo as finfo
from ._dtypes import iinfo as iinfo
from ._dtypes import isdtype as isdtype
from ._dtypes import result_type as result_type
from ._dtypes import struct_dtype as struct_dtype
from ._elements import scalar as scalar
from ._files import Archive as Archive
from ._files import load as load
from ._files import save as save
from ._files import savez as savez
from ._files import savez_compressed as savez_compressed
from ._formula import formula as formula
from ._info import __array_namespace_info__ as __array_namespace_info__
from ._info import devices as devices
from ._record import record as record
from ._sets import unique_all as unique_all
from ._sets import unique_counts as unique_counts
from ._sets import unique_inverse as unique_inverse
from ._sets import unique_values as unique_values

__version__ = _core._version
__array_api_version__ = _API_VERSIONS[-1]

newaxis = None

bool = dtype("bool")
int8 = dtype("int8")
int16 = dtype("int16")
int32 = dtype("int32")
int64 = dtype("int64")
uint8 = dtype("uint8")
uint16 = dtype("uint16")
uint32 = dtype("uint32")
uint64 = dtype("uint64")
float16 = dtype("float16")
bfloat16 = dtype("bfloat16")
float32 = dtype("float32")
float64 = dtype("float64")
complex64 = dtype("complex64")
complex128 = dtype("complex128")


def _borrow(name: str) -> object:
    """xarray and Dask look for these of NumPy's names in the namespace of an array."""
    if name not in ("cross", "lib", "random", "transpose"):
        raise AttributeError(f"module 'lanewise' has no attribute {name!r}")

    from . import numpy

    return getattr(numpy, name)


vars().update(__getattr__=_borrow)  # A type checker would take that to give every name.

_partners.watch()
