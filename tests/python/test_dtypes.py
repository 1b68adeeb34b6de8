"""The ways to name a dtype, and structs."""

import ml_dtypes
import numpy as np
import pytest

import lanewise as lw

FIELDS = [("id", "i1"), ("place", "f4", (2,))]
POINT = lw.struct_dtype("point", np.dtype(FIELDS))
POINTS = [(1, [2.0, 3.0]), (4, [5.0, 6.0])]


@pytest.mark.parametrize("like", [lw.int64, "int64", int, np.int64, np.dtype(">i8")], ids=repr)
def test_whatever_names_a_dtype_serves_as_one(like):
    assert lw.dtype(like) is lw.zeros(1, dtype=like).dtype is lw.int64
    assert lw.result_type(like, lw.int8) is lw.iinfo(like).dtype is lw.int64
    assert lw.isdtype(like, lw.int64) and lw.can_cast(lw.int8, like)


@pytest.mark.parametrize("like", ["int65", None, 3, str, np.dtype("O"), np.longdouble], ids=repr)
def test_anything_else_is_a_type_error(like):
    with pytest.raises(TypeError):
        lw.dtype(like)


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="needs NumPy 2.4")
def test_numpy_takes_a_dtype_as_its_own():
    assert np.zeros(1, lw.int16).dtype == np.int16
    assert np.dtype(POINT) == np.dtype(FIELDS, align=True)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_the_16_bit_floats_have_their_limits(dtype):
    ours, theirs = lw.finfo(dtype), ml_dtypes.finfo(dtype)
    assert isinstance(ours, lw.FloatInfo) and isinstance(lw.iinfo(int), lw.IntegerInfo)
    assert (ours.bits, ours.eps, ours.max) == (16, float(theirs.eps), float(theirs.max))


def test_a_struct_is_laid_out_as_in_c():
    assert isinstance(POINT, lw.DType)
    assert (POINT.name, POINT.itemsize) == ("point", 12)
    assert POINT.fields == (("id", lw.int8, 0, 0), ("place", lw.float32, 2, 4))
    assert POINT.fields[1] == lw.Field(name="place", dtype=lw.float32, length=2, offset=4)
    assert POINT.fields[1].offset == 4 and lw.zeros((2, 3), dtype=POINT).nbytes == 72
    assert "float place[2];" in POINT.declaration
    assert lw.struct_dtype("point", {"id": "int8", "place": (lw.float32, 2)}) is POINT


@pytest.mark.parametrize("align", [False, True])
def test_a_structured_array_comes_and_goes(align):
    source = np.array(POINTS, np.dtype(FIELDS, align=align))
    for x in lw.asarray(source), lw.asarray(source, dtype=POINT):
        assert x.tolist() == POINTS
        np.testing.assert_array_equal(np.asarray(x), source)


def test_a_structured_array_is_shared_under_a_name():
    source = np.array(POINTS, np.dtype(FIELDS, align=True))
    x = lw.asarray(source, dtype=POINT, copy=False)
    source["id"] = 7
    assert (x.dtype, x[0].item()) == (POINT, (7, [2.0, 3.0]))


def test_structs_nest():
    nested = np.dtype([("inner", FIELDS), ("count", "i8")])
    values = [(POINTS[0], 9)]
    assert lw.asarray(values, dtype=lw.struct_dtype("outer", nested)).tolist() == values


def test_a_field_is_a_view():
    x = lw.asarray(POINTS, dtype=POINT)
    x["id"] = 0
    x[1] = (7, [8, 9])
    assert x["place"].shape == (2, 2)
    assert x.tolist() == [(0, [2.0, 3.0]), (7, [8.0, 9.0])]


def test_zip_makes_structs_of_arrays_and_numbers():
    pair = lw.struct_dtype("pair", {"a": lw.int64, "b": lw.float32})
    assert lw.zip(pair, lw.asarray([1, 2]), 0.5).tolist() == [(1, 0.5), (2, 0.5)]


def test_zip_refuses_numbers_that_do_not_fit_their_fields():
    small = lw.struct_dtype("small_pair", {"a": lw.int8, "b": lw.uint8})
    assert lw.zip(small, [-128, 127], 255).tolist() == [(-128, 255), (127, 255)]
    for fields in ([300], 0), ([0], 300), ([0], [-1]):
        with pytest.raises(OverflowError):
            lw.zip(small, *fields)
    with pytest.raises(TypeError):
        lw.zip(small, [0.5], 0)


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({}, ValueError),
        ({"a\0b": lw.int8}, ValueError),
        ({"a": (lw.int8, 0)}, ValueError),
        ({"a": str}, TypeError),
        ({1: lw.int8}, TypeError),
        (np.dtype("i4"), TypeError),
        (np.dtype([("a", "f4", (2, 2))]), TypeError),
    ],
)
def test_fields_that_c_cannot_have_are_refused(fields, error):
    with pytest.raises(error):
        lw.struct_dtype("wrong", fields)


@pytest.mark.parametrize("value", [(1,), (1, [2.0])])
def test_a_value_needs_all_of_the_fields(value):
    with pytest.raises(ValueError):
        lw.scalar(value, POINT)
