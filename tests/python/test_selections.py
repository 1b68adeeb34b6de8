"""`x[mask]`, which waits for its length only when that is needed."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lanewise as lw

RANDOM = np.random.default_rng(5)


def launches():
    return lw.counters()["launches"]


def stored(*arrays):
    made = [lw.asarray(each) for each in arrays]
    lw.evaluate(*made)
    lw.synchronize()
    return made


def floats(*shape):
    return RANDOM.normal(size=shape).astype("f4")


def updates(xp, x, y, rows):
    m = x > 0
    y[m] = xp.sqrt(x[m]) * y[m] + 1
    x[x < 0] = -(x[x < 0] ** 2)
    y[y > 1] -= x[y > 1]
    x[rows] += y[rows] * x[0]
    y[m] = xp.where(x[m] > y[m], x[m], 0)


def test_updates_by_a_mask_give_what_numpy_does():
    theirs = floats(9, 4), floats(9, 4), floats(9) > 0
    ours = stored(*theirs)
    updates(np, *theirs)
    updates(lw, *ours)
    for mine, expected in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(mine, expected)


@pytest.mark.parametrize(
    "update", ["x[x > 0] = x[x > 0] ** -1.5", "x[m] += y[m]", "x[m] = 2", "x[m[::-1]] *= 2"]
)
def test_an_update_by_a_mask_is_one_launch(update):
    x, y, m = stored(floats(99), floats(99), floats(99) > 0)
    before = launches()
    exec(update, {"x": x, "y": y, "m": m})
    lw.evaluate(x)
    assert launches() == before + 1


@pytest.mark.parametrize("name", ["sum", "mean", "any", "all", "count_nonzero"])
@pytest.mark.parametrize("dtype", ["bool", "int8", "float16", "float32", "complex64"])
def test_whole_reduces_take_the_chosen_elements_alone(name, dtype):
    if name == "mean" and dtype in ("bool", "int8") and not lw.Device().get_property("float64"):
        pytest.skip("the mean is a float64")

    filler = np.nan if "float" in dtype or "complex" in dtype else 0
    elements = np.array([[1, 3], [filler, filler], [2, 2]]).astype(dtype)
    rows = np.array([True, False, True])
    for mask in rows, np.stack([rows, rows], axis=1):
        x, m = stored(elements, mask)
        before = launches()
        result = getattr(lw, name)(x[m])
        assert launches() == before

        expected = np.asarray(getattr(np, name)(elements[mask]))
        assert (result.item(), result.dtype, result.shape) == (expected, expected.dtype, ())


def test_reduces_of_nothing_give_their_identities():
    x = lw.asarray([1, 2], dtype="float32")
    nothing = x[x > 5]
    assert [f(nothing).item() for f in (lw.sum, lw.any, lw.all)] == [0, False, True]
    assert np.isnan(lw.mean(nothing).item())
    with pytest.raises(ValueError, match="no least or greatest"):
        lw.max(nothing)


def test_reduces_along_some_axes_see_the_compact_shape():
    x = lw.asarray([[1, 2], [3, 4], [5, 6]])
    rows = lw.asarray([True, False, True])
    assert lw.sum(x[rows], axis=0).tolist() == [6, 8]
    assert lw.sum(x[rows], axis=-1).tolist() == [3, 11]
    assert lw.sum(x[x > 4], keepdims=True).tolist() == [11]


def test_later_writes_to_the_array_or_the_mask_do_not_show():
    x, m = stored([1, 2, 3], [True, False, True])
    chosen = x[m]
    x += 10
    m[:2] = lw.asarray([False, True])
    assert (chosen + x[m]).tolist() == [13, 16]

    x[m] = chosen
    assert x.tolist() == [11, 1, 3]


def test_a_selection_is_an_array_of_its_own():
    x = lw.asarray([1, 2, 3])
    chosen = alias = x[x > 1]
    doubled = chosen * 2
    assert (chosen.ndim, chosen.dtype, chosen.device, chosen.writable) == (1, x.dtype, x.device, 1)

    chosen += 1
    view = chosen[:1]
    chosen *= 2
    assert (alias.tolist(), view.tolist(), doubled.tolist()) == ([6, 8], [6], [4, 6])
    assert x.tolist() == [1, 2, 3]


def test_the_parts_of_a_selection_are_views():
    z = lw.asarray([1 + 2j, 3j], dtype="complex64")
    chosen = z[lw.real(z) > 0]
    lw.imag(chosen)[0] = 5
    assert chosen.tolist() == [1 + 5j]


def test_errors_name_the_compact_shapes_and_come_from_their_call():
    x = lw.asarray([1, 2, 3, 4])
    with pytest.raises(ValueError, match=r"\(3,\) and \(2,\)"):
        x[x > 1] + x[x > 2]
    with pytest.raises(ValueError, match=r"\(2,\)"):
        x[x > 1] = x[x > 2]
    with pytest.raises(TypeError, match="real"):
        x[x > 1] = lw.astype(x, "complex64")[x > 1]
    assert x.tolist() == [1, 2, 3, 4]


def test_a_function_of_the_users_sees_only_the_chosen_elements():
    source = "int steps(int n) { int k = 0; for (; n != 1; n /= 2) k++; return k; }"
    x = lw.asarray([8, 0, 2], dtype="int32")
    x[x > 0] = lw.Function("steps", source)(x[x > 0])
    assert x.tolist() == [3, 0, 1]


def test_a_sum_has_the_same_bits_whether_or_not_two_masks_are_known_to_be_one():
    x, y = stored(floats(100_000), floats(100_000))

    def sums(other_mask):
        a, b = x[x > 0], y[other_mask]
        both = a * b
        return [bytes(lw.sum(each)) for each in (both + 1, both, a, b)]

    assert sums(x > 0) == sums(lw.asarray(np.asarray(x) > 0))


def test_nor_has_a_later_fold_of_their_product():
    x, y, weights = stored(floats(3000), floats(3000), floats(6))

    def sums(other_mask):
        return bytes(lw.sum((x[x > 0.6] * y[other_mask])[:, None] * weights, axis=1))

    assert sums(x > 0.6) == sums(lw.asarray(np.asarray(x) > 0.6))


@pytest.mark.parametrize("use", [lambda chosen: chosen, lambda chosen: chosen * 3])
def test_a_sum_in_another_thread_does_not_depend_on_the_makers_later_selections(use):
    (x,) = stored(floats(8, 10_000))

    def sums(later):
        chosen = [row[row > -1] for row in x]
        for _ in range(later):
            x[x > 0]
        with ThreadPoolExecutor(1) as pool:
            return list(pool.map(lambda each: bytes(lw.sum(use(each))), chosen))

    assert sums(0) == sums(100)


def test_a_sum_is_the_same_after_a_recording_and_after_a_replay():
    (x,) = stored(floats(8, 10_000))
    recorded = lw.record(lambda: None)

    def sums():
        chosen = [row[row > -1] for row in x]
        recorded()
        return [bytes(lw.sum(each)) for each in chosen]

    assert sums() == sums()


def test_selections_that_are_kept_do_not_keep_their_arrays(live_bytes):
    length = 1 << 22
    mask = lw.arange(length) == 7
    before, kept = live_bytes(), []
    for step in range(40):
        (x,) = stored(np.full(length, step, "int32"))
        kept.append(x[mask])

    assert live_bytes() - before < 16 * x.nbytes
    assert [each.item() for each in kept] == list(range(40))
