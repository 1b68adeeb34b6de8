"""Lists, NumPy's arrays and other objects in operators and calls, against what NumPy gives."""

import collections
import operator
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest

import lanewise as lw

ARITHMETIC = ["add", "sub", "mul", "floordiv", "mod", "pow", "matmul"]
BITWISE = ["and_", "or_", "xor", "lshift", "rshift"]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]
ELEMENTS = np.array([3, 2, 1])
OTHERS = [1, 2, 3], (1, 2, 3), range(1, 4), np.array([1, 2, 3])


def check(got, expected):
    assert isinstance(got, lw.Array)
    np.testing.assert_array_equal(np.asarray(got), expected, strict=True)


@pytest.mark.parametrize("name", ARITHMETIC + BITWISE + COMPARISONS)
def test_sequences_are_operands_on_either_side(name):
    x, apply = lw.asarray(ELEMENTS), getattr(operator, name)
    for other in OTHERS:
        check(apply(x, other), apply(ELEMENTS, other))
        np.testing.assert_array_equal(apply(other, x), apply(other, ELEMENTS), strict=True)


@pytest.mark.parametrize("other", OTHERS)
def test_sequences_are_operands_in_place(other):
    x = same = lw.asarray(ELEMENTS)
    x += other
    assert x is same
    check(x, ELEMENTS + other)


def test_a_list_is_not_repeated_or_extended():
    check([1, 2] * lw.asarray(2), [1, 2] * np.asarray(2))
    got, expected = [1, 2, 3], [1, 2, 3]
    got += lw.asarray(ELEMENTS)
    expected += ELEMENTS
    check(got, expected)


def test_a_numpy_array_is_written_in_place():
    elements = same = ELEMENTS.copy()
    elements += lw.asarray(ELEMENTS)
    assert elements is same
    assert elements.tolist() == [6, 4, 2]


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_subclass_of_numpys_array_keeps_its_operators():
    square = np.array([[1, 2], [3, 4]])
    x, masked = lw.asarray(square), np.ma.array(square, mask=[[0, 1], [0, 0]])
    assert (x + masked).tolist() == (masked + x).tolist() == [[2, None], [6, 8]]
    assert np.add(masked, x).tolist() == [[2, None], [6, 8]]
    for product in lambda: x * np.matrix(square), lambda: np.matrix(square) * x:
        with pytest.raises(TypeError):
            product()


@pytest.mark.parametrize(
    "write",
    [
        lambda y: lw.scatter(y, [0], [300]),
        lambda y: lw.assign([y], [[1, 300]]),
        lambda y: lw.full((2,), [1, 300], dtype="u1"),
        lambda y: lw.full_like(y, (1, -1)),
        lambda y: lw.formula("full(2, [1, 300], uint8)"),
        lambda y: lw.formula("scatter(y, [0], [300])", y=y),
    ],
)
def test_the_numbers_of_a_list_must_fit_their_destination(write):
    with pytest.raises(OverflowError, match="uint8"):
        write(lw.zeros(2, dtype="u1"))


def test_an_empty_list_serves_as_indices_or_as_a_mask():
    x = lw.asarray(ELEMENTS)
    lw.scatter(x, [], [], mask=[])
    for empty in lw.take(x, []), lw.bincount([]), lw.filter(x[:0], []), lw.repeat(x[:0], []):
        check(empty, ELEMENTS[:0])
    check(lw.formula("bincount([])"), ELEMENTS[:0])


def test_a_list_of_floats_is_not_scattered_into_integers():
    with pytest.raises(TypeError, match="astype"):
        lw.scatter(lw.asarray(ELEMENTS), [0], [1.5])


def test_a_formula_takes_an_integer_of_more_than_64_bits():
    elements = np.array([0, 2**64 - 1], "u8")
    check(lw.formula("top = y - 1; x <= top", x=elements, y=2**64), elements < 2**64)
    check(lw.formula("(x < y) & (x > z)", x=elements, y=2**64, z=-(2**64)), elements < 2**64)
    with pytest.raises(TypeError, match=r"^formula\(\)"):
        lw.formula("x", x="text")


