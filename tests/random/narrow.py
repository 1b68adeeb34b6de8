"""Programs over rows of int64 with few functions, which therefore share their kernels.

They vary the order of writes, loans, evaluations and releases, at a small part of the cost.
"""

from generate import Generator

WEIGHTS = {
    "upload": 3,
    "binary": 8,
    "named_view": 6,
    "reduce": 3,
    "cumulative": 1,
    "gather": 1,
    "gather_out_of_range": 0.3,
    "write": 8,
    "overlapping_write": 3,
    "joint_write": 2,
    "scatter": 1,
    "share": 1,
    "export_and_import": 2,
    "lend": 4,
    "write_from_outside": 3,
    "freeze": 2,
    "evaluate": 4,
    "read": 6,
    "release": 3,
}


class NarrowGenerator(Generator):
    weights = WEIGHTS

    def __init__(self, device, random):
        super().__init__(device, random)
        self.dtypes, self.shapes = ["int64"], ["(a,)"]

    def view(self, x):
        stream = f".with_stream(streams[{self.random.randrange(3)}])"
        return x + self.one_of("[1:]", "[:-1]", "[::-1]", "[...]", stream, stream)

    def upload(self):
        return self.fresh("(a,)")

    def binary(self):
        x = self.operand()
        return f"lw.subtract({x}, {self.fitting(f'{x}.shape', exactly=True)})"

    def reduced(self, x):
        return f"lw.sum({x})"

    def cumulative(self):
        return f"lw.cumulative_sum({self.operand()}, axis=0)"

    def gather(self):
        x = self.operand()
        return f"lw.take({x}, indices({self.seed()}, {x}.shape[0], (a,)), axis=0)"

    def write(self):
        x = self.destination()
        self.emit(f"{x}[...] {self.one_of('=', '=', '+=')} {self.source(x)}")

    def overlapping_write(self):
        x = self.one_of(*self.arrays)
        self.emit(f"{self.view(x)}[...] = {self.one_of(self.view(x), self.reduced(x))}")

    def scatter(self):
        x = self.destination()
        indices = f"indices({self.seed()}, {x}.shape[0], (a,))"
        self.emit(f"lw.scatter({x}, {indices}, {self.fitting('(a,)')}, axis=0)")
