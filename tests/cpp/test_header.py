#!/usr/bin/env python3
"""lanewise.hpp has each function of docs/functions.md, and no compiler warns of anything in it.

Usage: test_header.py FOLDER_OF_GENERATED_HEADERS
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ROOT / "include", ROOT / "bindings/cpp", ROOT / "tests/cpp", sys.argv[1]
STRICT = ["-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror"]

# Spellings for formulas alone.
NOT_IN_CPP = {"array", "len", "unique"}


def complaints(compiler: str, standard: str, source: str, *flags: str) -> str:
    command = [compiler, f"-std={standard}", *STRICT, *flags, *(f"-I{each}" for each in FOLDERS)]
    done = subprocess.run([*command, "-xc++", "-"], input=source, capture_output=True, text=True)
    return done.stderr or ("it failed" if done.returncode else "")


def cpp_has_each_function() -> None:
    index = (ROOT / "docs/functions.md").read_text()
    names = set(re.findall(r"^\| `([\w.]+)` \|", index, re.MULTILINE)) - NOT_IN_CPP
    assert {"add", "sum", "linalg.solve"} <= names

    uses = "".join(f"{{ using lanewise::{name.replace('.', '::')}; }}\n" for name in names)
    source = f"#include <lanewise/lanewise.hpp>\nvoid has_all() {{\n{uses}}}\n"
    assert not (text := complaints("g++", "c++20", source)), text


def its_templates_compile_without_warnings() -> None:
    """The build has compiled them as C++17, usually with g++."""
    source = '#include "arrays.cpp"\n'
    for compiler, standard in ("g++", "c++20"), ("clang++", "c++17"), ("clang++", "c++20"):
        assert not (text := complaints(compiler, standard, source)), text


def an_earlier_standard_is_told_what_to_do() -> None:
    source = "#include <lanewise/lanewise.hpp>\n"
    assert "compile with -std=c++17" in complaints("g++", "c++14", source, "-Wfatal-errors")


for test in (
    cpp_has_each_function,
    its_templates_compile_without_warnings,
    an_earlier_standard_is_told_what_to_do,
):
    print(f"[ RUN      ] {test.__name__}", flush=True)
    test()
    print(f"[       OK ] {test.__name__}", flush=True)
