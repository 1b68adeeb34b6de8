"""Array: what the type in C lacks, mostly its exchange with Python and with other libraries."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar, cast

from . import _core, _dlpack, _elements, _interfaces, _pickling, _printing
from ._placing import place

if TYPE_CHECKING:
    from ._core import _DeviceLike, _DTypeLike

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")

_Class = TypeVar("_Class", bound=type)


def _merged_into_base(methods: _Class) -> _Class:
    """The base, with all that the class defines. A subclass's objects would cost twice as much."""
    for name, value in vars(methods).items():
        if name != "__slots__":
            setattr(_core._ArrayBase, name, value)
    return cast(_Class, _core._ArrayBase)


@_merged_into_base
class Array(_core._ArrayBase):
    """An n-dimensional array on a device. asarray, zeros and their kin make one.

    Operations are deferred, so that several run as one kernel, but a program behaves as if each
    had run at its call. Reading the elements runs what they need, and waits for it.
    """

    __module__ = "lanewise"
    __slots__ = ()

    # Above NumPy's scalars, which then leave `scalar * x` to x. Below its arrays, since they would
    # leave `ndarray += x` to x too, and so not be written.
    __array_priority__ = -1.0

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

    def view(self, dtype: _DTypeLike) -> Array:
        """view_as, by NumPy's name: the same bytes as elements of another dtype."""
        return _core.view_as(self, dtype)

    # Python's values

    def tolist(self) -> Any:
        """The elements as Python's numbers, in nested lists. A struct is a tuple."""
        return _elements.nest(_elements.unpack(_elements.download(self), self.dtype), self.shape)

    def __complex__(self) -> complex:
        return complex(self._number())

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
        return _core._array_text(self, 0)

    def __format__(self, spec: str) -> str:
        return format(self._number(), spec) if spec else str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickling.array_recipe(self)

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

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return _interfaces.to_numpy(self, dtype, copy)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return _interfaces.host_interface(self)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        interface, self._loan = _interfaces.cuda_interface(self)
        return interface
