"""Arrays and the other objects as text."""

import math

import numpy as np
import pytest

import lanewise as lw


@pytest.mark.parametrize(
    ("values", "dtype", "text"),
    [
        (7, "int8", "7"),
        ([True, False], "bool", "[ True, False]"),
        ([[1, -20], [300, 4]], "int32", "[[  1, -20],\n [300,   4]]"),
        ([0.1, math.nan, -math.inf], "float32", "[ 0.1,  nan, -inf]"),
        ([0.1], "bfloat16", "[0.1]"),
        ([0.1 + 0.2, 1 / 3], "float32", "[       0.3, 0.33333334]"),
        ([1 - 0.1j], "complex64", "[1.0-0.1j]"),
    ],
)
def test_str_has_the_elements_in_their_fewest_digits(values, dtype, text):
    assert str(lw.asarray(values, dtype=dtype)) == text


def test_repr_adds_the_dtype_and_the_device():
    ending = f"dtype=int64, device='{lw.Device()}')"
    assert repr(lw.asarray([[1], [2]])) == f"Array([[1],\n       [2]], {ending}"
    assert repr(lw.zeros((0, 3), dtype=int)) == f"Array([], shape=(0, 3), {ending}"
    assert repr(lw.scalar(3, lw.int8)) == "Array(3, dtype=int8)"


def test_a_huge_array_shows_its_ends_and_is_not_stored():
    assert str(lw.arange(2**40) % 10) == "[0, 1, 2, ..., 3, 4, 5]"


def test_each_long_axis_is_cut():
    lines = str(lw.asarray(np.arange(1200).reshape(30, 40))).splitlines()
    assert lines[2:4] == [" [  80,   81,   82, ...,  117,  118,  119],", " ...,"]


def test_long_rows_are_wrapped():
    lines = repr(lw.asarray(np.arange(200))).splitlines()
    assert len(lines) > 1 and max(map(len, lines)) <= 80


def test_a_format_applies_to_one_number():
    assert f"{lw.asarray(0.5):.2f} {lw.asarray([1])}" == "0.50 [1]"


def test_a_struct_shows_as_a_tuple():
    pair = lw.struct_dtype("shown", {"a": lw.int8, "b": (lw.float32, 2)})
    assert str(lw.asarray([(1, [0.1, 2])], dtype=pair)) == "[(1, [0.1, 2.0])]"
    assert eval(repr(pair), {"lanewise": lw}) is pair


def test_devices_and_streams_say_where_they_are():
    name = lw.Device().name
    assert (str(lw.Device()), repr(lw.Device())) == (name, f"Device('{name}')")
    assert name in repr(lw.Stream())


def test_a_long_field_is_abridged():
    wide = lw.struct_dtype("spectrum", {"bins": (lw.int8, 100)})
    assert str(lw.asarray([(range(100),)], dtype=wide)) == "[([0, 1, 2, ..., 97, 98, 99])]"
