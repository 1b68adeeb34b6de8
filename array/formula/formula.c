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
#include "core/base/vector.h"

#include <lanewise/formula.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct local {
    const char *name;
    formula_value value;
} local;

// The arguments of lw_eval, and the names that the formula has defined so far.
typedef struct name_space {
    lw_device *device;
    int32_t count;
    const char *const *names;
    lw_array *const *arrays;
    name_table positions; // Of each name in `names`.
    VECTOR(local) locals;
} name_space;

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

static lw_status read_names(name_space *in) {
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

static void forget_locals(name_space *in) {
    while (in->locals.count > 0) value_release(&in->locals.at[--in->locals.count].value);
}

static void name_space_free(name_space *in) {
    name_table_free(&in->positions);
    forget_locals(in);
    free(in->locals.at);
}

static local *find_local(const name_space *in, const char *name) {
    VECTOR_EACH (each, &in->locals)
        if (strcmp(each->name, name) == 0) return each;
    return NULL;
}

static lw_status define(name_space *in, const char *name, const formula_value *given) {
    if (!find_local(in, name)) TRY(vector_push(&in->locals, (local){name, {VALUE_NONE}}));

    formula_value *place = &find_local(in, name)->value;
    value_release(place);
    *place = value_retain(given);
    return LW_OK;
}

// `names` are lexemes, with commas between them. As in Python, an array gives its rows.
static lw_status unpack(name_space *in, const lexeme *names, const formula_value *given) {
    int32_t count = 1;
    for (const lexeme *at = names + 1; at->text[0] == ','; at += 2) count++;

    bool has_rows = given->kind == VALUE_ARRAY && lw_array_ndim(given->array) > 0;
    if (!has_rows && !given->sequence)
        return fail_value(given, "the value of several names", "a tuple or an array with axes");

    int64_t length = has_rows ? lw_array_shape(given->array)[0] : given->sequence->count;
    if (length != count)
        return FAIL(LW_ERROR_SHAPE, "there are %d names for %" PRId64 " values", count, length);

    AUTO_VALUE(rows);
    if (has_rows) TRY(make_rows(given->array, 0, &rows));
    const formula_value *entries = (has_rows ? &rows : given)->sequence->entries;
    for (int32_t i = 0; i < count; i++, names += 2) TRY(define(in, names->text, &entries[i]));
    return LW_OK;
}

static lw_status read_given(const name_space *in, int32_t index, formula_value *out) {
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

static lw_status fail_unknown_name(const name_space *in, const char *name) {
    TRY(check_not_foreign(name));

    AUTO_TEXT(known);
    for (int32_t i = 0; i < in->count; i++) text_format(&known, "%s, ", in->names[i]);
    VECTOR_EACH (each, &in->locals) text_format(&known, "%s, ", each->name);
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        text_format(&known, "%s, ", constants[i].name);

    return FAIL(LW_ERROR_SYNTAX, "there is no name \"%s\". The names are %sand dtypes like float32",
                name, text_string(&known));
}

static lw_status look_up_built_in(const name_space *in, const char *name, formula_value *out) {
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
        if (strcmp(constants[i].name, name) != 0) continue;

        *out = (formula_value){constants[i].kind, .number = constants[i].number};
        return LW_OK;
    }

    *out = (formula_value){VALUE_DTYPE, .dtype = dtype_named(name)};
    return out->dtype ? LW_OK : fail_unknown_name(in, name);
}

static lw_status look_up(const name_space *in, const char *name, formula_value *out) {
    const local *defined = find_local(in, name);
    if (defined) {
        *out = value_retain(&defined->value);
        return LW_OK;
    }

    const char *const *found = name_table_find(&in->positions, name);
    if (found) return read_given(in, (int32_t)(found - in->names), out);
    return look_up_built_in(in, name, out);
}

// Steps

static lw_status run_step(name_space *in, const formula_step *step, formula_value *operands,
                          formula_value *out) {
    const char *word = step->source->text;
    int32_t count = step->operand_count;

    switch (step->kind) {
    case STEP_NAME: return look_up(in, word, out);
    case STEP_NUMPY_NAME: return look_up_built_in(&(name_space){in->device}, word, out);
    case STEP_OPERATOR: return call_operator(in->device, step->which, operands, count, out);
    case STEP_CALL: return call_function(in->device, word, operands, count, out);
    case STEP_METHOD: return call_method(in->device, word, operands, count, out);
    case STEP_TUPLE: return make_sequence(VALUE_TUPLE, operands, count, out);
    case STEP_LIST: return make_sequence(VALUE_LIST, operands, count, out);
    case STEP_SLICE: return make_slice(operands, out);
    case STEP_INDEX: return index_value(in->device, operands, operands + 1, out);
    case STEP_ATTRIBUTE: return read_attribute(operands, word, out);
    case STEP_DEFINE: return define(in, word, operands);
    case STEP_UNPACK: return unpack(in, step->source, operands);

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

static lw_array *run_steps(name_space *in, const parsed_formula *parsed, value_stack *stack) {
    for (int32_t i = 0; i < parsed->step_count; i++) {
        const formula_step *step = &parsed->steps[i];
        formula_value *operands = stack->values + stack->height - step->operand_count;

        AUTO_VALUE(result);
        if (run_step(in, step, operands, &result) != LW_OK) {
            fail_at_column(step->source->column);
            return NULL;
        }

        pop(stack, step->operand_count);
        if (step->kind != STEP_DEFINE && step->kind != STEP_UNPACK)
            stack->values[stack->height++] = value_retain(&result);
    }

    forget_locals(in); // So that none is stored for being held.
    lw_array *result = as_result(stack->values, in->device);
    if (!result) fail_at_column(parsed->steps[parsed->step_count - 1].source->column);
    return result;
}

lw_array *lw_eval(lw_device *device, const char *formula, int32_t count, const char *const *names,
                  lw_array *const *arrays) {
    ENTER();
    __attribute__((cleanup(name_space_free))) name_space given = {device, count, names, arrays};
    TRY_NULL(read_names(&given));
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
