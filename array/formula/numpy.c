#include "array/formula/numpy.h"

#include "array/axes.h"
#include "array/formula/index.h"
#include "array/formula/literal.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <math.h>

lw_array *numpy_asarray(lw_device *device, const formula_value *object, lw_dtype dtype,
                        int32_t copy) {
    bool is_same = object->array && (dtype == LW_INFER || dtype == lw_array_dtype(object->array));
    if (copy == 0 && !is_same)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "copy is False, but a new array is needed");
    if (copy > 0 && is_same) return lw_copy(object->array);

    return value_as_typed(object, "obj", device, dtype);
}

lw_array *numpy_clip(lw_array *x, lw_array *low, lw_array *high) {
    lw_dtype dtype = lw_result_type(LW_ARRAYS(x, low ? low : x, high ? high : x));
    if (dtype == LW_DTYPE_FAILED) return NULL;

    LW_AUTO(lw_array) *wide = dtype == lw_array_dtype(x) ? lw_array_retain(x) : lw_astype(x, dtype);
    if (low && high) return lw_clip(wide, low, high);
    if (is_integer(dtype)) {
        // Only lw_clip takes a bound that is beyond the dtype's range.
        LW_AUTO(lw_array) *lowest = lw_int(INT64_MIN);
        LW_AUTO(lw_array) *highest = lw_uint(UINT64_MAX);
        return lw_clip(wide, low ? low : lowest, high ? high : highest);
    }
    if (low) return lw_maximum(wide, low);
    return high ? lw_minimum(wide, high) : lw_copy(wide);
}

lw_array *numpy_round(lw_array *x, int64_t decimals) {
    lw_dtype dtype = lw_array_dtype(x);
    if (decimals == 0 || (decimals > 0 && is_integer(dtype))) return lw_round(x);

    LW_AUTO(lw_array) *scale = lw_float(pow(10, fabs((double)decimals)));
    LW_AUTO(lw_array) *scaled = (decimals > 0 ? lw_multiply : lw_divide)(x, scale);
    LW_AUTO(lw_array) *whole = lw_round(scaled);
    LW_AUTO(lw_array) *rounded = (decimals > 0 ? lw_divide : lw_multiply)(whole, scale);
    return lw_astype(rounded, dtype);
}

lw_array *numpy_bincount(lw_array *x, lw_array *weights, int64_t minimum, lw_dtype dtype,
                         int64_t capacity) {
    if (dtype == LW_INFER && weights) dtype = LW_FLOAT64;

    // An empty list has become float64.
    LW_AUTO(lw_array) *bins = lw_array_size(x) == 0 ? lw_astype(x, LW_INT64) : lw_array_retain(x);
    return lw_bincount(bins, capacity,
                       LW_OPTIONS(lw_histogram_options, .weights = weights, .dtype = dtype,
                                  .minimum_bins = minimum));
}

lw_status numpy_where(lw_array *condition, lw_array *if_true, lw_array *if_false,
                      formula_value *out) {
    if (if_true && if_false) return set_array(out, lw_where(condition, if_true, if_false));
    if (if_true || if_false)
        return FAIL(LW_ERROR_SYNTAX, "it takes a condition and two values, or a condition alone");

    LW_AUTO(lw_array) *indices = lw_nonzero(condition, LW_FIT, NULL);
    return make_rows(indices, 0, out);
}

lw_status numpy_result_type(lw_device *device, const formula_value *entries, formula_value *out) {
    AUTO_ARRAYS(operands);
    TRY(new_array_list(entries->sequence->count, &operands));

    for (int32_t i = 0; i < operands.count; i++) {
        const formula_value *entry = &entries->sequence->entries[i];
        operands.items[i] = entry->kind == VALUE_DTYPE
                                ? lw_zeros(device, entry->dtype, 0, NULL)
                                : value_as_operand(entry, "an argument", device);
    }

    *out = (formula_value){VALUE_DTYPE, .dtype = lw_result_type(operands.count, operands.items)};
    return out->dtype == LW_DTYPE_FAILED ? fail_earlier() : LW_OK;
}

