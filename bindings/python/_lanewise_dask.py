"""What each `import dask` runs, through an entry point. So it does not import Lanewise."""

from __future__ import annotations

import importlib
import math
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lanewise import Array


def register(sizeof: Any) -> None:
    from dask.callbacks import Callback

    @sizeof.register_lazy("lanewise")  # type: ignore[misc]
    def register_array() -> None:
        sizeof.register(sys.modules["lanewise"].Array, _evaluated_size)

    Callback(posttask=lambda key, result, *state: _evaluate(result)).register()  # type: ignore[no-untyped-call]
    sys.meta_path.insert(0, _ArraysWatcher())


# A pending result would keep the task's inputs alive, where Dask does not count them. A worker of
# `distributed` asks for the size as a task ends, and the other schedulers call back.


def _evaluated_size(x: Array) -> int:
    """A broadcast view holds each of its elements once."""
    _evaluate(x)
    axes = zip(x.shape, x.strides, strict=True)
    return x.itemsize * math.prod(extent if stride else min(extent, 1) for extent, stride in axes)


def _evaluate(result: object) -> None:
    if lanewise := sys.modules.get("lanewise"):
        lanewise.evaluate(*_arrays_in(result, lanewise.Array))


def _arrays_in(result: Any, kind: type[Array]) -> list[Array]:
    """Reductions give their parts in dicts and tuples."""
    if isinstance(result, kind):
        return [result]
    if type(result) not in (dict, tuple, list) or len(result) > _MOST_PARTS:
        return []

    parts = result.values() if isinstance(result, dict) else result
    return [x for part in parts for x in _arrays_in(part, kind)]


# More are the rows of a bag.
_MOST_PARTS = 32


class _ArraysWatcher:
    """dask.array has no entry point for chunk types, and cannot be imported as early as this is."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "dask.array" else None
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_register(module: ModuleType) -> None:
                run(module)
                if "lanewise" in sys.modules:
                    importlib.import_module("lanewise._dask")

            spec.loader.exec_module = run_and_register  # type: ignore[method-assign]
        return spec
