"""The kinds of parameters and of results that a row of the table can name.

Their C is a template. $name is the parameter's variable, $initial is its default, and $of is what
the row has in brackets after the kind, such as the `x` of `axis: sole_axis(x)`.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """How one language gets an argument into a variable of C."""

    declare: str
    reader: str  # A macro of extension/arguments.h, or a function of array/formula/parameter.h.
    finish: str = ""  # Runs when all arguments have been read, and may fail.
    into: str = "$name"  # What the reader fills.


@dataclass(frozen=True)
class Kind:
    stub: str
    python: Reading | None
    formula: Reading | None
    none: str = "0"  # What $initial is for None, and without a default.
    default: str = "$default"  # What it is for any other default.


BORROWED = "lw_array *$name = NULL;"
OWNED = "LW_AUTO(lw_array) *$name = NULL;"
INT32 = "int32_t $name = $initial;"
INT64 = "int64_t $name = $initial;"
DTYPE = "lw_dtype $name = $initial;"
OPERATOR = "LW_AUTO(lw_operator) *$name = NULL;"
GRID = "__attribute__((cleanup(bin_grid_free))) bin_grid grid = {0};"


def plain(stub: str, declare: str, python: str, formula: str, none: str = "0") -> Kind:
    return Kind(stub, Reading(declare, python), Reading(declare, formula), none)


def python_object(declare: str, finish: str) -> Reading:
    """For an argument that can be converted only when the others are known."""
    return Reading(f"PyObject *given_$name = NULL; {declare}", "OBJECT", finish, "given_$name")


def formula_object(declare: str, finish: str) -> Reading:
    declare = f"const formula_value *given_$name = NULL; {declare}"
    return Reading(declare, "read_as_written", finish, "given_$name")


def word(declare: str, reader: str, finish: str) -> Reading:
    return Reading(f"const char *given_$name = $initial; {declare}", reader, finish, "given_$name")


ARRAY = Reading(OWNED, "read_array")
ARRAYS = "AUTO_ARRAYS($name);"
CHOOSE = "choose(given_$name, (const char *[]){$of, NULL}, &$name)"

KINDS = {
    # Arrays. Where the default is a number, the variable is NULL for it.
    "array": Kind("_Operand", Reading(BORROWED, "INPUT"), ARRAY),
    "mask": Kind("_Operand", Reading(BORROWED, "MASK"), ARRAY),
    "indices": Kind("_Operand", Reading(BORROWED, "INDICES"), Reading(OWNED, "read_indices")),
    "operand": plain("_Operand", OWNED, "OPERAND", "read_operand"),
    "repeats": plain("_Operand", OWNED, "REPEATS", "read_indices"),
    "number": plain("float | Array", OWNED, "OPERAND", "read_weak"),
    "end": plain("complex | Array", OWNED, "BOUND", "read_weak"),
    "destination": Kind("Array", Reading(BORROWED, "ARRAY"), Reading(OWNED, "read_copy")),
    # The array of a reduce in the dtype $of. In Python, `chosen` may then say which elements count.
    "reduced": Kind(
        "_Operand",
        python_object(
            f"{OWNED} LW_AUTO(lw_array) *chosen = NULL;",
            "as_reduced(call, given_$name, &axis, keepdims, $of, &$name, &chosen)",
        ),
        ARRAY,
    ),
    # Values that are written into elements of the dtype $of.
    "element": Kind(
        "_Operand",
        python_object(OWNED, "!given_$name || as_item(call, given_$name, $of, &$name)"),
        formula_object(OWNED, "read_item(call, given_$name, $of, &$name)"),
    ),
    # Offsets, which exclude the flags and the keys $of.
    "segments": Kind(
        "_Operand",
        Reading(BORROWED, "INDICES", "check_segments($of, $name)"),
        Reading(OWNED, "read_indices", "check_segments($of, $name)"),
    ),
    "arrays": Kind(
        "Sequence[_Operand]",
        Reading("ARRAY_LIST $name = {0};", "INPUTS"),
        Reading(ARRAYS, "read_arrays"),
    ),
    "operands": Kind(
        "Sequence[_Operand]",
        Reading("ARRAY_LIST $name = {0};", "OPERANDS"),
        Reading(ARRAYS, "read_arrays"),
    ),
    "sample": Kind(
        "_Operand", Reading("ARRAY_LIST $name = {0};", "SAMPLE"), Reading(ARRAYS, "read_sample")
    ),
    # Numbers and words
    "flag": plain("bool", INT32, "FLAG", "read_flag"),
    "flag_or_none": plain("bool", INT32, "FLAG", "read_flag", none="-1"),
    "integer": plain("int", INT64, "INTEGER", "read_integer"),
    "count": plain("int", INT64, "INTEGER", "read_count"),
    "capacity": plain("int", INT64, "CAPACITY", "read_count", none="LW_FIT"),
    "diagonal": plain("int", INT64, "DIAGONAL", "read_saturated"),
    "unsigned": plain("int", "uint64_t $name = $initial;", "UNSIGNED", "read_unsigned"),
    "real": plain("float", "double $name = $initial;", "REAL", "read_real"),
    "integers": plain("_Ints", "integer_list $name;", "EXTENTS", "read_integers"),
    "integers_or_none": plain("_Ints", "integer_list $name = {0};", "EXTENTS", "read_integers"),
    "pairs": plain("_Ints | Sequence[_Ints]", "pair_list $name = {0};", "PAIRS", "read_pairs"),
    "lengths": plain(
        "_Ints", "integer_list $name = $initial;", "EXTENTS", "read_integers", none="{LW_ALL_AXES}"
    ),
    "common_shape": plain("_Ints", "integer_list $name = {0};", "COMMON_SHAPE", "read_shapes"),
    "integer_or": Kind(
        "int",
        python_object(INT64, "given_$name ? as_integer(given_$name, &$name) : ($name = $of, true)"),
        formula_object(INT64, "read_integer_or(given_$name, $of, &$name)"),
    ),
    # The place of a word among those of $of.
    "choice": Kind(
        "Literal[$of]",
        word("int32_t $name;", "TEXT", f"succeeded({CHOOSE})"),
        word("int32_t $name;", "read_word", CHOOSE),
    ),
    "text": plain("str", "const char *$name = $initial;", "TEXT", "read_word"),
    # NumPy has it, and it makes no difference here.
    "ignored": Kind(
        "object",
        Reading("PyObject *$name;", "OBJECT"),
        Reading("const formula_value *$name;", "read_as_written"),
    ),
    "fft_norm": Kind(
        'Literal["backward", "ortho", "forward"] | None',
        word("lw_fft_norm $name;", "TEXT_OR_NONE", "succeeded(choose_norm(given_$name, &$name))"),
        word("lw_fft_norm $name;", "read_word", "choose_norm(given_$name, &$name)"),
    ),
    "sort_kind": Kind("str", None, Reading("const char *$name;", "read_sort_kind")),
    "norm_order": Kind(
        "float | Literal['fro', 'nuc'] | None",
        Reading("norm_order $name = $initial;", "NORM_ORDER"),
        Reading("norm_order $name = $initial;", "read_norm_order"),
        none="{0}",
        default="{$default}",
    ),
    # Axes
    "axis": plain("int", INT32, "AXIS", "read_axis"),
    "flat_axis": plain("int | None", INT32, "FLAT_AXIS", "read_flat_axis", none="LW_FLATTENED"),
    "axes": Kind(
        "_Ints",
        Reading("axis_list $name = $initial;", "AXES"),
        Reading("axis_list $name = $initial;", "read_axes"),
        none="{LW_ALL_AXES}",
        default="{1, {$default}}",
    ),
    # It may be None only if the array $of is 1-d.
    "sole_axis": Kind(
        "int",
        Reading(INT32, "AXIS", "settle_axis($of, &$name)"),
        Reading(INT32, "read_flat_axis", "settle_axis(&$of, &$name)"),
        none="LW_FLATTENED",
    ),
    # None flattens the array $of.
    "axis_or_flat": Kind(
        "int | None",
        Reading(
            f"{INT32} LW_AUTO(lw_array) *flat = NULL;",
            "FLAT_AXIS",
            "flatten_without_axis(&$of, &$name, &flat)",
        ),
        Reading(INT32, "read_flat_axis", "flatten_without_axis(&$of, &$name)"),
        none="LW_FLATTENED",
    ),
    # The second axis of NumPy's matrices. $of is the array and the first, and both are moved last.
    "matrix_axes": Kind("int", None, Reading(INT32, "read_axis", "move_last($of, $name)")),
    "summed_axes": Kind(
        "int | tuple[_Ints, _Ints]",
        Reading("summed_axes $name = $initial;", "SUMMED_AXES"),
        Reading("summed_axes $name = $initial;", "read_summed_axes"),
        default="{.first.count = $default}",
    ),
    # Dtypes, devices and operators
    "dtype": plain("_DTypeLike", DTYPE, "DTYPE", "read_dtype", none="LW_INFER"),
    # None stands for $of, which Python narrows for a device without float64.
    "dtype_or": Kind(
        "_DTypeLike",
        Reading(DTYPE, "DTYPE", "($name = dtype_or_usual(device, $name, $of), true)"),
        Reading(DTYPE, "read_dtype", "($name = $name == LW_INFER ? $of : $name, LW_OK)"),
        none="LW_INFER",
    ),
    "device": Kind("_DeviceLike", Reading("lw_device *$name;", "DEVICE"), None),
    # None stands for the device of the array $of.
    "device_of": Kind(
        "_DeviceLike",
        Reading(
            "lw_device *given_$name = NULL; LW_AUTO(lw_device) *$name = NULL;",
            "OTHER_DEVICE",
            "($name = device_like($of, given_$name), true)",
            "given_$name",
        ),
        None,
    ),
    # One for the elements of the array $of.
    "operator": Kind(
        "_OperatorLike",
        python_object(
            OPERATOR, "!given_$name || as_operator(given_$name, lw_array_dtype($of), &$name)"
        ),
        word(OPERATOR, "read_word", "find_operator(given_$name, lw_array_dtype($of), &$name)"),
    ),
    # $of is an array and a dtype. Without a dtype it widens as the function of its name does.
    "wide_operator": Kind(
        "str", None, word(OPERATOR, "read_word", "find_wide_operator(given_$name, $of, &$name)")
    ),
    # As it was given, or NULL for the default.
    "object": Kind(
        "_Operand",
        Reading("PyObject *$name = NULL;", "OBJECT"),
        Reading("const formula_value *$name = NULL;", "read_as_written"),
    ),
    # A histogram's range. With the bins, and the count of axes, that are $of, it fills `grid`.
    "line": Kind(
        "_Operand",
        python_object(GRID, "as_line(call, $of, given_$name, &grid)"),
        formula_object(GRID, "read_line(call, $of, given_$name, &grid)"),
    ),
    "grid": Kind(
        "_Operand",
        python_object(GRID, "as_grid(call, $of, given_$name, &grid)"),
        formula_object(GRID, "read_grid(call, $of, given_$name, &grid)"),
    ),
}


@dataclass(frozen=True)
class Result:
    """How each language makes a row's $call, and gives what comes of it."""

    stub: str
    python: str
    formula: str
    counted_stub: str = ""  # With a capacity, if Python then also gives the count.


