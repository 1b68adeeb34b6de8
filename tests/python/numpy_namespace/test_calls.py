"""Each function of lanewise.numpy against NumPy's, on drawn arguments."""

import inspect
import re

import calls
import drawn_calls
import numpy
import pytest

import lanewise.numpy as np

# They take no array, or have tests of their own in test_names.py.
OTHERWISE_TESTED = """
    errstate seterr set_printoptions printoptions load save savez savez_compressed savetxt fromfile
    ufunc LinAlgError
"""


@pytest.mark.parametrize("line", calls.ALL)
def test_a_call_does_what_numpys_does(line):
    drawn_calls.check(line)


def own_callables():
    for module, original in (np, numpy), (np.linalg, numpy.linalg), (np.fft, numpy.fft):
        for name in module.__all__:
            own, theirs = getattr(module, name), getattr(original, name)
            if callable(own) and own is not theirs:
                yield f"{original.__name__}.{name}".replace("numpy", "np"), own, theirs


def test_each_function_has_a_call():
    called = set(re.findall(r"np(?:\.\w+)+", " ".join(calls.ALL)))
    missing = {name for name, *_ in own_callables()} - called
    assert {name.rpartition(".")[2] for name in missing} == set(OTHERWISE_TESTED.split())


def test_the_parameters_have_numpys_names_and_places():
    def positional(function):
        parameters = inspect.signature(function).parameters.values()
        return [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]

    def takes_any(function):
        parameters = inspect.signature(function).parameters.values()
        return any(each.kind is each.VAR_POSITIONAL for each in parameters)

    different = {
        name
        for name, own, theirs in own_callables()
        if not isinstance(own, type | np.ufunc) and not takes_any(own)
        if own.__module__.startswith("lanewise.numpy")
        if positional(own)[: len(positional(theirs))] != positional(theirs)
    }
    assert different == {"np.arange", "np.load"}  # One takes more, and the other no pickles.
