// Repeating an array, or its elements. By a number, that is a copy of a broadcast view. By counts
// on the device, each element marks where its copies start, a running maximum carries the marks on,
// and a gather reads what they name.
#include "array/axes.h"
#include "array/host_number.h"
#include "array/ops/results.h"
#include "array/primitives/write.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "repeat.text.h"

#include <lanewise/create.h>
#include <lanewise/elementwise.h>
#include <lanewise/shape.h>

#include <inttypes.h>

// How often an axis is repeated as a whole, and how often each element along it.
typedef struct copies {
    int64_t whole, each;
} copies;

static lw_status lengthen(int64_t *extent, int64_t times) {
    int64_t before = *extent;
    if (times < 0) return FAIL(LW_ERROR_ARGUMENT, "nothing is repeated %" PRId64 " times", times);
    if (!__builtin_mul_overflow(before, times, extent)) return LW_OK;

    return FAIL(LW_ERROR_OVERFLOW, "%" PRId64 " elements are too many to repeat %" PRId64 " times",
                before, times);
}

static lw_status add_axis(layout *to, int64_t extent, int64_t stride) {
    if (extent == 1) return LW_OK;
    if (to->ndim == LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "the axes and their repeats are over %d: take fewer at a time",
                    LW_MAX_DIMS);

    to->shape[to->ndim] = extent;
    to->strides[to->ndim++] = stride;
    return LW_OK;
}

// `from` is a layout of x's elements, with an entry of `times` for each axis.
static lw_array *copy_repeated(lw_array *x, const layout *from, const copies *times) {
    layout like = *from;
    for (int32_t axis = 0; axis < from->ndim; axis++) {
        TRY_NULL(lengthen(&like.shape[axis], times[axis].whole));
        TRY_NULL(lengthen(&like.shape[axis], times[axis].each));
    }
    layout result;
    TRY_NULL(check_new_array(x->device, x->dtype, like.ndim, like.shape, &result));
    if (layout_size(&result) == 0) return lw_empty(x->device, x->dtype, like.ndim, like.shape);

    layout spread = {.offset = from->offset};
    for (int32_t axis = 0; axis < from->ndim; axis++) {
        TRY_NULL(add_axis(&spread, times[axis].whole, 0));
        TRY_NULL(add_axis(&spread, from->shape[axis], from->strides[axis]));
        TRY_NULL(add_axis(&spread, times[axis].each, 0));
    }
    LW_AUTO(lw_array) *repeated = array_view(x, &spread);
    LW_AUTO(lw_array) *copy = lw_copy(repeated);
    return copy ? array_view(copy, &result) : NULL;
}

lw_array *lw_tile(lw_array *x, int32_t count, const int64_t *repetitions) {
    ENTER();
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    if (count < 0 || count > LW_MAX_DIMS)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "there can be 0 to %d repetitions, not %d", LW_MAX_DIMS,
                         count);
    if (count > 0 && !repetitions)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the list of repetitions is NULL");

    int32_t added = count > x->layout.ndim ? count - x->layout.ndim : 0;
    layout from = layout_with(&x->layout, only_axis(added) - 1);
    copies times[LW_MAX_DIMS];
    for (int32_t back = 1; back <= from.ndim; back++)
        times[from.ndim - back] = (copies){back <= count ? repetitions[count - back] : 1, 1};
    return copy_repeated(x, &from, times);
}

static lw_array *repeat_by_number(lw_array *x, int32_t axis, int64_t number, lw_array **count) {
    copies times[LW_MAX_DIMS];
    for (int32_t i = 0; i < x->layout.ndim; i++) times[i] = (copies){1, i == axis ? number : 1};

    lw_array *result = copy_repeated(x, &x->layout, times);
    if (!result) return NULL;

    LW_AUTO(lw_array) *length = lw_int(result->layout.shape[axis]);
    *count = lw_full(x->device, LW_INT64, 0, NULL, length);
    return result;
}

// Where the copies of each of `length` elements start, and then where the last ones end. Evaluated.
static lw_array *offsets_of(lw_device *device, lw_array *repeats, int64_t length) {
    LW_AUTO(lw_operator) *add = lw_operator_create(
        RECIPE(repeat_text, "add_lengths", {"T", LW_INT64}), &(int64_t){0}, LW_COMMUTATIVE);
    LW_AUTO(lw_array) *counts = lw_full(device, LW_INFER, 1, &length, repeats);
    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *is_right = lw_greater_equal(counts, zero);
    if (!is_right) return NULL;

    LW_AUTO(lw_array) *checked = insist(counts, is_right, FAULT_NEGATIVE);
    LW_AUTO(lw_array) *lengths =
        lw_map(RECIPE(repeat_text, "length_of", {"T", counts->dtype}), 1, &checked);
    LW_AUTO(lw_array) *offsets =
        lw_scan(add, lengths, 0, LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_INCLUDE_INITIAL));
    TRY_NULL(lw_evaluate(1, &offsets));
    return lw_array_retain(offsets);
}

