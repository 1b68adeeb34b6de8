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
ITEMS = re.compile(r"lw_items\((\w+)\)")
TYPEDEF = re.compile(r"^\} (\w+);", re.MULTILINE)


@dataclass(frozen=True)
class Recipe:
    file: str
    functions: str
    aliases: dict[str, Number | str]  # The numbers in the caller's order, and the structs' members.
    last_level: str = LEVELS[-1]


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
"""


def argument(parameter: str, k: int) -> str:
    spelled = parameter.split()[0]
    if spelled.startswith("lw_items"):
        return f"WHOLE(items, {k})"
    return f"ELEMENT({'uint8_t' if spelled == 'bool' else spelled}, {k})"


def instance(recipe: Recipe, number: int, level: str) -> tuple[str, dict[str, Loop]]:
    """The recipe's code, under names of its own, and its loops by their keys."""
    path = f"array/{recipe.file}.kernel"
    text = (ROOT / path).read_text()
    definitions = DEFINITION.findall(text)
    numbers = [each.name for each in recipe.aliases.values() if isinstance(each, Number)]

    code = ""
    for name, meaning in recipe.aliases.items():
        spelled = meaning.c_name if isinstance(meaning, Number) else f"struct {{ {meaning} }}"
        code += f"typedef {'bool' if meaning == BOOL else spelled} {name};\n"
    listed = ITEMS.search(text)
    if listed and isinstance(element := recipe.aliases[listed[1]], Number):
        members = f"const {element.c_name} *lw_first; int64_t lw_count; lw_fault_flag lw_flag;"
        code += f"typedef struct {{ {members} }} items;\n"
    code += "".join(f"LW_FUNCTION {signature};\n" for signature, *_ in definitions)
    code += f'#include "{path}"\n'

    loops = {}
    for _, result, name, parameters in definitions:
        if name in recipe.functions.split():
            arguments = ", ".join(argument(each, k) for k, each in enumerate(parameters.split(",")))
            value = result, f"{name}({arguments})"
            loop = Loop(f"recipe_{number}_{name}", path, recipe.last_level, "LOOP", value)
            loops[" ".join([name, *numbers])] = loop
            code += loop.definition(level) if loop.is_compiled_for(level) else ""

    names = ["items", *recipe.aliases, *TYPEDEF.findall(text), *(each[2] for each in definitions)]
    return with_macros({name: f"{name}_{number}" for name in names}, code), loops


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
