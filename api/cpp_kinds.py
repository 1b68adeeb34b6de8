"""How C++ takes each kind of parameter of kinds.py, and gives each kind of result.

The code is a template, as it is there. The argument is `given_$name`, and the functions that read
it are those of bindings/cpp/lanewise/cpp/arguments.hpp. $lend gives a handle, which may be
NULL only for a parameter with a default.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Passing:
    type: str
    declare: str  # Makes the variable of C from the argument.
    finish: str = ""  # Runs when all variables are there.
    or_none: str = ""  # The type where the default is None, if `type` has no such state.


ARRAY = Passing("const array &", "lw_array *$name = given_$name.$lend;")
ARRAYS = Passing("const std::vector<array> &", "array_list $name(given_$name);")
INTEGER = Passing("integer", "int64_t $name = given_$name.number;")
INTEGERS = Passing("const integers &", "integer_list $name = as_list(given_$name);")
TEXT = "const std::string &"
OPTIONAL = "std::optional<integer>"
AXIS = "int32_t $name = as_axis(given_$name);"
DTYPE = "lw_dtype $name = lw_dtype(given_$name);"

PASSINGS = {
    **dict.fromkeys(["array", "mask", "indices", "operand", "repeats", "number", "end"], ARRAY),
    **dict.fromkeys(["destination", "reduced", "element"], ARRAY),
    "segments": Passing(ARRAY.type, ARRAY.declare, "check_segments($of, $name);"),
    **dict.fromkeys(["arrays", "operands", "sample"], ARRAYS),
    # Numbers and words
    "flag": Passing("flag", "[[maybe_unused]] int32_t $name = given_$name.is_set;"),
    "flag_or_none": Passing(
        "std::optional<flag>", "int32_t $name = given_$name ? given_$name->is_set : -1;"
    ),
    **dict.fromkeys(["integer", "diagonal"], INTEGER),
    "count": Passing("integer", "int64_t $name = as_count(given_$name);"),
    "capacity": Passing("integer", "int64_t $name = as_count(given_$name);", or_none=OPTIONAL),
    "unsigned": Passing("uint64_t", "uint64_t $name = given_$name;"),
    "real": Passing("real_number", "double $name = given_$name.number;"),
    **dict.fromkeys(["integers", "integers_or_none"], INTEGERS),
    "lengths": Passing(INTEGERS.type, "integer_list $name = as_list(given_$name, LW_ALL_AXES);"),
    "pairs": Passing("const pairs &", "pair_list $name = as_pairs(given_$name);"),
    "common_shape": Passing(
        "const std::vector<integers> &", "integer_list $name = common_shape(given_$name);"
    ),
    "integer_or": Passing(OPTIONAL, "int64_t $name = given_$name ? given_$name->number : +$of;"),
    "choice": Passing(TEXT, "int32_t $name = as_choice(given_$name, {$of, nullptr});"),
    "text": Passing(TEXT, "const char *$name = given_$name.c_str();"),
    "fft_norm": Passing(
        TEXT, "lw_fft_norm $name; check(choose_norm(given_$name.c_str(), &$name));"
    ),
    "norm_order": Passing("const order &", "norm_order $name = as_order(given_$name);"),
    # Axes
    "axis": Passing("integer", AXIS),
    "flat_axis": Passing(OPTIONAL, AXIS),
    "axes": Passing(INTEGERS.type, "axis_list $name = as_axes(given_$name);"),
    "sole_axis": Passing(OPTIONAL, AXIS, "settle_axis($of, $name);"),
    "axis_or_flat": Passing(OPTIONAL, AXIS, "array flat = flatten_without_axis($of, $name);"),
    "summed_axes": Passing("const pairs &", "summed_axes $name = as_summed_axes(given_$name);"),
    # Dtypes, devices and operators
    "dtype": Passing("lanewise::dtype", DTYPE),
    "dtype_or": Passing("lanewise::dtype", DTYPE, "$name = dtype_or_usual(device, $name, $of);"),
    "device": Passing("const lanewise::device &", "lw_device *$name = given_$name.get();"),
    "device_of": Passing(
        "const lanewise::device &",
        "auto held = given_$name.has_value() ? given_$name : lanewise::device::adopt("
        "lw_array_device($of)); lw_device *$name = held.get();",
    ),
    "operator": Passing(
        "const operation &",
        "lw_operator *$name = nullptr;",
        "operation found = given_$name.for_dtype(lw_array_dtype($of)); $name = found.$lend;",
    ),
    # A histogram's bins, and its range
    "object": Passing("const lanewise::bins &", "const lanewise::bins &$name = given_$name;"),
    "line": Passing("const std::vector<double> &", "held_grid grid($of, 1, {given_$name});"),
    "grid": Passing(
        "const std::vector<std::vector<double>> &", "held_grid grid($of, given_$name);"
    ),
}


@dataclass(frozen=True)
class Giving:
    type: str
    code: str
    counts: bool = False  # It takes one more argument, which receives the true length.


LIST = "result_list results(%s); results.finish($call); return %s;"
COUNT = "result_list total(1); lw_array **count = given_count ? total.items : nullptr;"
PAIR = "result_list results(2); lw_array *&first = results.items[0], *&second = results.items[1];"
BOTH = "{results.arrays[0], results.arrays[1]}"

GIVINGS = {
    **dict.fromkeys(["array", "view"], Giving("array", "return array::adopt($call);")),
    "rows": Giving("std::vector<array>", "return rows_of(array::adopt($call), $of);"),
    "pair": Giving("std::pair<array, array>", f"{PAIR} results.finish($call); return {BOTH};"),
    **dict.fromkeys(
        ["arrays", "array_or_arrays"],
        Giving("std::vector<array>", LIST % ("$of", "results.arrays")),
    ),
    "array_and_arrays": Giving(
        "std::pair<array, std::vector<array>>",
        LIST
        % ("1 + $of", "{results.arrays[0], {results.arrays.begin() + 1, results.arrays.end()}}"),
    ),
    "named": Giving(
        "$type", LIST % ("$count", "results.as<$type>(std::make_index_sequence<$count>())")
    ),
    "counted_array": Giving(
        "array",
        f"{COUNT} array items = array::adopt($call); total.give(given_count); return items;",
        counts=True,
    ),
    "counted_pair": Giving(
        "std::pair<array, array>",
        f"{COUNT} {PAIR} results.finish($call); total.give(given_count); return {BOTH};",
        counts=True,
    ),
    "written": Giving("void", "check($call);"),
    "shape": Giving("std::vector<int64_t>", "return as_vector($call);"),
    "dtype": Giving("lanewise::dtype", "return checked_dtype($call);"),
}
