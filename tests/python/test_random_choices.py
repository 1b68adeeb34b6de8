"""Random permutations and choices: the values that docs/random.md defines, and their odds."""

import itertools
from collections import Counter

import numpy as np
import pytest
from against_numpy import check_refusal
from costs import cost_of

import lanewise as lw

WHERE = {"seed": 5, "sequence": 2, "first_item": 3}


def halves_of_keys(count):
    """The low and the high 64 bits of each element's block."""
    bits = lw.random_bits((count, 2), **WHERE | {"first_item": 2 * WHERE["first_item"]})
    return np.asarray(bits).T


def assert_odds(samples, odds):
    """Each count is within five standard deviations."""
    counts = Counter(samples)
    assert set(counts) == set(odds)
    for outcome, chance in odds.items():
        expected = counts.total() * chance
        assert abs(counts[outcome] - expected) < 5 * expected**0.5


@pytest.mark.parametrize("count", [0, 1, 7, 400_000])
def test_a_permutation_is_the_order_of_the_keys(count):
    low, high = halves_of_keys(count)
    assert count < 1000 or np.unique(high >> 32).size < count, "no leading bits tie"
    np.testing.assert_array_equal(lw.random_permutation(count, **WHERE), np.lexsort((low, high)))


def test_a_choice_without_weights_has_its_defined_values():
    integers = lw.random_integers(0, 3200, 500, **WHERE).tolist()
    assert lw.random_choice(3200, 500, **WHERE).tolist() == integers

    distinct = list(dict.fromkeys(integers))[:200]
    assert distinct != integers[:200]
    assert lw.random_choice(3200, 200, replace=False, **WHERE).tolist() == distinct

    start = lw.random_permutation(3200, **WHERE).tolist()[:201]
    assert lw.random_choice(3200, 201, replace=False, **WHERE).tolist() == start


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_choice_by_weights_has_its_defined_values(dtype):
    weights = np.random.default_rng(3).exponential(size=5000).astype(dtype)
    ends = np.cumsum((weights / weights.max() * 2.0 ** (63 - 13)).astype("u8"))
    points = lw.random_integers(0, int(ends[-1]), 300, **WHERE)
    got = lw.random_choice(5000, 300, p=weights, **WHERE)
    np.testing.assert_array_equal(got, np.searchsorted(ends, points, side="right"))

    times = -np.log1p(-np.asarray(lw.random_uniform(5000, **WHERE))) / weights
    got = lw.random_choice(5000, 300, replace=False, p=weights, **WHERE)
    np.testing.assert_array_equal(got, np.argsort(times)[:300])


def test_all_orders_are_equally_likely(host):
    orders = (lw.random_permutation(3, seed=seed, device=host).tolist() for seed in range(1200))
    assert_odds(map(tuple, orders), dict.fromkeys(itertools.permutations(range(3)), 1 / 6))


def test_weights_give_the_odds(host):
    weights = lw.asarray([1, 0, 2, 5, 0], device=host)
    odds = {0: 1 / 8, 2: 2 / 8, 3: 5 / 8}
    assert_odds(lw.random_choice(5, 50_000, p=weights, seed=1).tolist(), odds)

    pairs = (lw.random_choice(5, 2, False, weights, seed=seed).tolist() for seed in range(1200))
    in_turn = {
        (a, b): odds[a] * odds[b] / (1 - odds[a]) for a, b in itertools.permutations(odds, 2)
    }
    assert_odds(map(tuple, pairs), in_turn)


@pytest.mark.parametrize("replace", [True, False])
@pytest.mark.parametrize("weights", [[0, 5e-324, 0], [0, 1.7e308, 0]])
def test_weights_may_be_of_any_size(replace, weights):
    assert int(lw.random_choice(3, replace=replace, p=weights, seed=1)) == 1


def test_a_few_of_very_many_take_little_memory():
    assert cost_of(lambda: lw.random_choice(2**62, 10, replace=False, seed=1)).allocated < 2**22


def test_an_array_gives_its_slices():
    x = np.arange(12).reshape(3, 4)
    order = lw.random_permutation(4, seed=1).tolist()
    assert lw.random_permutation(x, axis=-1, seed=1).tolist() == x[:, order].tolist()
    assert lw.formula("random_permutation(x, 1, seed=1)", x=x).tolist() == x[:, order].tolist()

    chosen = np.asarray(lw.random_choice(3, (2, 5), seed=1))
    assert lw.random_choice(x, (2, 5), seed=1).tolist() == x[chosen].tolist()
    assert lw.formula("random_choice(x, seed=1)", x=x).tolist() == x[chosen[0, 0]].tolist()
    assert lw.random_choice(x[:0], 0, seed=1).shape == (0, 4)


def test_a_recording_replays_them():
    def work(x):
        shuffled, few = lw.random_permutation(x, seed=1), lw.random_choice(99, 3, False, seed=1)
        by_weight = (lw.random_choice(x, 3, replace, x, seed=1) for replace in (True, False))
        return lw.concat([shuffled, few, *by_weight])

    recorded = lw.record(work)
    for seed in range(3):
        x = lw.random_uniform(6, seed=seed)
        assert recorded(x).tolist() == work(x).tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("random_permutation(-1, seed=1)", "0 or more, not -1"),
        ("random_permutation(2.5, seed=1)", "an integer"),
        ("random_permutation([1, 2], 1, seed=1)", "axis 1"),
        ("random_choice(0, seed=1)", "1 cannot be chosen from 0"),
        ("random_choice(3, 4, False, seed=1)", "4 cannot be chosen from 3 without replacement"),
        ("random_choice(3, p=[1, 2], seed=1)", r"weights must have shape \(3,\)"),
        ("random_choice(2, p=[1j, 1], seed=1)", "must be real"),
        ("random_choice(2, p=[2, -1], seed=1)", "a weight was negative"),
        ("random_choice(2, 1, False, [1, nan], seed=1)", "not finite"),
        ("random_choice(2, p=[0, 0], seed=1)", "too few weights"),
        ("random_choice(3, 2, False, [0, 1, 0], seed=1)", "too few weights"),
    ],
)
def test_a_wrong_call_is_refused(text, message):
    check_refusal(text, {}, message)


@pytest.mark.parametrize("weights", [[2, -1], [0, 0]])
def test_bad_weights_are_a_value_error(weights):
    with pytest.raises(ValueError, match="weight"):
        lw.random_choice(2, p=weights, seed=1).tolist()
