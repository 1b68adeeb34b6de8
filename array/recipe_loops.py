#!/usr/bin/env python3
"""Writes the loops of the library's own snippets for one vector level: recipe_loops.py LEVEL FILE.

`recipes` lists each with all the aliases that its callers give it. tests/array/test_recipes.c fails
if one is missing.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from builtin_loops import LEVELS, Loop
from number_types import (
    BOOL,
    COMPLEX,
    FLOAT32,
    FLOAT64,
    INTEGERS,
    PREAMBLE,
    ROOT,
    SIGNED,
    UNSIGNED,
    Number,
    with_macros,
)

INT32, INT64 = PLACES = SIGNED[2:]
UINT32, UINT64 = UNSIGNED[2:]

DEFINITION = re.compile(r"^(?:static )?((\w+) (\w+)\(([^{;]*)\)) \{", re.MULTILINE)
TYPEDEF = re.compile(r"^\} (\w+);", re.MULTILINE)
ENUM = re.compile(r"^enum \{([^}]*)\}", re.MULTILINE)
ITEMS = re.compile(r"lw_items\((\w+)\)")


@dataclass(frozen=True)
class Recipe:
    file: str
    functions: str
    aliases: dict[str, Number | str]  # The numbers in the caller's order, and the structs' members.
    last_level: str = LEVELS[-1]
    preface: str = ""  # A file that comes first.


def float_recipes(real: Number, whole: Number, word: Number, rank: Number) -> Iterator[Recipe]:
    draws = "uniform normal" + " coarse_uniform" * (real == FLOAT32)
    yield Recipe(f"ops/random/draw_{real.name}", draws, {"T": real})
    yield Recipe("ops/numerical/interp", "interpolated", {"T": real}, "avx2")
    steps = "spare_angle root_of_unity combine_terms"
    yield Recipe("ops/fft/stockham", steps, {"T": real, "C": whole}, "baseline")
    yield Recipe("ops/sets/even_bin", "even_bin", {"T": real}, "baseline")
    yield Recipe("ops/sets/even_edge", "even_edge", {"T": real}, "baseline")
    yield Recipe("ops/sort/float_rank", "rank_of", {"T": real, "R": rank})
    yield Recipe(
        "ops/statistics/moments",
        "moments_of moments_if merge squares_of corrected",
        {"T": real, "moments": "T pivot, offset, squares, count;"},
    )
    roundings = "as_it_is rounded_down rounded_up to_nearest to_nearest_from_one"
    blends = "halfway up_or_halfway between mean_of_two"
    yield Recipe("ops/statistics/quantiles", f"{roundings} {blends}", {"T": real}, "avx2")

    for exponent in PLACES if real == FLOAT32 else [INT64]:
        aliases: dict[str, Number | str] = {"T": real, "C": whole, "word": word, "wide": exponent}
        aliases["scaled"] = "T fraction; wide exponent;"
        aliases["scaled_complex"] = "C fraction; wide exponent;"
        of_complex = "scale_complex multiply_complex unscale_complex"
        yield Recipe("primitives/scaled", "scale multiply unscale", aliases, "avx2")
        yield Recipe("primitives/scaled", of_complex, aliases, "baseline")


def place_recipes(place: Number) -> Iterator[Recipe]:
    tests = "is_place is_masked_place place_of_rank place_if_beyond"
    yield Recipe("primitives/places", tests, {"I": place, "P": place}, "avx2")
    for index in [INT64, UINT64] if place == INT64 else [INT32, UINT32, INT64, UINT64]:
        aliases: dict[str, Number | str] = {"I": index, "P": place}
        yield Recipe("primitives/places", "place_of masked_place_of", aliases, "avx2")

    yield Recipe("ops/indexing/indices", "further partitioned unravelled", {"P": place}, "avx2")
    yield Recipe("ops/shapes/roll", "rolled_place", {"I": place}, "avx2")
    yield Recipe("ops/statistics/extremes", "winner", {"R": place, "candidate": "R rank, index;"})
    for element in [BOOL, *INTEGERS, FLOAT32, FLOAT64]:
        yield Recipe("ops/sets/bisect", "bisect", {"T": element, "P": place}, "baseline")


def packed(field: str, count: int) -> str:
    return f"{field} {', '.join(f'field{i}' for i in range(count))};"


def matrix_recipes(entry: Number, real: Number) -> Iterator[Recipe]:
    def recipe(file: str, functions: str, **structs: str) -> Recipe:
        aliases: dict[str, Number | str] = {"T": entry, "R": real, **structs}
        return Recipe(f"ops/linalg/{file}", functions, aliases, "baseline", "ops/linalg/entries")

    yield recipe("flaws", "unless_flawed")
    steps = "span_of_two span_of_both ends_of_whole ends_of_halves"
    span, ends, halves = packed("T", 10), packed("T", 4), packed("ends", 2)
    yield recipe("tridiagonal", steps, span=span, ends=ends, halves=halves)
    for order in range(1, 9):
        vector, matrix = packed("T", order), packed("vector", order)
        eliminations = "signed_pivots solution inverse cholesky_factor"
        yield recipe("small_matrices", eliminations, vector=vector, matrix=matrix)


def recipes() -> Iterator[Recipe]:
    yield Recipe("ops/create/ramp", "fixed_ramp", {}, "baseline")
    yield Recipe("ops/random/draw_integers", "narrow_bits wide_bits integer", {})
    yield Recipe("ops/random/shuffle", "sorted_word", {"T": UINT64})
    yield Recipe("ops/random/shuffle", "untied", {"T": UINT64}, "baseline")
    yield Recipe("ops/shapes/repeat", "add_lengths first_copy", {"T": INT64}, "avx2")
    for count in INTEGERS:
        yield Recipe("ops/shapes/repeat", "length_of", {"T": count}, "baseline")

    yield from float_recipes(FLOAT32, COMPLEX[0], UINT32, INT32)
    yield from float_recipes(FLOAT64, COMPLEX[1], UINT64, INT64)
    for entry, real in zip([FLOAT32, FLOAT64, *COMPLEX], [FLOAT32, FLOAT64] * 2, strict=True):
        yield from matrix_recipes(entry, real)
    for place in PLACES:
        yield from place_recipes(place)


def random_code(real: Number) -> str:
    """As kernels/source/snippet/extras.c has it."""
    is_single = real == FLOAT32
    macros = {
        "T": real.c_name,
        "NAME(function)": f"lw_##function##_{real.name}",
        "LITERAL(number)": "number##f" if is_single else "number",
        "U": f"uint{8 * real.size}_t",
        "S": f"int{8 * real.size}_t",
        "FRACTION_BITS": "23" if is_single else "52",
    }
    return (
        with_macros(macros, '#include "kernels/source/device/box_muller.h"\n')
        + f'#include "kernels/source/device/random_{real.name}.h"\n'
    )


START = f"""{PREAMBLE}
#include "array/recipe_loops.h"
#include "kernels/source/device/items.h"
#include "kernels/source/device/random.h"
{random_code(FLOAT32)}{random_code(FLOAT64)}
#define INFINITY LW_INFINITY
#define NAN LW_NAN
#define lw_items(T) items

