"""How each library loads a program, gets its arrays, and is waited for."""

from typing import Any

import numpy
from steps import compile_with_step
from suite import Program, execute

Array = Any

NUMBA_SUFFIXES = ("_numba_npr", "_numba_np", "_numba_n")


class NumPy:
    def __init__(self) -> None:
        self.as_numpy = numpy
        self.version = numpy.__version__

    def load(self, program: Program) -> dict[str, Any]:
        return execute(program.compile("_numpy"), self.as_numpy)

    def upload(self, x: numpy.ndarray) -> Array:
        return self.as_numpy.array(x)

    def download(self, x: Array) -> numpy.ndarray:
        return numpy.asarray(x)

    def copy(self, x: Array) -> Array:
        return x.copy()

    def wait(self, values: list[Any]) -> None:
        pass

    def counters(self) -> dict[str, int]:
        return {}


class CuPy(NumPy):
    def __init__(self) -> None:
        import cupy

        self.as_numpy = cupy
        self.version = cupy.__version__

    def upload(self, x: numpy.ndarray) -> Array:
        """`cupy.array` would first pin as much of the host's memory, and keep it."""
        array = self.as_numpy.empty(x.shape, x.dtype)
        array.set(numpy.ascontiguousarray(x))
        return array

    def download(self, x: Array) -> numpy.ndarray:
        return self.as_numpy.asnumpy(x)

    def wait(self, values: list[Any]) -> None:
        self.as_numpy.cuda.runtime.deviceSynchronize()


class Jax(NumPy):
    def __init__(self) -> None:
        import jax

        jax.config.update("jax_enable_x64", True)
        self.jax = jax
        self.version = f"{jax.__version__} on {jax.devices()[0].platform}"

    def load(self, program: Program) -> dict[str, Any]:
        return execute(program.compile("_jax"))

    def upload(self, x: numpy.ndarray) -> Array:
        return self.jax.device_put(x)

    def copy(self, x: Array) -> Array:
        """Its arrays cannot be written."""
        return x

    def wait(self, values: list[Any]) -> None:
        self.jax.block_until_ready(values)


class Numba(NumPy):
    def __init__(self) -> None:
        import numba

        self.version = numba.__version__
        self.as_numpy = numpy

    def load(self, program: Program) -> dict[str, Any]:
        """The most parallel of the suite's versions that compile to machine code."""
        suffixes = [each for each in NUMBA_SUFFIXES if program.file(each).exists()]
        if not suffixes:
            raise LookupError(f"{program.name} has no such version for Numba")
        return execute(program.compile(suffixes[0]))


class Lanewise(NumPy):
    def __init__(self) -> None:
        import lanewise.numpy

        self.lw = lanewise
        self.as_numpy = lanewise.numpy
        self.version = f"{lanewise.__version__} on {lanewise.Device().model}"

    def upload(self, x: numpy.ndarray) -> Array:
        return self.lw.asarray(x)

    def download(self, x: Array) -> numpy.ndarray:
        return x.__array__(copy=True) if isinstance(x, self.lw.Array) else numpy.asarray(x)

    def wait(self, values: list[Any]) -> None:
        self.lw.evaluate(*(each for each in values if isinstance(each, self.lw.Array)))
        self.lw.synchronize()

    def counters(self) -> dict[str, int]:
        return self.lw.counters()


class Recorded(Lanewise):
    def load(self, program: Program) -> dict[str, Any]:
        return execute(compile_with_step(program), self.as_numpy, record=self.lw.record)


LIBRARIES = {
    "Lanewise": Lanewise,
    "recorded": Recorded,
    "NumPy": NumPy,
    "CuPy": CuPy,
    "JAX": Jax,
    "Numba": Numba,
}
OURS = ("Lanewise", "recorded")
