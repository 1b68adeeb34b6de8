#!/usr/bin/env python3
"""Writes what is derived from the table of array functions.

Usage: generate.py python|stub|formula|cpp|index FILE

The stub _core.pyi has the functions of no namespace, and _NAME.pyi those of the namespace NAME.
C++ has two files, calls.hpp and functions.hpp.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Template

from cpp import cpp_header
from kinds import Reading
from table import ROOT, Function, Language, Parameter, Wrapper, read_builtins, read_table

NOTICE = "Generated from api/functions by api/generate.py."

# A parameter may be named like one of C's types or functions.
C_START = f'// {NOTICE}\n#pragma GCC diagnostic ignored "-Wshadow"'

NAMESPACE_STUB_START = f"""# {NOTICE}
from collections.abc import Sequence
from typing import Any, Literal

from . import $namespace as _module
from ._array import Array
from ._core import _DeviceLike, _DTypeLike, _Ints, _Operand
"""

INDEX_START = f"""<!-- {NOTICE} -->
# Functions by name

Each array function, by its name in Python and in [formulas](formulas.md). The C column links to the
header that has its contract. `help()` in Python gives the signature, and so does a wrong call in a
formula. `array`, `len` and `unique` are spellings for formulas alone.

| Name | C | Result |
|---|---|---|"""


def reading(parameter: Parameter, language: Language) -> Reading | None:
    return parameter.kind.python if language == "python" else parameter.kind.formula


def c_body(wrapper: Wrapper, language: Language) -> Iterator[str]:
    """Declares a variable for each parameter, reads the arguments, and makes the call."""
    for parameter in wrapper.parameters + wrapper.absent:
        if way := reading(parameter, language):
            yield parameter.fill(way.declare)

    ways = [(each, way) for each in wrapper.parameters if (way := reading(each, language))]
    if language == "python":
        read, check, give = "$reader($into)", "if (!({})) return NULL;", wrapper.result.python
    else:
        read, check, give = "{$reader, &$into}", "TRY({});", wrapper.result.formula

    readers = (each.fill(Template(read).substitute(vars(way))) for each, way in ways)
    yield f"READ({', '.join(readers)});"
    yield from (check.format(each.fill(way.finish)) for each, way in ways if way.finish)
    yield wrapper.fill(give)


def python_module(namespace: str, functions: list[Function]) -> Iterator[str]:
    """Adds a namespace's functions to the module that its file of Python imports them from."""
    table, module = f"{namespace or 'core'}_functions", namespace or "core"
    yield f"    static PyMethodDef {table}[] = {{"
    for each in functions:
        if each.namespace == namespace:
            yield f'        NAMED_ROW("{each.short_name}", {each.identifier}, 0),'
    yield "        {0},\n    };"
    if namespace:
        yield f'    PyObject *{module} = PyImport_AddModule("lanewise._{namespace}");'
    yield f"    if (!{module} || PyModule_AddFunctions({module}, {table}) < 0) return false;"


def python_wrappers(functions: list[Function]) -> Iterator[str]:
    wrappers = [(each, each.python) for each in functions if each.python]
    yield C_START
    yield '#include "api/calls.h"'
    for header in "arguments", "array/selection_folds":
        yield f'#include "bindings/python/extension/{header}.h"'
    for function, wrapper in wrappers:
        doc = json.dumps(f"{function.doc}\n\n{function.note}".strip())
        head = f"{function.short_name}({wrapper.signature})"
        yield f'\nDEFINE_CALLABLE(py_{function.identifier}, "{head}", {doc}) {{'
        yield from (f"    {line}" for line in c_body(wrapper, "python"))
        yield "}"

    yield "\nbool add_array_functions(PyObject *core) {"
    for namespace in sorted({function.namespace for function, _ in wrappers}):
        yield from python_module(namespace, [function for function, _ in wrappers])
    yield "    return true;\n}"


