"""What has a length that depends on the data takes memory for its result, not for its input."""

import numpy as np
import pytest

import lanewise as lw

LENGTH = 1 << 23


@pytest.mark.parametrize("select", [lambda x: lw.nonzero(x)[0], lambda x: lw.arange(LENGTH)[x > 0]])
def test_one_hit_takes_little_memory(select):
    x = lw.zeros(LENGTH, dtype=lw.int8)
    x[12345] = 1
    lw.evaluate(x)

    before = lw.counters()["allocated_bytes"]
    assert select(x).tolist() == [12345]
    assert lw.counters()["allocated_bytes"] - before < LENGTH // 4


def test_a_mask_that_its_sample_misjudges_loses_nothing():
    elements = np.ones(LENGTH, "i1")
    for step in range(500, 530):  # Among them is that of the sample.
        elements[::step] = 0
    assert np.array_equal(lw.nonzero(lw.asarray(elements))[0], np.flatnonzero(elements))