// Unrolling would make the many small matrices take four times as long to build.
#undef lw_unrolled
#define lw_unrolled(i, first, end) _Pragma("GCC unroll 1") for (int32_t i = first; i < (end); i++)
"""


def argument(parameter: str, k: int) -> str:
    spelled = parameter.split()[0]
    if spelled.startswith("lw_items"):
        return f"WHOLE(items, {k})"
    return f"ELEMENT({'uint8_t' if spelled == 'bool' else spelled}, {k})"


def instance(recipe: Recipe, number: int, level: str) -> tuple[str, dict[str, Loop]]:
    """The recipe's code, under names of its own, and its loops by their keys."""
    paths = [f"array/{file}.kernel" for file in (recipe.preface, recipe.file) if file]
    text = "".join((ROOT / path).read_text() for path in paths)
    definitions = DEFINITION.findall(text)
    numbers = [each.name for each in recipe.aliases.values() if isinstance(each, Number)]
    structs = [each for each in recipe.aliases.values() if isinstance(each, str)]
    field_counts = [str(each.count(",") + each.count(";")) for each in structs]

    code = ""
    for name, meaning in recipe.aliases.items():
        spelled = meaning.c_name if isinstance(meaning, Number) else f"struct {{ {meaning} }}"
        code += f"typedef {'bool' if meaning == BOOL else spelled} {name};\n"
    if whole := ITEMS.search(text):
        members = f"const {whole[1]} *lw_first; int64_t lw_count; lw_fault_flag lw_flag;"
        code += f"typedef struct {{ {members} }} items;\n"
    code += DEFINITION.sub(r"LW_FUNCTION \1 {", text)

    loops = {}
    for _, result, name, parameters in definitions:
        if name in recipe.functions.split():
            arguments = ", ".join(argument(each, k) for k, each in enumerate(parameters.split(",")))
            value = result, f"{name}({arguments})"
            loop = Loop(f"recipe_{number}_{name}", paths[-1], recipe.last_level, "LOOP", value)
            loops[" ".join([name, *numbers, *field_counts])] = loop
            code += loop.definition(level) if loop.is_compiled_for(level) else ""

    names = ["items", *recipe.aliases, *TYPEDEF.findall(text), *(each[2] for each in definitions)]
    names += [each.split()[0] for found in ENUM.findall(text) for each in found.split(",")]
    is_needed = any(loop.is_compiled_for(level) for loop in loops.values())
    return with_macros({name: f"{name}_{number}" for name in names}, code) * is_needed, loops


def source(level: str) -> str:
    code = START
    loops: dict[str, Loop] = {}
    for number, recipe in enumerate(recipes()):
        own_code, own_loops = instance(recipe, number, level)
        code += own_code
        loops |= own_loops

    return (
        code
        + "".join(f"element_loop {loop.symbol(level)};\n" for loop in loops.values())
        + f"const recipe_loop recipe_loops_{level}[] = {{\n"
        + "".join(f'    {{"{key}", {loop.symbol(level)}}},\n' for key, loop in loops.items())
        + "    {0},\n};\n"
    )


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(source(sys.argv[1]))
