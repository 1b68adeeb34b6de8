"""lanewise.numpy.random: its signatures, shapes, errors and state."""

import copy
import inspect
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from numpy import inf, nan

import lanewise as lw
from lanewise.numpy import random

# Good parameters of the distributions that broadcast them.
PARAMETERS = {
    **dict.fromkeys(["random", "standard_normal", "standard_exponential", "standard_cauchy"], ()),
    **dict.fromkeys(["exponential", "rayleigh", "pareto", "power", "weibull", "zipf"], (2,)),
    **dict.fromkeys(["standard_gamma", "chisquare", "standard_t", "geometric"], (0.5,)),
    **dict.fromkeys(["uniform", "normal", "lognormal", "laplace", "logistic", "gumbel"], (1, 9)),
    **dict.fromkeys(["wald", "gamma", "beta", "f", "noncentral_chisquare", "vonmises"], (1, 9)),
    **dict.fromkeys(["binomial", "negative_binomial"], (50, 0.4)),
    **dict.fromkeys(["triangular", "noncentral_f", "hypergeometric"], (4, 5, 6)),
    "integers": (1, 9),
    "logseries": (0.5,),
    "poisson": (20,),
}

IDENTITY = [[1, 0], [0, 1]]


@pytest.fixture
def rng():
    return random.default_rng(18)


def outcome(generator, name, *arguments, **keywords):
    """The shape and the dtype of a call's result."""
    result = numpy.asarray(getattr(generator, name)(*arguments, **keywords))
    return result.shape, result.dtype


def assert_same_outcome(name, *arguments, **keywords):
    generators = random.default_rng(1), numpy.random.default_rng(1)
    ours, theirs = (outcome(each, name, *arguments, **keywords) for each in generators)
    assert ours == theirs, (arguments, keywords)


# Names


@pytest.mark.parametrize(
    ("kind", "missing"), [("Generator", {"multivariate_hypergeometric"}), ("RandomState", set())]
)
def test_methods_have_numpys_parameters(kind, missing):
    def parameters(method):
        listed = inspect.signature(method).parameters.values()
        return [(each.name, each.kind, each.name == "dtype" or each.default) for each in listed]

    ours, theirs = getattr(random, kind), getattr(numpy.random, kind)
    names = {name for name in dir(theirs) if not name.startswith("_")}
    assert names - set(dir(ours)) == missing
    for name in names - missing - {"bit_generator"}:
        assert parameters(getattr(ours, name)) == parameters(getattr(theirs, name)), name


def test_the_module_lacks_only_numpys_bit_generators():
    missing = set(numpy.random.__all__) - set(dir(random))
    assert missing == {"BitGenerator", "MT19937", "PCG64", "PCG64DXSM", "SFC64"}
    with pytest.raises(AttributeError, match="PCG64"):
        random.PCG64(1)


# Shapes and dtypes


@pytest.mark.parametrize("name", PARAMETERS)
def test_shapes_and_dtypes_are_numpys(name):
    parameters = PARAMETERS[name]
    for size in None, (), 0, (2, 0), numpy.int8(3), [2, 3]:
        assert_same_outcome(name, *parameters, size=size)

    for place, value in enumerate(parameters):
        for shape, size in ((), None), ((3,), None), ((2, 1), (4, 2, 3)), ((0,), None):
            spread = [*parameters[:place], numpy.full(shape, value), *parameters[place + 1 :]]
            assert_same_outcome(name, *spread, size=size)


@pytest.mark.parametrize(
    "call",
    [
        ("normal", numpy.float32([0, 1]), [[True], [False]]),
        ("integers", 0, 0, 0),
        ("integers", 2.5, 7.5),
        ("integers", [1.5, 2], [[5], [6]], None, "u2"),
        ("choice", 5),
        ("choice", numpy.int32(5), (2, 2), False),
        ("choice", 0, 0),
        ("choice", [], 0),
        ("choice", numpy.ones((2, 3, 4), "f4"), None, True, None, 1),
        ("choice", numpy.ones((2, 3, 4), "i1"), (5, 6), True, None, -2),
        ("choice", 3, None, True, numpy.full(3, 1 / 3, "f4")),
        ("permutation", 0),
        ("permutation", numpy.uint8(4)),
        ("permutation", [[1.5, 2]], 1),
        ("permuted", [[1, 2], [3, 4]]),
        ("dirichlet", [1, 2]),
        ("dirichlet", [1, 2], (3, 0)),
        ("dirichlet", []),
        ("multinomial", 3, [0.5, 0.5]),
        ("multinomial", 3, [0.2, 0.3, 0.5], 0),
        ("multinomial", [[3], [4]], [[0.5, 0.5]] * 3),
        ("multivariate_normal", [0, 0], IDENTITY),
        ("multivariate_normal", [0, 0], IDENTITY, (3, 4)),
    ],
    ids=lambda call: call[0],
)
def test_other_shapes_and_dtypes_are_numpys(call):
    assert_same_outcome(*call)


