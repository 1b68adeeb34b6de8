"""Holds a call, which is given as text, to NumPy's result: in Python, and as a formula."""

import warnings

import numpy as np
import pytest

import lanewise as lw

NUMPY = vars(np) | {"sliding_window_view": np.lib.stride_tricks.sliding_window_view}


def in_python(text, arrays):
    return eval(text, vars(lw) | {name: lw.asarray(each) for name, each in arrays.items()})


def in_numpy(text, arrays):
    with warnings.catch_warnings(action="ignore"):
        return np.asarray(eval(text, NUMPY | arrays))


def assert_same(got, expected):
    """Floats may differ by a few roundings of the largest one."""
    got = np.asarray(got)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(got, expected)
        return

    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    tolerance = 16 * float(np.finfo(expected.dtype).eps) * float(largest)
    for part in np.real, np.imag:
        np.testing.assert_allclose(part(got), part(expected), rtol=0, atol=tolerance)


def check(text, arrays):
    used = {name: arrays[name] for name in compile(text, "", "eval").co_names if name in arrays}
    expected = in_numpy(text, used)
    assert_same(in_python(text, used), expected)
    assert_same(lw.formula(text, **used), expected)


def check_refusal(text, arrays, message):
    errors = ValueError, TypeError, IndexError, OverflowError
    with pytest.raises(errors, match=message):
        in_python(text, arrays).tolist()
    with pytest.raises(errors, match=message):
        lw.formula(text, **arrays).tolist()
