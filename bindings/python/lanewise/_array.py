"""Array: what the type in C lacks, mostly its exchange with Python and with other libraries."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Iterator
from types import GenericAlias, ModuleType
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _core, _dlpack, _elements, _interfaces, _pickling, _printing
from ._merging import merged_into_base
from ._placing import is_value, place

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from . import numpy as np
    from ._core import _DeviceLike, _DTypeLike, _Operand
    from .numpy import _methods
    from .numpy._layouts import Flags

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")

_NUMPY_METHODS = """
    all any argmax argmin argpartition argsort astype choose clip compress conj conjugate copy
    cumprod cumsum diagonal dot fill flatten max mean min nonzero partition prod put ravel
    repeat reshape round searchsorted sort squeeze std sum swapaxes take tobytes tofile trace
    transpose var
"""


class _NumPyMethod:
    """Stands for a function of lanewise.numpy until it is first used, as that imports NumPy."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, x: Array | None, owner: type) -> Any:
        from . import numpy
        from .numpy import _methods

        method = getattr(_methods, self.name, None) or getattr(numpy, self.name)
        setattr(Array, self.name, method)
        return getattr(owner if x is None else x, self.name)


@merged_into_base
class Array(_core._ArrayBase):
    """An n-dimensional array on a device. asarray, zeros and their kin make one.

    Operations are deferred, so that several run as one kernel, but a program behaves as if each
    had run at its call. Reading the elements runs what they need, and waits for it.
    """

    __module__ = "lanewise"
    __slots__ = ()

    # Above NumPy's arrays, where Dask and others choose the kind of a result.
    __array_priority__ = 1.0

    @property
    def nbytes(self) -> int:
        """The bytes of its elements in C order. A view or a deferred array may hold fewer."""
        return self.size * self.dtype.itemsize

    def to_device(self, device: _DeviceLike, /, *, stream: _core.Stream | None = None) -> Array:
        """A copy on `device`, of any backend, or the same elements if they are there already."""
        target = _core.Device(device)
        if not isinstance(stream, _core.Stream | None):
            raise TypeError(f"expected a Stream (Stream.from_native makes one), not {stream!r}")
        if stream is not None and stream.device != target:
            raise ValueError(f"the stream is of {stream.device}, not of {target}")
        return place(self, None, target if stream is None else stream.device, None)

    # NumPy's attributes and methods

    @property
    def itemsize(self) -> int:
        """The bytes of one element."""
        return self.dtype.itemsize

    @property
    def real(self) -> Array:
        """A view of the real parts."""
        return _core._as_value(_core.real(self)) if self._is_element else _core.real(self)

    @real.setter
    def real(self, values: _Operand) -> None:
        self.real[...] = values

    @property
    def imag(self) -> Array:
        """A view of the imaginary parts."""
        return _core._as_value(_core.imag(self)) if self._is_element else _core.imag(self)

    @imag.setter
    def imag(self, values: _Operand) -> None:
        self.imag[...] = values

    @property
    def flat(self) -> _methods.Flat:
        """The elements in C order, to read and to write."""
        from .numpy._methods import Flat

        return Flat(self)

    @flat.setter
    def flat(self, values: _Operand) -> None:
        self.flat[:] = values

    @property
    def flags(self) -> Flags:
        """Whether it is contiguous, and whether it can be written."""
        from .numpy._layouts import flags_of

        return flags_of(self)

    def view(self, dtype: _DTypeLike | None = None) -> Array:
        """The same bytes, as elements of the same dtype or of another."""
        return self[...] if dtype is None else _core.view_as(self, dtype)

    if TYPE_CHECKING:
        all = np.all
        any = np.any
        argmax = np.argmax
        argmin = np.argmin
        argpartition = np.argpartition
        argsort = np.argsort
        astype = _methods.astype
        choose = np.choose
        clip = _methods.clip
        compress = _methods.compress
        conj = _methods.conj
        conjugate = _methods.conjugate
        copy = _methods.copy
        cumprod = np.cumprod
        cumsum = np.cumsum
        diagonal = np.diagonal
        dot = np.dot
        fill = _methods.fill
        flatten = _methods.flatten
        max = np.max
        mean = np.mean
        min = np.min
        nonzero = np.nonzero
        partition = _methods.partition
        prod = np.prod
        put = np.put
        ravel = np.ravel
        repeat = np.repeat
        reshape = _methods.reshape
        round = np.round
        searchsorted = np.searchsorted
        sort = _methods.sort
        squeeze = np.squeeze
        std = np.std
        sum = np.sum
        swapaxes = np.swapaxes
        take = np.take
        tobytes = _methods.tobytes
        tofile = _methods.tofile
        trace = np.trace
        transpose = _methods.transpose
        var = np.var
    else:
        vars().update({name: _NumPyMethod(name) for name in _NUMPY_METHODS.split()})

    # Python's values

    def tolist(self) -> Any:
        """The elements as Python's numbers, in nested lists. A struct is a tuple."""
        return _elements.nest(_elements.unpack(_elements.download(self), self.dtype), self.shape)

    def to_numpy(self, dtype: Any = None) -> NDArray[Any]:
        """A copy of the elements in one of NumPy's arrays."""
        return _interfaces.to_numpy(self, dtype, True)  # type: ignore[no-any-return]

    def __complex__(self) -> complex:
        return complex(self._number())

    def __round__(self, ndigits: int | None = None) -> Any:
        return round(self._number()) if ndigits is None else self.round(ndigits)

    def __trunc__(self) -> int:
        return int(self)

    def is_integer(self) -> bool:
        """Whether a 0-d array holds a whole number."""
        return float(self).is_integer()

    def __divmod__(self, other: _Operand) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: _Operand) -> tuple[Array, Array]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __hash__(self) -> int:
        if not is_value(self):
            raise TypeError("unhashable type: 'Array', unless it is an element")
        return hash(self._number())

    def __class_getitem__(cls, parameters: Any) -> GenericAlias:
        return GenericAlias(cls, parameters)

    def __bytes__(self) -> bytes:
        is_count = self.ndim == 0 and _core._is_kind(self.dtype, "integral")
        return bytes(int(self) if is_count else _elements.download(self))

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __reversed__(self) -> Iterator[Array]:
        return map(self.__getitem__, reversed(range(len(self))))

    def __contains__(self, value: Any) -> bool:
        return bool(_core.any(self == value))

    def __repr__(self) -> str:
        return _printing.describe(self)

    def __str__(self) -> str:
        return _printing.as_text(self)

    def __format__(self, spec: str) -> str:
        return format(self._number(), spec) if spec else str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.__reduce_ex__(0)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return _pickling.array_recipe(self, int(protocol))

    def __copy__(self) -> Array:
        return _pickling.duplicate(self)

    def __deepcopy__(self, memo: Any) -> Array:
        return _pickling.duplicate(self)

    # Other libraries

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version not in (None, *API_VERSIONS):
            raise ValueError(f"the versions are {', '.join(API_VERSIONS)}, not {api_version!r}")
        return sys.modules["lanewise"]

    def __dlpack__(
        self,
        /,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return _dlpack.export(self, stream, max_version, dl_device, copy)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _core._dlpack_device(self.device)[:2]

    def __array_function__(
        self,
        function: Callable[..., Any],
        types: Collection[type],
        arguments: tuple[Any, ...],
        keywords: dict[str, Any],
    ) -> Any:
        from .numpy._dispatch import call_function

        return call_function(function, types, arguments, keywords, self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return _interfaces.to_numpy(self, dtype, copy)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return _interfaces.host_interface(self)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        interface, self._loan = _interfaces.cuda_interface(self)
        return interface