@pytest.mark.parametrize("name", PARAMETERS)
def test_one_number_is_of_the_kind_that_numpy_gives(name, rng):
    drawn = getattr(rng, name)(*PARAMETERS[name])
    assert drawn._is_element if name == "integers" else type(drawn) in (int, float)


def test_the_older_functions_take_extents_one_by_one():
    assert (type(random.rand()), random.randn(2, 3).shape) == (float, (2, 3))


@pytest.mark.parametrize(
    "name", ["random", "standard_normal", "standard_exponential", "standard_gamma"]
)
def test_out_gets_what_would_be_returned(name):
    def draw(**keywords):
        return getattr(random.default_rng(1), name)(*PARAMETERS[name], dtype="f4", **keywords)

    out = lw.zeros((2, 3), dtype="f4")
    assert draw(out=out) is out and out.tolist() == draw(size=(2, 3)).tolist()


def test_a_result_joins_its_parameters_device(rng, host):
    two = lw.asarray([2, 2], device=host)
    drawn = rng.gamma(0.5, two), rng.binomial(two, 0.5), rng.integers(two), rng.choice(two)
    assert {each.device for each in drawn} == {host}


def test_a_draw_fuses_with_its_use(rng):
    launches = lw.counters()["launches"]
    lw.evaluate(rng.normal(1, 2, 1000) * rng.random(1000) + rng.integers(5, size=1000))
    assert lw.counters()["launches"] == launches + 1


# Errors


@pytest.mark.parametrize(
    "call",
    [
        *[(name, -1) for name in ["random", "standard_cauchy", "exponential", "rayleigh"]],
        *[(name, -1) for name in ["weibull", "standard_gamma", "gamma", "poisson", "logseries"]],
        *[(name, 0) for name in ["pareto", "power", "chisquare", "standard_t", "geometric"]],
        *[(name, 1, -1) for name in ["normal", "lognormal", "laplace", "logistic", "gumbel"]],
        *[(name, 1, -1) for name in ["gamma", "vonmises", "noncentral_chisquare", "uniform"]],
        *[(name, 1, 0) for name in ["wald", "beta", "f", "negative_binomial", "integers"]],
        *[(name, nan) for name in ["poisson", "geometric", "logseries", "zipf"]],
        *[("binomial", *each) for each in [(-1, 0.5), (1, 1.5), (1, nan), (2**63, 0.5)]],
        *[("triangular", *each) for each in [(1, 0, 2), (0, 3, 2), (1, 1, 1)]],
        *[("hypergeometric", *each) for each in [(1, 1, 3), (-1, 3, 1), (10**9, 1, 1)]],
        *[("normal", *each) for each in [(0, [1, -1]), (0, -0.0), (0, 1j), ([0, 1], [1, 2, 3])]],
        ("normal", [[0], [1]], 1, 3),
        ("random", 2.0),
        ("random", 2, "f2"),
        ("random", 2, "f8", numpy.zeros(3)),
        ("random", None, "f8", numpy.zeros(3, "f4")),
        ("standard_gamma", [1, 2], None, "f8", numpy.zeros(3)),
        ("uniform", 0, inf),
        ("uniform", [0, nan], 1),
        ("poisson", 1e19),
        ("zipf", 1),
        ("negative_binomial", 2**62, 0.1),
        ("integers", 0),
        ("integers", 5, None, 2, float),
        ("integers", 0, 257, 2, "u1"),
        ("integers", [-1, 0], 5, 2, "u8"),
        ("integers", 0, [5, 257], 2, "u1"),
        ("integers", [0, 5], [5, 5]),
        ("integers", [0], 2**65),
        *[("choice", *each) for each in [(0,), ([],), (2.5,), (3, 4, False)]],
        *[("choice", 2, 1, True, p) for p in [[1], [0.5, 0.6], [-1, 2], [nan, 1], [[0.5, 0.5]]]],
        ("choice", 2, 2, False, [1, 0]),
        ("choice", [1, 2], 1, True, None, 1),
        ("permutation", 2.5),
        ("permutation", [1, 2], 1),
        ("permuted", numpy.array(3)),
        *[("shuffle", *each) for each in [((1, 2),), (numpy.array(3),), ([1, 2], 1)]],
        *[("dirichlet", alpha) for alpha in [[1, -1], [[1, 2]]]],
        *[("multinomial", 3, p) for p in [[0.5, 0.6, 0.1], [-0.1, 0.5], [nan, 1], [], 0.5]],
        ("multinomial", -1, [1]),
        ("multivariate_normal", [0], IDENTITY),
        ("multivariate_normal", [[0, 0]], IDENTITY),
        ("multivariate_normal", [0, 0], IDENTITY, None, "loudly"),
        ("multivariate_normal", [0, 0], [[1, 2], [2, 1]], None, "raise"),
    ],
    ids=lambda call: call[0],
)
def test_errors_are_numpys_and_come_at_the_call(call, rng):
    name, *arguments = call
    kinds = ValueError, TypeError, IndexError, OverflowError, NotImplementedError
    with pytest.raises(kinds) as expected:
        getattr(numpy.random.default_rng(1), name)(*arguments)
    with pytest.raises(expected.type):
        getattr(rng, name)(*arguments)


