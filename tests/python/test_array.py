"""What an Array has beyond the standard, and how it mixes with Python's and NumPy's values."""

import copy

import numpy as np
import pytest

import lanewise as lw


def test_strides_count_bytes():
    x = lw.zeros((3, 4), dtype=lw.int16)
    assert (x.strides, x[::-1, ::2].strides, x.T.strides) == ((8, 2), (-8, 4), (2, 8))


def test_a_broadcast_view_is_not_writable():
    x = lw.asarray([1])
    assert (x.writable, lw.broadcast_to(x, (3,)).writable) == (True, False)


def test_it_is_a_sequence_of_its_rows():
    x = lw.asarray([[1, 2], [3, 4]])
    assert len(x) == 2
    assert [row.tolist() for row in x] == [[1, 2], [3, 4]]
    assert [row.tolist() for row in reversed(x)] == [[3, 4], [1, 2]]
    assert (3 in x, 5 in x) == (True, False)
    with pytest.raises(TypeError, match="0-d"):
        iter(x[0, 0])


def test_empty_axes_are_kept_in_lists():
    assert lw.asarray([[], []]).tolist() == [[], []]


def test_only_one_element_is_a_value():
    assert lw.asarray([[5]]).item() == 5
    for convert, error in (lw.Array.item, ValueError), (bool, ValueError), (int, TypeError):
        with pytest.raises(error):
            convert(lw.asarray([1, 2]))


@pytest.mark.parametrize("duplicate", [lw.copy, copy.copy, copy.deepcopy])
def test_a_copy_has_its_own_elements(duplicate):
    x = lw.asarray([1, 2])
    other = duplicate(x)
    x[0] = 9
    assert (x.tolist(), other.tolist()) == ([9, 2], [1, 2])


def test_typed_scalars_promote_and_those_of_python_do_not():
    x = lw.asarray([1], dtype=lw.int8)
    assert (x + 1).dtype is lw.int8
    assert (x + lw.scalar(1, lw.int16)).dtype is lw.int16
    assert (x + np.int32(1)).dtype is (np.int32(1) + x).dtype is lw.int32


def test_lists_and_numpy_arrays_serve_as_subscripts_and_values():
    x = lw.asarray([10, 20, 30])
    assert x[[2, 0]].tolist() == x[np.array([2, 0])].tolist() == [30, 10]
    assert (x[np.int8(1)].item(), x[[]].shape) == (20, (0,))
    x[:2] = [1, 2]
    x[2:] = np.array([3])
    assert x.tolist() == [1, 2, 3]


def test_a_0d_array_is_an_integer_subscript_only_if_it_holds_an_integer():
    x = lw.asarray([10, 20, 30])
    assert (x[np.array(1)].shape, x[np.array(True)].shape) == ((), (1, 3))
    with pytest.raises(IndexError, match="integers"):
        x[np.array(1.0)]


def test_a_masked_number_is_no_operand():
    with pytest.raises(NotImplementedError, match="mask"):
        lw.add(lw.asarray([1.0]), np.ma.masked)


def test_a_struct_is_neither_true_nor_false():
    with pytest.raises(TypeError, match="true or false"):
        bool(lw.scalar((0,), lw.struct_dtype("boxed", {"number": lw.int32})))


def test_to_device_moves_between_backends(beside_host, host):
    there = lw.asarray([1, 2]).to_device("host")
    back = there.to_device(beside_host)
    assert (there.device, back.device, back.tolist()) == (host, beside_host, [1, 2])
    with pytest.raises(ValueError, match="host:0"):
        there + back


def test_files_are_those_of_numpy(tmp_path):
    path = tmp_path / "x.npy"
    lw.save(path, lw.asarray([[1, 2]], dtype=lw.int16))
    np.testing.assert_array_equal(np.load(path), np.array([[1, 2]], "i2"), strict=True)
    np.save(path, np.arange(3))
    assert lw.load(path).tolist() == [0, 1, 2]
