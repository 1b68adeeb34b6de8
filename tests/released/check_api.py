#!/usr/bin/env python3
"""Compares the API of this tree with that of the latest release or, with --update, records it."""

import argparse
import importlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import promises
import surface
from headers import Header, read_headers

# The parts of the list that a build may leave out.
OPTIONAL_PART = re.compile(r"python|liblanewise-mpi|lanewise-\w+")

DIALECTS = (("c", "c99"), ("c", "c11"), ("c++", "c++11"))


def wrong_exports(headers: list[Header], library: Path) -> list[str]:
    is_mpi = surface.part_name(library) == "liblanewise-mpi"
    own = (header for header in headers if (header.name == "mpi.h") == is_mpi)
    declared = {function.name for header in own for function in header.functions}
    declared.discard("lw_plugin_init")

    exported = surface.exports(library)
    return [
        *(f"{library.name} lacks {name}" for name in sorted(declared - exported)),
        *(f"{library.name} exports the undeclared {name}" for name in sorted(exported - declared)),
    ]


def padded_structs(headers: list[Header], numbers: dict[str, int]) -> list[str]:
    """A field that was appended into padding would leave the size as it is."""
    growing = (struct.name for header in headers for struct in header.structs if struct.grows)
    padded = (name for name in growing if numbers[name] != numbers[f"end of {name}"])
    return [f"{name} ends in padding: add a field that fills it" for name in padded]


def knows(language: str) -> bool:
    command = [*surface.COMPILER, "-fsyntax-only", "-x", language, os.devnull]
    return subprocess.run(command, capture_output=True).returncode == 0


def compile_each_alone(headers: list[Header], scratch: Path) -> None:
    sources = [scratch / f"{header.name}.c" for header in headers]
    for header, source in zip(headers, sources, strict=True):
        source.write_text(f"#include <lanewise/{header.name}>\n")

    strict = ["-fsyntax-only", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    for language, standard in DIALECTS:
        if not knows(language):
            print(f"Skipped: the headers as {standard}, which this compiler lacks")
            continue

        flags = [*strict, *surface.include_flags(scratch), f"-std={standard}", "-x", language]
        surface.output_of(*surface.COMPILER, *flags, *sources)


def compare(present: list[str]) -> list[str]:
    promised = promises.read()
    absent = set(map(promises.part_of, promised)) - set(map(promises.part_of, present))
    unbuilt = sorted(filter(OPTIONAL_PART.fullmatch, absent))
    if unbuilt:
        print(f"Not built, and so not compared: {', '.join(unbuilt)}")
    promised = [line for line in promised if promises.part_of(line) not in unbuilt]

    broken = promises.broken(promised, present)
    unannounced = promises.unannounced(broken, promises.CHANGELOG.read_text())
    return [
        f"changed or gone, with no upgrade step in CHANGELOG.md: {line}" for line in unannounced
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true")
    parser.add_argument("--python", metavar="FOLDER", help="where the Python package is")
    parser.add_argument("binaries", nargs="+", type=Path, help="the libraries and the plugins")
    given = parser.parse_args()

    headers = read_headers()
    with tempfile.TemporaryDirectory() as scratch:
        compile_each_alone(headers, Path(scratch))
        numbers = surface.measure(headers, Path(scratch))

    faults = padded_structs(headers, numbers)
    present = [line for header in headers for line in surface.header_lines(header, numbers)]
    for binary in given.binaries:
        faults += wrong_exports(headers, binary) if binary.name.startswith("lib") else []
        present += surface.binary_lines(binary)
    present += surface.environment_lines()
    if given.python:
        sys.path.insert(0, given.python)
        present += surface.python_lines(importlib.import_module("lanewise"))

    faults += compare(present)
    if given.update and not faults:
        promises.write(present)
    print("\n".join(faults) or "The tree keeps the API of the latest release.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
