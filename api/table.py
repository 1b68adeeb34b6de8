"""Reads the table of array functions in functions/. CONTRIBUTING.md says what a row holds."""

from __future__ import annotations

import re
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Literal

from kinds import KINDS, RESULTS, Kind, Result

ROOT = Path(__file__).resolve().parents[1]
Language = Literal["python", "formula"]

OUTER_COMMA = re.compile(r",\s+(?![^()]*\))")
KIND = r"(?P<kind>\w+)(?:\((?P<of>.*)\))?"
PARAMETER = re.compile(
    r"(?P<star>\*?)(?P<variable>\w+)(?: as (?P<name>\w+))?(?P<dots>(?:\.\.\.)?)"
    rf"(?:: {KIND})?(?: ?= ?(?P<default>.*))?"
)


@dataclass(frozen=True)
class Parameter:
    name: str
    variable: str  # Its name in the row's call.
    kind_name: str
    of: str
    default: str | None
    gathers: bool  # It is a tuple of the remaining arguments, as `*arrays` is.
    spreads: bool  # Its entries may be given one by one, as in `x.reshape(2, 3)`.

    @property
    def kind(self) -> Kind:
        return KINDS[self.kind_name]

    def __str__(self) -> str:
        return "*" * self.gathers + self.name + (f"={self.default}" if self.default else "")

    def fill(self, template: str) -> str:
        """One of its kind's templates, as it is for this parameter."""
        initial = self.kind.none
        if self.default and self.default != "None":
            in_c = {"True": "1", "False": "0"}.get(self.default, self.default).replace("'", '"')
            initial = Template(self.kind.default).substitute(default=in_c)
        return Template(template).substitute(name=self.variable, of=self.of, initial=initial)


@dataclass(frozen=True)
class Wrapper:
    """A function as one language has it."""

    entries: list[Parameter | str]  # With "/" and "*" in their places.
    absent: list[Parameter]  # The other language's, which the call gets with their defaults.
    call: str
    result_name: str
    result_of: str
    namespace: str

    @property
    def result(self) -> Result:
        return RESULTS[self.result_name]

    @property
    def parameters(self) -> list[Parameter]:
        return [each for each in self.entries if isinstance(each, Parameter)]

    @property
    def signature(self) -> str:
        return ", ".join(map(str, self.entries))

    def fill(self, template: str) -> str:
        """One of its result's templates, as it is for this function."""
        first, *fields = self.result_of.split(", ")
        quoted = ", ".join(f'"{each}"' for each in fields)
        named = {"namespace": self.namespace, "type": first, "fields": quoted, "count": len(fields)}
        return Template(template).substitute(named, call=self.call, of=self.result_of)


@dataclass(frozen=True)
class Function:
    name: str  # With its namespace, as in `linalg.solve`.
    doc: str
    note: str
    c_name: str
    python: Wrapper | None
    formula: Wrapper | None
    cpp: Wrapper | None

    @property
    def namespace(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def identifier(self) -> str:
        return self.name.replace(".", "_")


def read_parameter(text: str, inherited: dict[str, Parameter]) -> Parameter:
    found = PARAMETER.fullmatch(text)
    if not found:
        raise ValueError(f"`{text}` is no parameter")

    variable = found["variable"]
    if found["kind"]:
        kind, of = found["kind"], found["of"] or ""
    else:
        kind, of = inherited[variable].kind_name, inherited[variable].of
    if kind not in KINDS:
        raise ValueError(f"`{kind}` is no kind of parameter")

    name, gathers, spreads = found["name"] or variable, bool(found["star"]), bool(found["dots"])
    return Parameter(name, variable, kind, of, found["default"], gathers, spreads)


def read_entries(text: str, inherited: dict[str, Parameter]) -> list[Parameter | str]:
    entries = OUTER_COMMA.split(" ".join(text.split())) if text else []
    return [each if each in ("/", "*") else read_parameter(each, inherited) for each in entries]


def by_variable(entries: list[Parameter | str]) -> dict[str, Parameter]:
    return {each.variable: each for each in entries if isinstance(each, Parameter)}


def read_function(name: str, row: dict[str, str]) -> Function:
    namespace, _, short_name = name.rpartition(".")
    c_name = row.get("c", f"lw_{short_name}")
    python = read_entries(row.get("takes", ""), {})
    formula = read_entries(row.get("formula takes", ""), by_variable(python)) or [
        each for each in python if (each == "*" if isinstance(each, str) else each.kind.formula)
    ]

    def wrapper(
        language: str, own: list[Parameter | str], other: list[Parameter | str]
    ) -> Wrapper | None:
        call = row.get(f"{language} call", row.get("call"))
        if not call:
            return None

        call = Template(" ".join(call.split())).substitute(name=short_name, c=c_name)
        needed = set(re.findall(r"\w+", call)) - set(by_variable(own))
        absent = [each for each in by_variable(other).values() if each.variable in needed]
        result, _, of = row.get(f"{language} gives", row.get("gives", "array")).partition("(")
        if result not in RESULTS:
            raise ValueError(f"`{result}` is no kind of result")
        return Wrapper(own, absent, call, result, of[:-1], namespace)

    in_python, in_formulas = wrapper("python", python, formula), wrapper("formula", formula, python)
    in_cpp = wrapper("cpp", python, formula) or in_python
    return Function(name, row["doc"], row.get("note", ""), c_name, in_python, in_formulas, in_cpp)


def read_table() -> list[Function]:
    parser = ConfigParser(delimiters=["="], interpolation=None)
    parser.read(sorted((ROOT / "api/functions").glob("*.ini")))

    rows: dict[str, dict[str, str]] = {}
    functions = []
    for name in parser.sections():
        try:
            model = rows[parser[name]["like"]] if "like" in parser[name] else {}
            rows[name] = {**model, **parser[name]}
            functions.append(read_function(name, rows[name]))
        except (KeyError, ValueError) as error:
            raise SystemExit(f"api/functions: the row [{name}] is wrong: {error!r}") from error
    return functions


def read_builtins() -> dict[str, list[str]]:
    """The parameters of each public row of the table of functions of elements."""
    text = (ROOT / "kernels/ir/builtins.h").read_text().partition("EACH_INTERNAL")[0]
    rows = re.findall(r"^ +ROW\((\w+), (\d)", text, re.MULTILINE)
    by_arity = {"1": ["x"], "2": ["x1", "x2"], "3": ["x1", "x2", "x3"]}
    return {name: by_arity[arity] for name, arity in rows} | {"where": ["condition", "x1", "x2"]}
