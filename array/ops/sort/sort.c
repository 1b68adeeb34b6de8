// Sorts of arrays. The axis is moved last and the elements are packed, which gives the radix sort
// its rows. Values that it cannot move are gathered afterwards.
#include "array/axes.h"
#include "array/ops/sort/key_rows.h"
#include "array/primitives/gather.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/types/dtype.h"

#include <lanewise/sort.h>
#include <lanewise/view.h>

// A checked call.
typedef struct sorting {
    lw_device *device;
    lw_array *keys;
    int32_t axis;
    lw_sort_options options; // Its bit_count is never zero.
} sorting;

static lw_status check_keys(const dtype_info *key, lw_sort_options *options) {
    if (key->kind == LW_KIND_COMPLEX || key->kind == LW_KIND_STRUCT)
        return FAIL(LW_ERROR_DTYPE,
                    "keys of dtype %s have no order: give a real part or field of them as the keys "
                    "of lw_sort_by_key",
                    key->name);
    if ((options->first_bit || options->bit_count) && key->kind != LW_KIND_UNSIGNED)
        return FAIL(LW_ERROR_DTYPE, "a range of bits needs unsigned keys, not %s", key->name);

    int32_t bits = 8 * key->size;
    if (options->first_bit < 0 || options->first_bit >= bits || options->bit_count < 0 ||
        options->bit_count > bits - options->first_bit)
        return FAIL(LW_ERROR_ARGUMENT,
                    "first_bit %d and bit_count %d do not lie within the %d bits of %s",
                    options->first_bit, options->bit_count, bits, key->name);

    if (options->bit_count == 0) options->bit_count = bits - options->first_bit;
    return LW_OK;
}

// The keys are the first operand.
static lw_status check_sorting(int32_t count, lw_array *const *operands, int32_t axis,
                               const lw_sort_options *options, sorting *out) {
    *out = (sorting){.keys = operands[0], .axis = axis};
    TRY(require_device(count, operands, &out->device));
    TRY(options_read(&out->options, sizeof out->options, options));
    TRY(check_axis(&out->axis, out->keys->layout.ndim));
    return check_keys(dtype_of(out->keys->dtype), &out->options);
}

// `sources` are the packed keys and values. Each of those and of the outputs may be NULL, as in a
// radix_task.
static lw_status sort_rows(const sorting *call, lw_array *const *sources, lw_array *sorted_keys,
                           lw_array *sorted_values) {
    int64_t size = layout_size(&call->keys->layout), length = call->keys->layout.shape[call->axis];
    if (size == 0) return LW_OK;

    radix_task task = {
        .rows = size / length,
        .length = length,
        .key_dtype = call->keys->dtype,
        .first_bit = call->options.first_bit,
        .bit_count = call->options.bit_count,
        .is_descending = call->options.descending != 0,
        .keys = elements_of(sources[0]),
        .sorted_keys = elements_of(sorted_keys),
        .value_bytes = sources[1] ? dtype_of(sources[1]->dtype)->size : 0,
        .values = elements_of(sources[1]),
        .sorted_values = elements_of(sorted_values),
    };
    return radix_sort(call->device, &task);
}

// `values` have the shape of the keys, or are NULL for their indices. Either output may be NULL.
// The caller releases the outputs after a failure too.
static lw_status sort_now(const sorting *call, lw_array *values, lw_array **sorted_keys,
                          lw_array **sorted_values) {
    LW_AUTO(lw_array) *key_rows = to_key_rows(call->keys, call->axis);
    LW_AUTO(lw_array) *value_rows = key_rows && values ? to_rows(values, call->axis) : NULL;
    if (!key_rows || (values && !value_rows)) return fail_earlier();

    lw_array *sources[] = {key_rows, value_rows};
    const layout *like = &key_rows->layout;
    LW_AUTO(lw_array) *new_keys =
        sorted_keys ? array_computed_from(call->device, key_rows->dtype, like, 1, sources) : NULL;
    LW_AUTO(lw_array) *new_values =
        sorted_values ? array_computed_from(call->device, values ? values->dtype : LW_INT64, like,
                                            values ? 2 : 1, sources)
                      : NULL;
    if ((sorted_keys && !new_keys) || (sorted_values && !new_values)) return fail_earlier();

    TRY(sort_rows(call, sources, new_keys, new_values));
    TRY(from_rows(new_keys, call->axis, sorted_keys));
    return from_rows(new_values, call->axis, sorted_values);
}

