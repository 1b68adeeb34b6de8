"""Array as a chunk type of dask.array, and as its backend "lanewise".

It is imported once both libraries are. See also _lanewise_dask.py, beside this package.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import dask
import dask.array as da
import numpy
from dask.array import backends, dispatch
from dask.hashing import hash_buffer_hex
from dask.tokenize import normalize_token

import lanewise
import lanewise.numpy

from . import _elements
from ._array import Array
from ._placing import device_of


def _token(x: Array) -> tuple[Any, ...]:
    device = device_of(x)
    digest = hash_buffer_hex(_elements.download(x))
    return "lanewise", digest, repr(x.dtype), x.shape, device and device.name


def _count(x: Array, **keywords: Any) -> Any:
    """The terms of a mean, which Dask would count in one of NumPy's arrays."""
    return lanewise.asarray(dispatch.numel_lookup.dispatch(object)(x, **keywords), device=x.device)


da.register_chunk_type(Array)
normalize_token.register(Array, _token)
dispatch.numel_lookup.register(Array, _count)
dispatch.empty_lookup.register(Array, lanewise.numpy.empty)
dispatch.percentile_lookup.register(Array, backends.percentile)
dispatch.to_numpy_dispatch.register(Array, numpy.asarray)


def _creator(name: str, keyword: str) -> Any:
    """Dask's function of this name, which takes a sample of its chunks as `keyword`."""

    def create(*arguments: Any, **keywords: Any) -> Any:
        if keywords.get(keyword) is None:
            keywords[keyword] = lanewise.empty(())
        with dask.config.set({"array.backend": "numpy"}):
            return getattr(da, name)(*arguments, **keywords)

    return staticmethod(create)


class Backend(backends.ArrayBackendEntrypoint):
    """What `array.backend` and `to_backend` name as "lanewise"."""

    RandomState = lanewise.numpy.random.RandomState
    default_bit_generator = lanewise.numpy.random.Philox

    arange = _creator("arange", "like")
    empty = _creator("empty", "meta")
    full = _creator("full", "meta")
    ones = _creator("ones", "meta")
    zeros = _creator("zeros", "meta")

    @classmethod
    def to_backend_dispatch(cls) -> Callable[..., Array]:
        return lanewise.asarray

    @classmethod
    def to_backend(cls, data: Any, **keywords: Any) -> Any:
        return data.map_blocks(functools.partial(lanewise.asarray, **keywords))
