"""Histograms against NumPy's, with elements that lie on the edges."""

import numpy as np
import pytest

import lanewise as lw


def check(got, expected):
    for own, theirs in zip(got, expected, strict=True):
        np.testing.assert_array_equal(np.asarray(own), theirs)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i2"])
def test_even_bins_are_those_of_numpy(dtype):
    for low, high in (0, 1), (-3.3, 70.1), (2, 2):
        elements = np.linspace(low, high, 1001).astype(dtype)
        x = lw.asarray(elements)
        for bins in 1, 10, 25, 100:
            for span in None, (0.1, 0.9), (np.float32(0.1), np.float32(0.9)), np.array([0.1, 0.9]):
                expected = np.histogram(elements, bins, range=span)
                check(lw.histogram(x, bins, range=span), expected)


def test_a_formula_has_the_same_bins():
    elements = np.linspace(0, 1, 1001).astype("f4")
    for text in (
        "histogram(x)[0]",
        "histogram(x, range=(0, 1))[0]",
        "histogram(x, range=(x.min(), x.max()))[0]",
        "histogram_bin_edges(x)",
        "histogram2d(x, x)[0]",
        "histogram2d(x, x, range=[(0, 1), None])[0]",
        "histogram2d(x, x.astype(float64))[0]",
        "histogramdd([x, x], range=[(0, 1), (0, 1)])[0]",
    ):
        check([lw.formula(text, x=elements)], [eval(text, vars(np) | {"x": elements})])


def test_edges_and_weights_may_be_lists():
    got = lw.histogram(lw.asarray([0, 1, 2, 4, 5]), [0, 2, 4], weights=[1, 2, 3, 4, 5])
    check(got, ([3, 7], [0, 2, 4]))


def test_edges_that_numpy_cannot_tell_apart_are_finer():
    counts, edges = lw.histogram(lw.asarray([0, 1], dtype=lw.float16), 4096)
    assert (int(counts[0]), int(counts[-1]), float(edges[-2])) == (1, 1, 1 - 1 / 4096)
