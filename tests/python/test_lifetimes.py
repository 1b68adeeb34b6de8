"""What keeps what alive, and that nothing stays behind."""

import contextlib
import gc
import pickle
import sys
import weakref

import numpy as np
import pytest

import lanewise as lw

PAIR = lw.struct_dtype("counted", {"a": lw.int64, "b": lw.int64})
FIRST = lw.Function("first", "int64_t first(int64_t a, int64_t b) { return a; }")

CALLS = {
    "operators": lambda x: -(x + 1) * np.int8(2) < x,
    "subscripts": lambda x: (x[0], x[::-1, None], x[[0]]),
    "lists": lambda x: (lw.asarray([1, 2]).tolist(), repr(x), lw.unstack(x), lw.concat([x, x])),
    "structs": lambda x: (lw.full(2, (1, 2), dtype=PAIR), PAIR.fields, lw.zip(PAIR, x, x)),
    "functions": lambda x: (FIRST(x, 1), lw.Operator(FIRST, 0), lw.formula("x + 1", x=x)),
    "devices": lambda x: (lw.counters(), x.device.stream.record(), lw.Device(x.device)),
    "exchange": lambda x: (np.asarray(x), np.from_dlpack(x, device="cpu"), x.__dlpack__()),
    "pickles": lambda x: pickle.loads(pickle.dumps(x)),
    "wrong_keyword": lambda x: lw.clip(x, x, wrong=x),
    "wrong_element": lambda x: lw.concat([x, x, None]),
    "wrong_shape": lambda x: x + lw.zeros(3),
    "wrong_subscript": lambda x: x[x, 1.5],
    "wrong_template": lambda x: lw.Program("", structs=[PAIR], templates={"T": x}),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_leaks_no_object_and_no_memory(live_bytes, name):
    rounds, x = 200, lw.asarray([1, 2])
    expected = (TypeError, ValueError, IndexError) if name.startswith("wrong") else ()

    def repeat():
        for _ in range(rounds):
            with contextlib.suppress(*expected):
                CALLS[name](x)
        gc.collect()
        return [sys.getrefcount(each) for each in (x, x.dtype, PAIR, FIRST, lw.Array)]

    references, blocks = repeat(), sys.getallocatedblocks()
    assert repeat() == references
    assert sys.getallocatedblocks() - blocks < rounds // 2

    x = None
    assert live_bytes() == 0


def test_a_view_keeps_the_memory(live_bytes):
    view = lw.asarray([1, 2])[1:]
    assert live_bytes() == 16
    del view
    assert live_bytes() == 0


def test_numpy_keeps_the_memory_that_it_shares(live_bytes):
    elements = np.asarray(lw.to_shared(lw.asarray([1, 2])))
    assert (live_bytes(), elements.tolist()) == (16, [1, 2])
    del elements
    assert live_bytes() == 0


def test_a_source_is_held_only_while_it_is_shared():
    source = np.arange(3)
    watch = weakref.ref(source)
    copied, view = lw.asarray(source), lw.asarray(source, copy=False)[1:]
    result = view + 1
    del source
    assert watch() is not None
    del view
    assert watch() is None
    assert (copied.tolist(), result.tolist()) == ([0, 1, 2], [2, 3])


def test_a_source_that_cannot_be_shared_is_not_held(host):
    source = np.frombuffer(bytearray(9), "i4", offset=1)
    before = sys.getrefcount(source)
    with pytest.raises(ValueError, match="multiples of 4"):
        lw.asarray(source, device=host, copy=False)
    assert sys.getrefcount(source) == before


def test_the_end_of_a_source_may_call_the_library():
    source, x = np.arange(3), lw.asarray([1, 2])
    weakref.finalize(source, x.__iadd__, 1)
    shared = lw.asarray(source, copy=False)
    del source, shared
    assert x.tolist() == [2, 3]


def test_an_array_can_be_weakly_referred_to():
    x = lw.zeros(1)
    watch = weakref.ref(x)
    assert watch() is x
    del x
    assert watch() is None
