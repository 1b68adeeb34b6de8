#!/usr/bin/env python3
"""Times factorisations and Fourier transforms beside CuPy's on CUDA, or else beside NumPy's.

A figure is the median of a few runs after two warm-ups, each with the wait for its results.
On the host, each kernel is compiled at its first call, and not in the background meanwhile.
An argument such as 4 divides each matrix's side by that.
"""

import importlib
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import lanewise as lw

RUNS, SYSTEMS = 5, 10**6

# Seconds for the threads of the other side's OpenBLAS to stop spinning.
PAUSE = 0.3

# A title, a function of a namespace, and its arguments.
Case = tuple[str, str, list[Any]]


def cases(side: int) -> Iterator[Case]:
    random = np.random.default_rng(0)
    for n in 3, 6:
        matrices = random.random((SYSTEMS, n, n), "f4") + 3 * np.eye(n, dtype="f4")
        sides = random.random((SYSTEMS, n, 1), "f4")
        yield f"{SYSTEMS} solves of {n} x {n}", "linalg.solve", [matrices, sides]

    general = random.random((side, side))
    definite = general + general.T + side * np.eye(side)
    half, small = side // 2, side * 3 // 16
    yield f"solve, {side}", "linalg.solve", [general, general[:, :4]]
    yield f"cholesky, {side}", "linalg.cholesky", [definite]
    yield f"qr, {half}", "linalg.qr", [general[:half, :half]]
    yield f"eigh, {half}", "linalg.eigh", [definite[:half, :half]]
    yield f"svd, {small}", "linalg.svd", [general[:small, :small]]

    signals = general.astype("c8")
    yield f"fft, {side}", "fft.fft", [signals]
    yield f"ifft, {side}", "fft.ifft", [signals]
    yield f"fftn, {side}", "fft.fftn", [signals]
    yield f"rfft, {side}", "fft.rfft", [general]
    yield f"irfft, {side}", "fft.irfft", [signals[:, : half + 1]]


def milliseconds(xp: Any, name: str, inputs: list[Any], wait: Callable[[Any], object]) -> float:
    namespace, function = name.split(".")
    call = getattr(getattr(xp, namespace), function)
    arrays = [xp.asarray(each.copy()) for each in inputs]

    time.sleep(PAUSE)
    times = []
    for _ in range(2 + RUNS):
        start = time.perf_counter()
        wait(call(*arrays))
        times.append(time.perf_counter() - start)
    return statistics.median(times[2:]) * 1e3


def wait_for_ours(results: Any) -> None:
    lw.evaluate(*(results if isinstance(results, tuple) else [results]))
    lw.synchronize()


def main() -> None:
    os.environ.setdefault("LANEWISE_COMPILE", "always")
    is_cuda = lw.Device().get_property("cuda_memory")
    peer = importlib.import_module("cupy" if is_cuda else "numpy")

    def wait_for_theirs(_: Any) -> None:
        if is_cuda:
            peer.cuda.Device().synchronize()

    print(f"{'ms':28}{'Lanewise':>10}{peer.__name__:>10}{'ratio':>8}")
    for title, name, inputs in cases(4096 // int(sys.argv[1] if sys.argv[1:] else 1)):
        ours = milliseconds(lw, name, inputs, wait_for_ours)
        theirs = milliseconds(peer, name, inputs, wait_for_theirs)
        print(f"{title:28}{ours:10.3f}{theirs:10.3f}{theirs / ours:8.2f}", flush=True)


if __name__ == "__main__":
    main()
