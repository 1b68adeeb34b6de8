// Runs a formula's steps on a stack of values. Each step is a call of the public API.
#include "array/array.h"
#include "array/formula/call.h"
#include "array/formula/index.h"
#include "array/formula/literal.h"
#include "array/formula/lookup.h"
#include "array/formula/parse.h"
#include "core/base/error.h"
#include "core/base/hash_table.h"
#include "core/base/text.h"

#include <lanewise/formula.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The arguments of lw_eval.
typedef struct scope {
    lw_device *device;
    int32_t count;
    const char *const *names;
    lw_array *const *arrays;
    name_table positions; // Of each name in `names`.
} scope;

typedef struct value_stack {
    formula_value *values;
    int32_t height;
} value_stack;

static const struct {
    const char *name;
    value_kind kind;
    number number;
} constants[] = {
    {"True", VALUE_NUMBER, {LW_KIND_BOOL, 1}},
    {"False", VALUE_NUMBER, {LW_KIND_BOOL, 0}},
    {"pi", VALUE_NUMBER, {LW_KIND_FLOAT, .real = M_PI}},
    {"e", VALUE_NUMBER, {LW_KIND_FLOAT, .real = M_E}},
    {"inf", VALUE_NUMBER, {LW_KIND_FLOAT, .real = INFINITY}},
    {"nan", VALUE_NUMBER, {LW_KIND_FLOAT, .real = NAN}},
    {"None", VALUE_NONE},
    {"newaxis", VALUE_NONE},
};

// Names

static lw_status read_scope(scope *in) {
    if (!in->device) return fail_earlier();
    if (in->count < 0) return FAIL(LW_ERROR_ARGUMENT, "the count of arrays is %d", in->count);
    if (in->count > 0 && (!in->names || !in->arrays))
        return FAIL(LW_ERROR_ARGUMENT, "the list of names or of arrays is NULL");

    for (int32_t i = 0; i < in->count; i++)
        if (!in->arrays[i]) return fail_earlier();

    for (int32_t i = 0; i < in->count; i++) {
        const char *name = in->names[i];
        if (!name) return FAIL(LW_ERROR_ARGUMENT, "name number %d is NULL", i);
        if (!is_formula_name(name))
            return FAIL(LW_ERROR_ARGUMENT,
                        "\"%s\" cannot be a name: use a letter, then letters, digits and _", name);

        if (name_table_find(&in->positions, name))
            return FAIL(LW_ERROR_ARGUMENT, "the name \"%s\" is given twice", name);
        TRY(name_table_add(&in->positions, name, &in->names[i]));
    }
    return LW_OK;
}

static void scope_free(scope *in) {
    name_table_free(&in->positions);
}

static lw_status read_given(const scope *in, int32_t index, formula_value *out) {
    lw_array *array = in->arrays[index];
    if (array->is_weak) {
        *out = (formula_value){VALUE_NUMBER};
        return number_from_scalar(array, &out->number);
    }
    if (!array->device) return set_array(out, lw_to_device(array, in->device));
    if (lw_device_equal(array->device, in->device)) return set_array(out, lw_array_retain(array));

    return FAIL(LW_ERROR_ARGUMENT, "\"%s\" is on %s, not on %s; copy it with lw_to_device",
                in->names[index], lw_device_name(array->device), lw_device_name(in->device));
}

static lw_status fail_unknown_name(const scope *in, const char *name) {
    TRY(check_not_foreign(name));

    AUTO_TEXT(known);
    for (int32_t i = 0; i < in->count; i++) text_format(&known, "%s, ", in->names[i]);
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        text_format(&known, "%s, ", constants[i].name);

    return FAIL(LW_ERROR_SYNTAX, "there is no name \"%s\". The names are %sand dtypes like float32",
                name, text_string(&known));
}

static lw_status look_up_built_in(const scope *in, const char *name, formula_value *out) {
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
        if (strcmp(constants[i].name, name) != 0) continue;

        *out = (formula_value){constants[i].kind, .number = constants[i].number};
        return LW_OK;
    }

    *out = (formula_value){VALUE_DTYPE, .dtype = dtype_named(name)};
    return out->dtype ? LW_OK : fail_unknown_name(in, name);
}

