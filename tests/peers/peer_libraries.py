"""The rows of the suite in each Python library, as its users would write them.

A library that has no plain way to write a row lacks it. Of two results, the last is sampled.
"""

import contextlib
import importlib
import math
from collections.abc import Callable, Iterator
from typing import Any

from peer_inputs import BIN_COUNT, MEDIAN_PRODUCT, RULES, SMALL_ROW, TOP_COUNT, Array

Work = Callable[..., Any]

# Inputs are made in pieces, which keeps their temporaries small.
PIECE_LENGTH = 1 << 24


def numpy_style_rows(xp: Any, cumsum: Work) -> dict[str, Work]:
    """`cumsum` is that of a flat array: CuPy is faster without an axis, and PyTorch needs one."""

    def distance(x: Array, y: Array) -> Array:
        difference = x - y
        return xp.sum(difference * difference)

    def softmax(x: Array) -> Array:
        weights = xp.exp(x - xp.amax(x, axis=1, keepdims=True))
        return weights / xp.sum(weights, axis=1, keepdims=True)

    def nearest(p: Array, c: Array) -> Array:
        return xp.argmin(xp.sum((p[:, None, :] - c[None, :, :]) ** 2, axis=2), axis=1)

    def sort_pairs(keys: Array, values: Array) -> tuple[Array, Array]:
        order = xp.argsort(keys)
        return keys[order], values[order]

    def top_k(x: Array) -> tuple[Array, Array]:
        indices = xp.argpartition(x, x.size - TOP_COUNT)[-TOP_COUNT:]
        return indices, x[indices]

    return {
        "axpy": lambda x, y: 2.5 * x + y,
        "sum": lambda x: xp.sum(x),
        "cumsum": lambda x: cumsum(x),
        "distance": distance,
        "gated-cumsum": lambda x, y: cumsum(xp.where(x > 0.5, x * y, 0)) * 0.5,
        "cumsum-f64": lambda x: cumsum(x),
        "argmax": lambda x: xp.argmax(x),
        "variance": lambda x: xp.var(x),
        "transpose": lambda x: xp.ascontiguousarray(x.T),
        "sum-columns": lambda x: xp.sum(x, 0),
        "sum-rows": lambda x: xp.sum(x, 1),
        "sum-tall": lambda x: xp.sum(x, 0),
        "sum-short": lambda x: xp.sum(x, 1),
        "cumsum-columns": lambda x: xp.cumsum(x, 0),
        "cumsum-rows": lambda x: xp.cumsum(x, 1),
        "cumsum-tall": lambda x: xp.cumsum(x, 0),
        "softmax": softmax,
        "select": lambda x: x[x > 0.5],
        "filter": lambda x, y: x[x * y > MEDIAN_PRODUCT],
        "histogram": lambda x: xp.histogram(x, bins=BIN_COUNT, range=(0, 1))[0],
        "nearest": nearest,
        "sort": lambda x: xp.sort(x),
        "sort-pairs": sort_pairs,
        "top-k": top_k,
        SMALL_ROW: lambda x, y: x + y,
    }


