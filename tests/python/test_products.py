"""A product of floats leaves the range only if its result does."""

import math

import numpy as np
import pytest

import lanewise as lw

SEESAW = [0.5, 2.0] * 3000


@pytest.mark.parametrize("name", ["float16", "float32", "float64", "complex64", "complex128"])
def test_factors_that_cancel_give_one(name):
    x = lw.asarray(SEESAW * 8, dtype=name)
    assert lw.prod(x).item() == 1
    assert lw.cumulative_prod(x).tolist() == [0.5, 1] * 24000


def test_a_zero_wins_over_any_finite_factors():
    x = lw.arange(3000.0)
    assert float(lw.prod(x)) == 0 and float(lw.prod(lw.flip(x))) == 0
    assert lw.cumulative_prod(x).tolist() == [0] * 3000


def test_a_running_product_comes_back_into_range():
    big, small = 2.0**100, 2.0**-100
    x = lw.asarray([big, -big, small, small, small, small, big, 2.0**-49, 0.75], dtype=lw.float32)
    tiniest = 2.0**-149
    expected = [big, -math.inf, -big, -1, -small, 0, -small, -tiniest, -tiniest]
    assert lw.cumulative_prod(x).tolist() == expected
    assert lw.cumulative_prod(x, include_initial=True).tolist() == [1, *expected]


def test_special_values_multiply_as_they_always_do():
    inf, nan, tiniest = math.inf, math.nan, 2.0**-149
    rows = [[inf, tiniest], [inf, 0], [nan, 0], [-0.0, 3e38], [tiniest, 2.0**127], [3e38, -2]]
    elements = np.array(rows, "f4")
    with np.errstate(all="ignore"):
        expected = elements[:, 0] * elements[:, 1]

    products = np.asarray(lw.prod(lw.asarray(elements), axis=1))
    assert np.array_equal(products, expected, equal_nan=True) and np.signbit(products[3])


def test_a_complex_product_keeps_its_smaller_part():
    assert lw.prod(lw.asarray([1e200 + 1e-200j])).item() == 1e200 + 1e-200j
    assert lw.prod(lw.asarray([1e-170 + 1e170j, 1j])).item() == -1e170 + 1e-170j


def test_exponents_that_add_up_to_more_than_32_bits_do_not_wrap():
    assert float(lw.prod(lw.full(2**25, 2.0**127, dtype=lw.float32))) == math.inf


def test_segments_and_scatters_keep_in_range_too():
    times = "prod"
    x = lw.asarray([2.0**100] * 3 + [2.0**-100] * 3 + [3], dtype=lw.float32)
    assert lw.reduce_by_offsets(times, x, lw.asarray([0, 6, 6, 7])).tolist() == [1, 1, 3]

    for unordered in False, True:
        cells = lw.asarray([2.0**-120, 5], dtype=lw.float32)
        lw.scatter(cells, lw.asarray([0, 0]), x[:2], op=times, unordered=unordered)
        assert cells.tolist() == [2.0**80, 5]
