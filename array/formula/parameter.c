#include "array/formula/parameter.h"

#include "api/calls.h"
#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <string.h>

// Arrays

static lw_status keep_array(const argument *in, lw_array *array) {
    *(lw_array **)in->variable = array;
    return array ? LW_OK : fail_earlier();
}

lw_status read_array(const argument *in) {
    return keep_array(in, value_as_array(in->given, in->name, in->device));
}

lw_status read_copy(const argument *in) {
    LW_AUTO(lw_array) *original = value_as_array(in->given, in->name, in->device);
    return keep_array(in, lw_copy(original));
}

lw_status read_operand(const argument *in) {
    return keep_array(in, value_as_operand(in->given, in->name, in->device));
}

lw_status read_indices(const argument *in) {
    return keep_array(in, value_as_indices(in->given, in->name, in->device));
}

lw_status read_weak(const argument *in) {
    number read;
    TRY(value_as_number(in->given, in->name, ALL_NUMBERS, &read));
    return keep_array(in, number_as_scalar(read));
}

lw_status read_arrays(const argument *in) {
    return value_as_arrays(in->given, in->name, in->device, in->variable);
}

static bool has_axes(const formula_value *given) {
    return given && (given->sequence || (given->array && lw_array_ndim(given->array) > 0));
}

// A list of plain numbers is not one: it holds points on a line.
static bool is_list_of_coordinates(const formula_value *given) {
    for (int32_t i = 0; given->sequence && i < given->sequence->count; i++)
        if (has_axes(&given->sequence->entries[i])) return true;
    return false;
}

lw_status read_sample(const argument *in) {
    if (is_list_of_coordinates(in->given)) return read_arrays(in);

    LW_AUTO(lw_array) *points = value_as_array(in->given, in->name, in->device);
    if (!points) return fail_earlier();
    TRY(check_sample(points));

    AUTO_VALUE(columns);
    TRY(lw_array_ndim(points) == 1 ? make_results(1, &points, &columns)
                                   : make_rows(points, 1, &columns));
    return value_as_arrays(&columns, in->name, in->device, in->variable);
}

lw_status read_item(const formula_call *call, const formula_value *given, lw_dtype dtype,
                    lw_array **out) {
    if (!given) return LW_OK;

    LW_AUTO(lw_array) *values = value_as_operand(given, "the values", call->device);
    if (!values) return fail_earlier();

    bool must_fit = given->sequence && dtype != LW_INFER && is_integer(dtype) &&
                    is_integer(lw_array_dtype(values));
    *out = must_fit ? value_as_typed(given, "the values", call->device, dtype)
                    : lw_array_retain(values);
    return *out ? LW_OK : fail_earlier();
}

lw_status check_segments(lw_array *flags, lw_array *keys, lw_array *offsets) {
    if (!!flags + !!keys + !!offsets <= 1) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT, "give only one of flags, keys and offsets");
}

// Axes

lw_status read_axes(const argument *in) {
    return value_as_axes(in->given, "an axis", in->variable);
}

lw_status read_axis(const argument *in) {
    axis_list axes;
    TRY(value_as_axes(in->given, "an axis", &axes));
    if (axes.count != 1)
        return FAIL(LW_ERROR_ARGUMENT, "it works along one axis, so %s must be one integer",
                    in->name);

    *(int32_t *)in->variable = axes.items[0];
    return LW_OK;
}

lw_status read_flat_axis(const argument *in) {
    *(int32_t *)in->variable = LW_FLATTENED;
    return in->given->kind == VALUE_NONE ? LW_OK : read_axis(in);
}

lw_status read_summed_axes(const argument *in) {
    summed_axes *out = in->variable;
    const sequence *pair = in->given->sequence;
    if (!pair) {
        int64_t count = 0;
        TRY(value_as_integer(in->given, in->name, &count));
        out->first.count = (int32_t)count;
        if (count >= 0 && count <= LW_MAX_DIMS) return LW_OK;
    } else if (pair->count == 2) {
        TRY(value_as_axes(&pair->entries[0], "an axis", &out->first));
        TRY(value_as_axes(&pair->entries[1], "an axis", &out->second));
        out->are_listed = true;
        if (out->first.count == out->second.count && out->first.count != LW_ALL_AXES) return LW_OK;
    }
    return FAIL(LW_ERROR_ARGUMENT,
                "axes must be a count of axes, or two equally long lists, as in ([1], [0])");
}

