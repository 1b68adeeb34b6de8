"""Python's side of DLPack: choosing the device, the stream and the version."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._core import (
    _DLPACK_CPU,
    _DLPACK_CUDA,
    _DLPACK_MANAGED,
    _DLPACK_OPENCL,
    _DLPACK_PINNED,
    Device,
)
from ._placing import device_of, forbid_copy, is_value, lend_to_host, place, share

if TYPE_CHECKING:
    from ._array import Array

# The backend that is opened for another library's memory, by DLPack's number for its kind.
_BACKENDS = {_DLPACK_CPU: "host", _DLPACK_CUDA: "cuda", _DLPACK_OPENCL: "opencl"}

_VERSION = (1, 0)
_NO_STREAM, _DEFAULT_STREAM = -1, 0


def is_in_host_memory(owner: Any) -> bool:
    return owner.__dlpack_device__()[0] in (_DLPACK_CPU, _DLPACK_PINNED)


def has_host_backend() -> bool:
    """Without it, as in a build that leaves it out, NumPy stands in for the exchange."""
    return _core._device_count(_BACKENDS[_DLPACK_CPU]) > 0


def export(
    x: Array,
    stream: int | None,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> Any:
    target = device_of(x)
    if target is None:
        raise BufferError("a scalar has no memory to export: pass it through asarray")

    copy = True if copy is None and is_value(x) else copy
    kind, index = dl_device or x.__dlpack_device__()
    moves = (kind, index) != x.__dlpack_device__()
    moves_to_host = moves and kind == _DLPACK_CPU
    if moves_to_host and not has_host_backend():
        _refuse_numbered(stream)
        return _export_through_numpy(x, max_version, copy)

    target = _open(kind, index) if moves else target
    if not target.get_property("numbered_streams"):
        _refuse_numbered(stream)

    x = share(x, target) if moves_to_host else x
    placed = place(x, None, target, copy)
    return _core._to_capsule(
        placed,
        _DEFAULT_STREAM if stream is None else stream,
        versioned=max_version is not None and max_version[0] >= _VERSION[0],
        is_copy=placed is not x,
    )


def _refuse_numbered(stream: int | None) -> None:
    if stream not in (None, _NO_STREAM):
        raise ValueError(f"only CUDA has numbers for streams: pass None, not {stream!r}")


def _export_through_numpy(x: Array, max_version: tuple[int, int] | None, copy: bool | None) -> Any:
    if lend_to_host(x) is None:
        forbid_copy(copy, f"the elements are on {x.device}, where the host cannot see them")
        copy = True
    return x.__array__().__dlpack__(max_version=max_version, copy=copy)


def _open(kind: int, index: int) -> Device:
    if kind not in _BACKENDS:
        raise BufferError(f"there is no backend for DLPack's device ({kind}, {index})")
    try:
        return Device(f"{_BACKENDS[kind]}:{index}")
    except (RuntimeError, ValueError) as error:
        raise BufferError(str(error)) from None


def borrow(owner: Any, wanted: Device | None) -> Array:
    """The owner's elements where they are, and on `wanted`'s stream if that is there."""
    if isinstance(owner, _core._ArrayBase):
        return owner[...]

    kind, index = owner.__dlpack_device__()
    home = _home(kind, index, wanted)
    stream = _core._dlpack_device(home)[2] if home.get_property("numbered_streams") else None
    try:
        capsule = owner.__dlpack__(stream=stream, max_version=_VERSION)
    except TypeError:
        capsule = owner.__dlpack__(stream=stream) if stream else owner.__dlpack__()
    return _core._from_capsule(capsule, home)


def _home(kind: int, index: int, wanted: Device | None) -> Device:
    if kind == _DLPACK_MANAGED and wanted and wanted.get_property("cuda_memory"):
        return wanted

    holders = {_DLPACK_PINNED: (_DLPACK_CPU, 0), _DLPACK_MANAGED: (_DLPACK_CUDA, index)}
    home = _open(*holders.get(kind, (kind, index)))
    return wanted if wanted and wanted == home else home
