"""The package's names, their docstrings, and the stubs of those that are written in C."""

import ast
import inspect
from pathlib import Path

import pytest

import lanewise as lw
from lanewise import _core

NAMESPACES = {"fft": lw.fft, "linalg": lw.linalg}


def stubs_of(module):
    return ast.parse(Path(lw.__file__).with_name(f"_{module}.pyi").read_text())


STUBS = stubs_of("core")


def public(owner):
    return {name: getattr(owner, name) for name in dir(owner) if not name.startswith("_")}


def own_names(names):
    return {name for name in names if not name.startswith("__")}


def definitions(scope):
    return [node for node in scope.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]


def stub_signature(function, skipped):
    """Without its annotations, and without the first `skipped` parameters."""
    bare = ast.parse(ast.unparse(function)).body[0].args
    for node in ast.walk(bare):
        if isinstance(node, ast.arg):
            node.annotation = None
    signature = inspect.signature(eval(f"lambda {ast.unparse(bare)}: 0"))
    return list(signature.parameters.values())[skipped:]


def stubbed_callables():
    """The object, its stub, and how many of the first parameters stand for it or its class."""
    for name, space in NAMESPACES.items():
        yield from ((getattr(space, node.name), node, 0) for node in definitions(stubs_of(name)))

    for node in definitions(STUBS):
        owner = getattr(_core, node.name)
        if isinstance(node, ast.FunctionDef):
            yield owner, node, 0
            continue

        for method in definitions(node):
            if method.name == "__new__" and not node.name.startswith("_"):
                yield owner, method, 1
            elif not method.name.startswith("__") and callable(getattr(owner, method.name)):
                yield getattr(owner, method.name), method, 0


def test_it_is_the_namespace_of_its_arrays():
    x = lw.zeros(1)
    assert x.__array_namespace__() is x.__array_namespace__(api_version="2025.12") is lw
    assert lw.__array_api_version__ == "2025.12"
    assert lw.__version__.count(".") == 2
    with pytest.raises(ValueError, match="2020.01"):
        x.__array_namespace__(api_version="2020.01")


def test_no_helper_module_is_public():
    modules = {name for name, each in public(lw).items() if inspect.ismodule(each)}
    assert modules - {"numpy"} == {*NAMESPACES}


def test_everything_public_has_a_docstring():
    everything = {name: each for name, each in public(lw).items() if callable(each)}
    for space in NAMESPACES.values():
        everything |= {f"{space.__name__}.{name}": each for name, each in public(space).items()}
    for name, kind in list(everything.items()):
        if inspect.isclass(kind) and not issubclass(kind, Exception):
            everything |= {f"{name}.{member}": each for member, each in public(kind).items()}
    assert [name for name, each in everything.items() if not each.__doc__] == []


def test_the_stubs_have_the_names_of_the_extension():
    constants = {
        node.target.id for node in STUBS.body if isinstance(node, ast.AnnAssign) and not node.value
    }
    assert {node.name for node in definitions(STUBS)} | constants == own_names(vars(_core))
    for node in definitions(STUBS):
        if isinstance(node, ast.ClassDef):
            stubbed = {method.name for method in definitions(node)}
            stubbed |= {each.target.id for each in node.body if isinstance(each, ast.AnnAssign)}
            members = vars(getattr(_core, node.name)).items()
            in_c = {
                name
                for name, each in members
                if hasattr(each, "__objclass__") or isinstance(each, staticmethod)
            }
            assert own_names(stubbed) == own_names(in_c), node.name


def test_the_stubs_have_the_signatures_of_the_extension():
    def described(parameters):
        return [str(each) + each.kind.name for each in parameters if each.name != "self"]

    # Of several overloads, the first has every default.
    checked = {}
    for real, stub, skipped in stubbed_callables():
        checked.setdefault(real, stub_signature(stub, skipped))

    assert len(checked) > 150
    for real, stubbed in checked.items():
        assert described(stubbed) == described(inspect.signature(real).parameters.values()), real