@pytest.mark.parametrize(
    "call",
    [
        lambda xp, x: xp.add(x, [1, 2, 3]),
        lambda xp, x: xp.add([1, 2, 3], range(3)),
        lambda xp, x: xp.where([True, False, True], x, (7, 8, 9)),
        lambda xp, x: xp.clip(x, [0, 3, 0], np.array([2, 9, 9])),
        lambda xp, x: xp.sum([1, 2]),
        lambda xp, x: xp.astype(ELEMENTS, "f4"),
        lambda xp, x: xp.take(x, [2, 0]),
        lambda xp, x: xp.concat([[0], x, np.array([7])]),
        lambda xp, x: xp.isin(x, [1, 3]),
        lambda xp, x: xp.diff(x, prepend=[0]),
        lambda xp, x: xp.full((2, 3), (1, 2, 3)),
        lambda xp, x: xp.zeros(np.array([2, 3]), dtype="f4"),
        lambda xp, x: xp.ones(x, dtype="<i2"),
        lambda xp, x: xp.permute_dims(xp.reshape(x, np.array([1, 3])), range(2)),
        lambda xp, x: xp.arange(x[0]),
        lambda xp, x: xp.arange(xp.min(x), xp.sum(x), x[1]),
        lambda xp, x: xp.linspace(xp.min(x), xp.max(x), 9),
        lambda xp, x: xp.sqrt(4.0),
        lambda xp, x: xp.add(2.0, np.float32(1)),
        lambda xp, x: xp.eye(3, k=2**63),
        lambda xp, x: xp.less(x, 2**64),
        lambda xp, x: xp.clip(x, -(2**70), 2**70),
        lambda xp, x: x / 2**64,
    ],
)
def test_functions_take_what_numpy_takes(call):
    check(call(lw, lw.asarray(ELEMENTS)), call(np, ELEMENTS))


def test_a_list_goes_to_the_device_of_the_array(beside_host, host):
    x = lw.asarray(ELEMENTS, device=host)
    assert (x + [1]).device == lw.concat([[1], x]).device == lw.take([4] * 4, x).device == host


def test_what_is_written_must_be_an_array():
    for write in lambda: lw.scatter([1], [0], 2), lambda: lw.assign([np.zeros(1)], [1]):
        with pytest.raises(TypeError, match="expected an Array"):
            write()


@pytest.mark.parametrize("name", COMPARISONS)
def test_integers_compare_exactly_with_those_of_any_size(name):
    elements, compare = np.array([0, 2**64 - 1], "u8"), getattr(operator, name)
    for wide in 2**64, -(2**63) - 1, 10**400:
        check(compare(lw.asarray(elements), wide), compare(elements, wide))
        check(compare(wide, lw.asarray(elements)), compare(wide, elements))


@pytest.mark.parametrize(
    "text",
    ["x < 2**64", "-2**64 >= x", "x / 2**64", "eye(3, k=2**63)", "x[:2**64]", "ones(2, 'f4')"],
)
def test_formulas_take_the_same(text):
    check(lw.formula(text, x=ELEMENTS), eval(text, vars(np) | {"x": ELEMENTS}))


def test_diagonals_beyond_any_matrix_are_empty():
    x = lw.ones((2, 2), dtype=lw.int8)
    assert lw.triu(x, k=2**64).tolist() == lw.tril(x, k=-(2**64)).tolist() == [[0, 0], [0, 0]]
    assert lw.diagonal(x, offset=-(2**64)).shape == (0,)


@pytest.mark.parametrize("other", [None, "a", object()])
def test_no_element_equals_what_is_no_number(other):
    x = lw.asarray(ELEMENTS)
    check(x == other, operator.eq(ELEMENTS, other))
    check(other != x, other != ELEMENTS)
    assert other not in x