GIVE_ARRAY = "return set_array(out, $call);"
GIVE_PAIR = """LW_AUTO(lw_array) *first = NULL, *second = NULL;
    TRY($call);
    return make_results(LW_ARRAYS(first, second), out);"""
PYTHON_LIST = """ARRAY_LIST results = {0};
    if (!array_list_reserve(&results, %s)) return NULL;
    return %s(&results, CALLING($call));"""
FORMULA_LIST = """AUTO_ARRAYS(results);
    TRY(new_array_list(%s, &results));
    TRY($call);
    return %s(results.count, results.items, out);"""
PYTHON_COUNT = "lw_array *total = NULL, **count = capacity == LW_FIT ? NULL : &total;"

RESULTS = {
    # The call gives an array. A view never has to give up Python's lock.
    "array": Result("Array", "return array_object(CALLING($call));", GIVE_ARRAY),
    "view": Result("Array", "return array_object($call);", GIVE_ARRAY),
    # The views of that array along the axis $of.
    "rows": Result(
        "tuple[Array, ...]",
        "LW_AUTO(lw_array) *whole = CALLING($call); return rows_tuple(whole, $of);",
        "LW_AUTO(lw_array) *whole = $call; return make_rows(whole, $of, out);",
    ),
    # The call gives a status, and fills `first` and `second`.
    "pair": Result(
        "tuple[Array, Array]",
        """lw_array *first = NULL, *second = NULL;
    return succeeded(CALLING($call)) ? array_tuple(LW_ARRAYS(first, second)) : NULL;""",
        GIVE_PAIR,
    ),
    # It fills `results`, which has room for $of arrays, or for one and then a tuple of so many.
    "arrays": Result(
        "tuple[Array, ...]",
        PYTHON_LIST % ("$of", "array_list_finish"),
        FORMULA_LIST % ("$of", "make_results"),
    ),
    # The same, but a single array is given as it is.
    "array_or_arrays": Result(
        "Any",
        PYTHON_LIST % ("$of", "one_or_all"),
        FORMULA_LIST % ("$of", "make_one_or_all"),
    ),
    "array_and_arrays": Result(
        "tuple[Array, tuple[Array, ...]]",
        PYTHON_LIST % ("1 + $of", "first_and_rest"),
        FORMULA_LIST % ("1 + $of", "make_first_and_rest"),
    ),
    # It fills `results`. $of is a named tuple of the namespace's module, and then its fields.
    "named": Result(
        "_module.$type",
        PYTHON_LIST.replace("&results, CALLING", '"$namespace", "$type", &results, CALLING')
        % ("$count", "named_results"),
        FORMULA_LIST.replace("(results.count", "((const char *[]){$fields}, results.count")
        % ("$count", "make_named_results"),
    ),
    # As an array and a pair, for a call that takes `capacity` and `count`.
    "counted_array": Result(
        "Array",
        f"""{PYTHON_COUNT}
    lw_array *items = CALLING($call);
    return items && count ? array_tuple(LW_ARRAYS(items, total)) : array_object(items);""",
        f"lw_array **count = NULL; {GIVE_ARRAY}",
        "tuple[Array, Array]",
    ),
    "counted_pair": Result(
        "tuple[Array, Array]",
        f"""{PYTHON_COUNT} lw_array *first = NULL, *second = NULL;
    if (!succeeded(CALLING($call))) return NULL;
    return array_tuple(count ? 3 : 2, (lw_array *[]){{first, second, total}});""",
        f"lw_array **count = NULL; {GIVE_PAIR}",
        "tuple[Array, Array, Array]",
    ),
    # It gives a status, and has written the destination $of.
    "written": Result(
        "None",
        "return none_unless_failed(CALLING($call));",
        "TRY($call); return set_array(out, lw_array_retain($of));",
    ),
    # It is a count and a list of extents.
    "shape": Result(
        "tuple[int, ...]", "return integer_tuple($call);", "return make_shape($call, out);"
    ),
    # It gives a dtype. Only C++ has this.
    "dtype": Result("", "", ""),
    # It makes the language's own result: a Python object, or a formula's `out` and a status.
    "object": Result("Any", "return $call;", "return $call;"),
}
