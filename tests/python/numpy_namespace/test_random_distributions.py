"""Each distribution of lanewise.numpy.random is held to NumPy's by a two-sample test."""

import numpy
import pytest
from numpy import inf, nan

import lanewise as lw
from lanewise.numpy import random

COUNT = 20000

# Two samples of one distribution differ by more with a probability of 1e-6.
CRITICAL_DISTANCE = 2.69 * (2 / COUNT) ** 0.5

CASES = {
    "random": [()],
    "standard_normal": [()],
    "standard_exponential": [()],
    "standard_cauchy": [()],
    "uniform": [(), (-3, 5), (1e-300, 2e-300), (2, 2)],
    "normal": [(), (3, 0.1), (-1e300, 1e299), (1, 0)],
    "lognormal": [(), (1, 30)],
    "exponential": [(), (1e-300,), (0,)],
    "laplace": [(), (2, 5)],
    "logistic": [(), (2, 5)],
    "gumbel": [(), (2, 5)],
    "rayleigh": [(), (4,)],
    "pareto": [(3,), (0.01,), (1e12,)],
    "power": [(3,), (0.01,), (1e9,)],
    "weibull": [(1.5,), (0.02,), (1e6,), (0,)],
    "triangular": [(-1, 0.5, 4), (0, 0, 1), (0, 1, 1)],
    "wald": [(1, 1), (3, 0.2), (1e-3, 1e3), (1e3, 1e-2)],
    "standard_gamma": [(0,), (1e-3,), (0.5,), (1,), (2.5,), (1e6,), (1e20,), (1e300,), (inf,)],
    "gamma": [(0.3, 4), (7, 1e-200)],
    "beta": [(2, 5), (0.5, 0.5), (0.01, 3), (1e-3, 2e-3), (1e-310, 3e-310), (1e15, 2e15)],
    "chisquare": [(1,), (0.02,), (1e9,)],
    "noncentral_chisquare": [(3, 2), (0.2, 1.5), (1, 0), (2, 1e22)],
    "f": [(3, 8), (0.2, 0.5), (1e9, 1e9)],
    "noncentral_f": [(3, 8, 2), (0.5, 2, 30)],
    "standard_t": [(1,), (0.1,), (5,), (1e15,)],
    "vonmises": [(0, 0), (1, 0.5), (3, 4), (-20, 1e4), (0, 1e20)],
    "geometric": [(1,), (0.6,), (0.01,), (1e-15,), (1e-300,)],
    "logseries": [(0,), (0.3,), (0.99,), (1 - 1e-14,)],
    "zipf": [(1.3,), (2,), (6,), (inf,)],
    "poisson": [(), (0,), (1e-300,), (0.05,), (9.99,), (10,), (33.3,), (1e5,), (1e11,)],
    "binomial": [
        *[(0, 0.5), (7, 0), (7, 1), (1, 0.3), (19, 0.5), (20, 0.5), (50, 0.9), (300, 0.8)],
        *[(10**10, 0.3), (10**12, 3e-12), (10**12, 5e-11)],
    ],
    "negative_binomial": [(3, 0.4), (0.05, 0.01), (1e6, 0.5), (2, 1), (2, 1e-10)],
    "hypergeometric": [(5, 7, 6), (0, 0, 0), (3, 0, 2), (2, 900, 200), (10**8, 10**7, 10**6)],
    "integers": [(5,), (-3, 4), (-(2**63), 2**63 - 1), (0, 3 * 2**61)],
}


def distance(first, second):
    """Kolmogorov and Smirnov's: the greatest gap between the samples' distribution functions."""
    first, second = numpy.sort(numpy.asarray(first)), numpy.sort(numpy.asarray(second))
    points = numpy.concatenate([first, second])
    below = [numpy.searchsorted(each, points, side="right") / len(each) for each in (first, second)]
    return numpy.abs(below[0] - below[1]).max()


def assert_alike(ours, theirs, case=None):
    """Each column of the samples."""
    ours = numpy.asarray(ours)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), case
    assert not numpy.isnan(ours).any(), case
    for column in numpy.ndindex(ours.shape[1:]):
        assert distance(ours[:, *column], theirs[:, *column]) < CRITICAL_DISTANCE, (case, column)