static lw_status look_up(const scope *in, const char *name, formula_value *out) {
    const char *const *found = name_table_find(&in->positions, name);
    if (found) return read_given(in, (int32_t)(found - in->names), out);
    return look_up_built_in(in, name, out);
}

// Steps

static lw_status run_step(const scope *in, const formula_step *step, formula_value *operands,
                          formula_value *out) {
    const char *word = step->source->text;
    int32_t count = step->operand_count;

    switch (step->kind) {
    case STEP_NAME: return look_up(in, word, out);
    case STEP_NUMPY_NAME: return look_up_built_in(&(scope){in->device}, word, out);
    case STEP_OPERATOR: return call_operator(in->device, step->which, operands, count, out);
    case STEP_CALL: return call_function(in->device, word, operands, count, out);
    case STEP_METHOD: return call_method(in->device, word, operands, count, out);
    case STEP_TUPLE: return make_sequence(VALUE_TUPLE, operands, count, out);
    case STEP_LIST: return make_sequence(VALUE_LIST, operands, count, out);
    case STEP_SLICE: return make_slice(operands, out);
    case STEP_INDEX: return index_value(in->device, operands, operands + 1, out);
    case STEP_ATTRIBUTE: return read_attribute(operands, word, out);

    case STEP_NUMBER: *out = (formula_value){VALUE_NUMBER, .number = step->source->number}; break;
    case STEP_STRING: *out = (formula_value){VALUE_STRING, .string = word}; break;
    case STEP_NONE: *out = (formula_value){VALUE_NONE}; break;
    case STEP_ELLIPSIS: *out = (formula_value){VALUE_ELLIPSIS}; break;
    case STEP_KEYWORD:
        *out = value_retain(operands);
        out->keyword = word;
        break;
    }
    return LW_OK;
}

static void pop(value_stack *stack, int32_t count) {
    for (; count > 0; count--) value_release(&stack->values[--stack->height]);
}

static lw_array *as_result(const formula_value *last, lw_device *device) {
    if (last->kind != VALUE_TUPLE) return value_as_array(last, "the result", device);

    return FAIL_NULL(LW_ERROR_ARGUMENT,
                     "the result is a tuple of %d, not one array; pick an entry, as with [0], or "
                     "join them with stack()",
                     last->sequence->count);
}

static lw_array *run_steps(const scope *in, const parsed_formula *parsed, value_stack *stack) {
    for (int32_t i = 0; i < parsed->step_count; i++) {
        const formula_step *step = &parsed->steps[i];
        formula_value *operands = stack->values + stack->height - step->operand_count;

        AUTO_VALUE(result);
        if (run_step(in, step, operands, &result) != LW_OK) {
            fail_at_column(step->source->column);
            return NULL;
        }

        pop(stack, step->operand_count);
        stack->values[stack->height++] = value_retain(&result);
    }

    lw_array *result = as_result(stack->values, in->device);
    if (!result) fail_at_column(parsed->steps[parsed->step_count - 1].source->column);
    return result;
}

lw_array *lw_eval(lw_device *device, const char *formula, int32_t count, const char *const *names,
                  lw_array *const *arrays) {
    ENTER();
    __attribute__((cleanup(scope_free))) scope given = {device, count, names, arrays};
    TRY_NULL(read_scope(&given));
    if (!formula) return FAIL_NULL(LW_ERROR_ARGUMENT, "the formula is NULL");

    __attribute__((cleanup(parsed_formula_free))) parsed_formula parsed = {0};
    TRY_NULL(parse_formula(formula, &parsed));

    value_stack stack = {.values = allocate(parsed.step_count * sizeof *stack.values)};
    if (!stack.values) return NULL;

    lw_array *result = AS_ONE_CALL(run_steps(&given, &parsed, &stack));
    pop(&stack, stack.height);
    free(stack.values);
    return result;
}
