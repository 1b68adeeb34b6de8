"""A product is rounded before it is added, also where a sum and a difference lie side by side."""

import numpy as np

import lanewise as lw

SOURCE = """
lw_complex64 both(lw_complex64 a, lw_complex64 b, lw_complex64 c) {
    a.imag *= b.imag;
    lw_complex64 result = {a.real * b.real - c.real, a.imag + c.imag};
    return result;
}"""


def test_a_snippets_products_are_rounded():
    a, b, c = np.random.default_rng(0).random((3, 5000, 2), dtype="f4").view("c8")[..., 0]
    found = np.asarray(lw.Function("both", SOURCE)(*map(lw.asarray, (a, b, c))))

    np.testing.assert_array_equal(found.real, a.real * b.real - c.real)
    np.testing.assert_array_equal(found.imag, a.imag * b.imag + c.imag)
