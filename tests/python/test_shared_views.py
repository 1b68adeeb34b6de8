"""Sliding windows and views as another dtype, which share their elements with an array."""

import random

import numpy as np
import pytest
from against_numpy import assert_same, check, check_refusal
from costs import cost_of

import lanewise as lw

ARRAYS = {
    "s": np.array(1.5, "f4"),
    "b": np.arange(24, dtype="u1"),
    "m": np.arange(24, dtype="f4").reshape(4, 6),
    "z": np.arange(6, dtype="c8") * (1 + 2j),
}


@pytest.mark.parametrize(
    "text",
    [
        *("sliding_window_view(b, 3)", "sliding_window_view(m.T[::-1], (2, 3)) + 1"),
        *("sliding_window_view(m * 2, (2, 3), (-1, 1)) + 1", "sliding_window_view(b, 0)"),
        *("sliding_window_view(s, ())", "sliding_window_view(m, 4, axis=0)"),
        "sliding_window_view(ravel(m.T + m[0, :4]), 5) * 2",
        "sliding_window_view(ravel(m), 12) @ sliding_window_view(ravel(m), 13)",
        *("s.view(int32)", "m.T.view(uint32)", "m.view(uint8)", "m[::-2, 2:].view(int64)"),
        *("m[:, :1].view(uint16)", "m[:0, ::2].view(uint8)", "(b > 3).view(uint8)"),
        *(
            "(m + 1).view(int32) + 1",
            "(b + 1).view(uint32) // 3",
            "(m * 2).view(uint16)[:, 1::2] + 1",
        ),
        *("arange(5).view(int32) + 1", "(z * 2).view(float32) + 1", "(z * 2).view(int32)[::2] + 1"),
        *("(z * 2).view(float32)[1:-1].view(complex64) + 1", "imag((m + 1).view(complex64)) + 1"),
        *("sum(m, axis=0).view(int32) + 1", "sum((m + 1).view(uint8), axis=1)"),
        *(
            "concat([m, m + 1]).view(int16) + 1",
            "concat([(m + 1).view(int32), (m + 2).view(int32)])",
        ),
        *("where((b // 2).view('bool'), 1, 2)", "(s + 1).view(int32) + 1"),
    ],
)
def test_it_gives_what_numpy_does(text):
    check(text, ARRAYS)


def test_windows_show_later_writes_and_take_none():
    x = lw.arange(4)
    windows = lw.sliding_window_view(x, 2)
    before = windows + 0
    x[1] = 9
    assert (before.tolist()[0], windows.tolist()) == ([0, 1], [[0, 9], [9, 2], [2, 3]])

    with pytest.raises(ValueError, match="sliding windows is read-only"):
        windows[::2][...] = 0


def test_an_array_may_be_written_from_its_own_windows():
    x = lw.arange(1000)
    x[2:] = lw.sum(lw.sliding_window_view(x, 3), axis=1)
    assert x.tolist() == [0, 1, *range(3, 2997, 3)]


def test_a_reduce_of_windows_stores_none():
    x = lw.asarray(np.arange(5000, dtype="f4"))
    assert cost_of(lambda: lw.max(lw.sliding_window_view(x, 50), axis=1)).allocated < 2 * x.nbytes


@pytest.mark.parametrize("seed", range(4))
def test_deferred_writes_through_views_of_several_sizes_show_in_all(seed):
    dice = random.Random(seed)
    ours, theirs = lw.arange(16, dtype=lw.uint32) * 77777, np.arange(16, dtype="u4") * 77777
    kept = []
    for _ in range(12):
        dtype = dice.choice(["u1", "i2", "u4", "i8"])
        length = dice.choice([2, 4, theirs.view(dtype).size])
        to, of = (dice.randint(0, theirs.view(dtype).size - length) for _ in range(2))
        for x in ours.view(dtype), theirs.view(dtype):
            x[to : to + length] = x[of : of + length] * 3 + 1

        seen = dice.choice(["u1", "u4", "i8"])
        kept.append((ours.view(seen) // 5, theirs.view(seen) // 5))

    for got, expected in [(ours, theirs), *kept]:
        assert_same(got, expected)


def test_structs_and_numbers_view_each_other():
    pair = lw.struct_dtype("low_and_high", {"low": lw.uint16, "high": lw.uint16})
    words = lw.arange(3, dtype=lw.uint32) * 0x10002
    pairs = words.view(pair)
    assert (pairs["high"] + 1).tolist() == [1, 2, 3]

    pairs["low"] = 7
    assert words.tolist() == [7, 0x10007, 0x20007]
    assert (lw.zip(pair, pairs["high"], pairs["low"]).view(lw.uint32) >> 16).tolist() == [7] * 3


def test_a_raw_kernel_sees_any_byte_as_a_plain_bool():
    source = "lw_kernel void f(int32_t *out, const bool *x) { out[0] = x[0] + x[1]; }"
    kernel, total = lw.Program(source).kernel("f"), lw.zeros(1, dtype=lw.int32)
    written = lw.arange(2) > 0
    written.view(lw.uint8)[0] = 6

    for truths in written, (lw.arange(2, dtype=lw.uint8) + 2).view(lw.bool):
        kernel(total, truths, groups=1, group_size=1)
        assert total.tolist() == [2]


def test_a_view_of_other_codes_memory_must_be_aligned(host):
    memory = np.arange(16, dtype="u1")
    shared = lw.from_dlpack(memory[4:12])
    shared.view(lw.uint32)[0] = 0
    assert memory[3:9].tolist() == [3, 0, 0, 0, 0, 8]

    with pytest.raises(ValueError, match="multiples of 4"):
        lw.from_dlpack(memory[1:9]).view(lw.uint32)


def test_a_recording_replays_them_on_aligned_arrays_alone():
    @lw.record
    def work(x):
        x.view(lw.uint32)[0] += 1
        return (x + 1).view(lw.uint16) + lw.sum(lw.sliding_window_view(x, 5), axis=1, dtype="u2")

    x = lw.zeros(24, dtype=lw.uint8)
    for first in 0, 8, 16:
        assert work(x[first : first + 8]).tolist() == [0x103, 0x101, 0x101, 0x101]
    with pytest.raises(ValueError, match="multiples of 4"):
        work(x[1:9])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sliding_window_view(b, 25)", "0 to 24 elements, not 25"),
        ("sliding_window_view(b, -1)", "not -1"),
        ("sliding_window_view(m, 2)", "one length for each axis"),
        ("sliding_window_view(b, 2, 1)", "axis 1"),
        (f"sliding_window_view(b, {(1,) * 32}, {(0,) * 32})", "at most 32 dimensions"),
        ("view_as(s, uint8)", "0-d array"),
        ("view_as(m.T, uint8)", "must be contiguous"),
        ("view_as(b[:6], uint32)", "6 bytes, which is no multiple of the 4"),
        ("view_as(b[1:5], uint32)", "multiples of 4"),
        ("view_as(reshape(b, (4, 6))[:, :4], uint32)", "multiples of 4"),
    ],
)
def test_a_wrong_call_is_refused(text, message):
    check_refusal(text, ARRAYS, message)
