"""NumPy's functions beyond the standard, in Python and in formulas, against NumPy's results."""

import numpy as np
import pytest

import lanewise as lw

ARRAYS = {
    "s": np.array(3, "i4"),
    "v": np.array([2, 0, 5], "i4"),
    "m": np.array([[1, 0, 3], [0, 5, 6]], "i4"),
    "t": np.arange(18, dtype="i4").reshape(2, 3, 3),
    "p": np.array([[0, 1], [0.5, 3], [2, 2], [4, 0], [3, 3]], "f4"),
}


def own(text):
    return eval(text, vars(lw) | {name: lw.asarray(each) for name, each in ARRAYS.items()})


def check(got, expected):
    if isinstance(expected, tuple | list):
        for each, theirs in zip(got, expected, strict=True):
            check(each, theirs)
    else:
        assert got.shape == expected.shape
        np.testing.assert_allclose(np.asarray(got), expected, rtol=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        *("dot(v, v)", "dot(m, v)", "dot(m, t)", "dot(s, m)", "inner(m, t)", "inner(v, s)"),
        *("outer(m, v)", "outer(s, s)", "trace(m)", "trace(m, offset=1)", "identity(3)"),
        *("ravel(m.T)", "ravel(s)", "swapaxes(t, 0, -1)", "swapaxes(t, 1, -2)"),
        *("vstack([m, v])", "vstack([s, s])", "hstack([m, m])", "hstack([s, v])"),
        *("argwhere(m)", "flatnonzero(m.T)", "flatnonzero(s)", "cumsum(m)", "cumprod(m, axis=1)"),
        *("compress(v, m, axis=1)", "compress([1, 0, 0, 0, 2, 1], m)"),
        *("histogram_bin_edges(p, 4)", "histogram2d(p[:, 0], p[:, 1], 2)[0]"),
        *("histogramdd([1, 2, 4], 2)[0]", "histogramdd([[1, 2], [3, 4], [5, 7]], 2)[0]"),
        *("histogramdd(p, v[::2])[0]", "histogramdd(p, t[:, 0])[0]"),
        *("histogramdd(p, 2, range=m[:, ::2])[0]", "histogram(p, 2, range=v[::2])[0]"),
    ],
)
def test_it_gives_what_numpy_does(text):
    expected = np.asarray(eval(text, vars(np) | ARRAYS))
    check(own(text), expected)
    check(lw.formula(text, **ARRAYS), expected)


@pytest.mark.parametrize(
    "text",
    [
        "histogram2d(p[:, 0], p[:, 1], (2, 3), range=[(0, 4), None])",
        "histogram2d(p[:, 0], p[:, 1], [0, 1, 4], weights=p[:, 0])",
        "histogramdd(p)",
        "histogramdd(p[:, 0], 2)",
        "histogramdd([p[:, 0], p[:, 1]], [[0, 1, 4], 3], density=True)",
    ],
)
def test_a_histogram_of_points_gives_its_edges(text):
    check(own(text), eval(text, vars(np) | ARRAYS))


def test_mean_and_var_gives_both():
    p = ARRAYS["p"]
    check(own("mean_and_var(p, axis=0, correction=1)"), (p.mean(0), p.var(0, ddof=1)))


def test_trace_takes_the_last_two_axes_and_widens():
    assert own("trace(t)").tolist() == [12, 39]
    assert own("trace(t)").dtype == lw.int64
    assert own("trace(t, dtype=int8)").dtype == lw.int8


def test_ravel_is_a_view_and_flatten_a_copy():
    m = lw.zeros((2, 2), dtype=lw.int8)
    lw.ravel(m)[0] = 1
    lw.flatten(m)[1] = 2
    assert m.tolist() == [[1, 0], [0, 0]]


@pytest.mark.parametrize(
    ("text", "kept", "count"),
    [
        ("argwhere(m, capacity=2)", [[0, 0], [0, 2]], 4),
        ("flatnonzero(v, capacity=3)", [0, 2, 0], 2),
        ("compress(v, v, capacity=1)", [2], 2),
    ],
)
def test_a_capacity_also_gives_the_count(text, kept, count):
    assert [each.tolist() for each in own(text)] == [kept, count]


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("dot(m, m)", ValueError, "^dot: shapes"),
        ("vstack([])", ValueError, "no arrays"),
        ("hstack([m, v])", ValueError, "^hstack: "),
        ("swapaxes(m, 0, 2)", IndexError, "axis 2"),
        ("trace(v)", ValueError, "^trace: "),
        ("compress(v, m)", ValueError, "as long as"),
        ("histogramdd(t)", ValueError, "a row of"),
        ("histogramdd([v] * 33)", ValueError, "1 to 32 axes"),
        ("histogram2d(v, v, range=(0, 1))", TypeError, "low, high"),
        ("trace(m, offset=0, axis=1)", TypeError, "keyword argument 'axis'"),
        ("identity(2, n=2)", TypeError, "keyword argument 'n'"),
        ("zeros(2, shape=2)", TypeError, "repeated keyword argument 'shape'"),
    ],
)
def test_a_wrong_call_is_refused(text, error, message):
    with pytest.raises(error, match=message):
        own(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("histogramdd(t)[0]", "a row of"),
        ("histogramdd(s)[0]", "a row of"),
        ("histogram_bin_edges(v, m)", "must be 1-d"),
    ],
)
def test_python_and_formulas_refuse_the_same_histograms(text, message):
    with pytest.raises(ValueError, match=message):
        own(text)
    with pytest.raises(ValueError, match=message):
        lw.formula(text, **ARRAYS)
