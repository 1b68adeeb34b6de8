"""NumPy's array interface, and CUDA's, which is modelled on it."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _core, _dtypes
from ._core import Device, _Loan
from ._placing import device_of, is_value, lend_to_host

if TYPE_CHECKING:
    from ._array import Array


def _describe(x: Array) -> dict[str, Any]:
    typestr = _dtypes.typestr(x.dtype)
    if not typestr:
        raise AttributeError(f"the array interfaces have no name for {x.dtype}")

    is_packed = x.strides == packed_strides(x.shape, x.dtype.itemsize)
    return {
        "version": 3,
        "shape": x.shape,
        "typestr": typestr,
        "descr": [("", typestr)],
        "strides": None if is_packed else x.strides,
    }


def packed_strides(shape: tuple[int, ...], itemsize: int) -> tuple[int, ...]:
    return tuple(itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def host_interface(x: Array) -> dict[str, Any]:
    """Its data is a buffer, not an address, so that x is foreign only while the consumer lives."""
    description = _describe(x)
    loan = lend_to_host(x)
    if loan is None:
        raise AttributeError("the host cannot see this array's memory")
    return {**description, "data": loan, "offset": loan.offset}


def to_numpy(x: Array, dtype: Any, copy: bool | None) -> Any:
    import numpy

    own = _dtypes.to_numpy(x.dtype)
    loan: Any = None if copy else lend_to_host(x)
    if loan is not None:
        shared = numpy.ndarray(x.shape, own, loan, loan.offset, x.strides)
        return (
            numpy.asarray(shared, dtype) if copy is None else numpy.array(shared, dtype, copy=False)
        )
    if copy is False:
        raise ValueError("the host cannot see this array's memory: copy it, or use to_shared")

    elements = numpy.empty(x.shape, own)
    _core._download(x, elements.reshape(-1).view("u1"))
    return numpy.asarray(elements, dtype)


def cuda_interface(x: Array) -> tuple[dict[str, Any], _Loan]:
    """The protocol has no end to an export, so the loan must last as long as x."""
    device = device_of(x)
    if not device or not device.get_property("cuda_memory"):
        raise AttributeError("the array is not on a CUDA device")

    description = _describe(x)
    loan = _Loan(x, to_host=False)
    stream = _core._dlpack_device(device)[2]
    read_only = not x.writable and not is_value(x)  # PyTorch refuses what is read-only.
    return {**description, "data": (loan.address, read_only), "stream": stream}, loan


def from_cuda_interface(owner: Any, interface: dict[str, Any], wanted: Device | None) -> Array:
    if interface.get("mask") is not None:
        raise NotImplementedError("an array with a mask cannot be imported")
    if interface.get("stream") == 0:
        raise ValueError("the CUDA array interface has no stream 0: the default one is 1")

    dtype = _dtypes.from_typestr(interface["typestr"])
    shape = tuple(interface["shape"])
    strides = interface.get("strides") or packed_strides(shape, dtype.itemsize)
    address, read_only = interface["data"]

    def borrow(device: Device) -> Array:
        return _core._borrow(
            owner, address, dtype, shape, strides, device, on_host=False, read_only=read_only
        )

    return _on_own_device(borrow, address, wanted)


def _on_own_device(borrow: Callable[[Device], Array], address: int, wanted: Device | None) -> Array:
    """The interface names no device. Any GPU that is wanted can use managed memory."""
    if wanted and wanted.get_property("cuda_memory"):
        with contextlib.suppress(ValueError):
            return borrow(wanted)
    return borrow(Device(f"cuda:{_core._locate('cuda', address)}" if address else "cuda"))
