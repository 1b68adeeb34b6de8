"""NumPy's .npy and .npz files, by path or as file objects."""

from __future__ import annotations

import fcntl
import io
import os
from collections.abc import Iterator, Mapping
from typing import IO, TYPE_CHECKING, Any, Self, TypeAlias

from . import _core
from ._asarray import asarray
from ._core import Device
from ._placing import chosen

if TYPE_CHECKING:
    from ._array import Array
    from ._core import _DeviceLike, _DTypeLike

_Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
_File: TypeAlias = _Path | IO[bytes] | io.IOBase


class Archive(Mapping[str, "Array"]):
    """The arrays of a .npz file, by name. `load` gives one. Each lookup loads its array anew.

    The file stays open until `close`, the end of a `with` block, or the end of the archive itself.
    """

    def __init__(self, reader: object, names: list[bytes], device: Device | None) -> None:
        self._reader: object | None = reader
        self._indices = {name.decode(errors="surrogateescape"): i for i, name in enumerate(names)}
        self._device = device

    @property
    def files(self) -> list[str]:
        """The names, as NumPy lists them."""
        return list(self)

    def __getitem__(self, name: str) -> Array:
        index, reader = self._index_of(name), self._reader
        if index is None:
            raise KeyError(f"the archive has no array {name!r}, only {self.files}")
        if reader is None:
            raise ValueError("the archive is closed")
        return _core._load(reader, index, self._device)

    def __contains__(self, name: object) -> bool:
        return self._index_of(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._indices)

    def __len__(self) -> int:
        return len(self._indices)

    def __repr__(self) -> str:
        return f"<lanewise.Archive of {self.files}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file, unless it was given as a file object. Loaded arrays stay."""
        self._reader = None

    def _index_of(self, name: object) -> int | None:
        if not isinstance(name, str):
            return None
        return self._indices.get(name, self._indices.get(name.removesuffix(".npy")))


def load(
    file: _File, /, *, device: _DeviceLike | None = None, raw_dtype: _DTypeLike | None = None
) -> Any:
    """The Array in a .npy file, or the Archive of a .npz file.

    `raw_dtype` is the number type of whatever the file declares as raw bytes of that size, which
    is how bfloat16 is saved. A file object is left at the end of a .npy file's array.
    """
    target = chosen(device)
    reader = _core._open_reader(_described(file, "read"), raw_dtype)
    names = _core._archive_names(reader)
    return _core._load(reader, 0, target) if names is None else Archive(reader, names, target)


def save(file: _File, x: Any, /) -> None:
    """Saves x as a .npy file. One at a path is replaced whole or not at all."""
    _core._save(_described(file, "write"), _as_array(x))


def savez(file: _File, /, *arrays: Any, allow_pickle: bool = True, **named: Any) -> None:
    """Saves a .npz file, in which `arrays` are called arr_0, arr_1 and so on.

    A path gets ".npz" added if it lacks that, and its file is replaced whole or not at all.
    `allow_pickle` is NumPy's, and has no effect: nothing is ever pickled.
    """
    _save_archive(file, arrays, named, compressed=False)


def savez_compressed(file: _File, /, *arrays: Any, allow_pickle: bool = True, **named: Any) -> None:
    """savez, with each array deflated."""
    _save_archive(file, arrays, named, compressed=True)


def _save_archive(
    file: _File, unnamed: tuple[Any, ...], named: dict[str, Any], compressed: bool
) -> None:
    target = _described(file, "write")
    if isinstance(target, bytes) and not target.endswith(b".npz"):
        target += b".npz"

    names = (*(f"arr_{i}" for i in range(len(unnamed))), *named)
    arrays = [_as_array(each) for each in (*unnamed, *named.values())]
    _core._save_archive(target, names, arrays, compressed)


def _as_array(given: Any) -> Any:
    return given if isinstance(given, _core._ArrayBase) else asarray(given)


def _described(file: Any, method: str) -> bytes | tuple[object, bytes, bool]:
    """A file as the extension takes it."""
    if isinstance(file, str | bytes | os.PathLike) and not hasattr(file, method):
        return os.fsencode(file)
    if not hasattr(file, method):
        raise TypeError(f"expected a path or a file object, not {type(file).__name__}")
    if isinstance(file, io.TextIOBase):
        raise TypeError(f"the file is open for text: open it with the mode '{method[0]}b'")
    if isinstance(file, io.FileIO) and not os.get_blocking(file.fileno()):
        raise ValueError("the file must be in blocking mode")

    name = getattr(file, "name", None)
    shown = os.fsencode(name if isinstance(name, str) and name else f"<{type(file).__name__}>")
    return file, shown, _can_seek(file) if method == "read" else _can_overwrite(file)


def _can_seek(file: Any) -> bool:
    return bool(file.seekable()) if hasattr(file, "seekable") else hasattr(file, "seek")


def _can_overwrite(file: Any) -> bool:
    """Files that compress or append claim to seek, but only ever write at their end."""
    if isinstance(getattr(file, "raw", file), io.FileIO):
        return _can_seek(file) and not fcntl.fcntl(file, fcntl.F_GETFL) & os.O_APPEND
    return isinstance(file, io.BytesIO)
