"""Bringing an array to a dtype and a device, with a copy only where that is needed or asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core
from ._core import Device, DType, _Loan

if TYPE_CHECKING:
    from ._array import Array
    from ._core import _DeviceLike


class CopyNeededError(ValueError, BufferError):
    """A copy was needed, and forbidden. The standard names both bases for that."""


def forbid_copy(copy: bool | None, reason: str) -> None:
    if copy is not None and not copy:
        raise CopyNeededError(f"copy is False, but {reason}")


def chosen(device: _DeviceLike | None) -> Device | None:
    return None if device is None else Device(device)


def device_of(x: Array) -> Device | None:
    """None for a scalar."""
    try:
        return x.device
    except ValueError:
        return None


def is_value(x: Array) -> bool:
    """Whether x is like NumPy's scalars, and so is copied to become an array."""
    return x._is_element and not x.dtype.fields


def lend_to_host(x: Array) -> _Loan | None:
    """x's memory, if the host can see it."""
    try:
        return _Loan(x, to_host=True)
    except ValueError:
        return None


def share(x: Array, device: Device) -> Array:
    """x's elements as an array of `device` if the host can see them, and else x."""
    loan = None if device == x.device else lend_to_host(x)
    if loan is None:
        return x

    layout = x.dtype, x.shape, x.strides
    return _core._borrow(
        loan, loan.address, *layout, device, on_host=True, read_only=not x.writable
    )


def place(x: Array, dtype: DType | None, device: Device | None, copy: bool | None) -> Array:
    """x itself, if that will do."""
    if device and device != device_of(x):
        forbid_copy(copy, f"the elements are on {device_of(x) or 'no device'}, not on {device}")
        moves_first = device.get_property("float64")
        converted = x if moves_first else place(x, dtype, None, None)
        return place(_core._to_device(converted, device), dtype, None, None)

    if device and device.stream != x.device.stream:
        x = x.with_stream(device.stream)
    if dtype and dtype is not x.dtype:
        forbid_copy(copy, f"the elements are {x.dtype}, not {dtype}")
        return _core._astype(x, dtype)
    return _core.copy(x) if copy else x
