"""Short digests of results, which processes and runs exchange in place of gigabytes."""

from typing import Any

import numpy
from suite import Program

Digest = dict[str, Any]
Digests = dict[str, Digest]

SAMPLES = 128

# Rounding errors grow in these until the runs have nothing in common. So many steps are compared.
CHAOTIC_AFTER = {"nbody": 20}


def digest_of(program: Program, result: numpy.ndarray) -> Digest:
    """Its shape, some of its elements, and the sums of stretches that together cover it."""
    flat = result.ravel()[: CHAOTIC_AFTER.get(program.name)]
    if flat.dtype.kind == "c":
        flat = flat.view(flat.real.dtype)

    count = min(SAMPLES, flat.size)
    samples = flat[numpy.random.RandomState(0).randint(flat.size or 1, size=count)]
    stretches = numpy.array_split(flat, count or 1)
    return {
        "shape": list(result.shape),
        "samples": samples.astype(float).tolist(),
        "sums": [float(each.sum(dtype=float)) for each in stretches],
    }


def are_close(program: Program, expected: list[float], found: list[float]) -> bool:
    """By NPBench's rule: close in each element, or else in the norm."""
    limits = {"rtol": 1e-5, "atol": 1e-8, "norm_error": 1e-5} | program.info
    if numpy.allclose(expected, found, limits["rtol"], limits["atol"], equal_nan=True):
        return True
    with numpy.errstate(all="ignore"):
        error = numpy.linalg.norm(numpy.subtract(expected, found)) / numpy.linalg.norm(expected)
    return bool(error < limits["norm_error"])


def is_same(program: Program, expected: Digest, found: Digest) -> bool:
    return all(
        expected["shape"] == found["shape"]
        and len(expected[part]) == len(found[part])
        and are_close(program, expected[part], found[part])
        for part in ("samples", "sums")
    )


def agree(program: Program, expected: Digests, found: Digests) -> bool:
    """For two runs of the same file."""
    return expected.keys() == found.keys() and all(
        is_same(program, expected[name], found[name]) for name in expected
    )


def agree_with_jax(program: Program, of_jax: Digests, other: Digests) -> bool:
    """JAX's files return what the others write, in any order, and some return scratch too."""
    matches = sum(
        any(is_same(program, expected, found) for found in other.values())
        for expected in of_jax.values()
    )
    return matches >= min(len(of_jax), len(program.info["output_args"]) or len(of_jax))
