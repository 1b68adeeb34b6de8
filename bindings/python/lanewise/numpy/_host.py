"""Files, text and settings. NumPy reads and writes text, on the host."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy
from numpy import base_repr as base_repr
from numpy import binary_repr as binary_repr
from numpy import format_float_positional as format_float_positional
from numpy import format_float_scientific as format_float_scientific
from numpy import get_printoptions as get_printoptions
from numpy import geterr as geterr

import lanewise as lw
from lanewise import Array, _printing

from ._arguments import ArrayLike, operand, operands, refuse


def load(file: Any, mmap_mode: str | None = None, allow_pickle: bool = False) -> Any:
    refuse("load", mmap_mode=mmap_mode)
    return lw.load(file)


def save(file: Any, arr: ArrayLike, allow_pickle: bool = True) -> None:
    lw.save(_with_suffix(file, ".npy"), operand(arr))


def savez(file: Any, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike) -> None:
    _save_archive(lw.savez, file, args, kwds)


def savez_compressed(
    file: Any, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike
) -> None:
    _save_archive(lw.savez_compressed, file, args, kwds)


def _save_archive(
    write: Callable[..., None], file: Any, unnamed: tuple[Any, ...], named: dict[str, Any]
) -> None:
    arrays = {name: operand(each) for name, each in named.items()}
    write(_with_suffix(file, ".npz"), *operands(*unnamed), **arrays)


def _with_suffix(file: Any, suffix: str) -> Any:
    return file if hasattr(file, "write") else os.fsdecode(file).removesuffix(suffix) + suffix


def _reader(parse: Callable[..., Any]) -> Callable[..., Array]:
    def read(*arguments: Any, like: Array | None = None, **keywords: Any) -> Array:
        return lw.asarray(
            parse(*arguments, **keywords), device=like.device if like is not None else None
        )

    read.__name__ = read.__qualname__ = parse.__name__
    return read


loadtxt = _reader(numpy.loadtxt)
genfromtxt = _reader(numpy.genfromtxt)
fromfile = _reader(numpy.fromfile)
frombuffer = _reader(numpy.frombuffer)
fromiter = _reader(numpy.fromiter)
fromstring = _reader(numpy.fromstring)


def savetxt(fname: Any, X: ArrayLike, *arguments: Any, **keywords: Any) -> None:
    numpy.savetxt(fname, numpy.asarray(X), *arguments, **keywords)


def array2string(a: ArrayLike, *arguments: Any, **keywords: Any) -> str:
    return numpy.array2string(numpy.asarray(a), *arguments, **keywords)


def array_str(a: ArrayLike, *arguments: Any, **keywords: Any) -> str:
    return numpy.array_str(numpy.asarray(a), *arguments, **keywords)


def array_repr(arr: ArrayLike, *arguments: Any, **keywords: Any) -> str:
    return numpy.array_repr(numpy.asarray(arr), *arguments, **keywords)


def set_printoptions(*arguments: Any, **options: Any) -> None:
    """As numpy.set_printoptions. From then on, `str` of an Array is NumPy's."""
    numpy.set_printoptions(*arguments, **options)
    _printing.formatter.set(array_str)


@contextlib.contextmanager
def printoptions(*arguments: Any, **options: Any) -> Iterator[Any]:
    """As numpy.printoptions. Meanwhile, `str` of an Array is NumPy's."""
    before = _printing.formatter.set(array_str)
    try:
        with numpy.printoptions(*arguments, **options) as current:
            yield current
    finally:
        _printing.formatter.reset(before)


def _require_silence(function: str, actions: dict[str, Any]) -> None:
    """A kernel reports no division by zero, overflow or invalid operation."""
    refuse(
        function, **{f"{k}={how!r}": how in ("raise", "call", "log") for k, how in actions.items()}
    )


def errstate(**actions: Any) -> numpy.errstate:
    _require_silence("errstate", actions)
    return numpy.errstate(**actions)


def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> Any:
    actions = {"all": all, "divide": divide, "over": over, "under": under, "invalid": invalid}
    _require_silence("seterr", actions)
    return numpy.seterr(**actions)
