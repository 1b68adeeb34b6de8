"""Pickles of arrays, dtypes and devices."""

import pickle

import pytest

import lanewise as lw

STRUCT = lw.struct_dtype("p", {"a": lw.int8, "b": (lw.float32, 2)})

# Every release must load this. Its device, "gone:0", is on no machine.
FROZEN = (
    b"\x80\x04\x95\xad\x00\x00\x00\x00\x00\x00\x00\x8c\x12lanewise._pickling\x94\x8c\nload_array"
    b"\x94\x93\x94(\x8c\x08builtins\x94\x8c\tbytearray\x94\x93\x94C\x0c\x01\x00\x00\x00\x00\x00\x00"
    b"@\x00\x00@@\x94\x85\x94R\x94h\x00\x8c\nload_dtype\x94\x93\x94\x8c\x01p\x94\x8c\x01a\x94h\n"
    b"\x8c\x04int8\x94)\x86\x94R\x94K\x00\x87\x94\x8c\x01b\x94h\n\x8c\x07float32\x94)\x86\x94R\x94"
    b"K\x02\x87\x94\x86\x94\x86\x94R\x94K\x01\x85\x94\x8c\x06gone:0\x94t\x94R\x94."
)


def test_a_pickle_of_the_first_release_loads_on_the_default_device():
    x = pickle.loads(FROZEN)
    assert (x.dtype, x.device, x.tolist()) == (STRUCT, lw.Device(), [(1, [2.0, 3.0])])


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_arrays_come_back(protocol):
    for x in (
        lw.asarray([[1, 2], [3, 4]]).T + 1,
        lw.asarray(1.5, dtype=lw.bfloat16),
        lw.zeros((0, 2)),
        lw.asarray([(1, [2, 3])], dtype=STRUCT),
        lw.scalar(3, lw.int8),
    ):
        assert repr(pickle.loads(pickle.dumps(x, protocol))) == repr(x)


def test_an_array_comes_back_to_its_own_device(host):
    assert pickle.loads(pickle.dumps(lw.asarray([1], device=host))).device == host


def test_dtypes_and_devices_come_back():
    objects = [lw.float16, STRUCT, lw.Device(), lw.finfo(lw.float32)]
    assert pickle.loads(pickle.dumps(objects)) == objects


def test_a_shape_that_does_not_fit_the_items_is_refused():
    with pytest.raises(ValueError, match="bytes"):
        pickle.loads(FROZEN.replace(b"K\x01\x85", b"K\x09\x85"))
