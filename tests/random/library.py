"""The names that a program uses, made of Lanewise."""

from types import SimpleNamespace

import numpy as np
import samples

import lanewise as lw

step = lw.struct_dtype("step", samples.STEP)

OPERATORS = """
    step then(step p, step q) {
        step r = {p.scale * q.scale, p.shift * q.scale + q.shift, p.count + q.count};
        return r;
    }

    // The same for a scale of 2 * x + 1, with x in the low half and the shift in the high one.
    uint32_t packed_then(uint32_t p, uint32_t q) {
        uint32_t scale = (2 * p + 1) * (2 * q + 1) >> 1 & 0xffff;
        return ((p >> 16) * (2 * q + 1) + (q >> 16)) << 16 | scale;
    }

    int16_t latest(int16_t p, int16_t q) { return q != 0 ? q : p; }

    int64_t toggle(int64_t p, int64_t q) { return p ^ q; }
"""


def operator(name, identity, **options):
    return lw.Operator(lw.Function(name, OPERATORS, structs=[step]), identity, **options)


def from_numpy(elements, **options):
    return lw.asarray(elements, dtype=step if elements.dtype == samples.STEP else None, **options)


def uploaded(sample):
    return lambda *arguments: from_numpy(sample(*arguments))


def take_astray(x, axis):
    """Its last index is out of range."""
    return lw.take(x, lw.arange(1, x.shape[axis] + 1), axis=axis)


def alias(x):
    """Exports x and imports it again, as if it had been through another library."""
    other = SimpleNamespace(__dlpack__=x.__dlpack__, __dlpack_device__=x.__dlpack_device__)
    return lw.from_dlpack(other)


def scribble(host, seed):
    host[...] = samples.elements(seed, host.dtype, host.shape)


def read(x):
    """A copy of the elements. Unlike numpy.array, this does not export x for a moment."""
    return x.__array__(copy=True)


def namespace():
    return {
        "lw": lw,
        "step": step,
        "streams": [lw.Device().stream, lw.Stream(), lw.Stream()],
        "then": operator("then", (1, 0, 0)),
        "packed_then": operator("packed_then", 0),
        "latest": operator("latest", 0),
        "toggle": operator("toggle", 0, commutative=True),
        **{
            each.__name__: uploaded(each)
            for each in (samples.elements, samples.indices, samples.offsets)
        },
        **{each.__name__: each for each in (take_astray, alias, scribble)},
        "export": lambda x: np.asarray(x, copy=False),
        "host_elements": samples.elements,
        "borrow": lambda host: from_numpy(host, copy=False),
    }
