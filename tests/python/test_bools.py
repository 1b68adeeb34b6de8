"""Any byte but 0 is true, however the memory came in."""

import pickle

import numpy as np
import pytest

import lanewise as lw

BYTES = np.array([255, 0, 2, 1, 0, 128] * 50, "u1")
TRUTHS = BYTES != 0


def through_a_raw_kernel(elements):
    source = """lw_kernel void put(void *to, const uint8_t *from) {
        ((lw_global uint8_t *)to)[lw_global_id(0)] = from[lw_global_id(0)];
    }"""
    mask = lw.zeros(len(elements), dtype=lw.bool)
    lw.Program(source).kernel("put")(mask, lw.asarray(BYTES), groups=len(elements), group_size=1)
    return mask


def written_while_mapped(elements):
    mask = lw.zeros_shared(len(elements), dtype=lw.bool)
    np.asarray(mask).view("u1")[:] = BYTES
    return mask


ENTRANCES = {
    "copied": lw.asarray,
    "borrowed": lambda elements: lw.asarray(elements, copy=False),
    "buffer": lambda elements: lw.asarray(memoryview(elements)),
    "pickled": lambda elements: pickle.loads(pickle.dumps(lw.asarray(elements))),
    "mapped": written_while_mapped,
    "raw kernel": through_a_raw_kernel,
}


@pytest.fixture(params=ENTRANCES)
def mask(request):
    return ENTRANCES[request.param](BYTES.copy().view(bool))


def test_true_counts_as_one(mask):
    assert int(lw.sum(mask)) == 200
    assert lw.astype(mask, lw.uint8).tolist() == TRUTHS.tolist()
    assert lw.arange(300)[mask].tolist() == np.flatnonzero(TRUTHS).tolist()
    assert int(lw.sum(lw.take(mask, lw.asarray([0, 1, 2])))) == 2


def test_all_true_bytes_are_equal(mask):
    assert bool(lw.all(mask == lw.asarray(TRUTHS)))
    assert lw.argsort(mask).tolist() == np.argsort(TRUTHS, stable=True).tolist()
    assert lw.unique_values(mask).tolist() == [False, True]


def test_a_raw_kernel_sees_ones(mask):
    source = """lw_kernel void widen(int32_t *to, const bool *read, bool *written) {
        int64_t i = lw_global_id(0);
        to[i] = read[i] + 10 * written[i];
    }"""
    sums = lw.zeros(300, dtype=lw.int32)
    other = lw.asarray(BYTES.view(bool))
    lw.Program(source).kernel("widen")(sums, mask, other, groups=300, group_size=1)
    assert sums.tolist() == (11 * TRUTHS).tolist()


def test_the_bools_of_a_struct_count_as_one():
    inner = np.dtype([("on", "?", (2,))])
    elements = BYTES.view(np.dtype([("first", "?"), ("rest", inner)]))
    flags = lw.asarray(elements, dtype=lw.struct_dtype("flags", elements.dtype))
    source = "int32_t count(flags x) { return x.first + x.rest.on[0] + x.rest.on[1]; }"

    assert int(lw.sum(flags["first"])) == 100
    assert lw.Function("count", source, structs=[flags.dtype])(flags).tolist() == [2] * 100
