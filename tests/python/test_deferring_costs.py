"""Deferring never costs much more memory, work or kernels than running each call at once."""

import numpy as np
import pytest
from costs import cost_of

import lanewise as lw


def uniform(*shape):
    return np.random.default_rng(0).random(shape, "f4")


def add_up(batch, count):
    total = lw.zeros(batch.shape, dtype="f4")
    for _ in range(count):
        total = total + lw.asarray(batch)
    return [total]


def list_means(batch, count):
    return [lw.mean(lw.asarray(batch)) for _ in range(count)]


@pytest.mark.parametrize("consume", [add_up, list_means])
def test_a_loop_that_reads_nothing_holds_only_a_few_batches(consume):
    batch = uniform(2 << 20)
    assert cost_of(consume, batch, 60).memory <= 10 * batch.nbytes


@pytest.mark.parametrize(("consume", "expected"), [(add_up, 60), (list_means, 1)])
def test_a_loop_that_fits_when_it_runs_at_once_fits_when_it_is_deferred(consume, expected):
    batch, device = np.ones(1 << 18, "f4"), lw.Device()
    lw.synchronize()
    device.trim()
    counters = lw.counters()

    device.set_memory_limit(counters["pool_bytes"] + 3 * batch.nbytes + (1 << 18))
    try:
        assert all(float(lw.min(each)) == expected for each in consume(batch, 60))
    finally:
        device.set_memory_limit(counters["pool_limit_bytes"])


def test_a_batch_is_freed_later_if_it_was_at_first_cheaper_than_its_reader():
    def list_sums(batch, column):
        sums = []
        for _ in range(200):
            table = lw.asarray(batch) * column
            lw.evaluate(lw.asarray(batch) + 1)
            sums.append(lw.sum(table))
            del table
            lw.synchronize()
        return sums

    batch, column = uniform(1 << 17), lw.asarray(uniform(8, 1))
    assert cost_of(list_sums, batch, column).memory <= 60 * batch.nbytes


def with_math_functions(a):
    return lw.sin(a) ** 2.5 + lw.log1p(a) * lw.cos(a)


def with_a_loop_over_all_elements(a):
    source = """
        float rank(float x, lw_items(float) all) {
            float below = 0;
            for (int64_t i = 0; i < lw_length(all); i++) below += lw_at(all, i) < x;
            return below;
        }
    """
    return lw.Function("rank", source)(a, a)


@pytest.mark.parametrize("make", [with_math_functions, with_a_loop_over_all_elements])
def test_a_costly_value_is_stored_before_it_is_broadcast(make):
    def distances(a, evaluates_first):
        u = make(a)
        if evaluates_first:
            lw.evaluate(u)
        return lw.sum(abs(u[:, None] - u[None, :]))

    a = lw.asarray(uniform(500))
    by_hand, deferred = cost_of(distances, a, True), cost_of(distances, a, False)
    assert (deferred.launches, deferred.kernels) == (by_hand.launches, 0)


def test_a_value_that_two_folds_need_does_not_fall_apart():
    t = lw.asarray(uniform(1000))
    for _ in range(10):
        t = t * 0.9 + 0.05

    assert cost_of(lw.sum, t).launches <= 2
    assert cost_of(lw.max, t).launches <= 2


def test_an_euler_loop_of_two_variables_is_one_launch():
    def integrate(x, v):
        for _ in range(9):
            x, v = x + v * 0.01, v - x * 4.0 * 0.01
        return x, v

    assert cost_of(integrate, lw.asarray(uniform(1000)), lw.asarray(uniform(1000))).launches == 1


def test_an_update_of_a_slice_is_one_launch_and_allocates_nothing():
    def update(a, b):
        a[1:-1] += b[1:-1]

    a, b = lw.asarray([1, 2, 3, 4]), lw.asarray([10, 20, 30, 40])
    cost = cost_of(update, a, b)
    assert (cost.launches, cost.allocated) == (1, 0)
    assert a.tolist() == [1, 22, 33, 4]


def test_a_loop_that_is_read_after_any_number_of_steps_compiles_a_handful_of_kernels(run_python):
    source = """
        import numpy as np

        s = lw.asarray(np.ones(1000, "f4"))
        for steps in np.random.default_rng(0).integers(1, 41, 60):
            for _ in range(steps):
                s = s * 0.99 + 0.01
            assert float(s[0]) <= 1
        print(lw.counters()["memory_cache_misses"])
        """
    assert int(run_python(source)) <= 10


@pytest.mark.parametrize("meddle", [list.clear, lambda readers: lw.evaluate(*readers)])
def test_a_sum_has_the_same_bits_whatever_becomes_of_other_readers_of_its_operand(meddle):
    def total(elements, meddle):
        x = lw.asarray(elements)
        p = x.T * 1.1
        s, readers = lw.sum(p), [p + 1, lw.max(p, axis=0), p]
        del p
        meddle(readers)
        x[0, 0] = 0
        return float(s)

    for elements in uniform(4, 300, 200) - np.float32(0.5):
        assert total(elements, meddle) == total(elements, lambda readers: None)


def test_a_write_that_copies_its_array_and_then_lacks_memory_fails_or_finishes(run_python):
    source = """
        import numpy as np

        for spare in range(0, 20000, 1000):
            a = lw.asarray(np.arange(604))
            lw.Device().set_memory_limit(lw.counters()["live_bytes"] + spare)
            try:
                reader = lw.astype(a[2:302], a.dtype)
                for t in range(3):
                    mask = (a[t : t + 600 : 2] & 3) == 0
                    chosen = a[t : t + 300][mask] * 2
                    a[2:302][mask] = chosen
                a.tolist()
                print("finished")
            except MemoryError:
                print("failed")
            lw.Device().set_memory_limit(1 << 30)
            lw.synchronize()
    """
    assert set(run_python(source).split()) == {"failed", "finished"}


def test_arrays_that_feed_each_other_do_not_merge_their_unread_index_checks_at_each_step():
    right, wrong = lw.asarray([1, 0]), lw.asarray([0, 2])

    def mix(steps, bad_step=None):
        a, b, c = (lw.asarray(uniform(2)) for _ in range(3))
        for step in range(steps):
            a += lw.take(b, wrong if step == bad_step else right)
            b -= lw.take(c, right) * a
            c += lw.take(a, right) * b
            lw.evaluate(a, b, c)
        return a, b, c

    assert cost_of(mix, 100).launches <= 3 * 100 + 50
    for bad_step in 0, 17, 38, 39:
        for each in mix(40, bad_step):
            with pytest.raises(IndexError, match="out of range"):
                each.tolist()