typedef struct sort_settings {
    sorting call;
    bool gives_keys, gives_values;
} sort_settings;

static lw_status run_sort(const routine_call *taped) {
    sort_settings own = *(const sort_settings *)taped->settings;
    own.call.keys = taped->inputs[0];
    return sort_now(&own.call, taped->inputs[1], own.gives_keys ? &taped->outputs[0] : NULL,
                    own.gives_values ? &taped->outputs[1] : NULL);
}

static lw_status sort(const sorting *call, lw_array *values, lw_array **sorted_keys,
                      lw_array **sorted_values) {
    static const routine by_radix = {run_sort};
    sort_settings settings = {*call, sorted_keys, sorted_values};
    lw_array *outputs[2] = {0};
    lw_status status =
        call_routine(&(routine_call){&by_radix, call->device, &settings, sizeof settings, 2, 2,
                                     (lw_array *[]){call->keys, values}, outputs});

    if (sorted_keys) *sorted_keys = outputs[0];
    if (sorted_values) *sorted_values = outputs[1];
    return status;
}

// Whether an element is one aligned word, wherever it lies.
static bool is_one_word(lw_dtype dtype) {
    const dtype_info *type = dtype_of(dtype);
    return type->size == type->alignment && type->size <= (int32_t)sizeof(uint64_t);
}

static lw_status sort_and_gather(const sorting *call, lw_array *values, lw_array **sorted_keys,
                                 lw_array **sorted_values) {
    LW_AUTO(lw_array) *places = NULL;
    TRY(sort(call, NULL, sorted_keys, &places));

    rows from = rows_along(values, call->axis);
    *sorted_values = gather(&from, places);
    return lw_evaluate(1, sorted_values);
}

lw_array *lw_sort(lw_array *x, int32_t axis, const lw_sort_options *options) {
    ENTER();
    sorting call;
    TRY_NULL(check_sorting(1, &x, axis, options, &call));

    lw_array *sorted = NULL;
    TRY_NULL(sort(&call, NULL, &sorted, NULL));
    return sorted;
}

lw_array *lw_argsort(lw_array *x, int32_t axis, const lw_sort_options *options) {
    ENTER();
    sorting call;
    TRY_NULL(check_sorting(1, &x, axis, options, &call));

    lw_array *indices = NULL;
    TRY_NULL(sort(&call, NULL, NULL, &indices));
    return indices;
}

// A scalar gets a device here.
static lw_array *values_like_keys(const sorting *call, lw_array *values) {
    const layout *like = &call->keys->layout;
    return values->device ? lw_broadcast_to(values, like->ndim, like->shape)
                          : lw_full(call->device, LW_INFER, like->ndim, like->shape, values);
}

lw_status lw_sort_by_key(lw_array *keys, int32_t axis, lw_array *values,
                         const lw_sort_options *options, lw_array **sorted_keys,
                         lw_array **sorted_values) {
    ENTER();
    if (sorted_keys) *sorted_keys = NULL;
    if (sorted_values) *sorted_values = NULL;

    sorting call;
    TRY(check_sorting(2, (lw_array *[]){keys, values}, axis, options, &call));
    LW_AUTO(lw_array) *all_values = values_like_keys(&call, values);
    if (!all_values) return fail_earlier();

    LW_AUTO(lw_array) *new_keys = NULL;
    LW_AUTO(lw_array) *new_values = NULL;
    lw_array **wanted_keys = sorted_keys ? &new_keys : NULL;
    if (sorted_values && is_one_word(all_values->dtype)) {
        TRY(sort(&call, all_values, wanted_keys, &new_values));
    } else if (sorted_values) {
        TRY(sort_and_gather(&call, all_values, wanted_keys, &new_values));
    } else if (sorted_keys) {
        TRY(sort(&call, NULL, wanted_keys, NULL));
    }

    if (sorted_keys) *sorted_keys = lw_array_retain(new_keys);
    if (sorted_values) *sorted_values = lw_array_retain(new_values);
    return LW_OK;
}