@pytest.mark.parametrize("other", [Fraction(1), collections.deque(ELEMENTS), {1}])
def test_a_comparison_with_an_unknown_value_is_refused(other):
    with pytest.raises(TypeError, match="cannot be compared"):
        operator.eq(lw.asarray(ELEMENTS), other)


def test_an_unknown_operand_gets_its_turn_unless_in_place():
    class Other:
        def __radd__(self, other):
            return "added"

    x = lw.asarray(ELEMENTS)
    assert (x + Other(), x == mock.ANY) == ("added", True)
    with pytest.raises(TypeError, match="not Other"):
        x += Other()


def test_its_bytes_are_those_of_its_elements():
    assert (bytes(lw.asarray(ELEMENTS)), bytes(lw.asarray(2))) == (
        bytes(ELEMENTS),
        bytes(np.asarray(2)),
    )


def test_a_dtype_equals_its_other_spellings():
    for same in np.float64, np.dtype("f8"), "float64", "f8", "<f8", "d", "double", float:
        assert (lw.float64 == same, same == lw.float64, lw.float64 != same) == (True, True, False)
    for other in np.float32, np.dtype(">f8"), np.floating, "f4", "nonsense", "\0", None, 8:
        assert (lw.float64 == other, lw.float64 != other) == (False, True)

    layout = np.dtype([("a", "f4")])
    assert lw.struct_dtype("boxed_float", layout) == layout
    assert {"float32": 4}[lw.float32] == 4


def test_a_device_equals_its_names(host):
    assert host == "host" and host == "HOST:0" and "host:0" in {host}
    assert host != "host:1" and host != "hos" and host != "" and host != "cuda"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: lw.bincount(x, minlength=9, length=4), "minimum is 9"),
        (lambda x: lw.formula("bincount(x, minlength=9, capacity=4)", x=x), "minimum is 9"),
        (lambda x: lw.formula("histogram(x, [0, 4], range=(0, 1))[0]", x=x), "not both"),
        (lambda x: lw.formula("sort(x, kind='random')", x=x), "'stable'"),
        (lambda x: lw.formula("asarray(x, int8, copy=False)", x=x), "copy is False"),
    ],
)
def test_an_argument_that_cannot_be_followed_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(lw.asarray(ELEMENTS))


def test_scalars_that_look_alike_keep_their_own_types_and_signs():
    x = lw.asarray([1], dtype="int8")
    for _ in range(2):
        scalars = (1, True, 1.0, 1j, np.int64(1), np.uint8(1), np.float32(1), np.longlong(1))
        assert [(x * each).dtype for each in scalars] == [
            (np.ones(1, "int8") * each).dtype for each in scalars
        ]
        assert [lw.signbit(x * zero).item() for zero in (0.0, -0.0)] == [False, True]


def test_more_scalars_than_are_kept_all_have_their_values():
    x = lw.asarray([1.0])
    products = [x * number for number in range(2000)]
    assert [each.item() for each in products[::37]] == list(range(0, 2000, 37))


@pytest.mark.parametrize("dtype", ["int8", "uint64", "float16", "float32", "complex64"])
def test_a_square_has_the_bits_of_a_product(dtype):
    x = lw.astype(lw.asarray(np.linspace(0, 99, 101, dtype="f4") ** 0.9), dtype)
    for square in x**2, lw.pow(x, 2), lw.formula("x**2", x=x):
        assert bytes(square) == bytes(x * x)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int64"])
def test_small_powers_of_integers_wrap_as_in_numpy(dtype):
    bases = np.array([0, 1, -1, 2, -3, 127, 255, 40000, 2**40 + 1]).astype(dtype)
    for exponent in range(10):
        assert (lw.asarray(bases) ** exponent).tolist() == (bases**exponent).tolist()


def test_a_python_float_is_rounded_to_float32_as_in_numpy():
    ones = np.ones(1, "f4")
    with np.errstate(over="ignore"):
        for number in 0.1, 1e-40, 1e39, -0.0, 2**24 + 1, float("inf"):
            assert bytes(lw.asarray(ones) * number) == (ones * number).tobytes()
