#!/usr/bin/env python3
"""Writes the loops of the built-in functions for one vector level: builtin_loops.py LEVEL FOLDER.

A loop is compiled for each level up to the last that makes it faster, and higher ones borrow that.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from number_types import (
    BOOL,
    COMPLEX,
    ELEMENTARY_FILES,
    FLOAT32,
    FLOAT64,
    FLOATS,
    INTEGERS,
    NUMBERS,
    PARTS,
    PREAMBLE,
    REALS,
    ROOT,
    SHORT_FLOATS,
    SIGNED,
    UNSIGNED,
    Number,
    cast,
    device_code,
    device_files,
)

LEVELS = ["baseline", "avx2", "avx512"]

# The types that each rule computes in, as array/primitives/builtin.c decides.
RULES = {
    "ANY_NUMBER TEST PART": NUMBERS,
    "ORDERED ORDER_TEST CLAMP": REALS,
    "NOT_BOOL BOOL_AS_INT8": INTEGERS + FLOATS + COMPLEX,
    "MODULAR": INTEGERS + FLOATS,
    "BITS": [BOOL, *INTEGERS],
    "SHIFT": INTEGERS,
    "ROUNDING FLOATING DIVISION": FLOATS + COMPLEX,
    "REAL_ROUNDING REAL_FLOATING FLOAT_TEST": FLOATS,
    "PAIR": [FLOAT32, FLOAT64],
    "LOGICAL": [BOOL],
    "CHOICE COPY": [],
}
COMPUTED_IN = {rule: dtypes for rules, dtypes in RULES.items() for rule in rules.split()}

# Of integers: these give the same bits with and without a sign, and those never vectorise.
SIGN_BLIND = """add subtract multiply negative positive square whole_power conj equal not_equal
    differs isnan isinf isfinite bitwise_and bitwise_or bitwise_xor bitwise_invert
    bitwise_left_shift"""
SERIAL = "floor_divide remainder pow"

# The other functions of complex numbers are too long and too rare to compile twice.
COMMON_COMPLEX = "add subtract multiply square abs exp"


@dataclass(frozen=True)
class Loop:
    name: str
    file: str
    last_level: str
    macro: str  # It defines the loop from its name and the arguments.
    arguments: tuple[str, ...]

    def is_compiled_for(self, level: str) -> bool:
        return LEVELS.index(level) <= LEVELS.index(self.last_level)

    def symbol(self, level: str) -> str:
        return f"loop_{self.name}_{level if self.is_compiled_for(level) else self.last_level}"

    def definition(self, level: str) -> str:
        return f"{self.macro}({self.symbol(level)}, {', '.join(self.arguments)})\n"


def without_sign(dtype: Number) -> Number:
    return UNSIGNED[SIGNED.index(dtype)] if dtype in SIGNED else dtype


@cache
def defined_names(dtype: Number) -> set[str]:
    files = [*device_files(dtype), *(ELEMENTARY_FILES if dtype in (FLOAT32, FLOAT64) else [])]
    text = "".join((ROOT / file).read_text() for file in files)
    return set(re.findall(r"NAME\((\w+)\)", text))


def result_of(rule: str, dtype: Number) -> Number:
    if rule.endswith("TEST"):
        return BOOL
    if rule == "PAIR":
        return next(whole for whole, part in PARTS.items() if part == dtype)
    return PARTS.get(dtype, dtype) if rule == "PART" else dtype


def place_of(function: str, dtype: Number) -> tuple[str, str]:
    """A built-in's file and its last level."""
    if dtype in (FLOAT32, FLOAT64):
        return dtype.name, "avx512"
    if dtype in COMPLEX and function in COMMON_COMPLEX.split():
        return "others", "avx2"
    if dtype in COMPLEX + SHORT_FLOATS or function in SERIAL.split():
        return "others", "baseline"
    return "integers", "avx512" if dtype.size >= 4 else "avx2"


