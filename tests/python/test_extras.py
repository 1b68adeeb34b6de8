"""Each function on arrays that the standard lacks. The library's own tests cover their numbers."""

import math
import pickle

import numpy as np
import pytest

import lanewise as lw


def lists(arrays):
    return [each.tolist() for each in arrays]


def test_elementwise_functions():
    x = lw.asarray([0, 1], dtype=lw.float32)
    assert lw.fma(x, 2, 3).tolist() == [3, 5]
    assert lw.make_complex(x, 2).tolist() == [2j, 1 + 2j]
    assert lw.erf(x).tolist() == pytest.approx([0, math.erf(1)])
    assert lw.erfc(x).tolist() == pytest.approx([1, math.erfc(1)])
    assert lw.lgamma(x + 4).tolist() == pytest.approx([math.log(6), math.log(24)])
    assert lw.exp2(x).tolist() == [1, 2]
    assert lw.cbrt(x * -27).tolist() == [0, -3]
    assert lw.rsqrt(x * 4).tolist() == [math.inf, 0.5]


def test_extremes_with_their_indices():
    x = lw.asarray([3, 1, 4, 1])
    assert lists(lw.min_and_index(x)) == [1, 1]
    assert lists(lw.max_and_index(x)) == [4, 2]


def test_running_extremes():
    x = lw.asarray([3, 1, 4, 1])
    assert lw.cumulative_min(x).tolist() == [3, 1, 1, 1]
    assert lw.cumulative_max(x).tolist() == [3, 3, 4, 4]


def test_filter_waits_or_is_bounded():
    x, mask = lw.asarray([1, 2, 3]), lw.asarray([True, False, True])
    assert lw.filter(x, mask).tolist() == [1, 3]
    assert lists(lw.filter(x, mask, capacity=1)) == [[1], 2]


def test_partition_by_mask():
    x, mask = lw.asarray([1, 2, 3]), lw.asarray([False, True, False])
    assert lists(lw.partition_by_mask(x, mask)) == [[2, 1, 3], 1]


def test_scatter_combines_what_the_mask_lets_through():
    x, mask = lw.asarray([10, 20, 30]), lw.asarray([True, True, False])
    lw.scatter(x, lw.asarray([0, 0, 2]), lw.asarray([1, 2, 3]), op="sum", mask=mask, unordered=True)
    assert x.tolist() == [13, 20, 30]


def test_scatter_along_axis():
    x = lw.asarray([[1, 2], [3, 4]])
    lw.scatter_along_axis(x, lw.asarray([[1], [0]]), 0)
    assert x.tolist() == [[1, 0], [0, 4]]


def test_sort_by_key():
    keys, values = lw.asarray([2, 3, 1], dtype=lw.int8), lw.asarray([20, 30, 10])
    assert lists(lw.sort_by_key(keys, values, descending=True)) == [[3, 2, 1], [30, 20, 10]]


def test_bincount():
    x = lw.asarray([0, 2, 2])
    assert lw.bincount(x, minlength=4).tolist() == [1, 0, 2, 0]
    assert lw.bincount(x, weights=lw.asarray([5, 6, 7]), length=2).tolist() == [5, 0]


@pytest.mark.parametrize(("bins", "span"), [(4, (0, 8)), ([0, 1, 5], None)])
def test_histogram_is_that_of_numpy(bins, span):
    elements = np.array([0, 0.5, 1, 4], "f4")
    own_bins = bins if isinstance(bins, int) else lw.asarray(bins, dtype=lw.float32)
    found = lw.histogram(lw.asarray(elements), own_bins, range=span)
    assert lists(found) == lists(np.histogram(elements, bins, span))


def test_diagonal():
    assert lw.diagonal(lw.asarray([[1, 2], [3, 4]]), offset=1).tolist() == [2]


@pytest.mark.parametrize("draw", [lw.random_bits, lw.random_uniform, lw.random_normal])
def test_a_random_element_depends_on_its_seed_stream_and_place(draw):
    elements = draw(8, seed=1).tolist()
    assert len(set(elements)) == 8
    assert draw(4, seed=1, first_item=4).tolist() == elements[4:]
    assert draw(8, seed=2).tolist() != elements != draw(8, seed=1, sequence=1).tolist()


@pytest.mark.parametrize(("endpoint", "expected"), [(False, {-1, 0}), (True, {-1, 0, 1})])
def test_random_integers_fill_their_range(endpoint, expected):
    assert set(lw.random_integers(-1, 1, 200, seed=1, endpoint=endpoint).tolist()) == expected


def test_a_histogram_without_a_range_spans_the_elements():
    counts, edges = lw.histogram(lw.asarray([1, 1.5, 2, 5], dtype=lw.float32), 2)
    assert (counts.tolist(), edges.tolist()) == ([3, 1], [1, 3, 5])


def test_built_in_functions_are_pickled_by_name():
    assert pickle.loads(pickle.dumps(lw.sin)) is lw.sin


def test_an_integer_beyond_64_bits_is_not_rounded_to_one_within():
    largest = lw.asarray([2**64 - 1])
    assert lw.isin(largest, 2**64 + 1).tolist() == [False]
    assert lw.searchsorted(largest, 2**64 + 1).item() == 1


def test_an_identity_is_not_truncated():
    add = lw.Function("add", "int add(int a, int b) { return a + b; }")
    with pytest.raises(TypeError, match="0.5 is no int32"):
        lw.Operator(add, 0.5)
