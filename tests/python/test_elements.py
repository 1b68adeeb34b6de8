"""Which results are values and which are views."""

import numpy as np
import pytest

import lanewise as lw

PAIR = lw.struct_dtype("tagged", {"tag": lw.int64, "value": lw.int64})


def launches_of(*arrays):
    before = lw.counters()["launches"]
    lw.evaluate(*arrays)
    return lw.counters()["launches"] - before


def test_two_elements_can_be_swapped():
    a = lw.arange(4)
    a[0], a[1] = a[1], a[0]
    assert a.tolist() == [1, 0, 2, 3]


def test_a_log_of_elements_keeps_each_value():
    u, log = lw.asarray([0, 5]), []
    for _ in range(3):
        log.append(u[0])
        u += 1
    assert [int(each) for each in log] == [0, 1, 2]


@pytest.mark.parametrize(
    "pick",
    [
        lambda x: x[1, 0],
        lambda x: x[1][-2],
        lambda x: x[np.int8(1), np.array(0)],
        lambda x: x[lw.asarray(1), 0],
        lambda x: x[1, 0, ...][()],
        lambda x: next(iter(x[1])),
        lambda x: list(reversed(x[1]))[1],
        lambda x: lw.formula("x[1, 0]", x=x),
    ],
)
def test_an_element_is_a_value(pick):
    x = lw.asarray([[1, 2], [3, 4]])
    element = pick(x)
    x[1, 0] = 9
    assert int(element) == 3
    element += 1
    assert x.tolist() == [[1, 2], [9, 4]]


def test_the_element_of_a_0_d_array_is_a_plain_copy():
    x = lw.asarray(1)
    element = x[()]
    lw.expand_dims(element, axis=0)[0] = 7
    assert (int(x), int(element)) == (1, 7)


@pytest.mark.parametrize(
    "write",
    [
        lambda y: y[0].__setitem__(..., 1),
        lambda y: lw.assign([y[0], y[1]], [1, 2]),
        lambda y: lw.assign(list(y), [1, 2]),
        lambda y: lw.scatter(lw.reshape(y[0], 1), [0], 1),
        lambda y: lw.Program("lw_kernel void f(int64_t *x) { x[0] = 1; }").kernel("f")(
            y[0], groups=1, group_size=1
        ),
    ],
)
def test_a_write_to_an_element_is_refused(write):
    with pytest.raises(ValueError, match=r"read-only: write to the view x\[i, \.\.\.\]"):
        write(lw.asarray([0, 0]))


def test_an_element_is_rebound_or_copied_where_it_would_be_written():
    total = first = lw.asarray([1, 2])[0]
    total += 1
    own = lw.asarray(first)
    own[...] = 7
    assert (int(total), int(own), int(first)) == (2, 7, 1)
    assert "dltensor" in repr(first.__dlpack__())


def test_assign_writes_the_rows_of_an_array():
    y = lw.asarray([0, 0, 0])
    lw.assign(y, lw.asarray([1, 2, 3]))
    assert y.tolist() == [1, 2, 3]


def test_an_element_with_an_ellipsis_is_a_view():
    x = lw.asarray([1, 2])
    first = x[0, ...]
    first += 10
    x[1] += 20
    assert x.tolist() == [11, 22]


def test_a_struct_element_is_a_view_whose_numbers_are_values():
    x = lw.asarray([(1, 2), (3, 4)], dtype=PAIR)
    x[0]["value"] += 10
    x[0]["tag"], x[1]["tag"] = x[1]["tag"], x[0]["tag"]
    x[1, ...]["value"][...] = 7
    assert x.tolist() == [(3, 12), (1, 7)]

    tag = lw.formula("x[0]['tag']", x=x)
    x["tag"] = 0
    assert int(tag) == 3


def test_an_element_is_deferred_and_makes_no_write_copy_its_source():
    x = lw.asarray(np.arange(1 << 16))
    before = lw.counters()
    element = x[5]
    assert lw.counters() == before
    assert launches_of(x * x[3]) == 1

    before = lw.counters()["allocated_bytes"]
    x[5] = 0
    assert lw.counters()["allocated_bytes"] - before < x.nbytes
    assert int(element) == 5


def test_the_parts_of_a_complex_array_are_views():
    z = lw.asarray([1 + 2j, 3 + 4j], dtype=lw.complex64)
    real, imag = lw.real(z), lw.formula("z.imag", z=z)
    lw.imag(z)[0] = 0
    real += 10
    assert (z.tolist(), imag.tolist(), real.strides) == ([11, 13 + 4j], [0, 4], (8,))


def test_a_write_to_a_part_of_a_deferred_array_keeps_the_other_part():
    z = lw.asarray([1 + 2j, 3 + 4j], dtype=lw.complex64) * 2
    before = z + 0
    lw.imag(z[::-1])[...] = lw.real(z)
    assert (z.tolist(), before.tolist()) == ([2 + 6j, 6 + 2j], [2 + 4j, 6 + 8j])


def test_the_parts_of_a_deferred_array_fuse():
    z = power = lw.asarray([1j, -1j], dtype=lw.complex64)
    for _ in range(12):
        power = power * z + 0
    total = lw.sum(lw.real(power) + lw.imag(power) ** 2)
    assert launches_of(total) == 1
    assert (float(total), (lw.imag(z * 2)[::-1] - 1).tolist()) == (2, [-3, 1])


def test_a_real_array_is_its_own_real_part():
    x = lw.asarray([1, 2])
    lw.real(x)[0] = 9
    assert (x.tolist(), lw.imag(x).tolist()) == ([9, 2], [0, 0])
    with pytest.raises(ValueError, match="imaginary part of a real array is read-only"):
        lw.imag(x)[0] = 1


@pytest.mark.parametrize(
    ("text", "is_view"),
    [
        ("array(x)", False),
        ("asarray(x, copy=True)", False),
        ("x.flatten()", False),
        ("x.astype(int64)", False),
        ("asarray(x)", True),
        ("array(x, copy=False)", True),
        ("x.astype(int64, copy=False)", True),
    ],
)
def test_a_formula_copies_where_numpy_does(text, is_view):
    x = lw.asarray([1, 2])
    lw.formula(text, x=x)[0] = 9
    assert x.tolist() == [9 if is_view else 1, 2]
