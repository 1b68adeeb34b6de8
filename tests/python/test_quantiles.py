"""Medians, quantiles and the statistics that leave NaNs out, against NumPy."""

import numpy as np
import pytest

import lanewise as lw

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's, of rows of NaNs.

METHODS = """linear lower higher nearest midpoint inverted_cdf averaged_inverted_cdf
closest_observation interpolated_inverted_cdf hazen weibull median_unbiased normal_unbiased"""
AXES = [None, 0, -1, (0, 2), ()]


def elements(shape, dtype="float64", nans=0.0):
    random = np.random.default_rng(3)
    x = random.normal(1, 9, shape)
    if np.dtype(dtype).kind == "c":
        x = x + 1j * random.normal(size=shape)
    if np.dtype(dtype).kind in "fc":
        x[random.random(shape) < nans] = np.nan
    return x.astype(dtype)


def check(name, x, *arguments, **options):
    expected = np.asarray(getattr(np, name)(x, *arguments, **options))
    found = np.asarray(getattr(lw, name)(lw.asarray(x), *arguments, **options))
    error = 40 * np.finfo(expected.dtype).eps if expected.dtype.kind in "fc" else 0
    np.testing.assert_allclose(found, expected, rtol=error, atol=error, strict=True)


@pytest.mark.parametrize("method", METHODS.split())
@pytest.mark.parametrize("length", [1, 8, 41, 200])
def test_every_method_gives_numpys_quantiles(method, length):
    x = elements((3, length))
    check("quantile", x, [0.25, 0.5, 0.9], axis=1, method=method)
    check("quantile", x, np.arange(17) / 16, axis=1, method=method)
    check("nanpercentile", elements((3, length), nans=0.3), [12.5, 50], axis=1, method=method)


@pytest.mark.parametrize("name", ["median", "nanmedian", "quantile", "nanquantile"])
@pytest.mark.parametrize("axis", AXES)
@pytest.mark.parametrize("keepdims", [False, True])
def test_quantiles_take_any_axes(name, axis, keepdims):
    q = [0.3] * name.endswith("quantile")
    check(name, elements((7, 3, 10), nans=0.02), *q, axis=axis, keepdims=keepdims)


@pytest.mark.parametrize("dtype", ["int8", "int32", "int64", "float16", "float32", "float64"])
@pytest.mark.parametrize("length", [6, 101, 70_000])
def test_quantiles_have_numpys_dtypes(dtype, length):
    x = elements(length, dtype)
    check("median", x)
    check("percentile", x, 30)
    check("quantile", x, np.array([[0.1], [1.0]]))
    check("quantile", x, 0.7, method="nearest")
    check("nanmedian", elements((2, length), dtype, nans=0.2), axis=1)


def test_extreme_elements_do_not_spoil_a_quantile():
    assert lw.median(lw.asarray([1.5e308, 1.7e308])) == 1.6e308
    assert lw.quantile(lw.asarray([-1.5e308, 1.5e308]), 0.5) == 0
    assert lw.quantile(lw.asarray([1, 2, np.inf]), [0.5, 0.75, 1]).tolist() == [2, np.inf, np.inf]
    assert lw.quantile(lw.asarray([-128, 127], dtype=lw.int8), 0.5) == -0.5


@pytest.mark.parametrize("length", [5, 99])
def test_a_median_of_zeros_is_positive_on_every_device(length):
    assert not lw.signbit(lw.median(lw.full(length, -0.0)))


def test_a_device_without_float64_has_quantiles(host, run_python):
    source = """
        x = lw.astype(lw.arange(101), lw.float32)
        print(lw.nanpercentile(x, [25, 50]).tolist(), lw.median(x[1:]).tolist())
        """
    printed = run_python(source, LANEWISE_BACKEND="host", LANEWISE_CAPABILITIES="float64=0")
    assert printed == "[25.0, 50.0] 50.5\n"


def test_no_elements_give_nan():
    check("median", np.zeros((2, 0)), axis=1)
    check("median", np.zeros((0, 40)), axis=1)
    check("median", np.asarray(3))
    check("quantile", np.ones(50), np.zeros(0))
    check("nanquantile", np.full((2, 50), np.nan), [0, 0.4], axis=1)
    with pytest.raises(ValueError, match="no elements for the method 'lower'"):
        lw.quantile(lw.zeros(0, dtype=lw.int32), 0.5, method="lower")


def test_bad_quantiles_are_refused():
    x = lw.arange(50.0)
    with pytest.raises(ValueError, match="q is 101, but must be from 0 to 100"):
        lw.percentile(x, 101)
    with pytest.raises(ValueError, match="there is no method 'cubic'"):
        lw.quantile(x, 0.5, method="cubic")
    with pytest.raises(TypeError, match="complex128 has no order"):
        lw.median(x + 1j)
    for q in -0.1, 1.1, np.nan:
        with pytest.raises(ValueError, match="a quantile was not from 0 to 1"):
            lw.quantile(x, [0.5, q], method="lower").tolist()


@pytest.mark.parametrize("name", ["sum", "prod", "mean", "var", "std", "min", "max"])
@pytest.mark.parametrize("dtype", ["int32", "float16", "float32", "float64", "complex128"])
def test_nans_are_left_out(name, dtype):
    x = elements((3, 2, 4), dtype, nans=0.5)
    if dtype == "complex128" and name in ("min", "max"):
        with pytest.raises(TypeError):
            getattr(lw, "nan" + name)(lw.asarray(x))
        return
    for axis in AXES:
        check("nan" + name, x, axis=axis, keepdims=axis == 0)


@pytest.mark.parametrize("correction", [1, 2.5])
def test_a_variance_without_enough_numbers_is_nan(correction):
    x = elements((40, 4), nans=0.5) + 1e6
    found = lw.nanvar(lw.asarray(x), axis=1, correction=correction)
    np.testing.assert_allclose(found, np.nanvar(x, axis=1, ddof=correction), rtol=1e-9)


@pytest.mark.parametrize("name", ["nancumsum", "nancumprod", "nanargmin", "nanargmax"])
@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_scans_and_indices_leave_nans_out(name, dtype, axis):
    check(name, elements((5, 6), dtype, nans=0.3), axis=axis)


def test_the_index_of_an_extreme_is_never_that_of_a_nan():
    assert lw.nanargmin(lw.asarray([np.nan, np.inf])) == 1
    assert lw.nanargmax(lw.asarray([np.nan, -np.inf])) == 1
    with pytest.raises(ValueError, match="all elements of a row were NaN"):
        lw.nanargmax(lw.asarray([[1, 2], [np.nan, np.nan]]), axis=1).tolist()


@pytest.mark.parametrize("name", ["nansum", "nanmean", "nanstd", "nanmax", "nanargmin"])
def test_they_fuse_with_the_work_before_them(name):
    x = lw.asarray(elements((300, 50), nans=0.1))
    before = lw.counters()["launches"]
    lw.evaluate(getattr(lw, name)(lw.sqrt(x) + 1, axis=1))
    assert lw.counters()["launches"] == before + 1


def test_formulas_have_them():
    x = lw.asarray([3, np.nan, 1, 7])
    assert lw.formula("nanquantile(x, [0, 0.7], method='higher')", x=x).tolist() == [1, 7]
    assert lw.formula("nanvar(x, ddof=1) + nanmedian(x)", x=x) == pytest.approx(28 / 3 + 3)
