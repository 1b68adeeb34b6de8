#!/usr/bin/env python3
"""Holds monte_carlo.c against closed forms, and against itself with the work divided otherwise."""

import math
import os
from statistics import NormalDist

from example import ExampleTest, main, numbers, with_capability

PATHS, STEPS, BINS = 8192, 252, 32
SPOT, STRIKE, BARRIER, RATE, VOLATILITY, FEE = 100, 105, 80, 0.03, 0.2, 0.01
DRIFT = RATE - VOLATILITY**2 / 2
CHECKSUM = "checksum: 86865757537188\n"  # Of every step, and the same on every backend.

normal = NormalDist()


def black_scholes() -> float:
    d = (math.log(SPOT / STRIKE) + DRIFT) / VOLATILITY
    return SPOT * normal.cdf(d + VOLATILITY) - STRIKE * math.exp(-RATE) * normal.cdf(d)


def chance_of_a_hit(years: float, drift: float) -> float:
    """By reflection, with Broadie, Glasserman and Kou's shift for a barrier that is seen daily."""
    level = math.log(BARRIER / SPOT) - 0.5826 * VOLATILITY / math.sqrt(STEPS)
    spread = VOLATILITY * math.sqrt(years)
    mirrored = math.exp(2 * drift * level / VOLATILITY**2)
    ahead = normal.cdf((level - drift * years) / spread)
    return ahead + mirrored * normal.cdf((level + drift * years) / spread)


def mean_loss() -> float:
    """Weighting the paths by their price adds the variance to the drift."""
    days = [(day + 1) / STEPS for day in range(STEPS)]
    weights = (math.exp(RATE * t) * chance_of_a_hit(t, DRIFT + VOLATILITY**2) for t in days)
    return SPOT * FEE / STEPS * sum(weights)


class MonteCarlo(ExampleTest):
    program = "monte_carlo"

    def check(self, output: str) -> None:
        price, error = numbers(output, "price: #, standard error #")
        self.assertAlmostEqual(error * math.sqrt(PATHS), 12.5, delta=1)
        self.assertAlmostEqual(price, black_scholes(), delta=3 * error)
        self.assertIn(CHECKSUM, output)

        hits = PATHS * chance_of_a_hit(1, DRIFT)
        self.assertAlmostEqual(numbers(output, "hits: #")[0], hits, delta=3 * math.sqrt(hits))
        for percent in [1, 50, 99]:
            wanted = SPOT * math.exp(DRIFT + VOLATILITY * normal.inv_cdf(percent / 100))
            seen = numbers(output, f"percentile {percent}: #")[0]
            self.assertAlmostEqual(seen, wanted, delta=0.03 * wanted)

        areas = self.saved("losses")
        self.assertAlmostEqual(areas[-1] / PATHS, mean_loss(), delta=0.1 * mean_loss())
        for line in [areas[-BINS:], areas[BINS - 1 :: BINS]]:
            self.assertEqual([round(x, 6) for x in line], sorted(round(x, 6) for x in line))

    def test_the_results_agree_with_closed_forms(self) -> None:
        self.check(self.output_of(paths=PATHS))

    def test_the_paths_do_not_depend_on_the_batch(self) -> None:
        self.check(self.output_of(paths=PATHS, batch=PATHS // 4))

    def test_two_threads_merge_their_shares(self) -> None:
        device = os.environ["LANEWISE_BACKEND"]
        output = self.output_of(paths=PATHS, devices=f"{device},{device}")
        self.assertEqual(numbers(output, "# paths in"), [PATHS / 2] * 2)
        self.check(output)

    def test_a_batch_that_does_not_fit_is_halved(self) -> None:
        little = with_capability(f"memory_bytes={PATHS * STEPS * 7}")
        output = self.launch(0, little, paths=PATHS, batch=PATHS)
        self.assertLess(numbers(output, "batches of #")[0], PATHS)
        self.check(output)

    def test_a_second_process_compiles_nothing(self) -> None:
        outputs = [self.launch(0, {"LANEWISE_COMPILE": "always"}, paths=PATHS) for _ in range(2)]
        self.assertEqual(numbers(outputs[1], "# compiles"), [0])


if __name__ == "__main__":
    main(MonteCarlo)
