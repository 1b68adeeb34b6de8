"""A random loop: a few statements on windows that slide, grow and collide from round to round.

A program is a list of lines that runs alike on NumPy and on Lanewise. The first gives its sizes.
Its rounds have one structure, and so few kernels, but which of their views overlap keeps changing.

On int64 every result is exact. On floats no statement magnifies an error much, so the results stay
near NumPy's although the order of a sum is the library's own.
"""

# The shapes of values: (), (k,) and (k, k), and a whole row or column of a matrix.
ELEMENT, WINDOW, BLOCK, LINE = "element", "window", "block", "line"

PLAIN_NUMBERS = ["1", "5", "t"]


def first_line(random, dtype, has_matrices):
    """A window starts at one of `places` multiples of `pace`, and has up to `most` elements."""
    most = random.choice([2, 3, 8, 17, 33, 70] if has_matrices else [2, 5, 64, 300, 1025, 40_000])
    pace = random.choice([1, 1, max(most // 4, 1), most - 1, most])
    room = (400 if has_matrices else 200_000) - 2 * most
    places = min(random.choice([3, 5, 12, 40]), room // pace)
    n = (places - 1) * pace + 2 * most

    elements = n * n if has_matrices else n
    rounds = random.choice([6, 20, 60] if elements > 20_000 else [6, 20, 60, 150, 400])
    sizes = f"{n}, {most}, {pace}, {places}, {rounds}, {random.randrange(10**6)}"
    return f"dtype, n, most, pace, places, rounds, seed = {dtype!r}, {sizes}"


class LoopGenerator:
    def __init__(self, device, random):
        self.random = random
        floats = "float64" if device.has_float64 and self.chance(0.3) else "float32"
        self.dtype = self.one_of("int64", "int64", floats)
        self.is_exact = self.dtype == "int64"
        self.has_matrices = self.chance(0.6)
        self.grows = self.chance(0.3)

        self.vectors = ["a", "b"][: self.one_of(1, 2, 2)]
        self.matrices = ["A", "B"][: self.one_of(1, 2)] if self.has_matrices else []
        self.shapes = [ELEMENT, WINDOW, WINDOW] + [BLOCK, LINE, LINE] * self.has_matrices
        self.values = []  # The name and the shape of each that statements may use.
        self.parameters = []  # The same for the views that a recorded step was given.
        self.is_in_step = False

    def one_of(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    # Views

    def moving(self):
        start, speed = self.random.randrange(4), self.one_of(0, 0, 1, 1, 1, -1, 2)
        return {0: f"{start}", 1: f"{start} + t", -1: f"{start} - t", 2: f"{start} + 2 * t"}[speed]

    def index(self):
        return self.one_of("0", "-1", *[f"at({self.moving()})"] * 3, f"at({self.moving()}) + 1")

    def window(self):
        return f"window({self.moving()}, k{self.one_of('', '', '', '', ', -1', ', 2')})"

    def across(self, part):
        """A part of a row or of a column."""
        key = self.one_of(f"{self.index()}, {part}", f"{part}, {self.index()}")
        return f"{self.one_of(*self.matrices)}[{key}]"

    def place(self, shape):
        given = [name for name, own in self.parameters if own == shape]
        if given and self.chance(0.7):
            return f"{self.one_of(*given)}[{self.one_of(':', ':', '::-1')}]"

        if shape == LINE:
            return self.across(self.one_of(":", ":", ":", "::-1"))
        if shape == BLOCK:
            matrix = self.one_of(*self.matrices) + self.one_of("", "", ".T")
            return f"{matrix}[{self.window()}, {self.window()}]"

        part = self.window() if shape == WINDOW else self.index()
        if self.has_matrices and self.chance(0.7):
            return self.across(part)
        return f"{self.one_of(*self.vectors)}[{part}]"

    # Expressions

    def held(self, value):
        return f"hold({value})" if self.chance(0.4) and not self.is_in_step else f"({value})"

    def operand(self, shape):
        known = [name for name, own in self.values if own == shape]
        return self.one_of(*known) if known and self.chance(0.4) else self.place(shape)

    def mixed(self, x, y):
        """An error in either operand shows in the result."""
        if self.is_exact:
            return self.one_of(f"{x} * 3 - {y} * 2", f"({x} >> 7) ^ {y}", f"{x} + {y} * 2")
        return self.one_of(f"{x} * 0.7 + {y} * 0.3", f"({x} - {y}) * 0.5 + 0.3")

    def scaled(self, total):
        return total if self.is_exact else f"{total} * (1 / n)"

    def fold(self, shape):
        """It reads more elements than one for each of its own."""
        if shape == ELEMENT and self.has_matrices and self.chance(0.4):
            return self.scaled(self.scaled(f"lw.sum({self.expression(BLOCK, self.one_of(0, 1))})"))
        if shape == ELEMENT:
            inner = self.one_of(*(each for each in self.shapes if each not in (ELEMENT, BLOCK)))
            x = self.expression(inner, self.one_of(0, 1))
            bounded = self.place(inner) if self.is_exact else f"lw.sin({self.place(inner)})"
            return self.scaled(self.one_of(f"lw.sum({x})", f"lw.sum({x})", f"({x} @ {bounded})"))

        if shape == WINDOW and self.has_matrices and self.chance(0.6):
            x = self.expression(BLOCK, self.one_of(0, 1))
            return self.scaled(f"lw.sum({x}, axis={self.one_of(0, 1)})")
        return self.scaled(f"lw.cumulative_sum({self.expression(shape, 0)}, axis=0)")

    def rearranged(self, shape):
        x, y = self.operand(shape), self.operand(shape)
        return self.one_of(
            f"lw.concat([{x}[1:], {y}[:1]])",
            f"lw.sort({x}, axis=0)",
            f"lw.take({x}, lw.arange({'n' if shape == LINE else 'k'}) // 2, axis=0)",
        )

    def broadcast(self, shape):
        if shape == BLOCK and self.chance(0.7):
            return self.operand(WINDOW) + self.one_of("[:, None]", "[None, :]")
        return self.expression(ELEMENT, self.one_of(0, 1))

    def expression(self, shape, depth):
        if depth == 0:
            return self.operand(shape)
        if self.chance(0.5 if shape == ELEMENT else 0.15):
            return self.held(self.fold(shape))
        if shape != ELEMENT and self.chance(0.1):
            return self.rearranged(shape)

        x = self.expression(shape, depth - 1)
        y = self.broadcast(shape) if self.chance(0.25) else self.expression(shape, depth // 2)
        return self.held(self.mixed(x, y))

    def source(self, shape):
        return self.expression(shape, self.one_of(0, 1, 1, 1, 2))

    # Statements. Each is a list of lines.

    def write(self):
        shape = self.one_of(*self.shapes)
        return [f"{self.place(shape)} = {self.source(shape)}"]

    def update(self):
        shape = self.one_of(*self.shapes)
        to, source = self.place(shape), self.source(shape)
        in_place = f"{to} += {source}" if self.is_exact else f"{to} -= {source} * 0.002"
        return [self.one_of(in_place, f"{to} = {self.mixed(to, source)}")]

    def self_assignment(self):
        to = self.place(self.one_of(*self.shapes[1:]))
        return [self.one_of(f"{to} = {to}", f"{to} = {to}[::-1]", f"{to}[1:] = {to}[:-1]")]

    def fill(self):
        to, number = self.place(self.one_of(*self.shapes[1:])), self.one_of(*PLAIN_NUMBERS)
        if self.is_exact and self.chance(0.5):
            return [f"{to}[({to} & 3) == 0] = {number}"]
        return [f"{to} = {number}"]

    def swap(self):
        first, second = self.place(ELEMENT), self.place(ELEMENT)
        return [f"{first}, {second} = {second}, {first}"]

    def edges(self):
        """Rows and columns that meet at the corners, or that just do not."""
        if not self.has_matrices:
            x = self.one_of(*self.vectors)
            return [f"{x}[0] = {x}[1]", f"{x}[-1] = {x}[{self.one_of(0, -2)}]"]

        x, lines = self.one_of(*self.matrices), []
        for edge, inner in [(0, 1), (-1, -2)]:
            for key in ["{}, {}", "{1}, {0}"]:
                part = self.one_of(":", ":", "1:-1")
                to, beside = (f"{x}[{key.format(each, part)}]" for each in (edge, inner))
                lines.append(f"{to} = {self.one_of(beside, beside, '1', self.mixed(to, beside))}")
        return self.random.sample(lines, self.one_of(2, 4, 4))

    def stencil(self):
        arrays = self.matrices or self.vectors
        to, x, lines = self.one_of(*arrays), self.one_of(*arrays), []
        if self.chance(0.4):
            lines, x = [f"old = copy({x})"], "old"

        inside, *others = ["1:-1, 1:-1", "2:, 1:-1", "1:-1, :-2"]
        if not self.has_matrices:
            inside, *others = ["1:-1", "2:", ":-2"]
        return [*lines, f"{to}[{inside}] = {self.mixed(*(f'{x}[{each}]' for each in others))}"]

    def definition(self):
        """Later statements use it, after others may have written what it came from."""
        shape, name = self.one_of(*self.shapes), f"v{len(self.values)}"
        value = self.one_of(self.expression(shape, 1), f"copy({self.place(shape)})")
        self.values.append((name, shape))
        return [f"{name} = {value}"]

    def carry(self):
        """The value lasts into the next round."""
        name, shape = self.one_of(*self.values)
        return [f"{name} = {self.mixed(name, self.source(shape))}"]

    def history(self):
        total = self.fold(ELEMENT)
        return [self.one_of(f"totals[t] = {total}", f"kept.append({total})")]

    def shared_sum(self):
        """The order of a sum could depend on whether its operand has been stored for another."""
        shape = BLOCK if self.has_matrices else WINDOW
        lines = [f"part = {self.place(shape)} * 3", "kept.append(lw.sum(part * part))"]
        return [*lines, "hold(part + 1)", self.one_of("del part", "hold(part)"), *self.update()]

    def selection(self):
        """Elements are chosen by a mask and put back by it, or by one that only looks the same."""
        shape = self.one_of(*self.shapes[1:])
        to, other = self.place(shape), self.operand(shape)
        mask = f"({self.one_of(to, self.place(shape))} & 3) == 0"
        if not self.is_exact:
            mask = f"lw.arange({'n' if shape == LINE else 'k'}) % 3 == t % 3"

        chosen = self.mixed(f"{to}[mask]", f"{other}[mask]")
        between = self.one_of([], [], self.update(), ["mask[...] = mask[::-1]"])
        total = self.scaled(self.scaled("lw.sum(chosen)"))
        use = [f"{to}[mask] = chosen", f"{to}[mask[::-1]] = chosen", f"totals[t] = {total}"]
        return [f"mask = {mask}", f"chosen = {chosen}", *between, self.one_of(use[0], *use)]

    def product(self):
        if not self.has_matrices:
            return self.update()

        shape = self.one_of(WINDOW, BLOCK)
        left = self.operand(BLOCK) if self.is_exact else f"lw.sin({self.operand(BLOCK)})"
        product = f"({3 if self.is_exact else 0.9} * {left} @ {self.operand(shape)})"
        return [f"{self.place(shape)} = {self.scaled(product)}"]

    def reader(self):
        name, _ = self.one_of(*self.values)
        return [f"hold({name} * 3)"]

    def read(self):
        value = self.source(self.one_of(*self.shapes))
        return [f"if t % {self.one_of(1, 1, 4, 50)} == 0: check({value})"]

    def exchange(self):
        names = self.one_of(self.vectors, self.matrices or self.vectors)
        return [f"{', '.join(names)} = {', '.join(reversed(names))}"]

    def seldom(self):
        return [f"if t % {self.one_of(2, 3, 37)} == 1: {self.update()[0]}"]

    def inner_loop(self):
        return [f"for _ in range({self.one_of(2, 5, 't % 3')}): {self.update()[0]}"]

    def statements(self, count):
        kinds = {self.write: 5, self.update: 8, self.definition: 4, self.carry: 2, self.edges: 2}
        kinds |= {self.stencil: 2, self.self_assignment: 1, self.fill: 1, self.swap: 1}
        kinds |= {self.seldom: 1, self.inner_loop: 1, self.product: 1}
        if not self.is_in_step:
            kinds |= {self.history: 1 if self.is_exact else 6, self.reader: 1, self.read: 3}
            kinds |= {self.selection: 3, self.exchange: 1}
            kinds |= {self.shared_sum: 0.5 if self.is_exact else 4}

        lines = []
        for _ in range(count):
            (kind,) = self.random.choices(list(kinds), kinds.values())
            needs_value = kind in (self.carry, self.reader)
            lines += self.definition() if needs_value and not self.values else kind()
        return lines

    # Programs

    def recorded_step(self):
        """Its definition, and calls of it on views that move and overlap."""
        shapes = [self.one_of(*self.shapes[1:])] * 2 + [self.one_of(*self.shapes[1:])]
        result = self.one_of(*self.shapes)
        arrays = ", ".join(self.vectors + self.matrices)

        outer_values, self.values, self.is_in_step = self.values, [("s", ELEMENT)], True
        self.parameters = list(zip("pqr", shapes, strict=True))
        body = [*self.statements(self.one_of(1, 2, 4)), f"return {self.expression(result, 1)}"]
        self.values, self.parameters, self.is_in_step = outer_values, [], False

        calls = []
        for _ in range(self.one_of(1, 1, 2)):
            views = ", ".join([*map(self.place, shapes), self.operand(ELEMENT)])
            call = f"step({self.one_of('0', 't % 2')}, k, {arrays}, {views})"
            calls.append(f"{self.place(result)} {'+=' if self.is_exact else '='} {call}")
        return ["@record", f"def step(t, k, {arrays}, p, q, r, s):", *indented(body)], calls

    def generate(self, with_step):
        start = ["t, k, kept = 0, most, []", "totals = lw.zeros(rounds, dtype=dtype)"]
        start += [f"{x} = elements(n)" for x in self.vectors]
        start += [f"{x} = elements(n, n)" for x in self.matrices]
        if not self.grows:
            start += self.definition()

        body = [self.one_of("k = 1 + t % most", "k = most - t % most")] if self.grows else []
        body += self.statements(self.one_of(1, 2) if with_step else self.one_of(2, 3, 4, 6))
        if with_step:
            step, calls = self.recorded_step()
            start, body = start + step, body + calls

        # What is not checked is released unread.
        names = [name for name, _ in self.values if self.chance(0.5)]
        names += ["totals", "*kept", *self.vectors, *self.matrices]
        end = [f"check({name})" for name in self.random.sample(names, len(names))]
        return [*start, "for t in range(rounds):", *indented(body), *end]

    def family(self, count, with_step):
        """Programs that differ only in their first line."""
        rest = self.generate(with_step)
        return [
            [first_line(self.random, self.dtype, self.has_matrices), *rest] for _ in range(count)
        ]


def indented(lines):
    return [f"    {line}" for line in lines]
