"""The names that a program uses, made of NumPy, with each operation run at its call.

A statement that is wrong or has no exact result raises one of REFUSALS, and changes nothing.
"""

from dataclasses import dataclass, field
from types import SimpleNamespace

import model_elements
import model_folds
import model_moves
import model_rough
import numpy as np
import samples
from samples import Refused, bounded, require

REFUSALS = (Refused, NameError, IndexError, OverflowError, TypeError, ValueError)


@dataclass
class Memory:
    """What an array has in common with its views, exports and imports."""

    size: int
    is_faulty: bool = False  # It comes from an index that was out of range.
    is_rough: bool = False  # It has no exact value, so the model's elements mean nothing.
    is_on_host: bool = False
    was_lent: bool = False
    frozen: list = field(default_factory=list)


class Array:
    def __init__(self, elements, memory=None, **facts):
        self.elements = elements if memory else np.array(elements, order="C")
        self.memory = memory or Memory(self.elements.nbytes, **facts)
        self.shape, self.dtype = bounded(self.elements.shape), self.elements.dtype
        self.ndim, self.size = self.elements.ndim, self.elements.size
        require(self.ndim <= 5 and (self.size or not self.memory.is_faulty))

    def with_stream(self, stream):
        return Array(self.elements, self.memory)

    def view(self, key):
        if isinstance(key, str):
            return Array(self.elements[key], self.memory)

        key = key if isinstance(key, tuple) else (key,)
        return Array(self.elements[key if ... in key else (*key, ...)], self.memory)

    def __getitem__(self, key):
        if arrays_in(key):
            return computed(pick, waits=True)(self, key)

        if not isinstance(self.elements[key], np.number | np.bool):
            return self.view(key)

        element = computed(np.copy)(self.view(key))
        element.elements.flags.writeable = False
        return element

    def __setitem__(self, key, values):
        if not arrays_in(key):
            return assign([self.view(key)], [values])

        require(not is_faulty(key))
        return scatter_to(lambda numbers: pick(numbers, plain(key)), self, values, [key])

    def update(self, name, other):
        result = computed(model_elements.BINARY[name])(self, other)
        require(result.dtype == self.dtype and result.shape == self.shape)
        assign([self], [result])
        return self

    def __iadd__(self, other):
        return self.update("add", other)

    def __imul__(self, other):
        return self.update("multiply", other)

    def __ixor__(self, other):
        return self.update("bitwise_xor", other)


def arrays_in(value):
    if isinstance(value, list | tuple):
        return [array for each in value for array in arrays_in(each)]
    return [value] if isinstance(value, Array) else []


def plain(value):
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    return value.elements if isinstance(value, Array) else value


def is_faulty(*values):
    return any(each.memory.is_faulty for each in arrays_in(values))


def is_rough(*values):
    return any(each.memory.is_rough for each in arrays_in(values))


