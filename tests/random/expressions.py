"""Random operands, as text, made of the arrays that a program has so far.

Extents are written as `a` or `x.shape[0]`, never as numbers, so that a program holds for others.
"""

import model
import model_elements
import numpy as np
from samples import STEP, require

SHAPES = ["(a,)", "(a,)", "(a, b)", "(a, b)", "(b, a)", "(b, b)", "(a, b, c)", "(c, a, b)"]
RARE_SHAPES = ["()", "(b,)", "(a, 1)", "(a, 3)", "(2, a)", "(0, b)", "(2, b, c, a)"]
SLICES = ["1:", ":-1", "::-1", "::2", "1::2", "::-3", "2:-1", ":3", "-2:", ":1", "0", "-1", "None"]
COMMON_DTYPES = ["int32", "int64", "float32", "uint32"]
RARE_DTYPES = ["bool", "int8", "uint8", "int16", "uint16", "uint64", "float16", "complex64"]
WIDE_DTYPES = ["float64", "complex128"]
USER_DTYPES = {"then": "step", "packed_then": "uint32", "latest": "int16", "toggle": "int64"}


class Expressions:
    def __init__(self, device, random):
        self.device, self.random = device, random
        self.names = model.namespace(device) | {"check": lambda array: None}
        self.arrays = []  # The names of those that are alive, the newest last.

        others = COMMON_DTYPES + RARE_DTYPES + WIDE_DTYPES * device.has_float64
        self.dtypes = [self.one_of(*COMMON_DTYPES)] * 2 + random.sample(others, 2)
        self.shapes = random.sample(SHAPES, 2) * 2 + [self.one_of(*RARE_SHAPES)]

    def one_of(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def value(self, text):
        return eval(text, self.names)

    def dtype_of(self, x):
        dtype = self.value(x).dtype
        return "step" if dtype == STEP else dtype.name

    def seed(self):
        return f"seed + {self.random.randrange(1000)}"

    def axis(self, x):
        return self.random.randrange(self.value(x).ndim)

    def array(self):
        """The newest are the likeliest, which makes chains."""
        require(self.arrays)
        return self.one_of(*self.arrays, *self.arrays[-2:] * 2, *self.arrays[-1:] * 2)

    def operand(self):
        return self.view(self.array()) if self.chance(0.25) else self.array()

    def fresh(self, shape, dtype=None):
        return f"elements({self.seed()}, {dtype or self.one_of(*self.dtypes)!r}, {shape})"

    # Views

    def along(self, x, axis, subscript):
        return f"{x}[{':, ' * axis}{subscript}]"

    def sliced(self, x):
        return self.along(x, self.axis(x), self.one_of(*SLICES))

    def permuted(self, x):
        ndim = self.value(x).ndim
        require(ndim > 1)
        return f"lw.permute_dims({x}, {tuple(self.random.sample(range(ndim), ndim))})"

    def reshaped(self, x):
        shapes = ["(-1,)", f"{x}.shape[::-1]", f"(-1, {x}.shape[-1])", f"({x}.shape[0], -1)"]
        return f"lw.reshape({x}, {self.one_of(*shapes, '(b, -1)', '(-1, c)')})"

    def view(self, x):
        if self.dtype_of(x) == "step" and self.chance(0.7):
            return f"{x}[{self.one_of(*STEP.names)!r}]"

        return self.one_of(
            *[self.sliced] * 5,
            *[self.permuted, self.reshaped] * 2,
            lambda x: f"lw.flip({x}, axis={self.axis(x)})",
            lambda x: f"lw.diagonal({x}, offset={self.one_of(0, 0, 1, -2)})",
            lambda x: f"lw.broadcast_to({x}, ({self.one_of(2, 'c')}, *{x}.shape))",
            lambda x: f"{x}[..., None]",
            lambda x: f"{x}.with_stream(streams[{self.random.randrange(3)}])",
        )(x)

    # Operands that suit others

    def fitting(self, shape, dtype=None, exactly=False):
        """It broadcasts to `shape`, and is a new array only if no other is found that does."""
        wanted = self.value(shape)
        for _ in range(12):
            try:
                x = self.view(self.array()) if self.chance(0.5) else self.one_of(*self.arrays)
                found = self.value(x).shape
                require(
                    found == wanted if exactly else np.broadcast_shapes(found, wanted) == wanted
                )
                x = self.converted(x, dtype) if dtype else x
                self.value(x)
                return x
            except model.REFUSALS:
                continue
        return self.fresh(shape, dtype)

    def converted(self, x, dtype):
        if self.dtype_of(x) == dtype:
            return x
        if dtype == "bool":
            return f"lw.{self.one_of(*model_elements.COMPARISONS)}({x}, {self.one_of(0, 2)})"
        if dtype == "step":
            word = self.converted(x, "uint32")
            return f"lw.zip(step, lw.bitwise_or({word}, 1), {word}, 1)"
        return f"lw.astype({x}, {dtype!r})"

    def number(self, x):
        kind = self.value(x).dtype.kind
        require(kind != "V")
        return self.one_of(*{"b": [True, False], "f": [3, 0.5, -1.25]}.get(kind, [1, 2, 3, 7]))

    def partner(self, x):
        return self.number(x) if self.chance(0.2) else self.fitting(f"{x}.shape")

    def mask(self, shape):
        return self.fitting(shape, "bool", exactly=True)

    def indices(self, x, axis, shape):
        extent = f"{x}.shape[{axis}]"
        if self.chance(0.5):
            return f"indices({self.seed()}, {extent}, {shape})"
        return f"lw.remainder({self.fitting(shape, 'int64', exactly=True)}, {extent})"

    def operator(self, x):
        """An operator, and x as elements of it."""
        name = self.one_of("'sum'", "'sum'", "'max'", "'min'", "'prod'", *USER_DTYPES, "then")
        if name == "packed_then":  # Small numbers would commute.
            return name, f"lw.multiply({self.converted(x, 'uint32')}, 2654435761)"
        return name, self.converted(x, USER_DTYPES.get(name, self.dtype_of(x)))
