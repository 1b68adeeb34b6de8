"""Arrays from Python's values, buffers and NumPy's arrays."""

import array
import math

import ml_dtypes
import numpy as np
import pytest

import lanewise as lw

DTYPES = [*lw.__array_namespace_info__().dtypes(), "float16", "bfloat16"]


@pytest.mark.parametrize("name", DTYPES)
def test_lists_and_numpy_arrays_give_the_same_elements(name):
    expected = np.array([[0, 1, 2], [3, 100, 127]]).astype(name)
    for x in lw.asarray(expected), lw.asarray(expected.tolist(), dtype=name):
        assert x.dtype is getattr(lw, name)
        assert x.tolist() == expected.tolist()
        np.testing.assert_array_equal(np.asarray(x), expected, strict=True)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_numbers_round_to_16_bits_as_in_numpy(dtype):
    numbers = [1 / 3, 1 + 2**-8, 1 + 3 * 2**-8, 65519.0, 65520.0, 2.0**-25, 2.0**-133, -math.inf]
    with np.errstate(over="ignore"):
        assert lw.asarray(numbers, dtype=dtype).tolist() == np.array(numbers, dtype).tolist()


def test_16_bit_floats_compute_in_their_own_type():
    for dtype in lw.float16, lw.bfloat16:
        doubled = lw.asarray([1.5, -3.0], dtype=dtype) * 2
        assert (doubled.dtype, doubled.tolist()) == (dtype, [3.0, -6.0])


def test_a_numpy_array_is_copied():
    source = np.arange(3)
    x = lw.asarray(source)
    source[0] = 9
    assert (x.tolist(), x.device) == ([0, 1, 2], lw.Device())


@pytest.mark.parametrize(
    "source",
    [
        np.arange(12).reshape(3, 4)[1:, ::-2],
        np.arange(6).reshape(2, 3).T,
        np.broadcast_to(np.arange(2), (3, 2)),
        np.arange(3, dtype=">i4"),
        np.frombuffer(bytes(range(9)), "i4", offset=1),
        np.array(7),
        np.zeros((0, 3), "i4"),
        np.int8(7),
    ],
    ids=["reversed", "transposed", "broadcast", "big", "unaligned", "0d", "empty", "scalar"],
)
def test_any_layout_is_copied(source):
    x = lw.asarray(source)
    assert (x.shape, x.dtype.name) == (source.shape, source.dtype.name)
    assert x.tolist() == source.tolist()


def test_without_a_copy_each_side_sees_the_writes_of_the_other():
    source = np.arange(8)
    x = lw.asarray(source[::-2], copy=False)
    source[7] = 70
    x += 1
    assert source.tolist() == [0, 2, 2, 4, 4, 6, 6, 71]


def test_a_result_of_shared_elements_ignores_later_writes():
    source = np.arange(3)
    result = lw.asarray(source, copy=False) + 1
    source[:] = 9
    assert result.tolist() == [1, 2, 3]


@pytest.mark.parametrize("source", [b"ab", np.frombuffer(b"ab", "u1")], ids=["bytes", "numpy"])
def test_read_only_memory_stays_so(source):
    x = lw.asarray(source, copy=False)
    assert (x.writable, x.tolist()) == (False, [97, 98])
    with pytest.raises(ValueError, match="read-only"):
        x[0] = 1


class Computed:
    def __array__(self, dtype=None, copy=None):
        if copy is False:
            raise ValueError("it must copy")
        return np.arange(3)


def test_an_object_with_an_array_method_is_asked():
    assert lw.asarray(Computed()).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("source", "dtype"),
    [
        ([1], None),
        (np.arange(3), lw.int8),
        (np.arange(3, dtype=">i4"), None),
        (np.int8(1), None),
        (Computed(), None),
    ],
    ids=["list", "dtype", "byte_order", "scalar", "computed"],
)
def test_a_copy_that_is_needed_and_forbidden_is_an_error(source, dtype):
    with pytest.raises(ValueError, match="copy"):
        lw.asarray(source, dtype=dtype, copy=False)


def test_a_buffer_is_copied_or_shared():
    source = array.array("h", [1, 2, 3])
    copied, shared = lw.asarray(memoryview(source)[::-1]), lw.asarray(source, copy=False)
    source[0] = 9
    assert (copied.dtype, copied.tolist(), shared.tolist()) == (lw.int16, [3, 2, 1], [9, 2, 3])
    with pytest.raises(BufferError):
        source.append(4)


def test_an_array_is_itself_unless_a_copy_is_asked_for():
    x = lw.asarray([1, 2])
    copied = lw.asarray(x, copy=True)
    x[0] = 9
    assert lw.asarray(x) is x
    assert copied.tolist() == [1, 2]


def test_lists_may_hold_arrays_and_numpy_scalars():
    x = lw.asarray([1, 2])
    assert lw.asarray([x, x]).tolist() == [[1, 2], [1, 2]]
    assert lw.asarray([np.int8(1), np.int8(2)]).dtype is lw.int8


def test_a_typed_scalar_is_put_on_a_device():
    three = lw.scalar(3, lw.int8)
    for x in lw.asarray(three), three.to_device(lw.Device()):
        assert (x.device, x.dtype, x.item()) == (lw.Device(), lw.int8, 3)


class WithMask:
    __array_interface__ = {
        "version": 3,
        "shape": (2,),
        "typestr": "|u1",
        "data": b"ab",
        "mask": np.array([True, False]),
    }


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("text", TypeError),
        ([1, None], TypeError),
        ([[1], [1, 2]], ValueError),
        ([1, [2]], ValueError),
        ([2**64], OverflowError),
        (np.array(["a"]), TypeError),
        (np.array([None]), TypeError),
        (np.zeros(1, "datetime64[s]"), TypeError),
        (np.ma.masked_array([1, 2], [True, False]), NotImplementedError),
        (WithMask(), NotImplementedError),
        (memoryview(b"ab").cast("c"), TypeError),
    ],
)
def test_what_no_array_can_hold_is_refused(source, error):
    with pytest.raises(error):
        lw.asarray(source)


def test_a_field_called_mask_is_no_mask():
    assert lw.asarray(np.rec.array([(1,)], [("mask", "i4")])).tolist() == [(1,)]


def test_a_list_that_holds_itself_is_refused():
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="at most 32 dimensions"):
        lw.asarray(endless)
