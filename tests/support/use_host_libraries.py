"""Multiplies, solves and transforms on the host, and prints the BLAS libraries that this loaded.

It runs on an installed wheel, and so imports nothing but Lanewise and the standard library.
"""

import os
from pathlib import Path

import lanewise as lw

ROWS = 300


def loaded(word: str) -> set[str]:
    lines = Path("/proc/self/maps").read_text().splitlines()
    return {name for line in lines if word in (name := line.rpartition("/")[2])}


def multiply_and_solve(dtype: str) -> None:
    matrix = lw.ones((ROWS, ROWS), dtype=dtype) + ROWS * lw.eye(ROWS, dtype=dtype)
    product = matrix @ lw.ones((ROWS, ROWS), dtype=dtype)
    assert lw.all(product == 2 * ROWS)
    assert lw.max(lw.abs(lw.linalg.solve(matrix, product) - 1)) < 1e-3


def main() -> None:
    assert lw.sum(lw.arange(1000)) == 499500
    assert not loaded("blas")

    for dtype in ["float32", "float64", "complex64", "complex128"]:
        multiply_and_solve(dtype)
    assert lw.counters()["library_products"] == 4

    spectrum = lw.fft.rfft(lw.ones(4096))
    assert spectrum[0] == 4096 and lw.max(lw.abs(spectrum[1:])) < 1e-9
    assert bool(loaded("pocketfft")) == any(Path(lw.__file__).parent.rglob("pocketfft.so"))

    child = os.fork()
    multiply_and_solve("float64")
    if child == 0:
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0

    print(*sorted(loaded("blas") | loaded("lapack")))


if __name__ == "__main__":
    main()
