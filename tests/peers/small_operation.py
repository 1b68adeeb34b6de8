#!/usr/bin/env python3
"""Times small evaluated operations from Python, beside PyTorch's and CuPy's, on CUDA.

A figure is the median time per call over rounds that take the libraries in turn. Each round ends
with a wait, so work that piles up on the device is counted.
"""

import statistics
import time
from collections.abc import Callable

import cupy
import torch

import lanewise as lw

ELEMENTS, CALLS, ROUNDS = 1024, 5000, 15

Step = Callable[[], object]


def microseconds(step: Step) -> float:
    start = time.perf_counter()
    for _ in range(CALLS):
        step()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / CALLS * 1e6


def compare(title: str, steps: dict[str, Step]) -> None:
    for step in steps.values():
        step()

    launches = lw.counters("cuda")["launches"]
    rounds = [{name: microseconds(step) for name, step in steps.items()} for _ in range(ROUNDS)]
    launches = (lw.counters("cuda")["launches"] - launches) // (CALLS * ROUNDS)

    times = {name: statistics.median(each[name] for each in rounds) for name in steps}
    figures = ", ".join(f"{name} {median:.2f} us" for name, median in times.items())
    ratio = times["Lanewise"] / times["PyTorch"]
    print(f"{title:<10} {figures}: {ratio:.2f} x PyTorch's time, in {launches} launch")


def main() -> None:
    x, y = (lw.asarray([1.0] * ELEMENTS, dtype=lw.float32, device="cuda") for _ in range(2))
    tx, ty = (torch.ones(ELEMENTS, device="cuda") for _ in range(2))
    cx, cy = (cupy.ones(ELEMENTS, "f4") for _ in range(2))

    print(x.device.model)
    cases: dict[str, tuple[Step, Step, Step]] = {
        "x + y": (lambda: lw.evaluate(x + y), lambda: tx + ty, lambda: cx + cy),
        "2 * x + y": (lambda: lw.evaluate(2 * x + y), lambda: 2 * tx + ty, lambda: 2 * cx + cy),
        "sum(x)": (lambda: lw.evaluate(lw.sum(x)), lambda: torch.sum(tx), lambda: cupy.sum(cx)),
    }
    for title, steps in cases.items():
        compare(title, dict(zip(("Lanewise", "PyTorch", "CuPy"), steps, strict=True)))


if __name__ == "__main__":
    main()