def test_an_error_names_the_bad_element(rng):
    with pytest.raises(ValueError, match="scale must not be negative, but is -3"):
        rng.normal(0, lw.asarray([[1, 2], [-3, -4]]))


def test_an_unknown_method_is_refused(rng):
    with pytest.raises(ValueError, match="'fast'"):
        rng.standard_exponential(method="fast")
    with pytest.raises(ValueError, match="'fast'"):
        rng.multivariate_normal([0, 0], IDENTITY, method="fast")


def test_an_indefinite_covariance_is_reported(rng):
    arguments = [0, 0], [[1, 2], [2, 1]]
    for method in "svd", "eigh":
        with pytest.warns(RuntimeWarning, match="semidefinite"):
            rng.multivariate_normal(*arguments, method=method)
    with pytest.raises(lw.linalg.LinAlgError):
        rng.multivariate_normal(*arguments, check_valid="ignore", method="cholesky")


@pytest.mark.parametrize("name", ["random", "integers", "normal", "poisson", "permutation"])
def test_a_recording_refuses_to_draw(name, rng):
    recorded = lw.record(lambda x: x + getattr(rng, name)(3))
    with pytest.raises(RuntimeError, match="repeat the numbers"):
        recorded(lw.zeros(3))


# Given elements


@pytest.mark.parametrize("make", [lw.asarray, numpy.array])
@pytest.mark.parametrize("axis", [0, -1])
def test_shuffle_moves_whole_slices_as_permutation_does(make, axis):
    rows = numpy.arange(120).reshape(10, 12)
    shuffled = make(rows)
    assert random.default_rng(1).shuffle(shuffled, axis) is None

    assert shuffled.tolist() == random.default_rng(1).permutation(rows, axis).tolist()
    assert shuffled.tolist() != rows.tolist() == numpy.sort(shuffled.tolist(), axis).tolist()
    assert not numpy.diff(shuffled.tolist() - rows, axis=axis + 1).any()


def test_a_list_of_anything_is_shuffled(rng):
    letters = list("abcdefghijkl")
    rng.shuffle(letters)
    assert letters != sorted(letters) == list("abcdefghijkl")


def test_permuted_may_write_its_own_operand(rng):
    x = lw.reshape(lw.arange(40), (2, 20))
    assert rng.permuted(x, out=x) is x
    assert sorted(lw.ravel(x).tolist()) == list(range(40)) and lw.max(x[0]) >= 20


def test_a_choice_without_replacement_repeats_nothing(rng):
    assert sorted(rng.choice(50, 50, replace=False).tolist()) == list(range(50))
    assert sorted(rng.choice([3, 4, 5], 2, False, [0.9, 0, 0.1]).tolist()) == [3, 5]


def test_random_integers_includes_its_end():
    with pytest.warns(DeprecationWarning):
        assert set(random.RandomState(1).random_integers(3, size=100).tolist()) == {1, 2, 3}


