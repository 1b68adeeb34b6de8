"""The library's failures as Python's exceptions, and calls that do not fit a signature."""

import errno

import pytest

import lanewise as lw

BROKEN = "int64_t f(int64_t x) { return missing; }"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: x + lw.zeros(3), ValueError, r"shapes \(2,\) and \(3,\) do not broadcast"),
        (lambda x: x & 0.5, TypeError, "bitwise_and"),
        (lambda x: x[2], IndexError, "index 2 is out of range"),
        (lambda x: x[x].tolist(), IndexError, "out of range"),
        (lambda x: lw.astype(x, lw.int8) + 300, OverflowError, "300"),
        (lambda x: lw.formula("x +", x=x), SyntaxError, "expected a value"),
        (lambda x: lw.Function("f", BROKEN)(x).tolist(), lw.CompileError, "missing"),
        (lambda x: lw.evaluate(lw.zeros(2**50)), MemoryError, "do not fit"),
        (lambda x: lw.Device("absent"), RuntimeError, "Usable: "),
        (lambda x: lw.sum(), TypeError, "lacks its positional argument 'x'"),
        (lambda x: lw.sum(x=x), TypeError, "lacks its positional argument 'x'"),
        (lambda x: lw.sum(x, 0), TypeError, "at most 1 positional"),
        (lambda x: lw.sum(x, axes=0), TypeError, "'axes'"),
        (lambda x: lw.zeros(1, shape=1), TypeError, "repeated"),
        (lambda x: lw.sum([1]), TypeError, r"sum\(\) argument 'x': expected an Array"),
    ],
)
def test_a_failure_is_the_usual_exception_with_its_message(call, error, message):
    with pytest.raises(error, match=message):
        call(lw.asarray([1, 2]))


def test_a_file_error_has_the_class_of_its_cause(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.npy") as caught:
        lw.load(tmp_path / "absent.npy")
    assert caught.value.errno == errno.ENOENT

    (tmp_path / "text.npy").write_text("This is no array at all.")
    with pytest.raises(ValueError, match="text.npy"):
        lw.load(tmp_path / "text.npy")