// For each of `capacity` results, the index of the last element whose copies start no later.
static lw_array *sources_of(lw_array *offsets, int64_t capacity) {
    LW_AUTO(lw_array) *starts = lw_slice(offsets, 0, 0, -1, 1);
    LW_AUTO(lw_array) *ends = lw_slice(offsets, 0, 1, INT64_MAX, 1);
    LW_AUTO(lw_array) *places =
        lw_map(RECIPE(repeat_text, "first_copy", {"T", LW_INT64}), 2, (lw_array *[]){starts, ends});
    if (!places) return NULL;

    LW_AUTO(lw_array) *indices = places_along(offsets->device, &places->layout, 0);
    LW_AUTO(lw_array) *marks = lw_zeros(offsets->device, lw_array_dtype(indices), 1, &capacity);
    if (!marks) return NULL;

    TRY_NULL(write_all(1, &(array_write){rows_along(marks, 0), indices, places}));
    return lw_cumulative_max(marks, 0, NULL);
}

// The 1-d `places`, with -1 from index `length` on.
static lw_array *cut_off(lw_array *places, lw_array *length) {
    if (!places) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_array) *indices = places_along(places->device, &places->layout, 0);
    LW_AUTO(lw_array) *is_used = lw_less(indices, length);
    LW_AUTO(lw_array) *nowhere = lw_int(-1);
    return lw_where(is_used, places, nowhere);
}

static lw_array *repeat_by_counts(lw_array *x, int32_t axis, lw_array *repeats, int64_t capacity,
                                  lw_array **count) {
    LW_AUTO(lw_array) *offsets = offsets_of(x->device, repeats, x->layout.shape[axis]);
    LW_AUTO(lw_array) *length = lw_index(offsets, 0, -1);
    if (!length) return NULL;
    if (capacity == LW_FIT) TRY_NULL(lw_array_read(length, &capacity, sizeof capacity));

    LW_AUTO(lw_array) *sources = sources_of(offsets, capacity);
    LW_AUTO(lw_array) *places = cut_off(sources, length);
    LW_AUTO(lw_array) *line = laid_along(places, x->layout.ndim, axis);
    if (!line) return NULL;

    rows from = rows_along(x, axis);
    *count = lw_copy(length);
    return gather(&from, line);
}

static lw_status check_repeats(const lw_array *repeats, int64_t length) {
    const layout *given = &repeats->layout;
    if (!is_integer(repeats->dtype))
        return FAIL(LW_ERROR_DTYPE, "the repeats must be integers, not %s",
                    dtype_of(repeats->dtype)->name);
    if (given->ndim > 1 || (layout_size(given) != 1 && layout_size(given) != length))
        return FAIL(LW_ERROR_SHAPE,
                    "%" PRId64 " elements take one repeat or one each, not shape %s", length,
                    SHAPE_TEXT(given));
    return LW_OK;
}

static lw_status read_repeats(lw_array *repeats, int64_t *out) {
    host_number number;
    TRY(read_number(repeats, "the repeats", &number));

    *out = number.whole > INT64_MAX ? INT64_MAX : (int64_t)number.whole;
    return lengthen(&(int64_t){0}, *out);
}

static lw_array *repeat(lw_array *x, int32_t axis, lw_array *repeats, int64_t capacity,
                        lw_array **count) {
    TRY_NULL(check_operands(2, (lw_array *[]){x, repeats}, &(lw_device *){NULL}));
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    if (axis == LW_FLATTENED) {
        LW_AUTO(lw_array) *flat = lw_reshape(x, 1, &(int64_t){-1});
        return repeat(flat, 0, repeats, capacity, count);
    }

    TRY_NULL(check_axis(&axis, x->layout.ndim));
    TRY_NULL(check_repeats(repeats, x->layout.shape[axis]));
    if (capacity < LW_FIT)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the capacity %" PRId64 " is not LW_FIT, 0 or more",
                         capacity);

    if (!repeats->device && repeats->layout.ndim == 0) {
        int64_t number;
        TRY_NULL(read_repeats(repeats, &number));
        if (capacity == LW_FIT) return repeat_by_number(x, axis, number, count);
    }
    return repeat_by_counts(x, axis, repeats, capacity, count);
}

lw_array *lw_repeat(lw_array *x, int32_t axis, lw_array *repeats, int64_t capacity,
                    lw_array **count) {
    ENTER();
    defer_foreign_reads();
    lw_array *length = NULL;
    lw_array *result = repeat(x, axis, repeats, capacity, &length);
    return end_with_pair(result, length, &result, count) == LW_OK ? result : NULL;
}