@pytest.fixture
def ours():
    return random.default_rng(18)


@pytest.fixture
def theirs():
    return numpy.random.default_rng(81)


def test_the_distance_tells_close_distributions_apart(ours, theirs):
    assert distance(ours.gamma(2.2, size=COUNT), theirs.gamma(2, size=COUNT)) > CRITICAL_DISTANCE


@pytest.mark.parametrize("name", CASES)
def test_numbers_as_parameters(name, ours, theirs):
    for parameters in CASES[name]:
        samples = [getattr(each, name)(*parameters, size=COUNT) for each in (ours, theirs)]
        assert_alike(*samples, parameters)


@pytest.mark.parametrize("name", [name for name, cases in CASES.items() if cases != [()]])
def test_each_element_has_its_own_parameters(name, ours, theirs):
    rows = [row for row in CASES[name] if len(row) == len(CASES[name][-1])]
    parameters = [numpy.array(column) for column in zip(*rows, strict=True)]
    size = (COUNT, len(rows))

    drawn = getattr(ours, name)(*map(lw.asarray, parameters), size=size)
    assert_alike(drawn, getattr(theirs, name)(*parameters, size=size))


@pytest.mark.parametrize("name", ["random", "standard_normal", "standard_exponential"])
def test_single_precision(name, ours, theirs):
    assert_alike(*[getattr(each, name)(COUNT, numpy.float32) for each in (ours, theirs)])


def test_single_precision_gamma(ours, theirs):
    assert_alike(*[each.standard_gamma(0.4, COUNT, "f4") for each in (ours, theirs)])


