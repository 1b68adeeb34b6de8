"""A random program. Each statement is tried on the model, and left out if that refuses it."""

import itertools
import re

import model
import model_elements
import model_folds
from expressions import USER_DTYPES, Expressions
from programs import accepts, first_statement
from samples import require

# No two are alike or nearly so, so that shapes which agree do so for all extents.
EXTENTS = (23, 7, 5)
MOST_ARRAYS = 8

WEIGHTS = {}


def kind(weight):
    """A kind of statement: a method that emits it, or returns an expression for a new array."""

    def register(method):
        WEIGHTS[method.__name__] = weight
        return method

    return register


class Generator(Expressions):
    weights = WEIGHTS

    def __init__(self, device, random):
        super().__init__(device, random)
        self.program, self.hosts, self.unused = [], [], set()
        self.numbers = itertools.count()

        # Each program leaves some kinds out, and so has more of the others.
        self.odds = [each * self.one_of(0, 1, 1, 3) + 0.01 for each in self.weights.values()]
        self.emit(first_statement(EXTENTS, 0))

    def emit(self, statement):
        require(accepts(self.names, statement))
        self.program.append(statement)
        self.unused -= set(re.findall(r"\w+", statement))

    def define(self, expression, count=1, on_host=False):
        names = [f"{'h' if on_host else 'x'}{next(self.numbers)}" for _ in range(count)]
        self.emit(f"{', '.join(names)} = {expression}")
        (self.hosts if on_host else self.arrays).extend(names)
        self.unused.update(names)
        return names[0]

    def add_statement(self):
        name = self.random.choices(list(self.weights), self.odds)[0]
        if len(self.arrays) < 2:
            name = "upload"
        elif len(self.arrays + self.hosts) > MOST_ARRAYS:
            name = "release"

        for _ in range(4):
            try:
                expression = getattr(self, name)()
                return expression and self.define(expression)
            except model.REFUSALS:
                continue

    def generate(self, length):
        while len(self.program) < length:
            self.add_statement()

        alive = self.arrays + self.hosts
        for name in self.random.sample(alive, len(alive)):
            self.emit(f"check({name})")
        return self.program

    # New arrays and maps

    @kind(3)
    def upload(self):
        return self.fresh(self.one_of(*self.shapes), "step" if self.chance(0.05) else None)

    @kind(1)
    def without_memory(self):
        dtype = self.one_of(*self.dtypes)
        if self.chance(0.5):
            return f"lw.full({self.one_of(*self.shapes)}, True, dtype={dtype!r})"
        return f"lw.reshape(lw.arange(a * b, dtype={dtype!r}), {self.one_of('(a, b)', '(b, a)')})"

    @kind(4)
    def unary(self):
        return f"lw.{self.one_of('copy', *model_elements.UNARY)}({self.operand()})"

    @kind(16)
    def binary(self):
        x = self.operand()
        name = self.one_of(*model_elements.BINARY, *list(model_elements.ARITHMETIC) * 3)
        return "lw.{}({}, {})".format(name, *self.random.sample([x, self.partner(x)], 2))

    @kind(2)
    def conversion(self):
        return self.converted(self.operand(), self.one_of(*self.dtypes, "step"))

    @kind(2)
    def choice(self):
        x = self.operand()
        return f"lw.where({self.fitting(f'{x}.shape', 'bool')}, {x}, {self.partner(x)})"

    @kind(0.5)
    def chain(self):
        """A loop that can outgrow a pass, in which each round may use the last one twice."""
        x = self.define(f"lw.copy({self.operand()})")
        terms = [self.partner(x), f"lw.flip({x}, axis=0)", f"lw.max({x}, axis=-1, keepdims=True)"]
        body = f"lw.subtract(lw.multiply({x}, 3), {self.one_of(*terms)})"
        for _ in range(self.one_of(2, 5, 20, 40)):
            self.emit(f"{x} = {body}")

    @kind(8)
    def named_view(self):
        return self.view(self.operand())

    # Folds

    def reduced_axes(self, x):
        ndim = self.value(x).ndim
        count = min(ndim, self.one_of(1, 1, 1, 2, ndim))
        axes = tuple(self.random.sample(range(ndim), count))
        return f"axis={axes}, keepdims={self.chance(0.5)}"

    def reduced(self, x):
        if self.chance(0.6):
            name = self.one_of("sum", "sum", *model_folds.REDUCES)
            return f"lw.{name}({x}, {self.reduced_axes(x)})"
        return "lw.reduce({}, {}, {})".format(*self.operator(x), self.reduced_axes(x))

    @kind(8)
    def reduce(self):
        return self.reduced(self.operand())

    @kind(4)
    def reduce_and_broadcast(self):
        x = self.operand()
        return f"lw.{self.one_of(*model_elements.ARITHMETIC)}({x}, {self.reduced(x)})"

    def ordered_reduce(self):
        x = self.operand()
        return f"lw.reduce(then, {self.converted(x, 'step')}, axis=-1)['shift']"

    @kind(4)
    def fold_of_fold(self):
        """Nothing else holds the inner fold, so it is still pending when the outer one runs."""
        x = self.one_of(self.scan, self.cumulative, self.reduce, self.ordered_reduce)()
        x = self.one_of(x, self.view(x), f"lw.flip({x}, axis=None)")
        return self.one_of(self.reduced, self.scan, lambda x: f"lw.copy({x})")(x)

    @kind(3)
    def cumulative(self):
        x = self.operand()
        return f"lw.cumulative_{self.one_of('sum', 'sum', 'max')}({x}, axis={self.axis(x)})"

    def segments(self, x, axis):
        shape = self.one_of(f"{x}.shape", f"({x}.shape[{axis}],)")
        return self.one_of(
            f"flags={self.mask(shape)}",
            f"keys=lw.floor_divide({self.fitting(shape, 'int32', exactly=True)}, 40)",
            f"offsets=offsets({self.seed()}, {x}.shape[{axis}], c)",
        )

    @kind(6)
    def scan(self, x=None, op=None):
        x = x or self.operand()
        axis = self.axis(x)
        op, elements = (op, x) if op else self.operator(x)
        options = [f"axis={axis}", f"reverse={self.chance(0.4)}"]
        if self.chance(0.25):
            shape = f"{x}.shape[:{axis}] + {x}.shape[{axis + 1}:]"
            options.append(f"carry={self.fitting(shape, self.dtype_of(elements))}")

        is_segmented = self.chance(0.3)
        if is_segmented:
            options.append(self.segments(x, axis))
        if self.chance(0.4):
            name = "exclusive" if is_segmented or self.chance(0.6) else "include_initial"
            options.append(f"{name}=True")
        return f"lw.scan({op}, {elements}, {', '.join(options)})"

    @kind(1)
    def reduce_segments(self):
        x = self.operand()
        axis = self.axis(x)
        name, segments = self.one_of(
            ("offsets", f"offsets({self.seed()}, {x}.shape[{axis}], c + 1)"),
            ("flags", self.mask(f"({x}.shape[{axis}],)")),
        )
        return f"lw.reduce_by_{name}({', '.join(self.operator(x))}, {segments}, axis={axis})"

    # Moving and choosing

    @kind(3)
    def rearrangement(self):
        x = self.operand()
        axis, twin = self.axis(x), self.fitting(f"{x}.shape", self.dtype_of(x), exactly=True)
        return self.one_of(
            f"lw.{self.one_of('concat', 'stack')}([{x}, {twin}], axis={axis})",
            f"lw.roll({x}, {self.one_of(1, -3, 'b')}, axis={self.one_of(axis, None)})",
            self.one_of(f"lw.tile({x}, (2,))", f"lw.repeat({x}, 2, axis={axis})"),
            f"lw.diff({x}, axis={axis})",
            f"lw.{self.one_of('tril', 'triu')}({x}, k={self.one_of(0, 1, -2)})",
            f"lw.matmul({x}, {self.fitting(f'({x}.shape[-1], b)', exactly=True)})",
        )

    def places(self, x):
        """The end of a function's name, indices for it, and their axis."""
        axis = self.axis(x)
        if self.chance(0.4):
            return "_along_axis", self.indices(x, axis, f"{x}.shape"), axis
        shape = self.one_of(f"({x}.shape[{axis}],)", "(a,)", "(b,)", "(c, 2)", "()")
        return "", self.indices(x, axis, shape), axis

    def subscripted(self, x):
        axis = self.axis(x)
        key = self.one_of(
            self.mask(f"{x}.shape[{axis}:]"),
            self.indices(x, axis, "(b,)"),
            f"{self.indices(x, axis, '(c,)')}, ..., {self.indices(x, -1, '(c,)')}",
        )
        return self.along(x, axis, f"{key},")

    @kind(4)
    def gather(self):
        x = self.operand()
        if self.chance(0.3):
            return self.subscripted(x)
        variant, indices, axis = self.places(x)
        return f"lw.take{variant}({x}, {indices}, axis={axis})"

    @kind(0.3)
    def gather_out_of_range(self):
        x = self.operand()
        return f"take_astray({x}, {self.axis(x)})"

    @kind(1.5)
    def selection(self):
        x = self.operand()
        axis = self.axis(x)
        arguments = f"{x}, {self.mask(f'({x}.shape[{axis}],)')}, axis={axis}"
        self.define(
            *self.one_of(
                (f"lw.filter({arguments})", 1),
                (f"lw.filter({arguments}, capacity=b)", 2),
                (f"lw.partition_by_mask({arguments})", 2),
                (f"lw.nonzero({self.converted(x, 'bool')})[{axis}]", 1),
            )
        )

    @kind(1.5)
    def sort(self):
        x = self.operand()
        options = f"axis={self.axis(x)}, descending={self.chance(0.3)}"
        row = f"lw.reshape({x}, (-1,))"
        needles = self.fitting(self.one_of(*self.shapes), self.dtype_of(x))
        self.define(
            *self.one_of(
                (f"lw.sort({x}, {options})", 1),
                (f"lw.argsort({x}, {options})", 1),
                (f"lw.sort_by_key({x}, {self.fitting(f'{x}.shape')}, {options})", 2),
                (f"lw.searchsorted(lw.sort({row}, axis=0), {needles}, side='right')", 1),
                (f"lw.unique_counts({x})", 2),
                (f"lw.bincount(lw.remainder({self.converted(row, 'int32')}, a + 1))", 1),
            )
        )

    # Writes

    def destination(self):
        x = self.one_of(*self.arrays)
        return self.view(x) if self.chance(0.6) else x

    def source(self, x):
        if self.chance(0.15):
            return self.number(x)
        return self.fitting(f"{x}.shape", self.dtype_of(x) if self.chance(0.7) else None)

    @kind(6)
    def write(self):
        x = self.destination()
        self.emit(f"{x}[...] {self.one_of('=', '=', '+=', '*=', '^=')} {self.source(x)}")

    @kind(3)
    def overlapping_write(self):
        x = self.one_of(*self.arrays)
        axis = self.axis(x)
        pair = self.one_of(("1:", ":-1"), (":", "::-1"), (":", ":1"), (":-1:2", "1::2"), (":", ":"))
        to, source = (self.along(x, axis, each) for each in self.random.sample(pair, 2))
        source = self.one_of(
            source,
            self.permuted(x) if self.value(x).ndim > 1 else source,
            f"lw.add({source}, {self.partner(source)})",
            f"lw.scan('max', {source}, axis={axis})",
            self.converted(self.reduced(source), self.dtype_of(x)),
        )
        self.emit(f"{to} {self.one_of('=', '+=')} {source}")

    @kind(3)
    def joint_write(self):
        destinations = [self.destination() for _ in range(self.one_of(1, 2, 2))]
        destinations.append(self.one_of(self.destination(), self.view(destinations[0])))
        sources = [str(self.source(each)) for each in destinations]
        self.emit(f"lw.assign([{', '.join(destinations)}], [{', '.join(sources)}])")

    @kind(3)
    def scatter(self):
        x = self.destination()
        variant, indices, axis = self.places(x)
        taken = f"{x}.shape[:{axis}] + {indices}.shape + {x}.shape[{axis + 1}:]"
        shape, dtype = f"{x}.shape" if variant else taken, self.dtype_of(x)

        own = [name for name, elements in USER_DTYPES.items() if elements == dtype]
        op = self.one_of(None, None, "'sum'", "'max'", *own * 3)
        mask = self.fitting(shape, "bool") if self.chance(0.3) else None
        arguments = f"{x}, {indices}, {self.fitting(shape, dtype)}, axis={axis}"
        self.emit(f"lw.scatter{variant}({arguments}, op={op}, mask={mask})")

    @kind(1.5)
    def subscripted_write(self):
        x = self.destination()
        chosen = self.subscripted(x)
        values = self.fitting(f"{chosen}.shape", self.dtype_of(x))
        self.emit(f"{chosen} = {self.number(x) if self.chance(0.5) else values}")

    # Other code's memory

    @kind(1)
    def share(self):
        return f"lw.to_shared({self.operand()})"

    @kind(1)
    def export_and_import(self):
        return f"alias({self.destination()})"

    def exported(self):
        """An array and the host's view of its memory, which is made after a pending reader."""
        x = self.one_of(*self.arrays)
        if not (self.device.is_host or self.value(x).memory.is_on_host):
            x = self.define(f"lw.to_shared({x})")
        self.leave_pending(x)
        return x, self.define(f"export({self.view(x) if self.chance(0.3) else x})", on_host=True)

    def borrowed(self):
        """An array over a part of the host's memory, and all of that."""
        if not self.hosts or self.chance(0.3):
            self.define(f"host_{self.fresh(self.one_of(*self.shapes))}", on_host=True)
        host = self.one_of(*self.hosts)
        part = self.along(host, 0, self.one_of(":", ":", "1:", ":-1", "::-1", "::2"))
        return self.define(f"borrow({part})"), host

    def leave_pending(self, x):
        self.define(self.one_of(f"lw.copy({x})", self.reduced(x)))

    @kind(4)
    def lend(self):
        x, host = self.one_of(self.exported, self.borrowed)()
        if self.chance(0.6):
            self.freeze(x)
        if self.chance(0.6):
            self.leave_pending(x)
        if self.chance(0.6):
            self.write_from_outside(host)

    @kind(2)
    def write_from_outside(self, host=None):
        host = host or self.one_of(*self.hosts)
        for x in self.arrays:
            if self.value(x) in self.value(host).memory.frozen:
                self.emit(f"lw.thaw({x})")
        self.emit(f"scribble({host}, {self.seed()})")

    @kind(1)
    def freeze(self, x=None):
        lent = [each for each in self.arrays if self.value(each).memory.was_lent]
        self.emit(f"lw.freeze({x or self.one_of(*lent)})")

    # Evaluating and releasing

    @kind(4)
    def evaluate(self):
        arrays = ", ".join(self.operand() for _ in range(self.one_of(1, 2, 3, 4)))
        self.emit(f"lw.{self.one_of('evaluate', 'evaluate', 'evaluate', 'explain')}({arrays})")

    @kind(3)
    def read(self):
        self.emit(f"check({self.one_of(self.operand(), *self.hosts[-1:])})")

    @kind(2)
    def release(self):
        name = self.one_of(*self.arrays, *self.hosts)
        if name in self.unused and self.chance(0.9):
            self.emit(f"check({name})")
        self.emit(f"del {name}")
        (self.hosts if name in self.hosts else self.arrays).remove(name)
