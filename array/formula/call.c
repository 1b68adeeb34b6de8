#include "array/formula/call.h"

#include "array/formula/literal.h"
#include "array/formula/lookup.h"
#include "array/formula/signature.h"
#include "core/base/error.h"

#include <math.h>
#include <string.h>

// Functions

static lw_status check_plain_arguments(const formula_value *arguments, int32_t count,
                                       int32_t arity) {
    for (int32_t i = 0; i < count; i++)
        if (arguments[i].keyword)
            return FAIL(LW_ERROR_SYNTAX, "there is no parameter %s", arguments[i].keyword);

    if (count == arity) return LW_OK;
    return FAIL(LW_ERROR_SYNTAX, "it takes %d argument%s, not %d", arity, arity == 1 ? "" : "s",
                count);
}

static bool is_comparison(const char *name) {
    for (formula_operator each = 0; each < OPERATOR_COUNT; each++)
        if (formula_operators[each].precedence == BINDS_AS_COMPARISON &&
            strcmp(formula_operators[each].function, name) == 0)
            return true;
    return false;
}

// An integer of more than 64 bits becomes a float where that gives the same result: in float
// arithmetic, and as an infinity in a comparison with integers.
static lw_array *builtin_operand(lw_device *device, const char *name,
                                 const formula_value *arguments, int32_t count, int32_t i) {
    const number *given = &arguments[i].number;
    bool is_wide = arguments[i].kind == VALUE_NUMBER && given->kind == LW_KIND_SIGNED &&
                   (given->integer < INT64_MIN || given->integer > UINT64_MAX);
    bool has_floats = strcmp(name, "divide") == 0;
    for (const formula_value *each = arguments; is_wide && each < arguments + count; each++)
        has_floats |= each->array && lw_dtype_kind(lw_array_dtype(each->array)) >= LW_KIND_FLOAT;

    if (is_wide && has_floats) return lw_float(number_as_real(*given));
    if (is_wide && is_comparison(name)) return lw_float(given->integer > 0 ? INFINITY : -INFINITY);
    return value_as_operand(&arguments[i], "an operand", device);
}

static lw_status call_builtin(lw_device *device, const char *name, const formula_value *arguments,
                              int32_t count, formula_value *out) {
    LW_AUTO(lw_function) *function = lw_function_find(name);
    TRY(check_plain_arguments(arguments, count, lw_function_arity(function)));

    bool has_array = false;
    for (int32_t i = 0; i < count; i++) has_array |= arguments[i].kind != VALUE_NUMBER;

    lw_array *operands[LW_MAX_ARITY] = {NULL};
    for (int32_t i = 0; i < count; i++)
        operands[i] = has_array ? builtin_operand(device, name, arguments, count, i)
                                : value_as_array(&arguments[i], "an operand", device);

    lw_status status = set_array(out, lw_map(function, count, operands));
    for (int32_t i = 0; i < count; i++) lw_array_release(operands[i]);
    return status;
}

// float32(x)
static lw_status call_dtype(lw_device *device, lw_dtype dtype, const formula_value *arguments,
                            int32_t count, formula_value *out) {
    TRY(check_plain_arguments(arguments, count, 1));
    return set_array(out, value_as_typed(arguments, "the argument", device, dtype));
}

lw_status call_function(lw_device *device, const char *name, const formula_value *arguments,
                        int32_t count, formula_value *out) {
    const char *standard = standard_name(name);
    const callable *function = find_callable(standard);

    lw_status status = LW_OK;
    if (function) {
        status = call_callable(device, function, arguments, count, out);
    } else if (names_builtin(standard)) {
        status = call_builtin(device, standard, arguments, count, out);
    } else if (dtype_named(name)) {
        status = call_dtype(device, dtype_named(name), arguments, count, out);
    } else {
        return fail_unknown_function(name);
    }

    if (status != LW_OK) error_format("%s: %s", name, error_cause());
    return status;
}

lw_status call_method(lw_device *device, const char *name, formula_value *arguments, int32_t count,
                      formula_value *out) {
    // x.compress(condition) is compress(condition, x).
    if (strcmp(name, "compress") == 0 && count > 1) {
        formula_value object = arguments[0];
        arguments[0] = arguments[1];
        arguments[1] = object;
        arguments[1].keyword = arguments[0].keyword ? "x" : NULL;
    }
    return call_function(device, name, arguments, count, out);
}

// Operators

// The exact function that NumPy takes for a power, where that gives the same dtype; else NULL.
static const char *power_shortcut(const formula_value *base, const formula_value *exponent) {
    if (base->kind != VALUE_ARRAY || exponent->kind != VALUE_NUMBER) return NULL;

    if (exponent->number.kind == LW_KIND_COMPLEX) return NULL;

    bool is_float = lw_dtype_kind(lw_array_dtype(base->array)) >= LW_KIND_FLOAT;
    if (!is_float && exponent->number.kind == LW_KIND_FLOAT) return NULL;

    double power = number_as_real(exponent->number);
    if (power == 2) return "square";
    return power == 0.5 ? "sqrt" : NULL;
}

// Python's + joins two tuples or two lists. Its other operators would not act on their entries.
static lw_status join_sequences(formula_operator which, const formula_value *first,
                                const formula_value *last, formula_value *out) {
    if (which != OPERATOR_ADD || !first->sequence || first->kind != last->kind)
        return FAIL(LW_ERROR_ARGUMENT,
                    "%s does not act on the entries of a list or a tuple; write array([...])",
                    formula_operators[which].symbol);

    int32_t split = first->sequence->count;
    TRY(new_sequence(first->kind, split + last->sequence->count, out));
    for (int32_t i = 0; i < out->sequence->count; i++)
        out->sequence->entries[i] = value_retain(i < split ? &first->sequence->entries[i]
                                                           : &last->sequence->entries[i - split]);
    return LW_OK;
}

lw_status call_operator(lw_device *device, formula_operator which, const formula_value *operands,
                        int32_t count, formula_value *out) {
    const char *function = formula_operators[which].function;
    if (which == OPERATOR_MATMUL) return call_function(device, function, operands, count, out);

    const formula_value *last = &operands[count - 1];
    if (operands->kind == VALUE_NUMBER && last->kind == VALUE_NUMBER) {
        *out = (formula_value){VALUE_NUMBER};
        return number_apply(which, operands->number, last->number, &out->number);
    }
    if (!operands->array && !last->array && (operands->sequence || last->sequence))
        return join_sequences(which, operands, last, out);

    const char *shortcut = which == OPERATOR_POWER ? power_shortcut(operands, last) : NULL;
    if (shortcut) return call_builtin(device, shortcut, operands, 1, out);
    return call_builtin(device, function, operands, count, out);
}
