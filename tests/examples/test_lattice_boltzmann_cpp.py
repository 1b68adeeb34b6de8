#!/usr/bin/env python3
"""Holds lattice_boltzmann.cpp against the exact solution, and against its NumPy form."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

from example import ExampleTest, main, numbers

NUMPY_FORM = Path(__file__).resolve().parent.parent.parent / "docs/examples/lattice_boltzmann.py"
SIDE_AND_STEPS = "48", "100"


def energies(*command: str | Path) -> list[float]:
    output = subprocess.check_output([*command, *SIDE_AND_STEPS], text=True)
    return numbers(output, "kinetic energy #, in theory #")


class LatticeBoltzmann(ExampleTest):
    program = f"{os.environ['LANEWISE_EXAMPLES']}/lattice_boltzmann_cpp"

    def test_the_vortex_decays_as_in_theory(self) -> None:
        energy, exact = energies(self.program)
        self.assertAlmostEqual(energy / exact, 1, delta=0.02)

    def test_it_agrees_with_the_numpy_form(self) -> None:
        if not NUMPY_FORM.exists() or not importlib.util.find_spec("numpy"):
            self.skipTest("NumPy or the NumPy form is missing")
        ours, theirs = energies(self.program), energies(sys.executable, NUMPY_FORM)
        self.assertAlmostEqual(ours[0] / theirs[0], 1, delta=1e-4)


if __name__ == "__main__":
    main(LatticeBoltzmann)
