"""Programs that also have rough results: those for which the library promises no exact value.

The model knows only their dtypes and shapes. Their bits are compared between runs of the library.
"""

import model_rough
from generate import WEIGHTS, Generator

ROUGH_WEIGHTS = {
    "elementary": 10,
    "rough_reduce": 8,
    "rough_scan": 8,
    "statistic": 3,
    "rough_scatter": 4,
    "rough_update": 3,
    "histogram": 4,
}


class RoughGenerator(Generator):
    weights = WEIGHTS | ROUGH_WEIGHTS

    def __init__(self, device, random):
        super().__init__(device, random)
        self.float_dtype = self.one_of("float32", "float32", "float64", "float16")

    def floats(self, x=None):
        x = x or self.operand()
        return x if self.value(x).dtype.kind == "f" else self.converted(x, self.float_dtype)

    def uneven(self, x=None):
        """Floats that use all their bits, so that a sum of them shows its order."""
        return f"lw.{self.one_of(*model_rough.BOUNDED)}({self.floats(x)})"

    def elementary(self):
        x = self.operand() if self.chance(0.5) else self.floats()
        if self.chance(0.25):
            return f"lw.{self.one_of(*model_rough.OF_TWO)}({x}, {self.partner(x)})"
        if self.value(x).dtype.kind == "c":
            return f"lw.{self.one_of(*model_rough.OF_COMPLEX)}({x})"

        x = f"lw.multiply({x}, 60000.0)" if self.chance(0.2) else x
        return f"lw.{self.one_of(*model_rough.OF_ONE)}({x})"

    def rough_reduce(self):
        x = self.uneven()
        return f"lw.sum({x}, {self.reduced_axes(x)})"

    def rough_scan(self):
        x = self.uneven()
        if self.chance(0.15):
            return f"lw.cumulative_prod(lw.exp({x}), axis={self.axis(x)})"
        return self.scan(x, "'sum'")

    def statistic(self):
        x = self.floats()
        return f"lw.{self.one_of(*model_rough.STATISTICS)}({x}, {self.reduced_axes(x)})"

    def rough_scatter(self):
        x = self.define(self.uneven())
        axis = self.axis(x)
        indices = self.indices(x, axis, f"{x}.shape")
        values = self.uneven(self.fitting(f"{x}.shape", self.dtype_of(x)))
        self.emit(f"lw.scatter_along_axis({x}, {indices}, {values}, axis={axis}, op='sum')")

    def rough_update(self):
        x = self.destination()
        self.emit(f"{x}[...] = lw.{self.one_of(*model_rough.OF_ONE)}({x})")

    def histogram(self):
        x = f"lw.reshape({self.floats()}, (-1,))"
        weights = self.one_of(None, self.uneven(x), self.uneven(x))
        bins = self.one_of(3, 100, "b + 1")
        return f"lw.histogram({x}, {bins}, range=(-9, 9), weights={weights})[0]"