lw_status flatten_without_axis(lw_array **x, int32_t *axis) {
    if (*axis != LW_FLATTENED) return LW_OK;

    LW_AUTO(lw_array) *whole = *x;
    *x = lw_ravel(whole);
    *axis = 0;
    return *x ? LW_OK : fail_earlier();
}

lw_status settle_axis(lw_array **x, int32_t *axis) {
    if (*axis == LW_FLATTENED && lw_array_ndim(*x) > 1)
        return FAIL(LW_ERROR_ARGUMENT, "a %d-d array needs axis=", lw_array_ndim(*x));
    return flatten_without_axis(x, axis);
}

lw_status move_last(lw_array **x, int32_t axis1, int32_t axis2) {
    LW_AUTO(lw_array) *before = *x;
    *x = lw_moveaxis(before, 2, (int32_t[]){axis1, axis2}, (int32_t[]){-2, -1});
    return *x ? LW_OK : fail_earlier();
}

// Numbers

lw_status read_integers(const argument *in) {
    return value_as_integers(in->given, in->name, in->variable);
}

// Into the shape to which they all broadcast.
lw_status read_shapes(const argument *in) {
    for (int32_t i = 0; i < in->given->sequence->count; i++) {
        integer_list shape;
        TRY(value_as_integers(&in->given->sequence->entries[i], "a shape", &shape));
        TRY(broadcast_with(in->variable, &shape));
    }
    return LW_OK;
}

static lw_status read_one_pair(const argument *in, const formula_value *given) {
    integer_list numbers;
    TRY(value_as_integers(given, in->name, &numbers));
    return add_pair(in->variable, &numbers);
}

lw_status read_pairs(const argument *in) {
    const sequence *list = in->given->sequence;
    if (!list || list->count == 0 || !has_axes(list->entries)) return read_one_pair(in, in->given);

    for (int32_t i = 0; i < list->count; i++) TRY(read_one_pair(in, &list->entries[i]));
    return LW_OK;
}

lw_status read_integer_or(const formula_value *given, int64_t usual, int64_t *out) {
    *out = usual;
    return given ? value_as_integer(given, "an extent", out) : LW_OK;
}

lw_status read_integer(const argument *in) {
    return value_as_integer(in->given, in->name, in->variable);
}

lw_status read_saturated(const argument *in) {
    return value_as_saturated(in->given, in->name, in->variable);
}

lw_status read_real(const argument *in) {
    return value_as_real(in->given, in->name, in->variable);
}

lw_status read_unsigned(const argument *in) {
    number read;
    TRY(value_as_number(in->given, in->name, INTEGERS, &read));
    if (read.integer < 0 || read.integer > UINT64_MAX)
        return FAIL(LW_ERROR_OVERFLOW, "%s must be from 0 to 2 ** 64 - 1", in->name);

    *(uint64_t *)in->variable = (uint64_t)read.integer;
    return LW_OK;
}

lw_status read_count(const argument *in) {
    TRY(read_integer(in));
    if (*(int64_t *)in->variable >= 0) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT, "%s must not be negative", in->name);
}

lw_status read_flag(const argument *in) {
    if (in->given->kind != VALUE_NUMBER) return fail_value(in->given, in->name, "True or False");

    *(int32_t *)in->variable = number_as_real(in->given->number) != 0;
    return LW_OK;
}

// Words and dtypes

lw_status read_word(const argument *in) {
    if (in->given->kind != VALUE_STRING) return fail_value(in->given, in->name, "a word in quotes");

    *(const char **)in->variable = in->given->string;
    return LW_OK;
}

lw_status read_norm_order(const argument *in) {
    norm_order *order = in->variable;
    value_kind kind = in->given->kind;
    *order = (norm_order){.word = kind == VALUE_STRING ? in->given->string : NULL,
                          .is_number = kind != VALUE_STRING && kind != VALUE_NONE};
    return order->is_number ? value_as_real(in->given, in->name, &order->number) : LW_OK;
}

// The one sort, which is stable, does for each of NumPy's kinds.
lw_status read_sort_kind(const argument *in) {
    static const char *const kinds[] = {"quicksort", "mergesort", "heapsort", "stable"};

    TRY(read_word(in));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i], in->given->string) == 0) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT, "'%s' must be 'quicksort', 'mergesort', 'heapsort' or 'stable'",
                in->given->string);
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

