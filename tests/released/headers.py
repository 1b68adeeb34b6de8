"""Reads the declarations of the public headers, which keep to a few plain forms."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE_FOLDERS = (ROOT / "include", ROOT / "distributed/include")


@dataclass
class Function:
    name: str
    result: str
    parameters: list[tuple[str, str]]  # The type and the name of each.
    prototype: str


@dataclass
class Struct:
    name: str
    fields: dict[str, str]  # The declaration of each, by name.

    @property
    def grows(self) -> bool:
        return next(iter(self.fields)) == "size"


class Header:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.text = path.read_text()
        self.macros: list[str] = []
        self.typedefs: list[str] = []
        self.constants: list[str] = []
        self.structs: list[Struct] = []
        self.functions: list[Function] = []

        code = re.sub(r"//.*", "", self.text).replace("\\\n", " ")
        self.macros += map(_on_one_line, re.findall(r"^#define LW_\w+\(.*", code, re.MULTILINE))
        self.auto_types = re.findall(r"^LW_DEFINE_AUTO\((\w+)\)", code, re.MULTILINE)

        code = re.sub(r"^(#|LW_DEFINE_AUTO).*|^static inline [^}]*}", "", code, flags=re.MULTILINE)
        for declaration in re.findall(r"((?:[^;{]|\{[^}]*\})+);", code):
            self._read(_on_one_line(declaration))

    def _read(self, declaration: str) -> None:
        if declaration.startswith("LW_API "):
            self.functions.append(_function(declaration.removeprefix("LW_API ")))
        elif declaration.startswith("enum {"):
            self.constants += re.findall(r"(\w+) =", declaration)
        elif found := re.fullmatch(r"typedef struct (\w+) \{(.*); \} \1", declaration):
            self.structs.append(Struct(found[1], _fields(found[2])))
        elif re.fullmatch(r"(typedef|struct) [^{]+", declaration):
            self.typedefs.append(declaration)
        else:
            raise ValueError(f"{self.name} has a declaration of a new form: {declaration}")

    def names_by_function(self) -> list[tuple[str, str]]:
        """The quoted names of each table that stands in the comment of a function."""
        tables = re.findall(r'((?://   ".*\n)+)LW_API \w+ (\w+)', self.text)
        return [(call, name) for rows, call in tables for name in re.findall(r'"\w+"', rows)]


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _split_name(declaration: str) -> tuple[str, str]:
    name = re.findall(r"\w+", declaration)[-1]
    return declaration.removesuffix(name).strip(), name


def _function(prototype: str) -> Function:
    start, _, inside = prototype.removesuffix(")").partition("(")
    result, name = _split_name(start)
    parameters = [] if inside == "void" else [_split_name(each) for each in inside.split(", ")]
    return Function(name, result, parameters, prototype)


def _fields(body: str) -> dict[str, str]:
    fields = {}
    for declaration in body.strip().split("; "):
        if slot := re.search(r"\(\*(\w+)\)", declaration):
            fields[slot[1]] = declaration
            continue

        first, *others = declaration.split(", ")
        item, name = _split_name(first.partition("[")[0])
        fields |= {name: first} | {other: f"{item} {other}" for other in others}
    return fields


def read_headers() -> list[Header]:
    paths = (path for folder in INCLUDE_FOLDERS for path in sorted(folder.glob("lanewise/*.h")))
    return [Header(path) for path in paths]
