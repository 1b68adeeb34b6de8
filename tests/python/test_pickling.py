"""Pickles of arrays, dtypes, devices, functions and operators, and their copies."""

import copy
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

# A transposed array, a scalar and a device, as the first release wrote them on the host.
FROZEN_ON_HOST = (
    b"\x80\x04\x95\xb8\x00\x00\x00\x00\x00\x00\x00]\x94(\x8c\x12lanewise._pickling\x94\x8c\nload_a"
    b"rray\x94\x93\x94(\x8c\x08builtins\x94\x8c\tbytearray\x94\x93\x94C\x06\x01\x04\x02\x05\x03"
    b"\x06\x94\x85\x94R\x94h\x01\x8c\nload_dtype\x94\x93\x94\x8c\x04int8\x94)\x86\x94R\x94K\x03K"
    b"\x02\x86\x94\x8c\x06host:0\x94t\x94R\x94h\x03(h\x06C\x01\x03\x94\x85\x94R\x94h\x0e)Nt\x94R"
    b"\x94\x8c\x08lanewise\x94\x8c\x06Device\x94\x93\x94\x8c\x06host:0\x94\x85\x94R\x94e."
)

DUPLICATORS = [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]


def test_a_pickle_of_the_first_release_loads_on_its_device(host):
    x, scalar, device = pickle.loads(FROZEN_ON_HOST)
    assert (x.tolist(), x.device, scalar.item(), device) == (
        [[1, 4], [2, 5], [3, 6]],
        host,
        3,
        host,
    )


def test_a_pickle_loads_on_the_host_if_the_default_device_is_unusable(host, run_python):
    source = f"import pickle; print(pickle.loads({FROZEN!r}).device)"
    assert run_python(source, LANEWISE_BACKEND="absent") == "host:0\n"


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


def test_a_shape_that_does_not_fit_the_elements_is_refused():
    with pytest.raises(ValueError, match="bytes"):
        pickle.loads(FROZEN.replace(b"K\x01\x85", b"K\x09\x85"))


@pytest.mark.parametrize("duplicate", DUPLICATORS)
def test_the_order_of_the_axes_in_memory_is_kept(duplicate):
    box = lw.reshape(lw.arange(24), (2, 3, 4))
    for x in box, box.T, lw.permute_dims(box, (1, 2, 0)), lw.reshape(box, (6, 1, 4)).T:
        other = duplicate(x)
        assert (other.strides, other.tolist()) == (x.strides, x.tolist())
    assert duplicate(lw.broadcast_to(box[0, 0], (2, 4))).strides == (32, 8)


@pytest.mark.parametrize("duplicate", DUPLICATORS)
def test_functions_and_operators_come_back(duplicate):
    step = lw.struct_dtype("affine", {"a": lw.int32, "b": lw.int32})
    source = "affine then(affine p, affine q) { p.a *= q.a; p.b = p.b * q.a + q.b; return p; }"
    function = lw.Function("then", source, structs=iter([step]))
    x = lw.asarray([(2, 1), (3, 1)], dtype=step)
    assert duplicate(function)(x[:1], x[1:]).tolist() == [(6, 4)]

    then = duplicate(lw.Operator(function, (1, 0)))
    assert lw.scan(then, x, include_initial=True).tolist() == [(1, 0), (2, 1), (6, 4)]


def test_what_has_state_on_a_device_cannot_be_pickled():
    for each in lw.Stream(), lw.Stream().record():
        with pytest.raises(TypeError, match="cannot pickle"):
            pickle.dumps(each)
