"""The library's failures as Python's exceptions, and calls that do not fit a signature."""

import errno
import re
from pathlib import Path

import pytest

import lanewise as lw
from lanewise._messages import in_python_terms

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
        (lambda x: lw.sum("1"), TypeError, r"sum\(\) argument 'x': expected an Array"),
    ],
)
def test_a_failure_is_the_usual_exception_with_its_message(call, error, message):
    with pytest.raises(error, match=message):
        call(lw.asarray([1, 2]))


def test_a_file_error_has_the_class_of_its_cause(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.npy") as caught:
        lw.load(tmp_path / "absent.npy")
    assert caught.value.errno == errno.ENOENT

    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="loop") as caught:
        lw.load(tmp_path / "loop")
    assert caught.value.errno == errno.ELOOP

    (tmp_path / "text.npy").write_text("This is no array at all.")
    with pytest.raises(ValueError, match="text.npy"):
        lw.load(tmp_path / "text.npy")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: x + lw.zeros(3), "^add: shapes"),
        (lambda x: lw.reshape(lw.zeros((2, 3)).T, 6, copy=False), "reshape makes a copy"),
        (lambda x: lw.bincount(x * 0.5), "give float64 to histogram"),
        (lambda x: lw.arange(1j), "linspace takes complex"),
        (lambda x: lw.arange(x), "must be a scalar or 0-d"),
        (lambda x: lw.sum(lw.scalar(1, lw.int8)), "with to_device"),
        (lambda x: lw.Function("f", "pair f(pair x) { return x; }"), "made by struct_dtype"),
        (lambda x: lw.take(x, x).tolist(), " in take, "),
        (lambda x: x[x].tolist(), " in a subscript, "),
        (lambda x: lw.histogram(x, [4, 2, 0])[0].tolist(), " in histogram, "),
        (lambda x: x[0, 0], "^[a-z]"),
        (lambda x: x["a"], "has no field"),
    ],
)
def test_a_message_names_the_functions_of_python(call, message):
    with pytest.raises(Exception, match=message) as caught:
        call(lw.asarray([1, 2]))
    assert "lw_" not in str(caught.value)


def test_no_function_that_the_extension_calls_is_named():
    root = Path(__file__).parents[2]
    if not (root / "api").is_dir():
        pytest.skip("the sources are not here")

    patterns = "bindings/python/extension/**/*.c", "api/calls.h", "api/functions/*.ini"
    source = "".join(path.read_text() for each in patterns for path in root.glob(each))
    names = set(re.findall(r"\blw_\w+(?=\()", source))
    assert len(names) > 100

    for name in names:
        message = f"{name}: an index is out of range in {name}, which this array comes from"
        assert "lw_" not in in_python_terms(message, False)


@pytest.mark.parametrize("is_evaluated_between", [False, True])
def test_a_bad_index_outlasts_a_later_write_to_the_same_part(is_evaluated_between):
    x, destination = lw.asarray([10, 20, 30]), lw.asarray([0, 0, 0])
    destination[:2] = lw.take(x, lw.asarray([2, 3]))
    if is_evaluated_between:
        lw.evaluate(destination)
    destination[:2] = x[:2]

    with pytest.raises(IndexError, match="take"):
        destination.tolist()


def test_a_message_keeps_the_names_in_paths_and_source():
    with pytest.raises(FileNotFoundError, match="lw_sum.npy"):
        lw.load("lw_sum.npy")
    with pytest.raises(SyntaxError, match=r"lw_sqrt"):
        lw.Function("f", "#include <math.h>\nfloat f(float x) { return x; }")


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda x: lw.cumulative_sum(x)[-1] + 1, "cumulative_sum"),
        (lw.abs, "an elementwise function"),
        (lambda x: x.__iadd__(1), "an operator in place"),
    ],
)
def test_a_lack_of_memory_names_the_call_whose_result_does_not_fit(make, name):
    with pytest.raises(MemoryError, match=f"in the deferred work of {name}: "):
        lw.evaluate(make(lw.zeros(2**42, dtype="int32")))


def test_a_lack_of_memory_in_a_shared_pass_does_not_name_its_small_result():
    device, counters = lw.Device(), lw.counters()
    x = lw.arange(1 << 22, dtype="int32")
    large = x * 3
    total = lw.sum(large)

    device.trim()
    device.set_memory_limit(lw.counters()["pool_bytes"] + x.nbytes + (1 << 20))
    try:
        with pytest.raises(MemoryError, match="in the deferred work of (multiply|arange): "):
            lw.evaluate(x, large, total)
    finally:
        device.set_memory_limit(counters["pool_limit_bytes"])
