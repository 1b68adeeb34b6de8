// What a part of a formula can stand for, and what can be done with it.
#ifndef LANEWISE_ARRAY_FORMULA_FORMULA_VALUE_H
#define LANEWISE_ARRAY_FORMULA_FORMULA_VALUE_H

#include "array/formula/formula_number.h"

#include <stdbool.h>

typedef enum value_kind {
    VALUE_NONE,
    VALUE_ELLIPSIS,
    VALUE_NUMBER,
    VALUE_ARRAY,
    VALUE_STRING,
    VALUE_DTYPE,
    VALUE_TUPLE,
    VALUE_SLICE,
} value_kind;

typedef struct formula_value {
    value_kind kind;
    const char *keyword; // As an argument: its name, if it was given one.

    number number;
    lw_array *array; // Owned, and on the formula's device.
    const char *string;
    lw_dtype dtype;
    int32_t count;                 // Of a tuple's integers.
    int64_t integers[LW_MAX_DIMS]; // A tuple's; or a slice's start, stop and step.
} formula_value;

formula_value integer_value(int64_t integer);

// Takes over `array`, and fails if it is NULL.
lw_status set_array(formula_value *out, lw_array *array);

// Fails with "`role` must be `wanted`, not" what `given` is.
lw_status fail_value(const formula_value *given, const char *role, const char *wanted);

// In each of these, `role` names the value in a message.

// An array as it is, and a number as a weak scalar.
lw_array *value_as_operand(const formula_value *in, const char *role);

// An array as it is, and a number as a 0-d array on `device`.
lw_array *value_as_array(const formula_value *in, const char *role, lw_device *device);

lw_status value_as_integer(const formula_value *in, const char *role, int64_t *out);

// A tuple of `count` values, which must be integers.
lw_status make_tuple(const formula_value *values, int32_t count, formula_value *out);

// The dtype with this name, NumPy's or Python's; else LW_INFER.
lw_dtype dtype_named(const char *name);

#endif
