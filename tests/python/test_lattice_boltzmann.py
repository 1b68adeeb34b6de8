"""The lattice Boltzmann example in C, beside its NumPy form."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

NUMPY_FORM = Path(__file__).parents[2] / "docs/examples/lattice_boltzmann.py"
PROGRAM = Path(os.environ.get("LANEWISE_EXAMPLES", ""), "lattice_boltzmann")

pytestmark = pytest.mark.skipif(
    not (NUMPY_FORM.is_file() and PROGRAM.is_file()), reason="the examples are not beside the tests"
)


def status_and_energy(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    found = re.match(r"kinetic energy (\S+),", done.stdout)
    assert found, done.stderr
    return done.returncode, float(found[1])


# Four cells are too few for the theory to hold, which both must report.
@pytest.mark.parametrize(("side", "steps", "status"), [("48", "100", 0), ("4", "3", 1)])
def test_both_forms_give_the_same_flow_and_check_it(side, steps, status):
    expected = status_and_energy(sys.executable, NUMPY_FORM, side, steps)
    assert expected[0] == status
    assert status_and_energy(PROGRAM, side, steps) == pytest.approx(expected, rel=1e-4)
