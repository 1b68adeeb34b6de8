"""The numerical routines, lexsort and pad, against NumPy's results."""

import itertools

import numpy as np
import pytest
from against_numpy import assert_same, check, check_refusal
from costs import cost_of

import lanewise as lw

RANDOM = np.random.default_rng(2)
ARRAYS = {
    "s": np.array(3, "i4"),
    "v": np.array([2, 0, 5, 1, 1], "i4"),
    "u": np.array([200, 3, 90, 255, 0], "u1"),
    "f": RANDOM.normal(size=5).astype("f4"),
    "h": RANDOM.normal(size=5).astype("f2"),
    "z": RANDOM.normal(size=5) + 1j * RANDOM.normal(size=5),
    "g": np.array([-1, 0.5, 1, 3, 3.25]),
    "odd": np.array([1, np.inf, -np.inf, np.nan, -0.0]),
    "m": RANDOM.normal(size=(3, 5)),
    "k": RANDOM.integers(-1, 2, (3, 4, 6), "i2"),
    "long": RANDOM.normal(size=3000).astype("f4"),
}

CONVOLUTIONS = [
    *("convolve(v, f)", "convolve(u, u)", "convolve(v > 1, v > 1, 'same')", "convolve(s, v)"),
    *("correlate(z, z[:2])", "correlate(z[:2], z, 'same')", "convolve(h, h[::-2])"),
    *("convolve(g, odd[:2])", "correlate(odd, g[:3], mode='full')"),
    *("convolve(long, f)", "correlate(long, long[:70], 'same')", "convolve(long[:99], long[:90])"),
]
INTERPOLATIONS = [
    *("interp(m * 3, g, f)", "interp(g, g, v)", "interp(odd, g, f, -1, right=7.5)"),
    *("interp(0.7, g, z)", "interp(v, g, z, left=1j)", "interp(v, [1], [4], 0)"),
    *("interp(g + 0.1, g, odd)", "interp(g, [0, 2], [inf, inf])", "interp(g[:0], g, f)"),
    *("interp(v, [0, 1, 1, 2], [1, 2, 3, 4])", "interp(m * 9, f, z, period=-2.5)"),
]
GRADIENTS = [
    *("gradient(f)", "gradient(u)", "gradient(z, 0.5)", "gradient(f, g)", "gradient(f[:2])"),
    *("gradient(h, 2)", "gradient(m)[0]", "gradient(m, 2, g)[1]", "gradient(m, 0.1)[1]"),
    *("gradient(m, g, axis=-1, edge_order=2)", "gradient(k, 3, axis=(2, 0), edge_order=2)[1]"),
    *("gradient(odd)", "gradient(odd, [0, 2, 4, 6, 8])", "gradient(m[:0], axis=1)"),
    *("gradient(f[:3], u[:3])", "gradient(long)"),
]
COVARIANCES = [
    *("cov(m)", "cov(f)", "cov(v, z)", "cov(m.T, m.T * 2, rowvar=False)", "cov(m, bias=True)"),
    *("cov(m, ddof=3)", "cov(m, ddof=9)", "cov(m, dtype=float32)", "cov(s)", "cov(m[:0])"),
    *("cov(m[:, :0])", "cov(m[:1], rowvar=False)", "cov(f, m[:1], False)", "cov(m, odd)"),
    *("cov(m, fweights=v)", "cov(m, z, aweights=abs(g))", "cov(m, fweights=v, aweights=u, ddof=2)"),
    *("corrcoef(m)", "corrcoef(f)", "corrcoef(z, z * z)", "corrcoef(m.T, rowvar=False)"),
    *("corrcoef(v, v * 0)", "cov(reshape(long, (30, 100)))"),
]
COMPARISONS = [
    *("isclose(odd, odd[:, None])", "isclose(odd, odd[:, None], equal_nan=True)"),
    *("isclose(g, g * (1 + v * 6e-6))", "isclose(u, u[::-1], 0, 200)", "isclose(v, 1, rtol=0.5)"),
    *("isclose(z, z + 0.1j, atol=abs(g) / 4)", "isclose(0.1, h * 0 + 0.1)", "isclose(1, v, 0.5)"),
    *("isclose(v > 1, v > 2)", "allclose(m, m + 1e-9)", "allclose(odd, odd)", "allclose(g[:0], 1)"),
]
ORDERS = [
    *("lexsort(k)", "lexsort((k[0], k[1] > 0), axis=0)", "lexsort([v, odd])", "lexsort([u])"),
    *("lexsort(v)", "lexsort(k[:, :0])", "lexsort((long, floor(long[::-1])))"),
]
PADDINGS = [
    *("pad(v, 2)", "pad(m, (1, 2), constant_values=nan)", "pad(m, 0)", "pad(s, 1)"),
    *("pad(k[0], ((1, 0), (2, 3)), constant_values=((1, 2), (3, 4)))", "pad(m[:0], [[1], [2]])"),
    *("pad(v, 1, constant_values=2.7)", "pad(v > 1, 1, constant_values=(True, False))"),
    *("pad(k, 1, 'edge')", "pad(m.T, (4, 7), 'reflect')", "pad(m[:1], 2, 'symmetric')"),
    *("pad(m, (2, 3), 'linear_ramp')", "pad(v, 3, 'linear_ramp', end_values=(-4.5, 9))"),
    *("pad(z, 2, 'linear_ramp', end_values=1j)", "pad(m, 1, 'maximum')", "pad(k[0], 2, 'mean')"),
    *("pad(m, 1, 'minimum', stat_length=((1, 2), (3, 9)))", "pad(z, 1, 'mean', stat_length=2)"),
    *(
        "pad(v, 2, 'empty')[2:-2]",
        "pad(long, 5, 'wrap')",
        "pad(k[0], (1, 2), 'median', stat_length=4)",
    ),
]


