#include "array/formula/formula_call.h"

#include "array/formula/formula_functions.h"
#include "core/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/function.h>
#include <lanewise/view.h>

#include <inttypes.h>
#include <string.h>

// Reading one argument

static lw_status read_integers(const formula_value *given, const char *role, formula_value *out) {
    if (given->kind == VALUE_TUPLE) {
        *out = *given;
        return LW_OK;
    }

    *out = (formula_value){VALUE_TUPLE, .count = 1};
    return value_as_integer(given, role, out->integers);
}

static lw_status read_axes(const formula_value *given, call *out) {
    if (given->kind == VALUE_NONE) return LW_OK;

    formula_value axes;
    TRY(read_integers(given, "an axis", &axes));
    for (out->axis_count = 0; out->axis_count < axes.count; out->axis_count++) {
        int64_t axis = axes.integers[out->axis_count];
        if (axis < INT32_MIN || axis > INT32_MAX)
            return FAIL(LW_ERROR_INDEX, "there is no axis %" PRId64, axis);
        out->axes[out->axis_count] = (int32_t)axis;
    }
    return LW_OK;
}

static lw_status read_shape(const formula_value *given, call *out) {
    return read_integers(given, "an extent", &out->shape);
}

static lw_status read_dtype(const formula_value *given, call *out) {
    if (given->kind == VALUE_NONE) return LW_OK;
    if (given->kind != VALUE_DTYPE && given->kind != VALUE_STRING)
        return fail_value(given, "dtype", "a name such as float32");

    out->dtype = given->kind == VALUE_DTYPE ? given->dtype : dtype_named(given->string);
    if (out->dtype == LW_INFER) out->dtype = lw_dtype_find(given->string);
    return out->dtype == LW_DTYPE_FAILED ? fail_earlier() : LW_OK;
}

static lw_status read_flag(const formula_value *given, const char *role, bool *out) {
    if (given->kind != VALUE_NUMBER) return fail_value(given, role, "True or False");

    *out = number_as_real(given->number) != 0;
    return LW_OK;
}

static lw_status read_keepdims(const formula_value *given, call *out) {
    return read_flag(given, "keepdims", &out->keepdims);
}

static lw_status read_include_initial(const formula_value *given, call *out) {
    return read_flag(given, "include_initial", &out->include_initial);
}

static const struct {
    const char *keyword;
    lw_status (*read)(const formula_value *given, call *out);
} parameters[PARAMETER_COUNT] = {
    [AXIS] = {"axis", read_axes},
    [AXES] = {"axes", read_axes},
    [SHAPE] = {"shape", read_shape},
    [DTYPE] = {"dtype", read_dtype},
    [KEEPDIMS] = {"keepdims", read_keepdims},
    [INCLUDE_INITIAL] = {"include_initial", read_include_initial},
};

// Matching arguments to parameters

static int32_t parameter_count(const callable *function) {
    int32_t count = 0;
    while (count < MAX_PARAMETERS && function->parameters[count]) count++;
    return count;
}

// Adds the function's signature to the last error.
static lw_status fail_with_signature(const callable *function) {
    AUTO_TEXT(rest);
    for (int32_t i = 0; i < parameter_count(function); i++)
        text_format(&rest, ", %s%s", parameters[function->parameters[i]].keyword,
                    i < function->required ? "" : "=...");

    return FAIL(LW_ERROR_SYNTAX, "%s; the call is %s(x%s)", error_cause(), function->name,
                text_string(&rest));
}

// The place among the function's parameters of argument number `index`, counted after the array.
static lw_status find_place(const callable *function, const formula_value *arguments, int32_t index,
                            int32_t *place) {
    const char *keyword = arguments[index].keyword;
    if (!keyword) {
        *place = index;
        if (index > 0 && arguments[index - 1].keyword)
            return FAIL(LW_ERROR_SYNTAX, "an argument without a name follows one with a name");
        if (index >= function->positional)
            return FAIL(LW_ERROR_SYNTAX, "too many arguments are given without a name");
        return LW_OK;
    }

    for (*place = 0; *place < parameter_count(function); ++*place)
        if (strcmp(parameters[function->parameters[*place]].keyword, keyword) == 0) return LW_OK;
    return FAIL(LW_ERROR_SYNTAX, "there is no parameter %s", keyword);
}

static lw_status match_arguments(const callable *function, const formula_value *arguments,
                                 int32_t count, const formula_value *matched[MAX_PARAMETERS]) {
    for (int32_t i = 0; i < count; i++) {
        int32_t place = 0;
        TRY(find_place(function, arguments, i, &place));
        if (matched[place]) return FAIL(LW_ERROR_SYNTAX, "%s is given twice", arguments[i].keyword);
        matched[place] = &arguments[i];
    }

    for (int32_t place = 0; place < function->required; place++)
        if (!matched[place] || matched[place]->kind == VALUE_NONE)
            return FAIL(LW_ERROR_SYNTAX, "%s is missing",
                        parameters[function->parameters[place]].keyword);
    return LW_OK;
}

