"""`__array_interface__`, `__cuda_array_interface__` and shared arrays."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import lanewise as lw


class Described:
    """Has only the CUDA array interface of x, with changes."""

    def __init__(self, x, **changes):
        self.x = x
        self.__cuda_array_interface__ = x.__cuda_array_interface__ | changes


def defers(x):
    before = lw.counters()["launches"]
    x + 1
    return lw.counters()["launches"] == before


def test_each_side_sees_the_writes_to_a_shared_array():
    x = lw.zeros_shared(3, dtype=lw.int64)
    elements = np.asarray(x)
    elements[0] = 7
    x += 1
    assert elements.tolist() == x.tolist() == [8, 1, 1]


def test_a_view_of_a_shared_array_is_described_as_it_lies():
    x = lw.empty_shared((3, 4), dtype=lw.int32)
    np.asarray(x)[...] = np.arange(12).reshape(3, 4)
    interface = x[1:, ::-2].__array_interface__
    assert (interface["typestr"], interface["strides"]) == ("<i4", (16, -8))
    assert np.asarray(SimpleNamespace(__array_interface__=interface)).tolist() == [[7, 5], [11, 9]]


def test_shared_structs_reach_numpy_without_a_copy():
    x = lw.to_shared(lw.asarray([(1, 2)], dtype=np.dtype([("a", "i1"), ("b", "i4")])))
    np.asarray(x, copy=False)["b"] = 9
    assert x.tolist() == [(1, 9)]


def test_numpy_copies_and_converts_when_asked():
    x = lw.to_shared(lw.asarray([1, 2]))
    np.array(x)[0] = 9
    assert x.tolist() == [1, 2]
    assert np.asarray(x, "i1").dtype == x.__array__("i1").dtype == np.int8


def test_a_view_that_is_read_only_is_so_in_numpy():
    x = lw.broadcast_to(lw.to_shared(lw.asarray([1])), (3,))
    assert not np.asarray(x).flags.writeable


def test_an_array_is_foreign_only_while_numpy_holds_it():
    x = lw.to_shared(lw.asarray([1, 2]))
    pending = x + 1
    elements = np.asarray(x)
    elements[:] = 9
    assert not defers(x)
    del elements
    assert defers(x)
    assert pending.tolist() == [2, 3]


def test_any_array_of_the_host_is_shared(host):
    x = lw.asarray([1, 2], device=host) + 1
    np.asarray(x, copy=False)[0] = 9
    assert x.tolist() == [9, 3]


def test_memory_that_the_host_cannot_see_has_no_interface(beside_host):
    x = lw.asarray([1, 2])
    assert not hasattr(x, "__array_interface__")
    assert np.asarray(x).tolist() == [1, 2]
    with pytest.raises(ValueError, match="to_shared"):
        np.asarray(x, copy=False)


def test_only_arrays_on_cuda_have_its_interface(backend):
    assert hasattr(lw.asarray([1]), "__cuda_array_interface__") == (backend == "cuda")
    assert not hasattr(lw.scalar(1, lw.int8), "__cuda_array_interface__")


def test_the_cuda_interface_describes_the_array(cuda):
    stream = lw.Stream()
    x = lw.asarray([[1, 2], [3, 4]], dtype=lw.int32, device=stream.device)
    whole, view = x.__cuda_array_interface__, x[::-1].__cuda_array_interface__
    assert (whole["version"], whole["shape"], whole["typestr"]) == (3, (2, 2), "<i4")
    assert (whole["strides"], whole["stream"]) == (None, stream.native)
    assert (view["strides"], view["data"]) == ((-8, 4), (whole["data"][0] + 8, False))
    assert x[:0].__cuda_array_interface__["data"][0] == 0
    assert lw.asarray([1]).__cuda_array_interface__["stream"] != 0
    assert not hasattr(lw.zeros(1, dtype=lw.bfloat16), "__cuda_array_interface__")


@pytest.mark.parametrize("changes", [{}, {"stream": None}, {"stream": 1}, {"stream": 2}], ids=str)
def test_the_cuda_interface_is_imported_without_a_copy(cuda, changes):
    x = lw.asarray([1, 2, 3])
    back = lw.asarray(Described(x[::-2], **changes))
    back += 1
    assert (back.tolist(), x.tolist()) == ([4, 2], [2, 2, 4])


def test_an_import_from_cuda_holds_its_source(cuda):
    source = Described(lw.asarray([1, 2]))
    before = sys.getrefcount(source)
    x = lw.asarray(source)
    assert (x.tolist(), sys.getrefcount(source)) == ([1, 2], before + 1)
    del x
    assert sys.getrefcount(source) == before


def test_an_import_from_cuda_may_be_empty_or_read_only(cuda):
    x = lw.asarray([1, 2])
    address, _ = x.__cuda_array_interface__["data"]
    assert lw.asarray(Described(x[:0])).shape == (0,)
    assert not lw.asarray(Described(x, data=(address, True))).writable


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"mask": object()}, NotImplementedError),
        ({"stream": 0}, ValueError),
        ({"typestr": ">i8"}, TypeError),
        ({"typestr": "|V8"}, TypeError),
        ({"strides": (8, 8)}, ValueError),
        ({"strides": (2**62,), "shape": (9,)}, ValueError),
        ({"shape": (-1,)}, ValueError),
        ({"data": (0, False)}, ValueError),
    ],
    ids=lambda each: "_".join(each) if isinstance(each, dict) else "",
)
def test_a_bad_cuda_interface_is_refused_and_not_held(cuda, changes, error):
    source = Described(lw.asarray([1, 2]), **changes)
    before = sys.getrefcount(source)
    with pytest.raises(error):
        lw.asarray(source)
    assert sys.getrefcount(source) == before
