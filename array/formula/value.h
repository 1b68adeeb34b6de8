// What a part of a formula can stand for, and what can be done with it.
#ifndef LANEWISE_ARRAY_FORMULA_VALUE_H
#define LANEWISE_ARRAY_FORMULA_VALUE_H

#include "api/arguments.h"
#include "array/formula/number.h"

typedef enum value_kind {
    VALUE_NONE,
    VALUE_ELLIPSIS,
    VALUE_NUMBER,
    VALUE_ARRAY,
    VALUE_STRING,
    VALUE_DTYPE,
    VALUE_TUPLE,
    VALUE_LIST,
    VALUE_SLICE,
} value_kind;

typedef struct formula_value {
    value_kind kind;
    const char *keyword; // As an argument: its name, if it was given one.
    const char *label;   // As an entry of a call's results: its attribute, if it has one.

    number number;
    lw_array *array;           // Owned, and on the formula's device.
    struct sequence *sequence; // Owned. That of a tuple or a list, and else NULL.
    const char *string;
    lw_dtype dtype;
    lw_subscript slice;
} formula_value;

typedef struct sequence {
    int32_t references;
    int32_t count;
    formula_value entries[];
} sequence;

formula_value value_retain(const formula_value *in);
void value_release(formula_value *in);

// Declares a None that is released at the end of its scope.
#define AUTO_VALUE(name) __attribute__((cleanup(value_release))) formula_value name = {VALUE_NONE}

// Making values. `out` must be released after a failure too.

formula_value integer_value(int64_t integer);

// Takes over `array`, and fails if it is NULL.
lw_status set_array(formula_value *out, lw_array *array);

// A tuple or a list: of `count` Nones, to be replaced; or of these entries.
lw_status new_sequence(value_kind kind, int64_t count, formula_value *out);
lw_status make_sequence(value_kind kind, const formula_value *entries, int32_t count,
                        formula_value *out);

// A tuple: of integers; of arrays, which the caller keeps; or of x's views along `axis`.
lw_status make_shape(int32_t ndim, const int64_t *shape, formula_value *out);
lw_status make_results(int32_t count, lw_array *const *arrays, formula_value *out);
lw_status make_rows(lw_array *x, int32_t axis, formula_value *out);

// make_results, but one array is given as it is.
lw_status make_one_or_all(int32_t count, lw_array *const *arrays, formula_value *out);

// make_results, whose entries are also attributes. The names are static text.
lw_status make_named_results(const char *const *names, int32_t count, lw_array *const *arrays,
                             formula_value *out);

// A pair of the first array and a tuple of the others.
lw_status make_first_and_rest(int32_t count, lw_array *const *arrays, formula_value *out);

// Reading values on the host. `role` names the value in a message. An array may stand for a number
// if it is 0-d, and for several if it is 1-d: the call then waits for it.

// Fails with "`role` must be `wanted`, not" what `given` is.
lw_status fail_value(const formula_value *given, const char *role, const char *wanted);

typedef enum kind_set {
    INTEGERS = 1 << LW_KIND_SIGNED,
    REAL_NUMBERS = INTEGERS | 1 << LW_KIND_BOOL | 1 << LW_KIND_FLOAT,
    ALL_NUMBERS = REAL_NUMBERS | 1 << LW_KIND_COMPLEX,
} kind_set;

lw_status value_as_number(const formula_value *in, const char *role, kind_set kinds, number *out);
lw_status value_as_integer(const formula_value *in, const char *role, int64_t *out);
lw_status value_as_saturated(const formula_value *in, const char *role, int64_t *out);
lw_status value_as_real(const formula_value *in, const char *role, double *out);

// One integer counts as a list of one.
lw_status value_as_integers(const formula_value *in, const char *role, integer_list *out);
lw_status value_as_axes(const formula_value *in, const char *role, axis_list *out);

// The dtype with this name, NumPy's or Python's; else LW_INFER.
lw_dtype dtype_named(const char *name);

#endif