def formula_row(function: Function, wrapper: Wrapper) -> str:
    parameters = wrapper.parameters
    positional = wrapper.entries.index("*") if "*" in wrapper.entries else len(parameters)
    positional = next((i + 1 for i, each in enumerate(parameters) if each.gathers), positional)
    last = parameters[positional - 1]
    rule = "GATHERS" if last.gathers else "SPREADS" if last.spreads else "TAKES_ONE"

    needs = {None: "REQUIRED", "None": "NONE_BY_DEFAULT"}
    listed = "".join(f'{{"{p.name}", {needs.get(p.default, "OPTIONAL")}}}, ' for p in parameters)
    return (
        f'{{"{function.name}", "{wrapper.signature}", call_{function.identifier}, {positional}, '
        f"{rule}, {len(parameters)}, (const parameter[]){{{listed}}}}},"
    )


def formula_entries(functions: list[Function]) -> Iterator[str]:
    wrappers = [(each, each.formula) for each in functions if each.formula]
    yield C_START
    for header in "api/calls", "array/formula/numpy", "array/formula/parameter", "core/base/error":
        yield f'#include "{header}.h"'
    for function, wrapper in wrappers:
        name = function.identifier
        yield f"\nstatic lw_status call_{name}(const formula_call *call, formula_value *out) {{"
        yield "    __attribute__((unused)) lw_device *device = call->device;"
        yield from (f"    {line}" for line in c_body(wrapper, "formula"))
        yield "}"

    yield "\nconst callable callables[] = {"
    yield from (f"    {formula_row(function, wrapper)}" for function, wrapper in wrappers)
    yield "    {0},\n};"


def annotated(parameter: Parameter) -> str:
    annotation = parameter.fill(parameter.kind.stub)
    if parameter.gathers:
        return f"*{parameter.name}: " + re.sub(r"^Sequence\[(.*)\]$", r"\1", annotation)
    if parameter.default == "None" and not annotation.endswith("None"):
        annotation += " | None"
    default = f" = {parameter.default}" if parameter.default else ""
    return f"{parameter.name}: {annotation}{default}"


def stub_of(name: str, wrapper: Wrapper) -> Iterator[str]:
    entries = (each if isinstance(each, str) else annotated(each) for each in wrapper.entries)
    head, result = f"def {name}({', '.join(entries)})", wrapper.result
    if not result.counted_stub:
        yield f"{head} -> {wrapper.fill(result.stub)}: ..."
        return

    for capacity, gives in ("None = None", result.stub), ("int", result.counted_stub):
        yield "@overload"
        yield f"{re.sub('(?<=capacity: )[^,)]*', capacity, head)} -> {gives}: ..."


def core_stub_start() -> Iterator[str]:
    handwritten = (ROOT / "bindings/python/handwritten.pyi").read_text()
    yield handwritten
    yield f"# {NOTICE}\n"
    for name, operands in read_builtins().items():
        if f"\ndef {name}(" not in handwritten:
            yield f"def {name}({': _Operand, '.join(operands)}: _Operand, /) -> Array: ..."


def stub(functions: list[Function], module: str) -> Iterator[str]:
    namespace = "" if module == "_core" else module.removeprefix("_")
    if namespace:
        yield Template(NAMESPACE_STUB_START).substitute(namespace=namespace)
    else:
        yield from core_stub_start()
    for function in functions:
        if function.python and function.namespace == namespace:
            yield from stub_of(function.short_name, function.python)


def index(functions: list[Function]) -> Iterator[str]:
    headers = {
        name: path.name
        for path in (ROOT / "include/lanewise").glob("*.h")
        for name in re.findall(r"^LW_API .*?(\w+)\(", path.read_text(), re.MULTILINE)
    }
    rows = {name: (f"lw_{name}", "Elementwise.") for name in read_builtins()}
    public = [each for each in functions if not each.short_name.startswith("_")]
    rows |= {each.name: (each.c_name, each.doc) for each in public}

    yield INDEX_START
    for name, (c_name, doc) in sorted(rows.items()):
        sentence = re.split(r"(?<=\.) ", " ".join(doc.split()))[0]
        yield f"| `{name}` | [`{c_name}`](../include/lanewise/{headers[c_name]}) | {sentence} |"


if __name__ == "__main__":
    what, file = sys.argv[1], Path(sys.argv[2])
    writers = {"python": python_wrappers, "formula": formula_entries, "index": index}
    by_name = {"stub": stub, "cpp": cpp_header}
    table = read_table()
    lines = by_name[what](table, file.stem) if what in by_name else writers[what](table)
    file.write_text("".join(f"{line}\n" for line in lines))