def test_small_draws_which_try_several_candidates_at_once(ours, theirs):
    drawn = lw.concat([ours.poisson(12, COUNT // 100) for _ in range(100)])
    assert_alike(drawn, theirs.poisson(12, COUNT))


@pytest.mark.parametrize(
    ("name", "parameters", "mean", "variance"),
    [
        ("poisson", (9e18,), 9 * 10**18, 9e18),
        ("binomial", (2**63 - 1, 0.25), 2**61, 2**63 * 3 / 16),
        ("binomial", (2**63 - 1, 0.75), 3 * 2**61, 2**63 * 3 / 16),
    ],
)
def test_huge_counts_are_normal_and_have_all_their_digits(
    name, parameters, mean, variance, ours, theirs
):
    counts = numpy.asarray(getattr(ours, name)(*parameters, size=COUNT))
    assert_alike((counts - mean) / variance**0.5, theirs.standard_normal(COUNT))
    assert_alike(counts % 1024, theirs.integers(1024, size=COUNT))


def test_rare_events_in_a_huge_number_of_trials_are_poisson(ours, theirs):
    for mean in 3, 30:
        assert_alike(ours.binomial(2**62, mean / 2**62, COUNT), theirs.poisson(mean, COUNT))


def test_zipf_keeps_its_law_beyond_the_integers_of_float64(ours):
    def weight_from(start):  # An integral stands in for the sum.
        return ((start - 0.5) ** -0.05 - 2.0 ** (-63 * 0.05)) / 0.05

    total = (numpy.arange(1, 1000) ** -1.05).sum() + weight_from(1000)
    share = float(lw.mean(lw.astype(ours.zipf(1.05, COUNT) >= 2**53, "f8")))
    assert share == pytest.approx(weight_from(2**53) / total, abs=0.008)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *[(name, (nan,)) for name in ["standard_gamma", "chisquare", "standard_t", "weibull"]],
        *[(name, (1, nan)) for name in ["normal", "beta", "f", "wald", "vonmises"]],
        ("noncentral_chisquare", (1, nan)),
        ("dirichlet", ([1, nan],)),
    ],
)
def test_a_nan_parameter_gives_nans(name, parameters, ours):
    assert lw.all(lw.isnan(getattr(ours, name)(*parameters, size=3)))


# Vectors


@pytest.mark.parametrize("alpha", [[2, 3, 0.5], [0.05, 0.2], [0, 1, 4], [1e12, 2e12], [3], [0, 0]])
def test_dirichlet(alpha, ours, theirs):
    # Shares next to 1 are rounded in other ways.
    assert_alike(*[numpy.asarray(each.dirichlet(alpha, COUNT), "f4") for each in (ours, theirs)])


def test_dirichlet_of_tiny_alphas_picks_one_share(ours, theirs):
    shares = numpy.asarray(ours.dirichlet([1e-315, 2e-315, 5e-315], COUNT))
    assert_alike(shares, theirs.multinomial(1, [1 / 8, 2 / 8, 5 / 8], COUNT) * 1.0)


@pytest.mark.parametrize(
    ("n", "pvals", "size"),
    [
        (20, [0.1, 0, 0.3, 0.2, 0.4], COUNT),
        (10**9, [0.2, 0.3, 0.1], COUNT),
        (4, [1.0], COUNT),
        ([0, 3, 500], [[[0.5, 0.5]], [[0.9, 0.1]]], (COUNT, 2, 3)),
    ],
)
def test_multinomial(n, pvals, size, ours, theirs):
    counts = numpy.asarray(ours.multinomial(n, pvals, size))
    assert_alike(counts, theirs.multinomial(n, pvals, size))
    assert (counts.sum(axis=-1) == n).all()


@pytest.mark.parametrize("method", ["svd", "eigh", "cholesky"])
def test_multivariate_normal(method, ours, theirs):
    mean, cov = [1, -2, 30], [[2, -1, 0.5], [-1, 3, 1], [0.5, 1, 1]]
    directions = numpy.array([[1, 0, 0, 1, 1, 0], [0, 1, 0, 1, 0, 1], [0, 0, 1, 0, -1, -1]])

    drawn = numpy.asarray(ours.multivariate_normal(mean, cov, COUNT, method=method))
    assert_alike(drawn @ directions, theirs.multivariate_normal(mean, cov, COUNT) @ directions)


def test_a_singular_covariance_gives_dependent_elements(ours):
    drawn = numpy.asarray(ours.multivariate_normal([0, 0], [[1, 2], [2, 4]], 100, "raise"))
    assert numpy.allclose(drawn[:, 1], 2 * drawn[:, 0], atol=1e-6) and drawn.std() > 1


# Integers and given elements


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u4", "i8", "u8"])
@pytest.mark.parametrize("endpoint", [False, True])
def test_integers_cover_their_dtype(dtype, endpoint, ours, theirs):
    least, greatest = (0, 1) if dtype == "?" else (numpy.iinfo(dtype).min, numpy.iinfo(dtype).max)
    lows = numpy.array([least, greatest // 3, greatest - 1, greatest], dtype)
    for low, size in (least, COUNT), (lows, (COUNT, 4)):
        arguments = low, greatest + (not endpoint), size, dtype, endpoint
        assert_alike(ours.integers(*arguments), theirs.integers(*arguments), arguments)


def test_choice(ours, theirs):
    arguments = [5, 7, 9, 11], COUNT, True, [0.5, 0, 0.2, 0.3]
    assert_alike(ours.choice(*arguments), theirs.choice(*arguments))
    assert_alike(ours.choice(10**12, COUNT, False), theirs.choice(10**12, COUNT, False))


def test_permuted_gives_each_line_an_order_of_its_own(ours, theirs):
    lines = numpy.tile(numpy.arange(3), (COUNT, 1))
    orders = [numpy.asarray(each.permuted(lines, axis=1)) @ [9, 3, 1] for each in (ours, theirs)]
    assert_alike(*orders)


def test_bytes(ours, theirs):
    assert_alike(*[numpy.frombuffer(each.bytes(COUNT), "u1") for each in (ours, theirs)])


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *[(name, ()) for name in ["rand", "randn", "random", "random_sample", "tomaxint"]],
        *[(name, ()) for name in ["standard_normal", "standard_exponential"]],
        ("standard_gamma", (3,)),
        ("randint", (2, 9)),
        ("uniform", (5, 1)),
        ("choice", ([4, 5, 9],)),
        ("multivariate_normal", ([1, 2], [[2, 1], [1, 3]])),
    ],
)
def test_the_older_interface(name, arguments):
    states = random.RandomState(1), numpy.random.RandomState(1)
    assert_alike(*[getattr(each, name)(*arguments, COUNT) for each in states])
