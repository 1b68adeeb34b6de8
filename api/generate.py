#!/usr/bin/env python3
"""Writes what is derived from the table of array functions.

Usage: generate.py python|stub|formula|index FILE
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Template

from kinds import Reading
from table import ROOT, Function, Language, Parameter, Wrapper, read_builtins, read_table

NOTICE = "Generated from api/functions by api/generate.py."

# A parameter may be named like one of C's types or functions.
C_START = f'// {NOTICE}\n#pragma GCC diagnostic ignored "-Wshadow"'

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
    yield Template(give).substitute(call=wrapper.call, of=wrapper.result_of)


def python_wrappers(functions: list[Function]) -> Iterator[str]:
    wrappers = [(each, each.python) for each in functions if each.python]
    yield C_START
    yield '#include "api/calls.h"'
    for header in "arguments", "array/selection_folds":
        yield f'#include "bindings/python/extension/{header}.h"'
    for function, wrapper in wrappers:
        doc = json.dumps(f"{function.doc}\n\n{function.note}".strip())
        yield f'\nFUNCTION({function.name}, "{wrapper.signature}", {doc}) {{'
        yield from (f"    {line}" for line in c_body(wrapper, "python"))
        yield "}"

    yield "\nbool add_array_functions(PyObject *module) {"
    yield "    static PyMethodDef functions[] = {"
    yield from (f"        ROW({function.name})," for function, _ in wrappers)
    yield "        {0},\n    };"
    yield "    return PyModule_AddFunctions(module, functions) == 0;\n}"


def formula_row(name: str, wrapper: Wrapper) -> str:
    parameters = wrapper.parameters
    positional = wrapper.entries.index("*") if "*" in wrapper.entries else len(parameters)
    positional = next((i + 1 for i, each in enumerate(parameters) if each.gathers), positional)
    last = parameters[positional - 1]
    rule = "GATHERS" if last.gathers else "SPREADS" if last.spreads else "TAKES_ONE"

    needs = {None: "REQUIRED", "None": "NONE_BY_DEFAULT"}
    listed = "".join(f'{{"{p.name}", {needs.get(p.default, "OPTIONAL")}}}, ' for p in parameters)
    return (
        f'{{"{name}", "{wrapper.signature}", call_{name}, {positional}, {rule}, '
        f"{len(parameters)}, (const parameter[]){{{listed}}}}},"
    )


def formula_entries(functions: list[Function]) -> Iterator[str]:
    wrappers = {each.name: each.formula for each in functions if each.formula}
    yield C_START
    for header in "api/calls", "array/formula/numpy", "array/formula/parameter", "core/base/error":
        yield f'#include "{header}.h"'
    for name, wrapper in wrappers.items():
        yield f"\nstatic lw_status call_{name}(const formula_call *call, formula_value *out) {{"
        yield "    __attribute__((unused)) lw_device *device = call->device;"
        yield from (f"    {line}" for line in c_body(wrapper, "formula"))
        yield "}"

    yield "\nconst callable callables[] = {"
    yield from (f"    {formula_row(name, wrapper)}" for name, wrapper in wrappers.items())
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
        yield f"{head} -> {result.stub}: ..."
        return

    for capacity, gives in ("None = None", result.stub), ("int", result.counted_stub):
        yield "@overload"
        yield f"{re.sub('(?<=capacity: )[^,)]*', capacity, head)} -> {gives}: ..."


def stub(functions: list[Function]) -> Iterator[str]:
    handwritten = (ROOT / "bindings/python/handwritten.pyi").read_text()
    yield handwritten
    yield f"# {NOTICE}\n"
    for name, operands in read_builtins().items():
        if f"\ndef {name}(" not in handwritten:
            yield f"def {name}({': _Operand, '.join(operands)}: _Operand, /) -> Array: ..."
    for function in functions:
        if function.python:
            yield from stub_of(function.name, function.python)


def index(functions: list[Function]) -> Iterator[str]:
    headers = {
        name: path.name
        for path in (ROOT / "include/lanewise").glob("*.h")
        for name in re.findall(r"^LW_API .*?(\w+)\(", path.read_text(), re.MULTILINE)
    }
    rows = {name: (f"lw_{name}", "Elementwise.") for name in read_builtins()}
    rows |= {each.name: (each.c_name, each.doc) for each in functions if each.name[0] != "_"}

    yield INDEX_START
    for name, (c_name, doc) in sorted(rows.items()):
        sentence = re.split(r"(?<=\.) ", " ".join(doc.split()))[0]
        yield f"| `{name}` | [`{c_name}`](../include/lanewise/{headers[c_name]}) | {sentence} |"


if __name__ == "__main__":
    writers = {"python": python_wrappers, "stub": stub, "formula": formula_entries, "index": index}
    what, file = sys.argv[1:]
    Path(file).write_text("".join(f"{line}\n" for line in writers[what](read_table())))
