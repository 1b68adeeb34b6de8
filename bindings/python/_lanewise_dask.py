"""What each `import dask` runs, through an entry point. So it does not import Lanewise."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lanewise import Array

# A result with more parts or levels is some other data, and is not searched for arrays.
_MOST_PARTS, _MOST_LEVELS = 32, 2


def register(sizeof: Any) -> None:
    from dask.callbacks import Callback

    @sizeof.register_lazy("lanewise")  # type: ignore[misc]
    def register_array() -> None:
        sizeof.register(sys.modules["lanewise"].Array, _evaluated_size)

    # Dask takes the callbacks away while it computes, and two threads could then lose them.
    callback: Any = Callback(
        start=lambda graph: callback.register(),
        posttask=lambda key, result, *state: _evaluate(result),
    )
    callback.register()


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


def _arrays_in(result: Any, kind: type[Array], levels: int = _MOST_LEVELS) -> list[Array]:
    """Reductions give their parts in dicts and tuples."""
    if isinstance(result, kind):
        return [result]
    if levels == 0 or type(result) not in (dict, tuple, list) or len(result) > _MOST_PARTS:
        return []

    parts = result.values() if isinstance(result, dict) else result
    return [x for part in parts for x in _arrays_in(part, kind, levels - 1)]