# State


def some(generator):
    return [*generator.random(2).tolist(), *generator.gamma(0.5, size=2).tolist()]


def test_equal_seeds_agree_and_others_do_not():
    seeds = 0, 1, 2**64, 2**200, [1, 2], [2, 1]
    drawn = [some(random.default_rng(seed)) for seed in seeds]
    assert drawn == [some(random.Generator(random.SeedSequence(seed))) for seed in seeds]
    assert drawn == [some(random.Generator(random.Philox(seed))) for seed in seeds]
    assert drawn[4] == some(random.default_rng(lw.asarray([1, 2])))

    seeds = 0, 1, [1, 0], numpy.arange(624, dtype="u4")
    older = [some(random.RandomState(seed)) for seed in seeds]
    assert older == [some(random.RandomState(seed)) for seed in seeds]

    fresh = [some(make()) for make in [random.default_rng, random.RandomState] * 2]
    numbers = numpy.ravel(drawn + older + fresh)
    assert len(set(numbers)) == len(numbers)


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        *[("default_rng", seed) for seed in [-1, 1.5, "one"]],
        *[("RandomState", seed) for seed in [-1, 2**32, 1.5, "one", [], [[1]], [1, -1]]],
    ],
)
def test_bad_seeds_give_numpys_errors(name, seed):
    with pytest.raises((ValueError, TypeError)) as expected:
        getattr(numpy.random, name)(seed)
    with pytest.raises(expected.type):
        getattr(random, name)(seed)


def test_numpys_own_generators_and_states_are_refused():
    with pytest.raises(TypeError, match="PCG64"):
        random.Generator(numpy.random.PCG64(1))
    with pytest.raises(ValueError, match="MT19937"):
        random.set_state(numpy.random.RandomState(1).get_state())


def test_default_rng_passes_a_generator_on(rng):
    assert random.default_rng(rng) is rng
    assert random.default_rng(rng.bit_generator).bit_generator is rng.bit_generator


def test_successive_calls_and_children_are_uncorrelated(rng):
    count = 10000
    drawn = [rng.random(count), rng.random(count), rng.standard_normal(count)]
    drawn += [rng.integers(100, size=count), rng.poisson(30, count), rng.gamma(2, size=count)]
    drawn += [child.random(count) for child in rng.spawn(2) + rng.spawn(1)]

    correlations = numpy.corrcoef([numpy.asarray(each) for each in drawn])
    assert numpy.abs(correlations - numpy.eye(len(drawn))).max() < 5 / count**0.5


@pytest.mark.parametrize("make", [random.default_rng, random.RandomState])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_continues_alike_by_itself(make, clone):
    original = make(1)
    some(original)
    cloned = clone(original)
    assert some(cloned) == some(original)


def test_a_state_can_be_restored(rng):
    state, drawn = rng.bit_generator.state, some(rng)
    rng.bit_generator.state = state
    assert some(rng) == drawn

    for legacy in True, False:
        state, drawn = random.get_state(legacy), some(random)
        random.set_state(state)
        assert some(random) == drawn


def test_the_modules_functions_are_one_random_state():
    random.seed(7)
    assert some(random) == some(random.RandomState(7))


def test_threads_never_get_the_same_numbers():
    def draw(generator):
        return [generator.random() for _ in range(500)]

    shared, alone = random.default_rng(1), random.default_rng(1)
    with ThreadPoolExecutor(4) as pool:
        drawn = sum(pool.map(draw, [shared] * 4), [])
    assert sorted(map(float, drawn)) == sorted(float(alone.random()) for _ in drawn)


def test_a_forked_child_continues_with_a_copy_of_the_state(run_python):
    source = """
        import os
        from lanewise.numpy import random

        if child := os.fork():
            os.waitpid(child, 0)
        print(float(random.rand()), flush=True)
        os._exit(0)
    """
    in_child, in_parent = run_python(source).split()
    assert in_child == in_parent


def test_every_backend_gives_the_hosts_bits(beside_host, host):
    def draw(device):
        rng = random.default_rng(1)
        means = lw.asarray([0.5, 4, 30, 1e9], device=device)
        drawn = rng.gamma(means, size=(500, 4)), rng.poisson(means, (500, 4)), rng.normal(means)
        return [each.tolist() for each in drawn]

    assert draw(beside_host) == draw(host)
