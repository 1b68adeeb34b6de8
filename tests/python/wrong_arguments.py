"""Calls everything with each argument wrong in turn. Each call is printed, in case it crashes."""

import inspect
import sys

import numpy as np

import lanewise as lw
from lanewise import _core


class Hostile:
    def fail(self, *arguments, **keywords):
        raise ZeroDivisionError

    __index__ = __float__ = __bool__ = __iter__ = __len__ = __fspath__ = fail


# No kernel is needed for arrays without elements.
X = lw.zeros(0, dtype=lw.int64)
STRUCT = lw.struct_dtype("odd", {"a": lw.int8})
FUNCTION = lw.Function("f", "int64_t f(int64_t a, int64_t b) { return a; }")
PROGRAM = lw.Program("lw_kernel void f(int64_t *x) {}")
EVENT = lw.Device().stream.record()

WRONG = [
    *(None, -1, 2**63, -(2**63), 2**70, float("nan"), "", "\0", "\ud800", b"x", object(), int),
    *((), (None,), ((),), (1,) * 40, [X, None], {1: 2}, Hostile(), [Hostile()], np.zeros(1)),
    *(STRUCT, lw.scalar(1, lw.int8), lw.zeros((0, 0), dtype=STRUCT), lw.Device(), FUNCTION),
]

# What a parameter takes, unless that is X.
PLAUSIBLE = {
    "arrays destinations sources operands": [X],
    "shape strides repetitions": (0,),
    "axis axes shift source destination seed address stream low start n_rows limit": 0,
    "high stop num repeats bins fill_value identity": 1,
    "on_host read_only to_host versioned is_copy": False,
    "dtype type to from_ like": lw.int64,
    "name text path backend kind": "f",
    "names": ("f",),
    "fields": (("a", lw.int8, 0),),
    "item items element elements memory": bytearray(),
    "op": "sum",
    "combine": FUNCTION,
    "device": lw.Device(),
    "event": EVENT,
}

# These trust an address or code by their nature, or would spoil the calls after them.
LEFT_OUT = {"Stream.from_native", "Program.load", "Device.set_memory_limit"}


def plausible(name):
    return next((value for names, value in PLAUSIBLE.items() if name in names.split()), X)


def callables():
    owners = [lw, _core, X, STRUCT, lw.Device(), lw.Device().stream, EVENT, PROGRAM]
    spaces = [each for name, each in vars(lw).items() if inspect.ismodule(each) and name[0] != "_"]
    for owner in owners + spaces:
        for name in dir(owner):
            label = name if inspect.ismodule(owner) else f"{type(owner).__name__}.{name}"
            label = f"{owner.__name__}.{name}" if any(owner is x for x in spaces) else label
            is_wanted = not name.startswith("__") or (owner is X and name != "__class__")
            if is_wanted and callable(inspect.getattr_static(owner, name)):
                yield label, getattr(owner, name)

    kernel = PROGRAM.kernel("f")
    yield "Function.__call__", lambda x1, x2, /: FUNCTION(x1, x2)
    yield "Kernel.__call__", lambda x, axis, num, /: kernel(x, groups=axis, group_size=num)


def parameters_of(function):
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:
        return [inspect.Parameter("x", inspect.Parameter.POSITIONAL_ONLY)]


def call(function, parameters, changed, wrong):
    positional, keywords = [], {}
    for each in parameters:
        usual = plausible(each.name) if each.default is each.empty else each.default
        value = wrong if each is changed else usual
        if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD):
            keywords[each.name] = value
        else:
            positional.append(value)

    try:
        function(*positional, **keywords)
    except SystemError:
        raise
    except Exception:
        return


def main():
    for label, function in dict(callables()).items():
        if label in LEFT_OUT:
            continue

        parameters = parameters_of(function)
        for changed in parameters:
            for number, wrong in enumerate(WRONG):
                sys.stdout.write(f"{label}: {changed.name} is WRONG[{number}]\n")
                sys.stdout.flush()
                call(function, parameters, changed, wrong)
