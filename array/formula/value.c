#include "array/formula/value.h"

#include "array/axes.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 1 << 16 };

formula_value value_retain(const formula_value *in) {
    lw_array_retain(in->array);
    if (in->sequence) in->sequence->references++;
    return *in;
}

void value_release(formula_value *in) {
    lw_array_release(in->array);
    if (in->sequence && --in->sequence->references == 0) {
        for (int32_t i = 0; i < in->sequence->count; i++) value_release(&in->sequence->entries[i]);
        free(in->sequence);
    }
    *in = (formula_value){VALUE_NONE};
}

// Making values

formula_value integer_value(int64_t integer) {
    return (formula_value){VALUE_NUMBER, .number = {LW_KIND_SIGNED, integer}};
}

lw_status set_array(formula_value *out, lw_array *array) {
    *out = (formula_value){VALUE_ARRAY, .array = array};
    return array ? LW_OK : fail_earlier();
}

lw_status new_sequence(value_kind kind, int64_t count, formula_value *out) {
    if (count > MAX_ENTRIES)
        return FAIL(LW_ERROR_SHAPE,
                    "a tuple has at most %d entries, not %" PRId64 "; keep them as one array",
                    MAX_ENTRIES, count);

    sequence *made = allocate(sizeof *made + count * sizeof *made->entries);
    if (!made) return LW_ERROR_MEMORY;

    made->references = 1;
    made->count = (int32_t)count;
    *out = (formula_value){kind, .sequence = made};
    return LW_OK;
}

lw_status make_sequence(value_kind kind, const formula_value *entries, int32_t count,
                        formula_value *out) {
    TRY(new_sequence(kind, count, out));
    for (int32_t i = 0; i < count; i++) out->sequence->entries[i] = value_retain(&entries[i]);
    return LW_OK;
}

lw_status make_shape(int32_t ndim, const int64_t *shape, formula_value *out) {
    TRY(new_sequence(VALUE_TUPLE, ndim, out));
    for (int32_t i = 0; i < ndim; i++) out->sequence->entries[i] = integer_value(shape[i]);
    return LW_OK;
}

lw_status make_results(int32_t count, lw_array *const *arrays, formula_value *out) {
    TRY(new_sequence(VALUE_TUPLE, count, out));
    for (int32_t i = 0; i < count; i++)
        TRY(set_array(&out->sequence->entries[i], lw_array_retain(arrays[i])));
    return LW_OK;
}

lw_status make_one_or_all(int32_t count, lw_array *const *arrays, formula_value *out) {
    return count == 1 ? set_array(out, lw_array_retain(*arrays)) : make_results(count, arrays, out);
}

lw_status make_first_and_rest(int32_t count, lw_array *const *arrays, formula_value *out) {
    TRY(new_sequence(VALUE_TUPLE, 2, out));
    TRY(set_array(&out->sequence->entries[0], lw_array_retain(arrays[0])));
    return make_results(count - 1, arrays + 1, &out->sequence->entries[1]);
}

lw_status make_named_results(const char *const *names, int32_t count, lw_array *const *arrays,
                             formula_value *out) {
    TRY(make_results(count, arrays, out));
    for (int32_t i = 0; i < count; i++) out->sequence->entries[i].label = names[i];
    return LW_OK;
}

lw_status make_rows(lw_array *x, int32_t axis, formula_value *out) {
    if (!x) return fail_earlier();

    TRY(check_axis(&axis, lw_array_ndim(x)));
    TRY(new_sequence(VALUE_TUPLE, lw_array_shape(x)[axis], out));
    for (int32_t i = 0; i < out->sequence->count; i++)
        TRY(set_array(&out->sequence->entries[i], lw_index(x, axis, i)));
    return LW_OK;
}

// Reading values

