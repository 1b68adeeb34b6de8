"""DLPack in both directions, with NumPy and with a producer that breaks the rules."""

import ctypes
import sys
from ctypes import c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p

import numpy as np
import pytest

import lanewise as lw

CPU, CUDA, OPENCL, METAL = 1, 2, 4, 8
READ_ONLY, IS_COPY = 1, 2
VERSIONED, LEGACY = b"dltensor_versioned", b"dltensor"
VERSION = {"max_version": (1, 0)}

Deleter = ctypes.CFUNCTYPE(None, c_void_p)


class Tensor(ctypes.Structure):
    """DLManagedTensorVersioned, with its inner structs written out."""

    _fields_ = [
        ("major", c_uint32),
        ("minor", c_uint32),
        ("context", c_void_p),
        ("deleter", Deleter),
        ("flags", c_uint64),
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", ctypes.POINTER(c_int64)),
        ("strides", ctypes.POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


def python_function(name, result, *parameters):
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


new_capsule = python_function("PyCapsule_New", ctypes.py_object, c_void_p, c_char_p, c_void_p)
capsule_name = python_function("PyCapsule_GetName", c_char_p, ctypes.py_object)
capsule_pointer = python_function("PyCapsule_GetPointer", c_void_p, ctypes.py_object, c_char_p)


def tensor_in(capsule):
    """A copy of the struct, whose pointers last as long as the capsule."""
    return Tensor.from_buffer_copy(Tensor.from_address(capsule_pointer(capsule, VERSIONED)))


def integers(*values):
    return (c_int64 * len(values))(*values)


class Offer:
    """A producer of a capsule that has been made already."""

    def __init__(self, capsule, device):
        self.capsule, self.device = capsule, device

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, **options):
        self.options = options
        return self.capsule


class MadeUp(Offer):
    """Offers 0 to 11 as int32, with the given fields changed, and counts its deleter's calls."""

    def __init__(self, **changes):
        self.elements = (c_int32 * 12)(*range(12))
        self.deletions = 0
        fields = {
            "major": 1,
            "deleter": Deleter(self.delete),
            "data": ctypes.addressof(self.elements),
            "device_type": CPU,
            "ndim": 1,
            "bits": 32,
            "lanes": 1,
            "shape": integers(12),
        }
        self.tensor = Tensor(**fields | changes)
        super().__init__(new_capsule(ctypes.addressof(self.tensor), VERSIONED, None), (CPU, 0))

    def delete(self, tensor):
        self.deletions += 1


# Exports


def test_numpy_gets_any_view_from_any_device():
    x = lw.asarray(np.arange(12).reshape(3, 4))
    assert np.from_dlpack(x[1:, ::-2], device="cpu").tolist() == [[7, 5], [11, 9]]
    assert np.from_dlpack(x[0] + 1, device="cpu").tolist() == [1, 2, 3, 4]
    assert np.from_dlpack(x[0, 1], device="cpu").tolist() == 1
    assert np.from_dlpack(x[:0], device="cpu").shape == (0, 4)


def test_numpy_shares_what_the_host_can_see():
    x = lw.to_shared(lw.asarray([1, 2]))
    elements = np.from_dlpack(x[::-1], device="cpu", copy=False)
    elements[0] = 7
    x += 1
    assert elements.tolist() == [8, 2]


def test_a_copy_is_marked_and_has_its_own_elements():
    x = lw.asarray([1, 2])
    assert tensor_in(x.__dlpack__(**VERSION)).flags == 0
    assert tensor_in(x.__dlpack__(**VERSION, copy=True)).flags == IS_COPY

    np.from_dlpack(x, device="cpu", copy=True)[0] = 9
    assert x.tolist() == [1, 2]


def test_memory_that_the_host_cannot_see_reaches_it_as_a_copy(beside_host):
    x = lw.asarray([1, 2])
    assert tensor_in(x.__dlpack__(**VERSION, dl_device=(CPU, 0))).flags == IS_COPY
    with pytest.raises(BufferError, match="copy is False"):
        np.from_dlpack(x, device="cpu", copy=False)


def test_the_tensor_describes_the_array(backend):
    x = lw.asarray([[1, 2, 3], [4, 5, 6]], dtype=lw.bfloat16).T
    capsule = x.__dlpack__(max_version=(2, 0))
    tensor = tensor_in(capsule)
    assert (tensor.major, tensor.code, tensor.bits, tensor.lanes) == (1, 4, 16, 1)
    assert (tensor.shape[:2], tensor.strides[:2]) == ([3, 2], [1, 3])
    assert (tensor.device_type, tensor.device_id) == x.__dlpack_device__()
    assert tensor.device_type == {"host": CPU, "cuda": CUDA, "opencl": OPENCL}[backend]


@pytest.mark.parametrize(
    ("version", "name"), [(None, LEGACY), ((0, 8), LEGACY), ((1, 3), VERSIONED)]
)
def test_either_struct_comes_back_as_the_same_elements(version, name):
    x = lw.asarray([1, 2, 3])
    offer = Offer(x[::-2].__dlpack__(max_version=version), x.__dlpack_device__())
    assert capsule_name(offer.capsule) == name

    back = lw.from_dlpack(offer)
    x += 1
    assert back.tolist() == [4, 2] and back.writable == (name == VERSIONED)
    with pytest.raises(BufferError, match="unused"):
        lw.from_dlpack(offer)


def test_a_legacy_import_is_read_only_and_can_be_passed_on():
    x = lw.asarray([1, 2, 3])
    back = lw.from_dlpack(Offer(x.__dlpack__(), x.__dlpack_device__()))
    with pytest.raises(ValueError, match="read-only"):
        back[1:] += 1

    assert x.tolist() == [1, 2, 3] and capsule_name(back.__dlpack__()) == LEGACY


def test_a_bad_index_never_reaches_memory_that_numpy_reads(host):
    cells = np.zeros(3)
    y = lw.from_dlpack(cells)
    x = lw.asarray([10.0, 11, 12, 13, 14], device=host)
    with pytest.raises(IndexError):
        y += x[lw.asarray([1, 7, 2], device=host)]
    assert cells.tolist() == [0, 0, 0]


def test_only_the_versioned_struct_can_be_read_only():
    x = lw.broadcast_to(lw.asarray([1]), (3,))
    assert tensor_in(x.__dlpack__(**VERSION)).flags == READ_ONLY
    with pytest.raises(BufferError):
        x.__dlpack__()


@pytest.mark.parametrize("version", [None, (1, 0)])
def test_a_capsule_holds_the_memory_until_it_is_dropped(live_bytes, version):
    capsule = lw.asarray([1, 2]).__dlpack__(max_version=version)
    assert live_bytes() == 16
    del capsule
    assert live_bytes() == 0


def test_what_cannot_be_exported_is_a_buffer_error(live_bytes):
    struct = lw.struct_dtype("unexported", {"a": lw.int8})
    for x, device in [
        (lw.asarray([(1,)], dtype=struct), None),
        (lw.asarray([(1,)], dtype=struct), (CPU, 0)),
        (lw.scalar(1, lw.int8), None),
        (lw.asarray([1]), (METAL, 0)),
        (lw.asarray([1]), (CUDA, 99)),
    ]:
        with pytest.raises(BufferError):
            x.__dlpack__(**VERSION, dl_device=device)
    del x
    assert live_bytes() == 0


def test_only_cuda_has_numbers_for_streams():
    with pytest.raises(ValueError, match="stream"):
        lw.asarray([1]).__dlpack__(stream=1, dl_device=(CPU, 0))
    with pytest.raises(ValueError, match="stream"):
        lw.asarray([1]).__dlpack__(stream=-2)


def test_cuda_takes_each_kind_of_stream(cuda):
    x, other = lw.asarray([1, 2]), lw.Stream()
    for stream in None, -1, 1, 2, other.native:
        assert capsule_name(x.__dlpack__(stream=stream, **VERSION)) == VERSIONED


# Imports


def test_a_cuda_producer_is_told_the_stream(cuda):
    x, stream = lw.asarray([1, 2]), lw.Stream()
    offer = Offer(x.__dlpack__(**VERSION), x.__dlpack_device__())
    assert lw.from_dlpack(offer, device=stream.device).device.stream == stream
    assert offer.options["stream"] == stream.native


def test_an_import_stays_where_it_is_and_shares(host):
    source = np.arange(3)
    shared, copied = lw.from_dlpack(source), lw.from_dlpack(source, copy=True)
    source[0] = 9
    assert (shared.device, shared.tolist(), copied.tolist()) == (host, [9, 1, 2], [0, 1, 2])


def test_an_import_moves_to_the_device_that_is_named(beside_host, host):
    x = lw.from_dlpack(np.arange(3), device=beside_host)
    assert (x.device, x.tolist()) == (beside_host, [0, 1, 2])
    with pytest.raises(BufferError, match="copy is False"):
        lw.from_dlpack(np.arange(3), device=beside_host, copy=False)


@pytest.mark.parametrize(("copy", "first"), [(None, 0), (False, 9)])
def test_asarray_treats_a_tensor_of_the_host_as_it_does_numpy(copy, first):
    source = np.arange(3)
    x = lw.asarray(Offer(source.__dlpack__(**VERSION), (CPU, 0)), copy=copy)
    source[0] = 9
    assert (x.device, x.tolist()) == (lw.Device(), [first, 1, 2])


def test_an_old_producer_is_asked_again_without_keywords(host):
    class Old(Offer):
        def __dlpack__(self, stream=None):
            return self.capsule

    assert lw.from_dlpack(Old(np.arange(2).__dlpack__(), (CPU, 0))).tolist() == [0, 1]


def test_the_offset_the_strides_and_the_flags_are_honoured(host):
    producer = MadeUp(
        ndim=2, shape=integers(2, 2), strides=integers(4, -2), byte_offset=28, flags=READ_ONLY
    )
    x = lw.from_dlpack(producer)
    assert (x.tolist(), x.writable) == ([[7, 5], [11, 9]], False)
    del x


def test_the_deleter_runs_once_after_the_last_view(host):
    producer = MadeUp()
    view = lw.from_dlpack(producer)[2:]
    assert (capsule_name(producer.capsule), producer.deletions) == (b"used_" + VERSIONED, 0)
    del view
    assert producer.deletions == 1


def test_the_deleter_may_be_missing(host):
    producer = MadeUp(deleter=Deleter())
    assert lw.from_dlpack(producer)[3].item() == 3


def test_a_deleter_does_not_disturb_an_exception(host):
    producer = MadeUp()
    with pytest.raises(IndexError):
        lw.from_dlpack(producer)[12]
    assert producer.deletions == 1


BAD_TENSORS = {
    "version": ({"major": 2}, BufferError),
    "device": ({"device_type": METAL}, BufferError),
    "code": ({"code": 99}, BufferError),
    "bits": ({"bits": 4}, BufferError),
    "lanes": ({"lanes": 4}, BufferError),
    "too_many_axes": ({"ndim": 33, "shape": integers(*[1] * 33)}, ValueError),
    "negative_axes": ({"ndim": -1}, ValueError),
    "no_shape": ({"shape": None}, ValueError),
    "negative_extent": ({"shape": integers(-1)}, ValueError),
    "huge_stride": ({"strides": integers(2**62)}, OverflowError),
    "no_data": ({"data": None}, ValueError),
    "unaligned": ({"byte_offset": 1}, ValueError),
}


@pytest.mark.parametrize("name", BAD_TENSORS)
def test_a_bad_tensor_is_refused_and_left_to_its_capsule(host, name):
    changes, error = BAD_TENSORS[name]
    producer = MadeUp(**changes)
    with pytest.raises(error):
        lw.from_dlpack(producer)
    assert (capsule_name(producer.capsule), producer.deletions) == (VERSIONED, 0)


def test_a_refused_import_lets_go_of_its_source(host):
    source = np.frombuffer(bytearray(9), "i4", offset=1)
    before = sys.getrefcount(source)
    with pytest.raises(ValueError):
        lw.from_dlpack(source)
    assert sys.getrefcount(source) == before


@pytest.mark.parametrize(
    ("producer", "error"),
    [
        ([1], AttributeError),
        (Offer(None, (METAL, 0)), BufferError),
        (Offer(None, (CUDA, 99)), BufferError),
        (Offer("no capsule", (CPU, 0)), BufferError),
    ],
)
def test_a_bad_producer_gets_the_exception_of_the_protocol(host, producer, error):
    with pytest.raises(error):
        lw.from_dlpack(producer)
