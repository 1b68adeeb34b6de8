"""What this tree offers, as the lines of api.txt. Each starts with the part that it is about."""

import inspect
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType, WrapperDescriptorType
from typing import Any

from headers import INCLUDE_FOLDERS, ROOT, Header, Struct

COMPILER = shlex.split(os.environ.get("CC", "cc"))

# These serve tests and tuning, and may change with any release.
UNPROMISED_VARIABLES = {
    "LANEWISE_CAPABILITIES",
    "LANEWISE_TUNING",
    "LANEWISE_CPU_TUNING",
    "LANEWISE_SORT_TUNING",
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def include_flags(scratch: Path) -> list[str]:
    """lanewise/mpi.h needs one type of MPI's, so a stand-in lets it be read on any machine."""
    (scratch / "mpi.h").write_text("typedef int MPI_Comm;\n")
    return [f"-I{folder}" for folder in (scratch, *INCLUDE_FOLDERS)]


# Headers


def measure(headers: list[Header], scratch: Path) -> dict[str, int]:
    """Asks the compiler for each constant, each struct's size, and where each field lies."""
    questions = {name: name for header in headers for name in header.constants}
    for struct in (struct for header in headers for struct in header.structs):
        questions[struct.name] = f"sizeof({struct.name})"
        for field in struct.fields:
            offset = questions[f"{struct.name}.{field}"] = f"offsetof({struct.name}, {field})"
            questions[f"end of {struct.name}"] = f"{offset} + sizeof((({struct.name} *)0)->{field})"

    includes = ["stddef.h", "stdio.h", *(f"lanewise/{header.name}" for header in headers)]
    (scratch / "measure.c").write_text(
        "".join(f"#include <{name}>\n" for name in includes)
        + "int main(void) {\n"
        + "".join(f'printf("%lld\\n", (long long)({each}));\n' for each in questions.values())
        + "}\n"
    )
    output_of(*COMPILER, *include_flags(scratch), scratch / "measure.c", "-o", scratch / "measure")
    return dict(zip(questions, map(int, output_of(scratch / "measure").split()), strict=True))


def _struct_facts(struct: Struct, numbers: dict[str, int]) -> Iterator[str]:
    growth = "and may grow" if struct.grows else "for ever"
    yield f"layout {struct.name} has {numbers[struct.name]} bytes {growth}"
    for name, declaration in struct.fields.items():
        yield f"field {struct.name} at {numbers[f'{struct.name}.{name}']}: {declaration}"


def header_lines(header: Header, numbers: dict[str, int]) -> list[str]:
    facts = [
        *(f"includes {name}" for name in re.findall(r"#include <lanewise/(.*)>", header.text)),
        *header.macros,
        *header.typedefs,
        *(f"constant {name} = {numbers[name]}" for name in header.constants),
        *(fact for struct in header.structs for fact in _struct_facts(struct, numbers)),
        *(f"function {function.prototype}" for function in header.functions),
        *(f"LW_AUTO takes {name}" for name in header.auto_types),
        *(f"{function} knows {name}" for function, name in header.names_by_function()),
    ]
    return [f"{header.name}: {fact}" for fact in facts]


# Binaries


def part_name(binary: Path) -> str:
    return binary.name.partition(".")[0]


def exports(binary: Path) -> set[str]:
    """Without what the linker, a sanitizer or gcov adds."""
    names = output_of("nm", "--dynamic", "--defined-only", "--format=posix", binary).splitlines()
    return {line.split()[0] for line in names if not line.startswith(("_", "mangle_path "))}


def binary_lines(binary: Path) -> list[str]:
    """A library's symbols are the functions of its headers, which a test of their own sees to."""
    if binary.name.startswith("lib"):
        soname = re.findall(r"SONAME.*\[(.*)\]", output_of("readelf", "--dynamic", binary))[0]
        return [f"{part_name(binary)}: soname {soname}"]
    return [f"{part_name(binary)}: exports {name}" for name in sorted(exports(binary))]


def environment_lines() -> list[str]:
    layers = ("core", "kernels", "array", "backends")
    texts = (path.read_text() for layer in layers for path in (ROOT / layer).rglob("*.c"))
    names = {name for text in texts for name in re.findall(r'"(LANEWISE_[A-Z_]+)"', text)}
    return [f"environment: {name}" for name in sorted(names - UNPROMISED_VARIABLES)]


# Python


def _is_public(name: str, given: Any) -> bool:
    """Leaves out the special names that Python adds by itself, which vary with its version."""
    if not name.endswith("__"):
        return not name.startswith("_")
    if callable(given):
        return not name.startswith(("__init__", "__new__", "__annotate", "__class"))
    return bool(re.search("array|numpy|version", name))


def _parameters(function: Any) -> str:
    """Without annotations. A slot's are Python's own."""
    if isinstance(function, WrapperDescriptorType):
        return ""

    given = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return str(inspect.Signature(bare))


def _class_facts(name: str, given: type) -> Iterator[str]:
    if issubclass(given, tuple):
        yield f"tuple {name}({', '.join(given._fields)})"  # type: ignore[attr-defined]
        return
    if issubclass(given, Exception):
        yield f"exception {name} is a {given.__bases__[0].__name__}"
        return

    yield f"class {name}{_parameters(given) if given.__text_signature__ else ''}"
    members = {member for base in given.__mro__[:-1] for member in vars(base)}
    for member in sorted(members):
        if _is_public(member, getattr(given, member)):
            yield from _facts(f"{name}.{member}", getattr(given, member))


def _facts(name: str, given: Any) -> Iterator[str]:
    if isinstance(given, type):
        yield from _class_facts(name, given)
    elif callable(given):
        yield f"def {name}{_parameters(given)}"
    else:
        yield f"attribute {name}"


def python_lines(package: ModuleType) -> list[str]:
    public = (each for each in sorted(vars(package).items()) if _is_public(*each))
    return [f"python: {fact}" for each in public for fact in _facts(*each)]
