#include "array/formula/parameter.h"

#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// An argument on its way into a field.
typedef struct reading {
    const formula_value *given;
    const char *name;
    lw_device *device;
    void *field;
} reading;

static lw_status keep_array(const reading *in, lw_array *array) {
    *(lw_array **)in->field = array;
    return array ? LW_OK : fail_earlier();
}

static lw_status read_array(const reading *in) {
    return keep_array(in, value_as_array(in->given, in->name, in->device));
}

static lw_status read_operand(const reading *in) {
    return keep_array(in, value_as_operand(in->given, in->name, in->device));
}

static lw_status read_indices(const reading *in) {
    return keep_array(in, value_as_indices(in->given, in->name, in->device));
}

static lw_status read_weak(const reading *in) {
    number read;
    TRY(value_as_number(in->given, in->name, ALL_NUMBERS, &read));
    return keep_array(in, number_as_scalar(read));
}

static lw_status read_arrays(const reading *in) {
    return value_as_arrays(in->given, in->name, in->device, in->field);
}

static lw_status read_axes(const reading *in) {
    return value_as_axes(in->given, "an axis", in->field);
}

static lw_status read_integers(const reading *in) {
    return value_as_integers(in->given, in->name, in->field);
}

static lw_status read_integer(const reading *in) {
    return value_as_integer(in->given, in->name, in->field);
}

static lw_status read_saturated(const reading *in) {
    return value_as_saturated(in->given, in->name, in->field);
}

static lw_status read_real(const reading *in) {
    return value_as_real(in->given, in->name, in->field);
}

static lw_status read_unsigned(const reading *in) {
    number read;
    TRY(value_as_number(in->given, in->name, INTEGERS, &read));
    if (read.integer < 0 || read.integer > UINT64_MAX)
        return FAIL(LW_ERROR_OVERFLOW, "%s must be from 0 to 2 ** 64 - 1", in->name);

    *(uint64_t *)in->field = (uint64_t)read.integer;
    return LW_OK;
}

static lw_status read_count(const reading *in) {
    TRY(read_integer(in));
    if (*(int64_t *)in->field >= 0) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT, "%s must not be negative", in->name);
}

static lw_status read_flag(const reading *in) {
    if (in->given->kind != VALUE_NUMBER) return fail_value(in->given, in->name, "True or False");

    *(bool *)in->field = number_as_real(in->given->number) != 0;
    return LW_OK;
}

static lw_status read_copy_rule(const reading *in) {
    bool copies = false;
    TRY(read_flag(&(reading){in->given, in->name, in->device, &copies}));

    *(copy_rule *)in->field = copies ? COPY_ALWAYS : COPY_NEVER;
    return LW_OK;
}

static lw_status read_string(const reading *in) {
    if (in->given->kind != VALUE_STRING) return fail_value(in->given, in->name, "a word in quotes");

    strncpy(in->field, in->given->string, CHOICE_BYTES - 1);
    return LW_OK;
}

// NumPy's code for a number type, such as "f4" or "<i8", or LW_INFER.
static lw_dtype dtype_of_code(const char *code) {
    static const char *const codes[] = {
        [LW_BOOL] = "b1",      [LW_INT8] = "i1",        [LW_INT16] = "i2",   [LW_INT32] = "i4",
        [LW_INT64] = "i8",     [LW_UINT8] = "u1",       [LW_UINT16] = "u2",  [LW_UINT32] = "u4",
        [LW_UINT64] = "u8",    [LW_FLOAT16] = "f2",     [LW_FLOAT32] = "f4", [LW_FLOAT64] = "f8",
        [LW_COMPLEX64] = "c8", [LW_COMPLEX128] = "c16",
    };

    if (*code && strchr("<=|", *code)) code++;
    for (lw_dtype each = 0; each < (lw_dtype)COUNT_OF(codes); each++)
        if (codes[each] && strcmp(codes[each], code) == 0) return each;
    return LW_INFER;
}

static lw_status read_dtype(const reading *in) {
    const formula_value *given = in->given;
    if (given->kind != VALUE_DTYPE && given->kind != VALUE_STRING)
        return fail_value(given, in->name, "a name such as float32");

    lw_dtype *out = in->field;
    *out = given->kind == VALUE_DTYPE ? given->dtype : dtype_named(given->string);
    if (*out == LW_INFER) *out = dtype_of_code(given->string);
    if (*out == LW_INFER) *out = lw_dtype_find(given->string);
    return *out == LW_DTYPE_FAILED ? fail_earlier() : LW_OK;
}

static lw_status read_as_written(const reading *in) {
    *(formula_value *)in->field = value_retain(in->given);
    return LW_OK;
}

#define FIELD(name) offsetof(call, name)