// Reads the arguments after the array.
static lw_status read_arguments(const callable *function, const formula_value *arguments,
                                int32_t count, call *out) {
    // x.reshape(2, 3) is x.reshape((2, 3)).
    formula_value gathered;
    bool takes_list = function->parameters[0] == SHAPE || function->parameters[0] == AXES;
    if (takes_list && count > 1 && !arguments[0].keyword && !arguments[count - 1].keyword) {
        TRY(make_tuple(arguments, count, &gathered));
        arguments = &gathered;
        count = 1;
    }

    const formula_value *matched[MAX_PARAMETERS] = {NULL};
    if (match_arguments(function, arguments, count, matched) != LW_OK)
        return fail_with_signature(function);

    for (int32_t place = 0; place < MAX_PARAMETERS; place++)
        if (matched[place]) TRY(parameters[function->parameters[place]].read(matched[place], out));
    return LW_OK;
}

// Calling

static lw_status call_callable(lw_device *device, const callable *function,
                               const formula_value *arguments, int32_t count, formula_value *out) {
    if (count == 0 || arguments->keyword) {
        error_format("the array is missing");
        return fail_with_signature(function);
    }

    LW_AUTO(lw_array) *x = value_as_array(arguments, "the first argument", device);
    if (!x) return fail_earlier();

    call given = {.x = x, .axis_count = LW_ALL_AXES};
    TRY(read_arguments(function, arguments + 1, count - 1, &given));
    return set_array(out, function->make(&given));
}

static lw_status check_plain_arguments(const formula_value *arguments, int32_t count,
                                       int32_t arity) {
    for (int32_t i = 0; i < count; i++)
        if (arguments[i].keyword)
            return FAIL(LW_ERROR_SYNTAX, "there is no parameter %s", arguments[i].keyword);

    if (count == arity) return LW_OK;
    return FAIL(LW_ERROR_SYNTAX, "it takes %d argument%s, not %d", arity, arity == 1 ? "" : "s",
                count);
}

static lw_status call_builtin(lw_device *device, const char *name, const formula_value *arguments,
                              int32_t count, formula_value *out) {
    LW_AUTO(lw_function) *function = lw_function_find(name);
    TRY(check_plain_arguments(arguments, count, lw_function_arity(function)));

    bool has_array = false;
    for (int32_t i = 0; i < count; i++) has_array |= arguments[i].kind == VALUE_ARRAY;

    lw_array *operands[LW_MAX_ARITY] = {NULL};
    for (int32_t i = 0; i < count; i++)
        operands[i] = has_array ? value_as_operand(&arguments[i], "an operand")
                                : value_as_array(&arguments[i], "an operand", device);

    lw_status status = set_array(out, lw_map(function, count, operands));
    for (int32_t i = 0; i < count; i++) lw_array_release(operands[i]);
    return status;
}

// float32(x)
static lw_status call_dtype(lw_device *device, lw_dtype dtype, const formula_value *arguments,
                            int32_t count, formula_value *out) {
    TRY(check_plain_arguments(arguments, count, 1));

    LW_AUTO(lw_array) *x = value_as_operand(arguments, "the argument");
    if (arguments->kind == VALUE_NUMBER) return set_array(out, lw_full(device, dtype, 0, NULL, x));
    return set_array(out, lw_astype(x, dtype));
}

static bool is_builtin(const char *name) {
    for (int32_t i = 0; i < lw_builtin_count(); i++)
        if (strcmp(lw_builtin_name(i), name) == 0) return true;
    return false;
}

static lw_status fail_unknown_function(const char *name) {
    AUTO_TEXT(known);
    list_callables(&known);
    for (int32_t i = 0; i < lw_builtin_count(); i++)
        text_format(&known, "%s%s", i > 0 ? ", " : "", lw_builtin_name(i));

    return FAIL(LW_ERROR_SYNTAX, "there is no function \"%s\". The functions are %s", name,
                text_string(&known));
}

lw_status call_function(lw_device *device, const char *name, const formula_value *arguments,
                        int32_t count, formula_value *out) {
    const char *standard = standard_name(name);

    lw_status status = LW_OK;
    if (find_callable(standard)) {
        status = call_callable(device, find_callable(standard), arguments, count, out);
    } else if (is_builtin(standard)) {
        status = call_builtin(device, standard, arguments, count, out);
    } else if (dtype_named(name)) {
        status = call_dtype(device, dtype_named(name), arguments, count, out);
    } else {
        return fail_unknown_function(name);
    }

    if (status != LW_OK) error_format("%s: %s", name, error_cause());
    return status;
}

// The exact function that NumPy takes for a power, where that gives the same dtype; else NULL.
static const char *power_shortcut(const formula_value *base, const formula_value *exponent) {
    if (base->kind != VALUE_ARRAY || exponent->kind != VALUE_NUMBER) return NULL;

    bool is_float = lw_dtype_kind(lw_array_dtype(base->array)) == LW_KIND_FLOAT;
    if (!is_float && exponent->number.kind == LW_KIND_FLOAT) return NULL;

    double power = number_as_real(exponent->number);
    if (power == 2) return "square";
    return power == 0.5 ? "sqrt" : NULL;
}

lw_status call_operator(lw_device *device, formula_operator which, const formula_value *operands,
                        int32_t count, formula_value *out) {
    const formula_value *last = &operands[count - 1];
    if (operands->kind == VALUE_NUMBER && last->kind == VALUE_NUMBER) {
        *out = (formula_value){VALUE_NUMBER};
        return number_apply(which, operands->number, last->number, &out->number);
    }

    const char *shortcut = which == OPERATOR_POWER ? power_shortcut(operands, last) : NULL;
    if (shortcut) return call_builtin(device, shortcut, operands, 1, out);
    return call_builtin(device, formula_operators[which].function, operands, count, out);
}
