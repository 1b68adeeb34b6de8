"""Runs a line of Python with NumPy and with lanewise.numpy as `np`, on drawn arguments.

The names of the line that are in `Drawer` are its arguments. Results, dtypes, errors and what
becomes of the arguments must all agree.
"""

import builtins
import os
import warnings
import zlib

import numpy

import lanewise as lw
import lanewise.numpy

# Elsewhere each new kernel has to be compiled.
IS_ON_HOST = lw.Device().name.startswith("host")
ROUNDS = int(os.environ.get("LANEWISE_TEST_ROUNDS", 12 if IS_ON_HOST else 1))

FLOATS = ["f4", "f8", "f8"]
SIGNED = ["i1", "i4", "i8"]
INTEGERS = [*SIGNED, "u1", "u4"]
REALS = ["?", *SIGNED, "u4", *FLOATS, *FLOATS]
NUMBERS = [*REALS, "c8", "c16"]


class Drawer:
    """Each property is an argument. Most have the one `shape` of the round, or broadcast to it."""

    def __init__(self, seed):
        self.rng = numpy.random.default_rng(seed)
        self.shape = tuple(self.pick([0] + [1] * 4 + [2, 3, 4, 5] * 6) for _ in range(self.rank()))
        self.length = self.pick([1, 2, 3, 5, 8, 13])
        self.side = self.pick([1, 2, 3, 4, 9])

    def rank(self):
        return self.pick([0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3])

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def array(self, dtypes, shape, specials=()):
        """Multiples of 1/8, so that most sums are exact. It may be a transposed or flipped view."""
        dtype, is_turned = numpy.dtype(self.pick(dtypes)), self.pick([False, False, True])
        numbers = self.rng.integers(-40, 41, (2, *(shape[::-1] if is_turned else shape))) / 8
        if specials and dtype.kind == "f" and self.pick([False, True]):
            is_special = self.rng.random(numbers.shape) < 0.25
            numbers = numpy.where(is_special, self.rng.choice(specials, numbers.shape), numbers)

        real, imag = numbers
        by_kind = {"b": real > 0, "u": abs(real)}
        made = real + 1j * imag if dtype.kind == "c" else by_kind.get(dtype.kind, real)
        made = numpy.array(made, dtype)
        return made.T if is_turned else made[::-1] if shape and self.pick([0, 0, 1]) else made

    def partner(self, dtypes, numbers, specials=()):
        if self.pick([False, False, False, True]):
            return self.pick(numbers)

        shape = [self.pick([extent, extent, extent, 1]) for extent in self.shape]
        return self.array(dtypes, tuple(shape[self.pick([0, 0, 1]) :]), specials)

    def some_axes(self):
        axes = self.rng.permutation(len(self.shape))
        return tuple(axes[: self.rng.integers(len(axes) + 1)].tolist())

    def well_conditioned(self, shape):
        made = self.array([*FLOATS, "c16", "i8"], shape)
        return made + 40 * numpy.eye(*shape[-2:], dtype=made.dtype)

    # Of the round's shape: any numbers, reals, floats, integers and bools. The second of each pair
    # may also be smaller, or a number of Python. `e` and `g` have zeros, infinities and NaNs.
    x = property(lambda s: s.array(NUMBERS, s.shape))
    y = property(lambda s: s.partner(NUMBERS, [True, 2, 1.5, 1 + 2j]))
    r = property(lambda s: s.array(REALS, s.shape))
    s = property(lambda s: s.partner(REALS, [True, 3, -2.5]))
    f = property(lambda s: s.array(FLOATS, s.shape))
    e = property(lambda s: s.array(REALS, s.shape, [0, -0.0, numpy.inf, -numpy.inf, numpy.nan]))
    g = property(lambda s: s.partner(REALS, [0, 0.5], [0, numpy.inf, -numpy.inf, numpy.nan]))
    h = property(lambda s: s.array([*FLOATS, "i4"], s.shape, [numpy.nan]))
    i = property(lambda s: s.array(INTEGERS, s.shape))
    j = property(lambda s: s.partner(["?", *INTEGERS], [0, 3, 6]))
    b = property(lambda s: s.array(["?"], s.shape))
    out = property(lambda s: s.array(["f4", "f8", "f8", "i8", "c16"], s.shape))

    # Vectors of one length, and of any
    u = v = property(lambda s: s.array([*SIGNED, *FLOATS, *FLOATS], (s.length,)))
    w = property(lambda s: s.array([*SIGNED, *FLOATS], (s.pick([1, 2, 4, 7]),)))
    z = property(lambda s: s.array(NUMBERS, (s.length,)))
    places = property(lambda s: s.rng.integers(-s.length, s.length, s.pick([0, 1, 3, 9])))

    # Matrices: with a row for each element of `v`, and square ones, of which `A` may be a stack
    m = property(lambda s: s.array([*SIGNED, *FLOATS, *FLOATS], (s.length, s.side)))
    M = property(lambda s: s.well_conditioned((s.side, s.side)))
    A = property(lambda s: s.well_conditioned((*s.pick([(), (2,)]), s.side, s.side)))
    t = property(lambda s: s.array(NUMBERS, (2, 3, 4)))

    # Others
    axis = property(
        lambda s: int(s.rng.integers(-len(s.shape), len(s.shape) + s.pick([0] * 7 + [1]) or 1))
    )
    some = property(lambda s: s.pick([None, s.axis, s.axis]))
    axes = property(lambda s: s.pick([None, s.some_axes(), s.axis if s.shape else ()]))
    dtype = property(lambda s: s.pick([None, "i4", "f4", float, complex]))
    order = property(lambda s: s.pick("CF"))
    mode = property(lambda s: s.pick(["wrap", "clip"]))
    flag = other_flag = property(lambda s: s.pick([False, True]))
    k = property(lambda s: s.pick([-2, -1, 0, 1, 2]))
    n = property(lambda s: s.pick([0, 1, 2, 3, 6]))


