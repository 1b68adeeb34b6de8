#!/usr/bin/env python3
"""Times each elementary function beside NumPy's, on one thread of the host.

A figure is the least processor time of several calls that take the two libraries in turn, each into
an array that exists. It fails if NumPy's time over ours is below 0.8 for any function, or below 1.5
in the geometric mean. Functions that NumPy lacks are only timed.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np

import lanewise as lw

ELEMENTS, ROUNDS = 1 << 18, 15
LEAST_RATIO, LEAST_MEAN = 0.8, 1.5

# The range of each argument.
FUNCTIONS = {
    "exp exp2 expm1 sin cos tan atan sinh cosh tanh asinh cbrt erf erfc": [(-5, 5)],
    "log log1p log2 log10 rsqrt lgamma": [(0.01, 100)],
    "asin acos atanh": [(-0.99, 0.99)],
    "acosh": [(1, 100)],
    "pow": [(0.01, 100), (-5, 5)],
    "atan2 hypot logaddexp": [(-5, 5), (-5, 5)],
}


def nanoseconds(step: Callable[[], object]) -> float:
    start = time.process_time_ns()
    step()
    return (time.process_time_ns() - start) / ELEMENTS


def measure(name: str, ranges: list[tuple[float, float]], dtype: str) -> list[float]:
    """Our time for an element, and NumPy's if it has the function."""
    random = np.random.default_rng(1)
    theirs = [random.uniform(low, high, ELEMENTS).astype(dtype) for low, high in ranges]
    ours = [lw.asarray(each, device="host", copy=True) for each in theirs]
    their_result, our_result = np.empty_like(theirs[0]), lw.empty_like(ours[0])

    def our_step() -> None:
        our_result[...] = getattr(lw, name)(*ours)
        lw.synchronize("host")

    steps: list[Callable[[], object]] = [our_step]
    if hasattr(np, name):
        steps.append(lambda: getattr(np, name)(*theirs, out=their_result))

    rounds = [[nanoseconds(step) for step in steps] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> int:
    os.environ["LANEWISE_THREADS"] = "1"
    print(f"{'ns an element':<18} {'Lanewise':>8} {'NumPy':>8} {'ratio':>8}")

    ratios = []
    for dtype in ("float32", "float64"):
        for names, ranges in FUNCTIONS.items():
            for name in names.split():
                figures = measure(name, ranges, dtype)
                if len(figures) == 2:
                    ratios.append(figures[1] / figures[0])
                    figures.append(ratios[-1])
                print(f"{name + ' ' + dtype:<18}", *(f"{each:8.2f}" for each in figures))

    mean = statistics.geometric_mean(ratios)
    print(f"NumPy's time over ours: at least {min(ratios):.2f}, geometric mean {mean:.2f}")
    return 0 if min(ratios) >= LEAST_RATIO and mean >= LEAST_MEAN else 1


if __name__ == "__main__":
    sys.exit(main())
