"""Pickles name the two functions that load them, so neither may move or change its parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core, _items
from ._core import Device, DType
from ._placing import device_of

if TYPE_CHECKING:
    from ._array import Array


def array_recipe(x: Array) -> tuple[Any, ...]:
    device = device_of(x)
    return load_array, (_items.download(x), x.dtype, x.shape, device and device.name)


def load_array(items: bytearray, dtype: DType, shape: tuple[int, ...], name: str | None) -> Array:
    """Where the device that it was on is missing, the array goes to the default one."""
    if name is None:
        return _core._scalar(dtype, items)

    try:
        device = Device(name)
    except (RuntimeError, ValueError):
        device = Device()
    return _core._upload(items, dtype, shape, device)


def dtype_recipe(dtype: DType) -> tuple[Any, ...]:
    return load_dtype, (dtype.name, tuple(field[:3] for field in dtype.fields))


def load_dtype(name: str, fields: tuple[tuple[str, DType, int], ...]) -> DType:
    return _core._struct_dtype(name, fields) if fields else _core._find_dtype(name)