def pick(elements, key):
    require(elements.size)
    bounded([elements.size // max(elements.shape), *(np.size(each) for each in key[-1:])])
    return elements[key]


# Results


def computed(function, waits=False, is_exact=True):
    def call(*arguments, **options):
        operands = arrays_in([arguments, list(options.values())])
        faulty = is_faulty(operands)
        require(not faulty or (not waits and all(each.size for each in operands)))
        rough = not is_exact or is_rough(operands)
        require(not (rough and waits))

        def result(elements):
            elements = np.zeros_like(elements) if rough else elements
            return Array(elements, is_faulty=faulty, is_rough=rough)

        made = function(*plain(arguments), **{name: plain(each) for name, each in options.items()})
        if isinstance(made, tuple):
            require(not faulty)
            return tuple(map(result, made))
        return result(made)

    return call


def viewed(function):
    return lambda x, *arguments, **options: Array(
        function(x.elements, *arguments, **options), x.memory
    )


def reshape(x, shape):
    try:
        return Array(x.elements.reshape(shape, copy=False), x.memory)
    except ValueError:
        return computed(np.reshape)(x, shape)


def diagonal(elements, offset):
    view = np.diagonal(elements, offset, -2, -1)
    view.flags.writeable = elements.flags.writeable
    return view


def take_astray(x, axis):
    require(x.size and axis < x.ndim)
    return Array(x.elements, is_faulty=True, is_rough=is_rough(x))


# Writes


def require_writable(destination, operands):
    require(destination.elements.flags.writeable)
    if is_faulty(operands, destination):
        require(destination.size and not destination.memory.was_lent)


def assign(destinations, sources):
    writes = []
    for destination, source in zip(destinations, sources, strict=True):
        require_writable(destination, source)
        require(np.can_cast(np.result_type(plain(source)), destination.dtype, "same_kind"))
        values = np.broadcast_to(np.array(plain(source), destination.dtype), destination.shape)
        writes.append((destination, values, is_faulty(source), is_rough(source)))

    for destination, values, faulty, rough in writes:
        destination.elements[...] = values
        destination.memory.is_rough |= rough
        is_partial = destination.elements.nbytes < destination.memory.size
        destination.memory.is_faulty = faulty or (is_partial and destination.memory.is_faulty)


def scatter_to(choose, x, values, operands, op=None, mask=None):
    """`choose` reads from an array what the scatter writes."""
    require_writable(x, [values, operands, mask])
    places = np.asarray(choose(np.arange(x.size).reshape(x.shape)))
    faulty = is_faulty(values, operands, mask)
    require(places.size or not faulty)

    elements = values.elements if isinstance(values, Array) else np.array(values, x.dtype)
    x.elements[...] = model_folds.scattered(x.elements, places, elements, op, plain(mask))
    x.memory.is_faulty |= faulty
    x.memory.is_rough |= is_rough(values, operands, mask)


def scatter_like(take):
    def scatter(x, indices, values, axis, **options):
        scatter_to(
            lambda numbers: take(numbers, indices.elements, axis), x, values, indices, **options
        )

    return scatter


# Other code's memory


def lend(x):
    require(not is_faulty(x))
    x.memory.was_lent = True
    return Array(x.elements, x.memory)


def alias(x):
    require(x.elements.flags.writeable and x.dtype != samples.STEP and not x.memory.is_on_host)
    return lend(x)


def on_host(elements, **facts):
    return Array(elements, is_on_host=True, was_lent=True, **facts)


def to_shared(x):
    require(not is_faulty(x))
    return on_host(x.elements, is_rough=is_rough(x))


def scribble(host, seed):
    require(not host.memory.frozen)
    assign([host], [samples.elements(seed, host.dtype, host.shape)])


def thaw(x):
    x.memory.frozen = [each for each in x.memory.frozen if each is not x]


def without_float64(function):
    def call(*arguments, **options):
        made = function(*arguments, **options)
        numbers = [each for each in arguments if isinstance(each, Array | float)]
        for dtype in (made.dtype, np.result_type(*plain(numbers))):
            require(dtype not in ("float64", "complex128"))
        return made

    return call


WAITING = {"filter", "nonzero", "bincount", "unique_counts", "reduce_by_flags"}
VIEWS = {
    "flip": lambda elements, axis: np.flip(elements, axis),
    "permute_dims": np.transpose,
    "broadcast_to": np.broadcast_to,
    "diagonal": diagonal,
    "real": model_elements.UNARY["real"],
    "imag": model_elements.UNARY["imag"],
}


def namespace(device):
    functions = model_elements.FUNCTIONS | model_folds.FUNCTIONS | model_moves.FUNCTIONS
    calls = {name: computed(each, name in WAITING) for name, each in functions.items()}
    calls |= {name: computed(each, is_exact=False) for name, each in model_rough.FUNCTIONS.items()}
    if not device.has_float64:
        calls |= {name: without_float64(calls[name]) for name in model_elements.FUNCTIONS}

    def export(x):
        require(device.is_host or x.memory.is_on_host)
        return lend(x)

    lw = SimpleNamespace(
        **calls | {name: viewed(each) for name, each in VIEWS.items()},
        reshape=reshape,
        assign=assign,
        scatter=scatter_like(model_moves.take),
        scatter_along_axis=scatter_like(model_moves.take_along_axis),
        to_shared=to_shared,
        freeze=lambda x: x.memory.frozen.append(x),
        thaw=thaw,
        evaluate=lambda *arrays: None,
        explain=lambda *arrays: None,
    )
    return {
        "lw": lw,
        "step": samples.STEP,
        "streams": range(3),
        **model_folds.USER_OPERATORS,
        **{
            each.__name__: computed(each)
            for each in (samples.elements, samples.indices, samples.offsets)
        },
        **{each.__name__: each for each in (take_astray, export, alias, scribble)},
        "host_elements": lambda *arguments: on_host(samples.elements(*arguments)),
        "borrow": lend,
    }