@pytest.mark.parametrize(
    "text",
    CONVOLUTIONS + INTERPOLATIONS + GRADIENTS + COVARIANCES + COMPARISONS + ORDERS + PADDINGS,
)
def test_it_gives_what_numpy_does(text):
    check(text, ARRAYS)


@pytest.mark.parametrize("name", ["convolve", "correlate"])
@pytest.mark.parametrize("mode", ["full", "same", "valid"])
def test_each_mode_keeps_numpys_sums_for_all_short_lengths(name, mode, host):
    for lengths in itertools.product(range(1, 6), repeat=2):
        a, v = (RANDOM.integers(-9, 9, length) for length in lengths)
        got = getattr(lw, name)(lw.asarray(a, device=host), v, mode)
        assert_same(got, getattr(np, name)(a, v, mode))


@pytest.mark.parametrize(
    ("mode", "options"),
    [(mode, {}) for mode in ("reflect", "symmetric", "wrap")]
    + [(mode, {"reflect_type": "odd"}) for mode in ("reflect", "symmetric")],
)
def test_a_border_may_be_wider_than_the_array(mode, options, host):
    for length, *widths in itertools.product([1, 2, 3], [0, 2, 11], [1, 3, 17]):
        x = RANDOM.integers(-9, 9, length)
        got = lw.pad(lw.asarray(x, device=host), widths, mode, **options)
        assert_same(got, np.pad(x, widths, mode, **options))


@pytest.mark.parametrize(
    "work",
    [
        lambda x: lw.convolve(x * 2, x[:3], "valid"),
        lambda x: lw.interp(x * 2, x[:9], x[9:18]),
        lambda x: lw.isclose(x * 2, x),
    ],
    ids=["convolve", "interp", "isclose"],
)
def test_it_fuses_with_the_work_around_it(work):
    x = lw.asarray(np.arange(1e6))
    assert cost_of(lambda: lw.sum(work(x))).allocated < 4 * x.size  # Half of one temporary.


