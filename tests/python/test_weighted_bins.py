"""A CPU adds the float64 weights of a bin in their order, whatever runs beside that."""

import numpy as np
import pytest

import lanewise as lw


@pytest.mark.parametrize("length", [5, 300_000])
def test_weights_are_added_in_turn_on_a_cpu(length):
    if lw.Device().get_property("gpu"):
        pytest.skip("a GPU adds them as a tree")
    random = np.random.default_rng(0)
    bins, weights = random.integers(0, 7, length), random.normal(size=length) ** 9

    scanned = lw.flip(lw.cumulative_sum(lw.flip(lw.asarray(weights))))
    found = lw.bincount(lw.asarray(bins), weights=scanned * 0.3)
    assert found.tolist() == np.bincount(bins, np.asarray(scanned) * 0.3).tolist()
