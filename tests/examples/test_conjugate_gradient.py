#!/usr/bin/env python3
"""Holds conjugate_gradient.c against the method in plain loops, and counts its waits."""

import itertools
import math
import os
from pathlib import Path

from example import ExampleTest, main, numbers, save, with_capability

SIDE = 12

Matrix = list[dict[int, float]]


def poisson() -> Matrix:
    cells = {cell: i for i, cell in enumerate(itertools.product(range(SIDE), repeat=3))}
    matrix = []
    for (x, y, z), i in cells.items():
        around = [c for d in (-1, 1) for c in [(x + d, y, z), (x, y + d, z), (x, y, z + d)]]
        matrix.append({i: 6.0} | {cells[c]: -1.0 for c in around if c in cells})
    return matrix


def arrow(size: int) -> Matrix:
    """Row 0 is nearly full, and every seventh one after it is empty."""
    used = [i for i in range(1, size) if i % 7]
    matrix: Matrix = [{} for _ in range(size)]
    matrix[0] = {0: 50.0} | dict.fromkeys(used, 2**-7)
    for i in used:
        matrix[i] = {0: 2**-7, i: 2 + i % 97}
    return matrix


def residuals(matrix: Matrix, count: int) -> list[float]:
    def times(u: list[float]) -> list[float]:
        return [sum(value * u[j] for j, value in row.items()) for row in matrix]

    r = p = times([1.0] * len(matrix))
    history = [math.hypot(*r)]
    while len(history) < count:
        q = times(p)
        alpha = history[-1] ** 2 / sum(a * b for a, b in zip(p, q, strict=True))
        r = [a - alpha * b for a, b in zip(r, q, strict=True)]
        history.append(math.hypot(*r))
        p = [a + (history[-1] / history[-2]) ** 2 * b for a, b in zip(r, p, strict=True)]
    return history


class ConjugateGradient(ExampleTest):
    program = "conjugate_gradient"

    def check(self, matrix: Matrix, solution: list[int], /, **options: object) -> None:
        output = self.output_of(**options, period=5)
        history = numbers(output, "residual #: #")[1::2]
        self.assertEqual(
            numbers(self.output_of(**options, period=5), "residual #: #")[1::2], history
        )
        self.assertLess(history[-1], 1e-10 * history[0])
        self.assertGreater(numbers(output, "an iteration: # us")[0], 0)

        for seen, wanted in zip(history[:3], residuals(matrix, 11)[::5], strict=True):
            self.assertAlmostEqual(seen, wanted, delta=1e-9 * wanted)
        for seen, wanted in zip(self.saved("x"), solution, strict=True):
            self.assertAlmostEqual(seen, wanted, delta=1e-8)

    def sparse(self, matrix: Matrix) -> dict[str, object]:
        save(self.folder / "offsets.npy", "<i8", [0, *itertools.accumulate(map(len, matrix))])
        save(self.folder / "columns.npy", "<i4", [j for row in matrix for j in row])
        save(self.folder / "values.npy", "<f8", [v for row in matrix for v in row.values()])
        return {"matrix": self.folder}

    def test_the_stencil_converges_with_the_same_bits_each_time(self) -> None:
        inside = [0, *[1] * SIDE, 0]
        solution = [min(cell) for cell in itertools.product(inside, repeat=3)]
        self.check(poisson(), solution, side=SIDE)

    def test_empty_and_long_rows_converge_with_the_same_bits_each_time(self) -> None:
        matrix = arrow(10000)
        self.check(matrix, [1 if row else 0 for row in matrix], **self.sparse(matrix))

    def test_no_iteration_waits(self) -> None:
        if "LANEWISE_COUNTING_PLUGIN" not in os.environ:
            self.skipTest("the plugin that counts waits is not here")
        variables = {
            "WRAPPED_PLUGIN": f"{os.environ['LANEWISE_PLUGIN_PATH']}/lanewise-host.so",
            "LANEWISE_PLUGIN_PATH": str(Path(os.environ["LANEWISE_COUNTING_PLUGIN"]).parent),
            "LANEWISE_BACKEND": "counting",
        }

        def waits(options: dict[str, object], looks: int, period: int) -> float:
            output = self.launch(0, variables, **options, iterations=looks * period, period=period)
            return numbers(output, "waits: #")[0]

        stencil: dict[str, object] = {"side": SIDE}
        for options in [stencil, self.sparse(arrow(10000))]:
            self.assertGreater(waits(options, looks=20, period=1), 20)
            self.assertLess(waits(options, looks=1, period=1000), 40)  # Loading and saving wait.

    def test_a_device_without_float64_is_refused(self) -> None:
        self.assertIn("has no float64", self.launch(1, with_capability("float64=0")))


if __name__ == "__main__":
    main(ConjugateGradient)
