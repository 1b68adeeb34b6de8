"""Writes the functions of <lanewise/lanewise.hpp>.

Each has Python's parameters in Python's order, except that those without a default come first.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from cpp_kinds import ARRAY, GIVINGS, PASSINGS
from table import ROOT, Function, Parameter, Wrapper, read_builtins

START = """// Generated from api/functions by api/generate.py, as a part of lanewise.hpp.
#ifndef LANEWISE_CPP_{name}_HPP
#define LANEWISE_CPP_{name}_HPP

{includes}

// The table is written as C, and its parameters may be named like types or functions.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
"""

END = "#pragma GCC diagnostic pop\n#endif"
INCLUDES = {
    "calls": ["lanewise/cpp/literals.hpp", "math.h", "stdio.h", "string.h"],
    "functions": ["lanewise/cpp/arguments.hpp", "lanewise/cpp/function.hpp"],
}

# A call of one of C's macros, with arguments whose brackets nest up to two deep.
ARGUMENTS = r"\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)"


def options(found: re.Match[str]) -> str:
    struct, *fields = re.split(r",\s+\.(\w+) = ", found[1])
    named = zip(fields[::2], fields[1::2], strict=True)
    return f"literal<{struct}>()" + "".join(f".with(&{struct}::{n}, {v})" for n, v in named)


def translated(code: str) -> str:
    """C++17 lacks the compound literals that these macros are."""
    code = re.sub(f"LW_OPTIONS{ARGUMENTS}", options, code)
    return re.sub(f"LW_ARRAYS{ARGUMENTS}", r"count_of(\1), list_of(\1).data()", code)


def helpers() -> Iterator[str]:
    """What the rows call. A macro becomes a lambda, so that it stays in the namespace."""

    def as_lambda(found: re.Match[str]) -> str:
        parameters = ", ".join(f"auto {name}" for name in found[2].split(", "))
        return f"inline constexpr auto {found[1]} = []({parameters}) {{ return {found[3]}; }};"

    for name in "arguments", "routine_calls", "calls":
        code = re.sub(r"\s*\\\n\s*", " ", (ROOT / f"api/{name}.h").read_text())
        code = re.sub(r"^#define (\w+)\((.*?)\) (.*)", as_lambda, code, flags=re.MULTILINE)
        code = re.sub(r"^(#|//).*\n", "", code, flags=re.MULTILINE)
        yield translated(code.replace("static inline", "inline")).strip() + "\n"


def default_of(parameter: Parameter) -> str | None:
    """An array whose default is a number is left out for it, as it is in C."""
    default = parameter.default
    if parameter.gathers and parameter.kind_name == "operands":
        return "{}"
    if default == "None" and parameter.kind_name == "flag":
        return "false"
    if default == "None" or (default and PASSINGS[parameter.kind_name] is ARRAY):
        return "{}"
    return default and {"True": "true", "False": "false"}.get(default, default).replace("'", '"')


def type_of(parameter: Parameter) -> str:
    passing = PASSINGS[parameter.kind_name]
    name = passing.or_none if parameter.default == "None" and passing.or_none else passing.type
    return name if name.endswith("&") else f"{name} "


def parameters_of(wrapper: Wrapper) -> list[tuple[str, str, str | None]]:
    """The type, the name and the default of each."""
    taken = (each for each in wrapper.parameters if each.kind_name != "ignored")
    listed = [(type_of(each), each.variable, default_of(each)) for each in taken]
    if GIVINGS[wrapper.result_name].counts:
        listed.append(("array *", "count", "nullptr"))
    return sorted(listed, key=lambda each: each[2] is not None)


def code_for(parameter: Parameter, template: str) -> str:
    return parameter.fill(template.replace("$lend", "get()" if parameter.default else "require()"))


def body(wrapper: Wrapper) -> Iterator[str]:
    taken = [each for each in wrapper.parameters if each.kind_name != "ignored"]
    for each in taken:
        yield code_for(each, PASSINGS[each.kind_name].declare)
    for each in wrapper.absent:
        yield f"{type_of(each)}given_{each.variable} = {default_of(each)};"
        yield code_for(each, PASSINGS[each.kind_name].declare)

    # Other parameters may depend on the dtype of an operator.
    for each in sorted(taken, key=lambda each: each.kind_name != "operator"):
        if finish := PASSINGS[each.kind_name].finish:
            yield code_for(each, finish)
    yield translated(wrapper.fill(GIVINGS[wrapper.result_name].code))


def hidden(function: Function, wrapper: Wrapper) -> Iterator[str]:
    """Makes the call where the helpers' names are not hidden by those of the public functions."""
    parameters = ", ".join(f"{type}given_{name}" for type, name, _ in parameters_of(wrapper))
    result = wrapper.fill(GIVINGS[wrapper.result_name].type)
    if wrapper.result_name == "named" and function.namespace:
        yield f"using {function.namespace}::{result};"
    yield f"inline {result} call_{function.identifier}({parameters}) {{"
    yield from (f"    {line}" for line in body(wrapper))
    yield "}\n"


def public(function: Function, wrapper: Wrapper) -> Iterator[str]:
    listed = parameters_of(wrapper)
    parameters = [
        f"{type}{name}" + (f" = {given}" if given else "") for type, name, given in listed
    ]
    if any(name == "array" for _, name, _ in listed):
        parameters = [each.replace("const array", "const lanewise::array") for each in parameters]

    text = f"{function.doc} {function.note}"
    yield from textwrap.wrap(text, 100, initial_indent="// ", subsequent_indent="// ")
    result = wrapper.fill(GIVINGS[wrapper.result_name].type)
    yield f"inline {result} {function.short_name}({', '.join(parameters)}) {{"
    yield f"    return detail::call_{function.identifier}({', '.join(n for _, n, _ in listed)});"
    yield "}\n"


def named_results(wrappers: list[Wrapper]) -> Iterator[str]:
    for named in sorted({each.result_of for each in wrappers if each.result_name == "named"}):
        name, *fields = named.split(", ")
        yield f"struct {name} {{\n    array {', '.join(fields)};\n}};\n"


def builtins() -> Iterator[str]:
    for name, operands in read_builtins().items():
        yield f"inline array {name}({', '.join(f'const array &{each}' for each in operands)}) {{"
        handles = ", ".join(f"{each}.require()" for each in operands)
        yield f"    return array::adopt(lw_{name}({handles}));\n}}\n"


def in_namespace(name: str, lines: list[str]) -> Iterator[str]:
    yield from (f"namespace {name} {{\n", *lines, f"}} // namespace {name}\n")


def wrappers(functions: list[Function], space: str) -> Iterator[str]:
    public_ones = (each for each in functions if not each.short_name.startswith("_"))
    rows = [(each, each.cpp) for each in public_ones if each.cpp and each.namespace == space]
    outer = f"lanewise::{space}" if space else "lanewise"

    yield from in_namespace(outer, [*named_results([wrapper for _, wrapper in rows])])
    yield from in_namespace("lanewise::detail", [line for row in rows for line in hidden(*row)])
    yield from in_namespace(outer, [line for row in rows for line in public(*row)])


def cpp_header(functions: list[Function], name: str) -> Iterator[str]:
    includes = "\n".join(f"#include <{each}>" for each in INCLUDES[name])
    yield START.format(name=name.upper(), includes=includes)
    if name == "calls":
        yield from in_namespace("lanewise::detail", [*helpers()])
    else:
        yield from in_namespace("lanewise", [*builtins()])
        for space in sorted({function.namespace for function in functions}):
            yield from wrappers(functions, space)
    yield END
