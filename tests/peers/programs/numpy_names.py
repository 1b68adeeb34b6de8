"""What `import numpy` gives to a program that runs on Lanewise.

Lanewise's own names are passed on as they are, but for `add`, which gains `outer`, and `empty` and
`triu`, whose second argument may come by position. Those that it lacks are made of them here.
"""

from types import ModuleType
from typing import Any

import lanewise as lw


def copy(x: lw.Array) -> lw.Array:
    return lw.astype(x, x.dtype)


def ndarray(shape: Any, dtype: Any = lw.float64) -> lw.Array:
    return lw.empty(shape, dtype=dtype)


def empty(shape: Any, dtype: Any = None) -> lw.Array:
    return lw.empty(shape, dtype=dtype)


def triu(x: lw.Array, k: int = 0) -> lw.Array:
    return lw.triu(x, k=k)


def transpose(x: lw.Array, axes: Any = None) -> lw.Array:
    return lw.permute_dims(x, axes or tuple(reversed(range(x.ndim))))


class Add:
    __call__ = staticmethod(lw.add)

    @staticmethod
    def outer(x: lw.Array, y: lw.Array) -> lw.Array:
        return x[(..., *[None] * y.ndim)] + y


class Grid:
    def __getitem__(self, ranges: tuple[slice, ...]) -> Any:
        axes = (lw.arange(each.start, each.stop) for each in ranges)
        return lw.meshgrid(*axes, indexing="ij")


def make_module() -> ModuleType:
    """Also gives Lanewise's arrays the methods that the programs call."""
    missing = {
        "arctan2": lw.atan2,
        "power": lw.pow,
        "ndarray": ndarray,
        "transpose": transpose,
        "mgrid": Grid(),
    }
    module = ModuleType("numpy")
    vars(module).update(missing)
    vars(module).update({name: value for name, value in vars(lw).items() if name[0] != "_"})
    vars(module).update(add=Add(), empty=empty, triu=triu)

    methods = {"copy": copy, "max": lambda x: lw.max(x), "mean": lambda x: lw.mean(x)}
    for name, method in methods.items():
        if not hasattr(lw.Array, name):
            setattr(lw.Array, name, method)
    return module
