"""Top-k and partitions, against NumPy's stable sort."""

import numpy as np
import pytest

import lanewise as lw

DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64"


def elements(dtype, shape):
    """With many ties and, for floats, NaNs, infinities and both zeros."""
    random = np.random.default_rng(7)
    x = random.integers(-99, 99, shape).astype(dtype)
    if x.dtype.kind == "f":
        special = random.choice([np.nan, -np.nan, np.inf, -np.inf, -0.0], shape)
        x = np.where(random.random(shape) < 0.01, special.astype(dtype), x)
    return x


def best_first(x, axis, mode):
    if mode == "smallest":
        return np.argsort(x, axis, kind="stable")
    rising = np.argsort(np.flip(x, axis), axis, kind="stable")
    return x.shape[axis] - 1 - np.flip(rising, axis)


def check_top_k(x, given, k, axis):
    for mode in "largest", "smallest":
        best = np.take(best_first(x, axis, mode), np.arange(k), axis)
        for is_sorted, expected in (True, best), (False, np.sort(best, axis)):
            found, indices = lw.top_k(given, k, axis=axis, mode=mode, sorted=is_sorted)
            np.testing.assert_array_equal(np.asarray(indices), expected, strict=True)
            assert np.asarray(found).tobytes() == np.take_along_axis(x, expected, axis).tobytes()


@pytest.mark.parametrize("dtype", DTYPES.split())
@pytest.mark.parametrize("shape", [(9, 20), (3, 1500), (140_001,)])
def test_top_k_of_every_dtype(dtype, shape):
    x = elements(dtype, shape)
    check_top_k(x, lw.asarray(x), 11, -1)


@pytest.mark.parametrize(("shape", "k"), [((6, 40, 5), 4), ((3, 9001, 6), 3), ((2, 5, 3), 0)])
def test_top_k_along_a_middle_axis_of_a_view(shape, k):
    x = elements("float32", shape)
    check_top_k(x.T[:, ::-1], lw.permute_dims(lw.asarray(x), (2, 1, 0))[:, ::-1], k, 1)


def test_runs_of_nans_lose_to_infinity_among_the_smallest():
    x = np.full(140_000, np.nan, "float32")
    x[-5000::1000] = np.inf
    check_top_k(x, lw.asarray(x), 7, 0)


@pytest.mark.parametrize("dtype", DTYPES.split())
@pytest.mark.parametrize(("shape", "axis"), [((20, 9), 0), ((3, 1500), 1), ((7, 10_000), None)])
def test_a_partition_has_the_sorted_element_between_its_sides(dtype, shape, axis):
    x = elements(dtype, shape)
    whole, along = (x.ravel(), 0) if axis is None else (x, axis)
    kth = whole.shape[along] // 3
    sides = np.split(np.argsort(whole, along, kind="stable"), [kth, kth + 1], along)
    expected = np.concatenate([np.sort(side, along) for side in sides], along)

    np.testing.assert_array_equal(lw.argpartition(lw.asarray(x), kth, axis=axis), expected)
    found = lw.partition(lw.asarray(x), kth - whole.shape[along], axis=axis)
    assert np.asarray(found).tobytes() == np.take_along_axis(whole, expected, along).tobytes()


def test_a_row_whose_sample_misleads_is_partitioned(host):
    """The host samples one place in each 64, and here just those hold the least elements."""
    x = np.arange(1.0, 65537.0)
    stretches = np.arange(1024, dtype="uint64")
    x[stretches * 64 + (stretches**2 * np.uint64(0x9E3779B97F4A7C15) >> 32) % 64] = 0
    assert lw.partition(lw.asarray(x, device=host), 30_000)[30_000] == np.sort(x)[30_000]


def test_several_kth_are_all_in_place():
    x = elements("int32", 300)
    found = np.asarray(lw.partition(lw.asarray(x), [5, -1, 100]))
    assert found[[5, -1, 100]].tolist() == np.sort(x)[[5, -1, 100]].tolist()


def test_empty_arrays_stay_empty():
    assert lw.partition(lw.zeros((0, 4)), 2).shape == (0, 4)
    assert lw.argpartition(lw.zeros((4, 0)), 0).shape == (4, 0)
    assert [each.shape for each in lw.top_k(lw.zeros((0, 4)), 2)] == [(0, 2), (0, 2)]


@pytest.mark.parametrize("length", [50, 140_001])
def test_a_recording_replays_them(length):
    @lw.record
    def select(x):
        return *lw.top_k(x * 2, 3), lw.partition(x, 9), lw.nanmedian(x)

    for seed in range(3):
        x = np.random.default_rng(seed).permutation(length) + seed
        best, indices, parted, median = select(lw.asarray(x))
        assert indices.tolist() == np.argsort(-x)[:3].tolist()
        assert best.tolist() == (2 * x[indices.tolist()]).tolist()
        assert (int(parted[9]), float(median)) == (9 + seed, np.median(x))


def test_formulas_have_them():
    x = lw.asarray([3, 9, 1, 7])
    assert lw.formula("top_k(x, 2, mode='smallest')[1]", x=x).tolist() == [2, 0]
    assert lw.formula("partition(x, 2)", x=x).tolist() == [3, 1, 7, 9]


@pytest.mark.parametrize("length", [9, 200_000])
def test_imported_memory_may_start_anywhere(length):
    memory = np.random.default_rng(7).permutation(length + 2)
    for given in memory[1:-1], memory[2:]:
        x, places = lw.from_dlpack(given), np.argsort(given)
        assert np.array_equal(lw.sort(x), given[places])
        assert np.array_equal(lw.sort_by_key(-x, x)[1], given[places[::-1]])
        assert lw.top_k(x, 3, mode="smallest")[1].tolist() == places[:3].tolist()
        assert lw.partition(x, 4)[4].item() == given[places[4]]
        assert lw.median(x).item() == np.median(given)
