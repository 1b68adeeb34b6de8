"""Fourier transforms against NumPy's."""

import math

import numpy as np
import pytest

import lanewise as lw

ALONG_ONE = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
ALONG_SEVERAL = ["fftn", "ifftn", "rfftn", "irfftn"]


def noise(name, shape, dtype="float64"):
    real, imag = np.random.default_rng(1).standard_normal((2, *shape)).astype(dtype)
    return real if name in ("rfft", "ihfft", "rfftn") else real + 1j * imag


def check(name, x, view=lambda x: x, **options):
    expected = getattr(np.fft, name)(view(x), **options)
    found = np.asarray(getattr(lw.fft, name)(view(lw.asarray(x)), **options))
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    bound = 8 * np.finfo(found.dtype).eps * np.linalg.norm(expected)
    assert np.linalg.norm(found - expected) <= bound, options


@pytest.mark.parametrize("name", ALONG_ONE)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_one_axis_is_cut_padded_and_scaled(name, dtype):
    x = noise(name, (6, 7), dtype)
    for n, axis, norm in (None, -1, "backward"), (3, 1, None), (4, 0, "ortho"), (17, 1, "forward"):
        check(name, x, n=n, axis=axis, norm=norm)


@pytest.mark.parametrize("name", ALONG_SEVERAL)
def test_several_axes_are_cut_padded_and_scaled(name):
    x = noise(name, (4, 5, 6))
    check(name, x)
    check(name, x, axes=(2, -3), norm="ortho")
    check(name, x, s=(7, 3), axes=(0, 1), norm="forward")


def test_lengths_without_axes_are_those_of_the_last_and_minus_one_is_the_default():
    x = lw.ones((3, 4, 5))
    assert lw.fft.fftn(x, s=(2, 8)).shape == (3, 2, 8)
    assert lw.fft.irfftn(x, s=(-1, -1), axes=(0, 2)).shape == (3, 4, 8)


@pytest.mark.parametrize("length", [4096, 3 * 5 * 7 * 61, 10007])
def test_long_signals_stay_accurate(length):
    check("fft", noise("fft", (length,)))
    check("rfft", noise("rfft", (length,), "float32"))


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft"])
def test_views(name):
    x = noise(name, (6, 8))
    for view in lambda x: x.T, lambda x: x[::-1, 1::2], lambda x: x[2:]:
        check(name, x, view)

    repeated = getattr(lw.fft, name)(lw.broadcast_to(lw.asarray(x[0]), (3, 8)))
    np.testing.assert_allclose(repeated[2], getattr(np.fft, name)(x[0]), atol=1e-13)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float16", "float32"])
def test_other_numbers_are_converted(dtype):
    x = np.array([1, 0, 1, 1], dtype=dtype)
    check("fft", x)
    check("rfft", x)


@pytest.mark.parametrize("name", ALONG_ONE)
def test_an_empty_batch_stays_empty_and_an_empty_signal_is_padded(name):
    check(name, noise(name, (0, 4)))
    assert not lw.any(getattr(lw.fft, name)(lw.zeros((2, 0)), n=3))


def test_the_result_is_a_new_array_even_if_nothing_changes():
    x = lw.asarray([[1 + 2j]])
    for result in (
        lw.fft.fft(x),
        lw.fft.fftn(x, axes=()),
        lw.fft.fftn(x[0, 0]),
        lw.fft.irfft(x, n=1),
    ):
        assert lw.real(result).item() == 1
        result[...] = 0
    assert x.item() == 1 + 2j


@pytest.mark.parametrize("odd", [math.nan, math.inf])
def test_a_number_that_is_not_finite_spoils_its_own_signal_alone(odd):
    x = lw.ones((3, 12))
    x[1, 5] = odd
    assert lw.sum(lw.isfinite(lw.fft.fft(x)), axis=1).tolist() == [12, 0, 12]


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
@pytest.mark.parametrize("n", [1, 6, 7])
def test_frequencies(name, n):
    expected = getattr(np.fft, name)(n, d=0.3)
    assert getattr(lw.fft, name)(n, d=0.3).tolist() == expected.tolist()
    narrow = getattr(lw.fft, name)(n, d=0.3, dtype=lw.float32)
    assert narrow.tolist() == expected.astype("float32").tolist()


@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
@pytest.mark.parametrize("axes", [None, 1, (-1, 0)])
def test_shifts(name, axes):
    x = np.arange(60).reshape(3, 4, 5)
    found = getattr(lw.fft, name)(lw.asarray(x), axes=axes)
    assert found.tolist() == getattr(np.fft, name)(x, axes=axes).tolist()


def test_formulas_take_numpys_arguments():
    x = noise("rfft", (4, 6))
    found = lw.formula("fft.irfftn(fft.rfft(x, 8, 0, 'ortho'), (3, 7), (1, 0))", x=lw.asarray(x))
    expected = np.fft.irfftn(np.fft.rfft(x, 8, 0, "ortho"), (3, 7), (1, 0))
    np.testing.assert_allclose(found, expected, atol=1e-14)


def test_bad_options_are_named():
    with pytest.raises(ValueError, match="'half' must be 'backward', 'ortho' or 'forward'"):
        lw.fft.fft(lw.ones(4), norm="half")
    with pytest.raises(ValueError, match="one length for each of the axes"):
        lw.fft.fftn(lw.ones((4, 4)), s=(2, 2), axes=(0,))
