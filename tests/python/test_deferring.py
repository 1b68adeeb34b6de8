"""When work runs, as the counters show it."""

import numpy as np

import lanewise as lw


def launches():
    return lw.counters()["launches"]


def test_operations_run_as_one_kernel_when_they_are_evaluated():
    x = lw.asarray([1, 2, 3])
    before = launches()
    squares, cubes = x * x, x * x * x
    assert lw.explain(squares, cubes) and launches() == before

    lw.evaluate(squares, cubes)
    lw.synchronize()
    assert launches() == before + 1
    assert (squares.tolist(), cubes.tolist()) == ([1, 4, 9], [1, 8, 27])
    assert launches() == before + 1


def test_a_new_number_needs_no_new_kernel():
    x = lw.asarray([1, 2, 3])
    lw.evaluate(x + 5)
    before = lw.counters()
    assert (x + 6).tolist() == [7, 8, 9]
    assert lw.counters()["memory_cache_hits"] == before["memory_cache_hits"] + 1
    assert lw.counters()["memory_cache_misses"] == before["memory_cache_misses"]


def test_assign_reads_all_before_it_writes():
    a, b = lw.asarray([1, 2]), lw.asarray([3, 4])
    lw.assign([a, b], [b, a])
    assert (a.tolist(), b.tolist()) == ([3, 4], [1, 2])


def test_a_formula_fuses_over_shared_elements():
    x = lw.asarray(np.arange(3), copy=False)
    before = launches()
    assert lw.formula("x * x + k", x=x, k=1).tolist() == [1, 2, 5]
    assert launches() == before + 1


def test_frozen_elements_are_deferred_until_they_thaw():
    source = np.arange(3)
    x = lw.asarray(source, copy=False)
    lw.freeze(x)
    before = launches()
    result = x + 1
    assert launches() == before

    lw.thaw(x)
    source[:] = 9
    assert result.tolist() == [1, 2, 3]