// No signature has two parameters that share a field, unless that is `ignored`.
static const struct parameter {
    const char *name;
    lw_status (*read)(const reading *in);
    size_t field;
} parameters[] = {
    {"x", read_array, FIELD(x)},
    {"x1", read_array, FIELD(x)},
    {"x2", read_array, FIELD(x2)},
    {"condition", read_array, FIELD(mask)},
    {"mask", read_array, FIELD(mask)},
    {"weights", read_array, FIELD(weights)},
    {"prepend", read_array, FIELD(prepend)},
    {"append", read_array, FIELD(append)},
    {"flags", read_array, FIELD(flags)},
    {"keys", read_array, FIELD(keys)},
    {"arrays", read_arrays, FIELD(arrays)},

    {"indices", read_indices, FIELD(indices)},
    {"repeats", read_indices, FIELD(indices)},
    {"sorter", read_indices, FIELD(indices)},
    {"offsets", read_indices, FIELD(offsets)},
    {"values", read_operand, FIELD(values)},
    {"fill_value", read_operand, FIELD(values)},
    {"initial", read_operand, FIELD(initial)},
    {"min", read_operand, FIELD(min)},
    {"max", read_operand, FIELD(max)},
    {"if_true", read_operand, FIELD(if_true)},
    {"if_false", read_operand, FIELD(if_false)},
    {"start", read_weak, FIELD(start)},
    {"stop", read_weak, FIELD(stop)},
    {"step", read_weak, FIELD(step)},
    {"low", read_weak, FIELD(start)},
    {"high", read_weak, FIELD(stop)},

    {"axis", read_axes, FIELD(axes)},
    {"source", read_axes, FIELD(axes)},
    {"destination", read_axes, FIELD(destinations)},
    {"shape", read_integers, FIELD(shape)},
    {"reps", read_integers, FIELD(counts)},
    {"shift", read_integers, FIELD(counts)},
    {"dtype", read_dtype, FIELD(dtype)},
    {"side", read_string, FIELD(choice)},
    {"indexing", read_string, FIELD(choice)},
    {"kind", read_string, FIELD(choice)},
    {"op", read_string, FIELD(choice)},

    {"capacity", read_count, FIELD(capacity)},
    {"n", read_count, FIELD(count)},
    {"N", read_count, FIELD(count)},
    {"num", read_count, FIELD(count)},
    {"minlength", read_count, FIELD(count)},
    {"bit_count", read_count, FIELD(count)},
    {"first_bit", read_count, FIELD(first_bit)},
    {"k", read_saturated, FIELD(k)},
    {"offset", read_saturated, FIELD(k)},
    {"decimals", read_integer, FIELD(k)},
    {"axis1", read_integer, FIELD(axis1)},
    {"axis2", read_integer, FIELD(axis2)},
    {"seed", read_unsigned, FIELD(seed)},
    {"sequence", read_unsigned, FIELD(sequence)},
    {"first_item", read_unsigned, FIELD(first_item)},
    {"ddof", read_real, FIELD(correction)},

    {"keepdims", read_flag, FIELD(keepdims)},
    {"include_initial", read_flag, FIELD(include_initial)},
    {"exclusive", read_flag, FIELD(exclusive)},
    {"reverse", read_flag, FIELD(reverse)},
    {"endpoint", read_flag, FIELD(endpoint)},
    {"descending", read_flag, FIELD(descending)},
    {"invert", read_flag, FIELD(invert)},
    {"density", read_flag, FIELD(density)},
    {"return_index", read_flag, FIELD(return_index)},
    {"return_inverse", read_flag, FIELD(return_inverse)},
    {"return_counts", read_flag, FIELD(return_counts)},
    {"allow_tf32", read_flag, FIELD(allow_tf32)},
    {"stable", read_flag, FIELD(ignored)},
    {"copy", read_copy_rule, FIELD(copy)},
    {"assume_unique", read_flag, FIELD(ignored)},

    {"obj", read_as_written, FIELD(value)},
    {"index", read_as_written, FIELD(value)},
    {"axes", read_as_written, FIELD(value)},
    {"entries", read_as_written, FIELD(value)},
    {"M", read_as_written, FIELD(value)},
    {"bins", read_as_written, FIELD(value)},
    {"range", read_as_written, FIELD(range)},
    {"sample", read_as_written, FIELD(sample)},
};

lw_status read_parameter(const char *name, const formula_value *given, bool may_be_none,
                         call *out) {
    for (const struct parameter *row = parameters; row < parameters + COUNT_OF(parameters); row++) {
        if (strcmp(row->name, name) != 0) continue;
        if (given->kind == VALUE_NONE && may_be_none && row->read != read_axes) return LW_OK;

        return row->read(&(reading){given, name, out->device, (char *)out + row->field});
    }
    return FAIL(LW_ERROR_SYNTAX, "there is no parameter %s", name);
}

void call_free(call *in) {
    lw_array *arrays[] = {in->x,        in->x2,      in->mask, in->weights, in->prepend,
                          in->append,   in->flags,   in->keys, in->indices, in->offsets,
                          in->values,   in->initial, in->min,  in->max,     in->if_true,
                          in->if_false, in->start,   in->stop, in->step};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) lw_array_release(arrays[i]);

    array_list_free(&in->arrays);
    value_release(&in->value);
    value_release(&in->range);
    value_release(&in->sample);
}

lw_status read_choice(const call *given, const char *first, const char *second, bool *out) {
    *out = strcmp(given->choice, second) == 0;
    if (*out || strcmp(given->choice, first) == 0) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT, "'%s' must be '%s' or '%s'", given->choice, first, second);
}
