"""Python's side of DLPack: choosing the device, the stream and the version."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._core import Device
from ._placing import chosen, forbid_copy, place

if TYPE_CHECKING:
    from ._array import Array
    from ._core import _DeviceLike

CPU, CUDA, PINNED, OPENCL, MANAGED = 1, 2, 3, 4, 13
_BACKENDS = {CPU: "host", CUDA: "cuda", PINNED: "host", OPENCL: "opencl", MANAGED: "cuda"}

_VERSION = (1, 0)
_NO_STREAM, _DEFAULT_STREAM = -1, 0


def is_on(device: Device, kind: int) -> bool:
    return device.name.partition(":")[0] == _BACKENDS[kind]


def export(
    x: Array,
    stream: int | None,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> Any:
    target = x.device
    if dl_device is not None and tuple(dl_device) != x.__dlpack_device__():
        forbid_copy(copy, f"the items are on {x.device}, not on DLPack's device {dl_device}")
        if dl_device[0] == CPU and not _core._device_count("host"):
            return x.__array__().__dlpack__(stream=stream, max_version=max_version)
        target = _open(*dl_device)

    if stream not in (None, _NO_STREAM) and not is_on(target, CUDA):
        raise ValueError(f"{target} has no numbers for streams: pass None, not {stream!r}")

    placed = place(x, None, target, copy)
    return _core._to_capsule(
        placed,
        _DEFAULT_STREAM if stream is None else stream,
        versioned=max_version is not None and max_version[0] >= _VERSION[0],
        is_copy=placed is not x,
    )


def _open(kind: int, index: int) -> Device:
    if kind not in (CPU, CUDA, OPENCL):
        raise BufferError(f"there is no backend for DLPack's device ({kind}, {index})")
    try:
        return Device(f"{_BACKENDS[kind]}:{index}")
    except (RuntimeError, ValueError) as error:
        raise BufferError(str(error)) from None


def from_dlpack(
    x: object, /, *, device: _DeviceLike | None = None, copy: bool | None = None
) -> Array:
    """An array over the memory of another library's, unless `device` or `copy` calls for a copy.

    Work that the owner has queued comes before the array's. Its later work is not ordered: wait
    with synchronize, or pass the device of a Stream over the owner's.
    """
    return place(borrow(x, chosen(device)), None, chosen(device), copy)


def borrow(owner: Any, wanted: Device | None) -> Array:
    """The owner's items where they are, and on `wanted`'s stream if that is there."""
    if isinstance(owner, _core._ArrayBase):
        return owner[...]

    kind, index = owner.__dlpack_device__()
    home = _home(kind, index, wanted)
    stream = _core._dlpack_device(home)[2] if is_on(home, CUDA) else None
    try:
        capsule = owner.__dlpack__(stream=stream, max_version=_VERSION)
    except TypeError:
        capsule = owner.__dlpack__(stream=stream) if stream else owner.__dlpack__()
    return _core._from_capsule(capsule, home)


def _home(kind: int, index: int, wanted: Device | None) -> Device:
    if kind == MANAGED and wanted and is_on(wanted, CUDA):
        return wanted

    home = _open(*{PINNED: (CPU, 0), MANAGED: (CUDA, index)}.get(kind, (kind, index)))
    return wanted if wanted and wanted == home else home