@pytest.mark.parametrize(
    "work",
    [
        lambda x, other: lw.interp(x, x, x, left=other[0]),
        lambda x, other: lw.gradient(x, other),
        lambda x, other: lw.cov(x, fweights=other),
        lambda x, other: lw.pad(x, 1, constant_values=other[0]),
    ],
    ids=["interp", "gradient", "cov", "pad"],
)
def test_an_option_on_another_device_is_refused(work, host, beside_host):
    with pytest.raises(ValueError, match="move one"):
        work(lw.ones(3, device=beside_host), lw.arange(3, device=host))


def test_a_recording_replays_them():
    def work(x, y):
        smooth = lw.convolve(lw.gradient(x, y), lw.pad(y, 2, "reflect"))
        return lw.interp(smooth, y, x) * lw.cov(x, aweights=y * y) + lw.lexsort((x, y))[0]

    recorded = lw.record(work)
    for seed in range(3):
        x, y = (lw.sort(lw.random_normal(6, seed=seed, sequence=each)) for each in range(2))
        assert recorded(x, y).tolist() == work(x, y).tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("convolve(m, v)", r"shape \(3, 5\), but must be 1-d"),
        ("correlate(v, v[:0])", "not empty"),
        ("convolve(v, v, 'circular')", "must be 'full', 'same' or 'valid'"),
        ("interp(z, g, f)", "x must be real"),
        ("interp(v, g[:0], f[:0])", "not empty"),
        ("interp(v, g, f[1:])", r"fp must have shape \(5,\), not \(4,\)"),
        ("interp(v, g, f, left=v)", "single numbers"),
        ("interp(v, g, f, period=0)", "cannot be 0"),
        ("gradient(v[:2], edge_order=2)", "2 elements, and edge order 2 needs 3"),
        ("gradient(v, edge_order=0)", "1 or 2"),
        ("gradient(m, g)", "a spacing for each axis"),
        ("gradient(v, g[1:])", "coordinates must have shape"),
        ("gradient(v, axis=1)", "axis 1"),
        ("gradient(m, axis=(1, 1))", "named twice"),
        ("gradient(m, 2, 3, axis=(0, -2))", "named twice"),
        ("cov(k)", "at most 2 dimensions"),
        ("cov(m, v[1:])", "x has 5 observations, and y has 4"),
        ("cov(m, dtype=int32)", "must be a float"),
        ("cov(m, aweights=v[1:])", "weights must have shape"),
        ("cov(m, aweights=g)", "a weight was negative"),
        ("cov(m, fweights=abs(g))", "a frequency was a fraction"),
        ("cov(m, aweights=g * 0)", "too few weights were positive"),
        ("cov(m, fweights=[1, 0, 0, 0, 0], aweights=[0, 1, 1, 1, 1])", "too few weights"),
        ("isclose(v, v, 1j)", "must be real"),
        ("allclose(v, k)", "broadcast"),
        ("lexsort([])", "no keys"),
        ("lexsort([v, v[1:]])", "must agree"),
        ("lexsort([z])", "must be real"),
        ("pad(v, -1)", "0 or more"),
        ("pad(v, 2**62)", "2\\^63 elements"),
        ("pad(v, (1, 2, 3))", "before, after"),
        ("pad(k, ((1, 2), (3, 4)))", "one for each axis"),
        ("pad(v[:0], 1, 'wrap')", "axis 0 is empty"),
        ("pad(v, 1, 'edge', constant_values=1)", "constant_values are for"),
        ("pad(v, 1, reflect_type='odd')", "can be odd"),
        ("pad(v, 1, 'mean', stat_length=0)", "1 element or more"),
        ("pad(v, 1, stat_length=1)", "take a statistic"),
    ],
)
def test_a_wrong_call_is_refused(text, message):
    check_refusal(text, ARRAYS, message)


def test_bad_weights_are_a_value_error():
    with pytest.raises(ValueError, match="a weight was negative"):
        lw.cov(lw.arange(2), aweights=[2, -1]).tolist()