def builtin_loop(function: str, arity: int, rule: str, dtype: Number) -> Loop:
    if function in SIGN_BLIND.split():
        dtype = without_sign(dtype)

    name = f"{function}_{dtype.name}"
    result = result_of(rule, dtype)
    if dtype in SHORT_FLOATS and function not in defined_names(dtype):
        constants = f"BUILTIN_{function}", dtype.constant, result.constant
        return Loop(name, "table", "baseline", "WIDENED_LOOP", constants)

    inputs = ", ".join(f"ELEMENT({dtype.c_name}, {k})" for k in range(arity))
    if f"{function}_is_rare" in defined_names(dtype):
        calls = [f"lw_{function}{way}_{dtype.name}({inputs})" for way in ("_usual", "_is_rare", "")]
        arguments = dtype.c_name, str(arity), *calls
        return Loop(name, *place_of(function, dtype), "LOOP_WITH_RARE_CASES", arguments)

    value = f"{{{inputs}}}" if rule == "PAIR" else f"lw_{name}({inputs})"
    return Loop(name, *place_of(function, dtype), "LOOP", (result.c_name, value))


def cast_loop(source: Number, target: Number) -> Loop:
    if source == target and source.size <= 8:
        source = target = next(each for each in UNSIGNED if each.size == source.size)
    if source == BOOL:
        source = UNSIGNED[0]
    if source in INTEGERS and target in [BOOL, *INTEGERS]:
        source = without_sign(source) if target.size <= source.size else source
        target = without_sign(target)

    both = {source, target}
    if both & set(COMPLEX) or (both & set(SHORT_FLOATS) and FLOAT32 not in both):
        place = "others", "baseline"
    else:
        place = "casts", "avx512" if min(source.size, target.size) >= 4 else "avx2"
    value = cast(source, target, f"ELEMENT({source.c_name}, 0)")
    return Loop(f"{source.name}_to_{target.name}", *place, "LOOP", (target.c_name, value))


def table_entries() -> Iterator[tuple[str, Loop]]:
    """Each loop, after its designator in a loop_table."""
    rows = re.findall(r"ROW\((\w+), (\d), (\w+)\)", (ROOT / "kernels/ir/builtins.h").read_text())
    for function, arity, rule in rows:
        # The parts of a real array are views.
        for dtype in COMPLEX if function in ("real", "imag") else COMPUTED_IN[rule]:
            loop = builtin_loop(function, int(arity), rule, dtype)
            yield f"builtins[BUILTIN_{function}][{dtype.constant}]", loop

    for source in NUMBERS:
        for target in [BOOL, *COMPLEX] if source in COMPLEX else NUMBERS:
            yield f"casts[{source.constant}][{target.constant}]", cast_loop(source, target)


def files_of(level: str) -> dict[str, str]:
    entries = dict(table_entries())
    loops = dict.fromkeys(entries.values())

    start = PREAMBLE + "".join(map(device_code, NUMBERS))
    files = dict.fromkeys(["float32", "float64", "integers", "casts", "others"], start)
    files["table"] = (
        '#include "kernels/cpu/loops/table.h"\n#include "kernels/cpu/loops/widened.h"\n'
        + "".join(f"element_loop {loop.symbol(level)};\n" for loop in loops)
        + f"const loop_table loops_{level} = {{\n"
        + "".join(f"    .{where} = {loop.symbol(level)},\n" for where, loop in entries.items())
        + "};\n"
    )
    for loop in loops:
        if loop.is_compiled_for(level):
            files[loop.file] += loop.definition(level)
    return files


def main(level: str, folder: Path) -> None:
    for name, text in files_of(level).items():
        # An unchanged file is not compiled again.
        path = folder / f"{name}_{level}.c"
        if not path.exists() or path.read_text() != text:
            path.write_text(text)

    files = [*ELEMENTARY_FILES, *(file for each in NUMBERS for file in device_files(each))]
    read = {str(ROOT / file).replace(" ", "\\ ") for file in files}
    (folder / f"{level}.d").write_text(f"{folder}/float32_{level}.c: {' '.join(sorted(read))}\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