class NumPy:
    """What the worker asks of a library. The others differ from this one where they must."""

    module = "numpy"

    def __init__(self, on_gpu: bool) -> None:
        self.on_gpu = on_gpu
        self.xp: Any = importlib.import_module(self.module)
        self.version: str = self.xp.__version__

    def rows(self) -> dict[str, Work]:
        return numpy_style_rows(self.xp, self.xp.cumsum)

    def running(self, row: str) -> contextlib.AbstractContextManager[None]:
        """Surrounds all the calls of one row."""
        return contextlib.nullcontext()

    def indices(self, start: int, stop: int) -> Array:
        return self.xp.arange(start, stop, dtype="int64")

    def cast(self, x: Array, dtype: str) -> Array:
        return x.astype(dtype)

    def make_input(self, name: str, length: int) -> Array:
        step = min(length, PIECE_LENGTH)
        pieces = (self.indices(start, start + step) for start in range(0, length, step))
        return self.xp.concatenate([RULES[name](piece, self.cast) for piece in pieces])

    def view(self, flat: Array, shape: tuple[int, ...]) -> Array:
        size = math.prod(shape)
        return (flat if size == flat.shape[0] else flat[:size]).reshape(shape)

    def wait(self, last_result: Any) -> None:
        """Waits for all the work so far."""

    def sample(self, result: Array) -> float:
        flat = result.reshape(-1)
        return float(flat[flat.shape[0] * 2 // 3].item())

    def trim(self) -> None:
        """Gives unused memory back."""


class CuPy(NumPy):
    module = "cupy"

    def wait(self, last_result: Any) -> None:
        self.xp.cuda.runtime.deviceSynchronize()

    def trim(self) -> None:
        self.xp.get_default_memory_pool().free_all_blocks()


class PyTorch(NumPy):
    """It has few operations on uint32, so it gets int32 elements that are less by 2^31."""

    module = "torch"

    def rows(self) -> dict[str, Work]:
        torch = self.xp

        def softmax(x: Array) -> Array:
            weights = torch.exp(x - torch.amax(x, 1, keepdim=True))
            return weights / torch.sum(weights, 1, keepdim=True)

        def nearest(p: Array, c: Array) -> Array:
            return torch.argmin(torch.sum((p[:, None, :] - c[None, :, :]) ** 2, 2), 1)

        def sort_pairs(keys: Array, values: Array) -> tuple[Array, Array]:
            sorted_keys, order = torch.sort(keys, stable=True)
            return sorted_keys, values[order]

        return numpy_style_rows(torch, lambda x: torch.cumsum(x, 0)) | {
            "variance": lambda x: torch.var(x, correction=0),
            "transpose": lambda x: x.T.contiguous(),
            "softmax": softmax,
            "histogram": lambda x: torch.histc(x, bins=BIN_COUNT, min=0, max=1),
            "nearest": nearest,
            "sort": lambda x: torch.sort(x).values,
            "sort-pairs": sort_pairs,
            "top-k": lambda x: tuple(torch.topk(x, TOP_COUNT, sorted=False))[::-1],
        }

    def indices(self, start: int, stop: int) -> Array:
        return self.xp.arange(start, stop, device="cuda" if self.on_gpu else "cpu")

    def cast(self, x: Array, dtype: str) -> Array:
        if dtype == "uint32":
            return (x - 2**31).to(self.xp.int32)
        return x.to(getattr(self.xp, dtype))

    def wait(self, last_result: Any) -> None:
        if self.on_gpu:
            self.xp.cuda.synchronize()

    def sample(self, result: Array) -> float:
        return super().sample(result) + (2**31 if result.dtype == self.xp.int32 else 0)

    def trim(self) -> None:
        if self.on_gpu:
            self.xp.cuda.empty_cache()


class CompiledPyTorch(PyTorch):
    # For these it would only call the eager kernels.
    UNCOMPILED = ("histogram", "sort", "sort-pairs", "top-k")

    def __init__(self, on_gpu: bool) -> None:
        super().__init__(on_gpu)

        # What was tuned during the warm-up, on a crowded GPU, must not be remembered.
        config: Any = importlib.import_module("torch._inductor.config")
        config.autotune_local_cache = False

    def rows(self) -> dict[str, Work]:
        return {
            row: self.xp.compile(work, dynamic=False)
            for row, work in super().rows().items()
            if row not in self.UNCOMPILED
        }


class Jax(NumPy):
    module = "jax"

    def __init__(self, on_gpu: bool) -> None:
        super().__init__(on_gpu)
        self.jax = self.xp
        self.xp = importlib.import_module("jax.numpy")
        if on_gpu and self.jax.default_backend() != "gpu":
            raise ImportError("this JAX has no GPU")

    def rows(self) -> dict[str, Work]:
        rows = numpy_style_rows(self.xp, self.xp.cumsum) | {
            "transpose": lambda x: x.T,
            "sort-pairs": self.jax.lax.sort_key_val,
            "top-k": lambda x: tuple(self.jax.lax.top_k(x, TOP_COUNT))[::-1],
        }

        # A length that depends on data cannot be compiled, and x[mask] would go through the host.
        return {row: self.jax.jit(work) for row, work in rows.items()} | {
            "select": lambda x: x[self.xp.nonzero(x > 0.5)],
            "filter": lambda x, y: x[self.xp.nonzero(x * y > MEDIAN_PRODUCT)],
        }

    @contextlib.contextmanager
    def wide_types(self, enabled: bool) -> Iterator[None]:
        before = self.jax.config.jax_enable_x64
        self.jax.config.update("jax_enable_x64", enabled)
        try:
            yield
        finally:
            self.jax.config.update("jax_enable_x64", before)

    def running(self, row: str) -> contextlib.AbstractContextManager[None]:
        return self.wide_types(row == "cumsum-f64")

    def indices(self, start: int, stop: int) -> Array:
        return self.xp.arange(stop - start, dtype="int64") + start

    def make_input(self, name: str, length: int) -> Array:
        with self.wide_types(True):
            return super().make_input(name, length)

    def wait(self, last_result: Any) -> None:
        self.jax.block_until_ready(last_result)


class PyOpenCL(NumPy):
    """On the first OpenCL CPU, with its memory pool."""

    def __init__(self, on_gpu: bool) -> None:
        super().__init__(on_gpu)
        cl: Any = importlib.import_module("pyopencl")
        tools: Any = importlib.import_module("pyopencl.tools")
        self.arrays: Any = importlib.import_module("pyopencl.array")
        self.algorithm: Any = importlib.import_module("pyopencl.algorithm")

        self.version = cl.VERSION_TEXT
        self.queue = cl.CommandQueue(cl.Context(dev_type=cl.device_type.CPU))
        self.pool = tools.MemoryPool(tools.ImmediateAllocator(self.queue))

    def rows(self) -> dict[str, Work]:
        sorter = self.algorithm.RadixSort(
            self.queue.context, "uint *keys", key_expr="keys[i]", sort_arg_names=["keys"]
        )

        def select(x: Array) -> Array:
            elements, count, _ = self.algorithm.copy_if(x, "ary[i] > 0.5f")
            return elements[: int(count.get())]

        shared = numpy_style_rows(self.arrays, self.arrays.cumsum)
        return {row: shared[row] for row in ("axpy", "sum", "cumsum", "distance", SMALL_ROW)} | {
            "select": select,
            "sort": lambda x: sorter(x, key_bits=32)[0][0],
        }

    def make_input(self, name: str, length: int) -> Array:
        return self.arrays.to_device(self.queue, super().make_input(name, length), self.pool)

    def wait(self, last_result: Any) -> None:
        self.queue.finish()

    def sample(self, result: Array) -> float:
        return super().sample(result.get())


LIBRARIES: dict[str, type[NumPy]] = {
    "CuPy": CuPy,
    "PyTorch": PyTorch,
    "torch.compile": CompiledPyTorch,
    "JAX": Jax,
    "NumPy": NumPy,
    "PyOpenCL": PyOpenCL,
}
