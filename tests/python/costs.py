"""What a stretch of calls costs, as the counters show it."""

import gc
from dataclasses import dataclass

import lanewise as lw


@dataclass
class Cost:
    launches: int
    kernels: int  # Those that this process had not loaded yet.
    allocated: int  # The bytes of all the buffers that were made.
    memory: int  # The growth of the pool, which keeps what it has once needed.


def cost_of(work, *arguments):
    """Evaluates the array or the arrays that `work` returns, and all that it writes."""
    gc.collect()
    lw.synchronize()
    lw.Device().trim()
    before = lw.counters()

    results = work(*arguments)
    if results is not None:
        lw.evaluate(*results if isinstance(results, tuple | list) else [results])
    lw.synchronize()

    spent = {name: count - before[name] for name, count in lw.counters().items()}
    kernels = spent["memory_cache_misses"]
    return Cost(spent["launches"], kernels, spent["allocated_bytes"], spent["pool_bytes"])
