"""The user's functions and operators."""

import pytest

import lanewise as lw

GATE = lw.Function("gate", "float gate(float x, float low) { return x > low ? x : 0; }")

# The map x -> scale * x + shift. Composing two of them does not commute.
AFFINE = lw.struct_dtype("affine", {"scale": lw.int32, "shift": lw.int32})
THEN = lw.Function(
    "then",
    """affine then(affine a, affine b) {
        affine both = {a.scale * b.scale, a.shift * b.scale + b.shift};
        return both;
    }""",
    structs=[AFFINE],
)
COMPOSE = lw.Operator(THEN, (1, 0))
STEPS = [(2, 1), (3, 0), (1, 5)]


def test_a_function_maps_arrays_and_numbers_and_fuses():
    x = lw.asarray([1, 2, 3], dtype=lw.float32)
    before = lw.counters()["launches"]
    assert (GATE(x * 2, 3) + 1).tolist() == [1, 5, 7]
    assert lw.counters()["launches"] == before + 1
    assert GATE.dtype is lw.float32


def test_a_function_counts_its_arguments():
    with pytest.raises(TypeError, match="takes 2 arguments, not 1"):
        GATE(lw.zeros(1))


def test_an_operator_combines_in_order():
    steps = lw.asarray(STEPS, dtype=AFFINE)
    assert COMPOSE.dtype is AFFINE
    assert lw.reduce(COMPOSE, steps).item() == (6, 8)
    assert lw.scan(COMPOSE, steps, carry=(1, 1)).tolist() == [(2, 3), (6, 9), (6, 14)]


def test_a_commutative_operator_reduces_along_an_axis():
    either = lw.Function("either", "int64_t either(int64_t a, int64_t b) { return a | b; }")
    op = lw.Operator(either, 0, commutative=True)
    assert lw.reduce(op, lw.asarray([[1, 2], [4, 4]]), axis=1, keepdims=True).tolist() == [[3], [4]]


def test_an_identity_must_fit():
    with pytest.raises(ValueError, match="2 fields"):
        lw.Operator(THEN, (1,))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"exclusive": True}, [0, 1, 3, 6]),
        ({"reverse": True}, [10, 9, 7, 4]),
        ({"include_initial": True}, [0, 1, 3, 6, 10]),
        ({"flags": [True, False, True, False]}, [1, 3, 3, 7]),
        ({"keys": [5, 5, 5, 6]}, [1, 3, 6, 4]),
        ({"offsets": [0, 1]}, [1, 2, 5, 9]),
    ],
    ids=lambda each: next(iter(each)) if isinstance(each, dict) else "",
)
def test_each_option_of_scan_arrives(options, expected):
    given = {name: each if each is True else lw.asarray(each) for name, each in options.items()}
    assert lw.scan("sum", lw.asarray([1, 2, 3, 4]), **given).tolist() == expected


def test_segments_are_given_one_way():
    x = lw.asarray([1])
    with pytest.raises(TypeError, match="only one"):
        lw.scan("sum", x, keys=x, offsets=x)


def test_segments_reduce_by_offsets():
    totals = lw.reduce_by_offsets("sum", lw.asarray([1, 2, 3, 4]), lw.asarray([0, 3, 3, 4]))
    assert totals.tolist() == [6, 0, 4]


def test_segments_reduce_by_flags():
    x, flags = lw.asarray([1, 2, 3]), lw.asarray([True, False, True])
    assert lw.reduce_by_flags("sum", x, flags).tolist() == [3, 3]
    totals, count = lw.reduce_by_flags("sum", x, flags, capacity=3)
    assert (totals.tolist(), int(count)) == ([3, 3, 0], 2)


def test_segments_reduce_by_key():
    x, keys = lw.asarray([1, 2, 3]), lw.asarray([7, 8, 8])
    assert [each.tolist() for each in lw.reduce_by_key("sum", x, keys)] == [[7, 8], [1, 5]]
    bounded = lw.reduce_by_key("sum", x, keys, capacity=3)
    assert [each.tolist() for each in bounded] == [[7, 8, 0], [1, 5, 0], 2]