ARGUMENTS = {"shape", *(name for name, each in vars(Drawer).items() if type(each) is property)}


def upload(given):
    """With the same order of axes in memory."""
    if not isinstance(given, numpy.ndarray):
        return given
    if given.ndim > 1 and given.flags.f_contiguous:
        return lw.asarray(given.T).T
    return lw.asarray(given[::-1])[::-1] if min(given.strides, default=0) < 0 else lw.asarray(given)


def download(given):
    if isinstance(given, list | tuple):
        return [download(each) for each in given]
    return numpy.array(given) if isinstance(given, lw.Array) else given


def run(line, module, arguments):
    """What the line's last statement gives, or the error that it raises."""
    *statements, last = line.split("; ")
    names = {"np": module, **arguments}
    try:
        with warnings.catch_warnings(action="ignore"):
            exec("\n".join(statements), names)
            result = eval(last, names)
            return result, download([result, *arguments.values()])
    except (ValueError, TypeError, IndexError, OverflowError, ZeroDivisionError) as error:
        return error, None


def assert_ours(got, expected):
    if isinstance(expected, list | tuple):
        for pair in zip(got, expected, strict=True):
            assert_ours(*pair)
    elif isinstance(expected, numpy.ndarray):
        assert isinstance(got, lw.Array)


def assert_same(got, expected, loose):
    if isinstance(expected, list | tuple):
        assert isinstance(got, list) and len(got) == len(expected)
        for pair in zip(got, expected, strict=True):
            assert_same(*pair, loose)
    elif not isinstance(expected, numpy.ndarray | numpy.generic | int | float):
        assert got == expected
    else:
        got, expected = numpy.asarray(got), numpy.asarray(expected)
        assert (got.shape, got.dtype) == (expected.shape, expected.dtype), (
            f"{got!r} for {expected!r}"
        )
        if expected.dtype.kind not in "fc":
            numpy.testing.assert_array_equal(got, expected)
            return

        largest = float(numpy.abs(expected[numpy.isfinite(expected)]).max(initial=1))
        tolerance = 100 * float(max(numpy.finfo(expected.dtype).eps, loose))
        numpy.testing.assert_allclose(got, expected, rtol=0, atol=tolerance * largest)


def assert_same_error(got, expected):
    """An axis that is out of range is a ValueError and an IndexError to NumPy, and so is a shape
    one or the other.
    """
    kinds = [
        kind
        for kind in type(expected).__mro__[:-3]
        if kind is getattr(builtins, kind.__name__, None)
    ]
    of_shapes = ValueError, IndexError
    assert isinstance(got, of_shapes if isinstance(expected, of_shapes) else tuple(kinds)), (
        got,
        expected,
    )


def check(line):
    names = sorted(ARGUMENTS & set(compile(line, "", "exec").co_names))
    compared = 0
    for attempt in range(4 * ROUNDS + 40):
        if compared == ROUNDS:
            return

        drawer = Drawer([zlib.crc32(line.encode()), attempt])
        arguments = {name: getattr(drawer, name) for name in names}
        described = repr(arguments)
        is_single = any(getattr(each, "dtype", "") in ("f4", "c8") for each in arguments.values())

        got, got_on_host = run(line, lanewise.numpy, {k: upload(v) for k, v in arguments.items()})
        expected, on_host = run(line, numpy, arguments)
        try:
            if isinstance(expected, Exception):
                assert_same_error(got, expected)
                continue
            if isinstance(got, Exception):
                raise got

            assert_ours(got, expected)
            assert_same(got_on_host, on_host, numpy.finfo("f4").eps if is_single else 0)
            compared += 1
        except Exception as error:
            error.add_note(f"{line}\nwith {described}")
            raise
    assert compared > 0 or line.endswith("# An error"), f"NumPy refuses each draw of {line}"
