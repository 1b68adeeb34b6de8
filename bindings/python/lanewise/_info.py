"""What the namespace and this machine offer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core, _dtypes
from ._core import Device, DType

if TYPE_CHECKING:
    from ._core import _DeviceLike


def devices() -> tuple[Device, ...]:
    """Opens every device of every usable backend. `lanewise devices` says why one is missing."""
    return tuple(
        Device(f"{backend}:{index}")
        for backend in _core._backends()
        for index in range(_core._device_count(backend))
    )


class __array_namespace_info__:
    """The standard's questions about the namespace."""

    __module__ = "lanewise"

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> Device:
        return Device()

    def devices(self) -> tuple[Device, ...]:
        return devices()

    def default_dtypes(self, *, device: _DeviceLike | None = None) -> dict[str, DType]:
        names = {
            "real floating": "float64",
            "complex floating": "complex128",
            "integral": "int64",
            "indexing": "int64",
        }
        return {kind: _dtypes.usual(name, Device(device)) for kind, name in names.items()}

    def dtypes(
        self, *, device: _DeviceLike | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """Those of the standard's dtypes that the device has, so not the 16-bit floats."""
        names = (name for name in _dtypes.NUMBER_NAMES if not name.endswith("float16"))
        held = {_dtypes.usual(name, Device(device)): None for name in names}
        return {each.name: each for each in held if kind is None or _dtypes.isdtype(each, kind)}
