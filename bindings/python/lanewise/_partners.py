"""Makes Array known to libraries that have no entry point for that, without importing them."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

# The module that is imported after each of theirs.
_ADAPTERS = {"dask.array": "lanewise._dask", "einops": "lanewise._einops"}


class _Watcher:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _ADAPTERS else None
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_adapt(module: ModuleType) -> None:
                run(module)
                importlib.import_module(_ADAPTERS[name])

            spec.loader.exec_module = run_and_adapt  # type: ignore[method-assign]
        return spec


def watch() -> None:
    sys.meta_path.insert(0, _Watcher())
    for name in _ADAPTERS.keys() & sys.modules.keys():
        importlib.import_module(_ADAPTERS[name])
