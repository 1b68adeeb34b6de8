// The functions of items that take more than arrays. The others are the built-in functions.
#include "array/formula/functions/callable.h"
#include "core/types/dtype.h"

#include <math.h>

static lw_array *make_asarray(const call *given) {
    lw_array *source = given->value.array;
    bool is_same = source && (given->dtype == LW_INFER || given->dtype == lw_array_dtype(source));
    if (given->copy == COPY_NEVER && !is_same)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "copy is False, but a new array is needed");
    if (given->copy == COPY_ALWAYS && is_same) return lw_copy(source);

    return value_as_typed(&given->value, "obj", given->device, given->dtype);
}

static lw_array *make_astype(const call *given) {
    bool is_kept = given->copy == COPY_NEVER && given->dtype == lw_array_dtype(given->x);
    return is_kept ? lw_array_retain(given->x) : lw_astype(given->x, given->dtype);
}

static lw_array *make_copy(const call *given) {
    return lw_copy(given->x);
}

// As in NumPy, the bounds take part in the dtype, and either may be left out.
static lw_array *make_clip(const call *given) {
    lw_array *low = given->min;
    lw_array *high = given->max;
    lw_dtype dtype =
        lw_result_type(3, (lw_array *[]){given->x, low ? low : given->x, high ? high : given->x});
    if (dtype == LW_DTYPE_FAILED) return NULL;

    LW_AUTO(lw_array) *x =
        dtype == lw_array_dtype(given->x) ? lw_array_retain(given->x) : lw_astype(given->x, dtype);
    if (low && high) return lw_clip(x, low, high);
    if (is_integer(dtype)) {
        // Only lw_clip takes a bound that is beyond the dtype's range.
        LW_AUTO(lw_array) *lowest = lw_int(INT64_MIN);
        LW_AUTO(lw_array) *highest = lw_uint(UINT64_MAX);
        return lw_clip(x, low ? low : lowest, high ? high : highest);
    }
    if (low) return lw_maximum(x, low);
    return high ? lw_minimum(x, high) : lw_copy(x);
}

static lw_array *make_round(const call *given) {
    lw_dtype dtype = lw_array_dtype(given->x);
    int64_t decimals = given->k;
    if (decimals == 0 || (decimals > 0 && is_integer(dtype))) return lw_round(given->x);

    LW_AUTO(lw_array) *scale = lw_float(pow(10, fabs((double)decimals)));
    LW_AUTO(lw_array) *scaled = (decimals > 0 ? lw_multiply : lw_divide)(given->x, scale);
    LW_AUTO(lw_array) *whole = lw_round(scaled);
    LW_AUTO(lw_array) *rounded = (decimals > 0 ? lw_divide : lw_multiply)(whole, scale);
    return lw_astype(rounded, dtype);
}

static lw_status give_result_type(const call *given, formula_value *out) {
    const sequence *entries = given->value.sequence;
    AUTO_ARRAYS(operands);
    TRY(new_array_list(entries->count, &operands));

    for (int32_t i = 0; i < operands.count; i++) {
        const formula_value *entry = &entries->entries[i];
        operands.items[i] = entry->kind == VALUE_DTYPE
                                ? lw_zeros(given->device, entry->dtype, 0, NULL)
                                : value_as_operand(entry, "an argument", given->device);
    }

    *out = (formula_value){VALUE_DTYPE, .dtype = lw_result_type(operands.count, operands.items)};
    return out->dtype == LW_DTYPE_FAILED ? fail_earlier() : LW_OK;
}

const callable item_functions[] = {
    {"array(obj, dtype=None, *, copy=True)", make_asarray},
    {"asarray(obj, dtype=None, *, copy=None)", make_asarray},
    {"astype(x, dtype, *, copy=True)", make_astype},
    {"copy(x)", make_copy},
    {"clip(x, min=None, max=None)", make_clip},
    {"round(x, decimals=0)", make_round},
    {"result_type(*entries)", .give = give_result_type},
    {0},
};