lw_status read_dtype(const argument *in) {
    const formula_value *given = in->given;
    if (given->kind != VALUE_DTYPE && given->kind != VALUE_STRING)
        return fail_value(given, in->name, "a name such as float32");

    lw_dtype *out = in->variable;
    *out = given->kind == VALUE_DTYPE ? given->dtype : dtype_named(given->string);
    if (*out == LW_INFER) *out = dtype_of_code(given->string);
    if (*out == LW_INFER) *out = lw_dtype_find(given->string);
    return *out == LW_DTYPE_FAILED ? fail_earlier() : LW_OK;
}

lw_status read_as_written(const argument *in) {
    *(const formula_value **)in->variable = in->given;
    return LW_OK;
}

// Operators

lw_status find_operator(const char *name, lw_dtype dtype, lw_operator **out) {
    *out = name ? lw_operator_find(name, dtype) : NULL;
    return *out || !name ? LW_OK : fail_earlier();
}

lw_status find_wide_operator(const char *name, lw_array *x, lw_dtype dtype, lw_operator **out) {
    lw_dtype usual = lw_array_dtype(x);
    lw_kind kind = lw_dtype_kind(usual);
    bool widens = strcmp(name, "sum") == 0 || strcmp(name, "prod") == 0;
    if (widens && kind < LW_KIND_FLOAT) usual = kind == LW_KIND_UNSIGNED ? LW_UINT64 : LW_INT64;

    return find_operator(name, dtype == LW_INFER ? usual : dtype, out);
}

// Bins

static lw_status read_bins(lw_device *device, const formula_value *bins, const formula_value *range,
                           lw_axis_bins *out) {
    if (has_axes(bins)) {
        out->edges = value_as_array(bins, "bins", device);
        return out->edges ? LW_OK : fail_earlier();
    }

    out->count = USUAL_BIN_COUNT;
    if (bins) TRY(value_as_integer(bins, "a count of bins", &out->count));
    if (!range || range->kind == VALUE_NONE) return LW_OK;

    AUTO_VALUE(ends);
    if (range->array && has_axes(range) && lw_array_shape(range->array)[0] == 2) {
        TRY(make_rows(range->array, 0, &ends));
        range = &ends;
    }
    if (!range->sequence || range->sequence->count != 2)
        return FAIL(LW_ERROR_ARGUMENT, "a range is two numbers, as in (0, 1), or None");

    out->low = value_as_operand(&range->sequence->entries[0], "the start of a range", device);
    out->high = value_as_operand(&range->sequence->entries[1], "the end of a range", device);
    return out->low && out->high ? LW_OK : fail_earlier();
}

lw_status read_line(const formula_call *call, const formula_value *bins, const formula_value *range,
                    bin_grid *out) {
    if (has_axes(bins) && range)
        return FAIL(LW_ERROR_ARGUMENT, "it takes edges or a range, not both");
    return read_bins(call->device, bins, range, out->axes);
}

// An axis's own entry of a sequence or an array that has one for each, and else the whole. A row of
// an array is kept in `row`.
static lw_status find_share(const formula_value *whole, int32_t ndim, int32_t axis,
                            formula_value *row, const formula_value **out) {
    *out = whole;
    if (!has_axes(whole)) return LW_OK;

    if (whole->sequence) {
        if (whole->sequence->count == ndim) *out = &whole->sequence->entries[axis];
        return LW_OK;
    }
    if (lw_array_shape(whole->array)[0] != ndim) return LW_OK;

    *out = row;
    return set_array(row, lw_index(whole->array, 0, axis));
}

// The histogram itself refuses too many axes.
lw_status read_grid(const formula_call *call, const formula_value *bins, int32_t ndim,
                    const formula_value *range, bin_grid *out) {
    for (int32_t axis = 0; axis < ndim && axis < LW_MAX_DIMS; axis++) {
        AUTO_VALUE(row_of_bins);
        AUTO_VALUE(row_of_range);
        const formula_value *own_bins, *own_range;
        TRY(find_share(bins, ndim, axis, &row_of_bins, &own_bins));
        TRY(find_share(range, ndim, axis, &row_of_range, &own_range));
        TRY(read_bins(call->device, own_bins, own_range, &out->axes[axis]));
    }
    return LW_OK;
}