lw_status fail_value(const formula_value *given, const char *role, const char *wanted) {
    static const char *const kinds[] = {
        [VALUE_NONE] = "None",       [VALUE_ELLIPSIS] = "...",  [VALUE_ARRAY] = "an array",
        [VALUE_STRING] = "a string", [VALUE_DTYPE] = "a dtype", [VALUE_TUPLE] = "a tuple",
        [VALUE_LIST] = "a list",     [VALUE_SLICE] = "a slice"};
    static const char *const numbers[] = {[LW_KIND_BOOL] = "a bool",
                                          [LW_KIND_SIGNED] = "an integer",
                                          [LW_KIND_FLOAT] = "a float",
                                          [LW_KIND_COMPLEX] = "a complex number"};

    const char *kind =
        given->kind == VALUE_NUMBER ? numbers[given->number.kind] : kinds[given->kind];
    return FAIL(LW_ERROR_ARGUMENT, "%s must be %s, not %s", role, wanted, kind);
}

lw_status value_as_number(const formula_value *in, const char *role, kind_set kinds, number *out) {
    formula_value plain = *in;
    if (in->kind == VALUE_ARRAY && lw_array_ndim(in->array) == 0 &&
        lw_dtype_kind(lw_array_dtype(in->array)) != LW_KIND_STRUCT) {
        plain = (formula_value){VALUE_NUMBER};
        TRY(number_from_scalar(in->array, &plain.number));
    }

    *out = plain.number;
    if (plain.kind == VALUE_NUMBER && (kinds >> out->kind & 1)) return LW_OK;
    return fail_value(&plain, role,
                      kinds == INTEGERS       ? "an integer"
                      : kinds == REAL_NUMBERS ? "a real number"
                                              : "a number");
}

lw_status value_as_integer(const formula_value *in, const char *role, int64_t *out) {
    number read;
    TRY(value_as_number(in, role, INTEGERS, &read));
    if (read.integer < INT64_MIN || read.integer > INT64_MAX)
        return FAIL(LW_ERROR_OVERFLOW, "%s does not fit in 64 bits", role);

    *out = (int64_t)read.integer;
    return LW_OK;
}

lw_status value_as_saturated(const formula_value *in, const char *role, int64_t *out) {
    number read;
    TRY(value_as_number(in, role, INTEGERS, &read));

    *out = read.integer > INT64_MAX    ? INT64_MAX
           : read.integer < -INT64_MAX ? -INT64_MAX
                                       : (int64_t)read.integer;
    return LW_OK;
}

lw_status value_as_real(const formula_value *in, const char *role, double *out) {
    number read;
    TRY(value_as_number(in, role, REAL_NUMBERS, &read));
    *out = number_as_real(read);
    return LW_OK;
}

lw_status value_as_integers(const formula_value *in, const char *role, integer_list *out) {
    AUTO_VALUE(rows);
    if (in->kind == VALUE_ARRAY && lw_array_ndim(in->array) == 1 &&
        is_integer(lw_array_dtype(in->array)) && lw_array_size(in->array) <= LW_MAX_DIMS) {
        TRY(make_rows(in->array, 0, &rows));
        in = &rows;
    }

    out->count = in->sequence ? in->sequence->count : 1;
    if (out->count > LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "%s has %d entries, and can have at most %d", role, out->count,
                    LW_MAX_DIMS);

    for (int32_t i = 0; i < out->count; i++)
        TRY(value_as_integer(in->sequence ? &in->sequence->entries[i] : in, role, &out->items[i]));
    return LW_OK;
}

lw_status value_as_axes(const formula_value *in, const char *role, axis_list *out) {
    out->count = LW_ALL_AXES;
    if (in->kind == VALUE_NONE) return LW_OK;

    integer_list axes;
    TRY(value_as_integers(in, role, &axes));
    for (out->count = 0; out->count < axes.count; out->count++) {
        int64_t axis = axes.items[out->count];
        if (axis <= INT32_MIN || axis > INT32_MAX)
            return FAIL(LW_ERROR_INDEX, "there is no axis %" PRId64, axis);
        out->items[out->count] = (int32_t)axis;
    }
    return LW_OK;
}

lw_dtype dtype_named(const char *name) {
    static const struct {
        const char *name;
        lw_dtype dtype;
    } aliases[] = {{"bool_", LW_BOOL},         {"int", LW_INT64},    {"float", LW_FLOAT64},
                   {"complex", LW_COMPLEX128}, {"half", LW_FLOAT16}, {"single", LW_FLOAT32},
                   {"double", LW_FLOAT64}};

    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++)
        if (strcmp(aliases[i].name, name) == 0) return aliases[i].dtype;
    return dtype_number_called(name);
}