lw_status length_of(const formula_value *object, formula_value *out) {
    if (!object->sequence && (!object->array || lw_array_ndim(object->array) == 0))
        return FAIL(LW_ERROR_ARGUMENT,
                    "only a tuple, a list or an array with an axis has a length");

    *out =
        integer_value(object->array ? lw_array_shape(object->array)[0] : object->sequence->count);
    return LW_OK;
}

lw_status set_from_axis(lw_device *device, lw_array *x, int32_t axis, const formula_value *index,
                        lw_array *values, const lw_scatter_options *options) {
    AUTO_SUBSCRIPTS(subscripts);
    TRY(check_axis(&axis, lw_array_ndim(x)));

    subscripts.count = axis;
    TRY(add_subscripts(device, index, &subscripts));
    return lw_set(x, subscripts.count, subscripts.items, values, options);
}

// Distinct numbers

static lw_status find_unique(lw_array *x, int64_t capacity, uint32_t wanted, array_list *parts) {
    TRY(new_array_list(PART_COUNT, parts));

    lw_array **items = parts->items;
    return lw_unique(x, capacity, &items[VALUES], wanted & WITH_INDICES ? &items[INDICES] : NULL,
                     wanted & WITH_INVERSE ? &items[INVERSE] : NULL,
                     wanted & WITH_COUNTS ? &items[COUNTS] : NULL, NULL);
}

// The values alone, or a tuple of the parts that there are.
static lw_status give_parts(const array_list *parts, formula_value *out) {
    static const char *const names[PART_COUNT] = {"values", "indices", "inverse_indices", "counts"};

    lw_array *present[PART_COUNT];
    const char *their_names[PART_COUNT];
    int32_t count = 0;
    for (int i = 0; i < PART_COUNT; i++) {
        their_names[count] = names[i];
        if (parts->items[i]) present[count++] = parts->items[i];
    }

    if (count == 1) return set_array(out, lw_array_retain(present[0]));
    return make_named_results(their_names, count, present, out);
}

lw_status unique_parts(lw_array *x, int64_t capacity, uint32_t wanted, formula_value *out) {
    AUTO_ARRAYS(parts);
    TRY(find_unique(x, capacity, wanted, &parts));
    return give_parts(&parts, out);
}

// Part `which` when all from `last` on, which are NaNs, count as one.
static lw_array *merge_tail(lw_array *part, int which, int64_t last) {
    if (which == VALUES || which == INDICES) return lw_slice(part, 0, 0, last + 1, 1);

    LW_AUTO(lw_array) *limit = lw_int(last);
    if (which == INVERSE) return lw_minimum(part, limit);

    LW_AUTO(lw_array) *head = lw_slice(part, 0, 0, last, 1);
    LW_AUTO(lw_array) *tail = lw_slice(part, 0, last, INT64_MAX, 1);
    LW_AUTO(lw_array) *total =
        lw_sum(tail, LW_ALL_AXES, NULL, LW_OPTIONS(lw_reduce_options, .keepdims = 1));
    return lw_concat(2, (lw_array *[]){head, total}, 0);
}

static lw_status merge_nans(array_list *parts) {
    LW_AUTO(lw_array) *is_nan = lw_isnan(parts->items[VALUES]);
    LW_AUTO(lw_array) *counted = lw_count_nonzero(is_nan, LW_ALL_AXES, NULL, NULL);
    int64_t nans = 0;
    TRY(lw_array_read(counted, &nans, sizeof nans));

    int64_t last = lw_array_size(is_nan) - nans;
    for (int i = 0; i < PART_COUNT && nans > 1; i++) {
        LW_AUTO(lw_array) *part = parts->items[i];
        if (!part) continue;

        parts->items[i] = merge_tail(part, i, last);
        if (!parts->items[i]) return fail_earlier();
    }
    return LW_OK;
}

lw_status numpy_unique(lw_array *x, bool indices, bool inverse, bool counts, formula_value *out) {
    uint32_t wanted =
        (indices ? WITH_INDICES : 0) | (inverse ? WITH_INVERSE : 0) | (counts ? WITH_COUNTS : 0);
    AUTO_ARRAYS(parts);
    TRY(find_unique(x, LW_FIT, wanted, &parts));
    if (lw_dtype_kind(lw_array_dtype(x)) == LW_KIND_FLOAT) TRY(merge_nans(&parts));
    return give_parts(&parts, out);
}
