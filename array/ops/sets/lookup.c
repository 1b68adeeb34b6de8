#include "array/ops/sets/lookup.h"

#include "array/ops/operands.h"
#include "array/primitives/gather.h"
#include "array/promote.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/indexing.h>
#include <lanewise/sets.h>
#include <lanewise/sort.h>

#include "bisect.text.h"

static bool overflows(const lw_array *x, lw_dtype dtype) {
    return x->is_weak && is_integer(dtype) && !weak_fits(x, dtype);
}

lw_status compared_dtype(lw_array *a, lw_array *b, lw_dtype *out) {
    TRY(promote(2, (lw_array *[]){a, b}, out));
    if (dtype_of(*out)->kind == LW_KIND_STRUCT)
        return FAIL(LW_ERROR_DTYPE, "the struct %s has no order: take a field",
                    dtype_of(*out)->name);

    // A weak integer that the other operand cannot hold has a place in the order all the same.
    if (overflows(a, *out) || overflows(b, *out))
        *out = lw_dtype_size(*out) < 8 && a->dtype != LW_UINT64 && b->dtype != LW_UINT64
                   ? LW_INT64
                   : LW_FLOAT64;
    return LW_OK;
}

lw_array *take_places(lw_array *x, lw_array *places) {
    if (!places) return NULL;

    rows row = rows_along(x, 0);
    row.starts.ndim = 0;
    return gather(&row, places);
}

// The sorts are stable, so the second keeps the first one's order among equal real parts.
static lw_array *complex_order(lw_array *x, lw_array *positions) {
    LW_AUTO(lw_array) *imaginary = lw_imag(x);
    LW_AUTO(lw_array) *by_imaginary = NULL;
    TRY_NULL(lw_sort_by_key(imaginary, 0, positions, NULL, NULL, &by_imaginary));

    LW_AUTO(lw_array) *moved = take_places(x, by_imaginary);
    LW_AUTO(lw_array) *real = lw_real(moved);
    lw_array *order;
    TRY_NULL(lw_sort_by_key(real, 0, by_imaginary, NULL, NULL, &order));
    return order;
}

lw_status sort_flat(lw_array *x, lw_array **sorted, lw_array **order) {
    LW_AUTO(lw_array) *flat = lw_reshape(x, 1, &(int64_t){lw_array_size(x)});
    if (!flat) return fail_earlier();

    LW_AUTO(lw_array) *positions = places_along(flat->device, &flat->layout, 0);
    if (!is_complex(flat->dtype)) return lw_sort_by_key(flat, 0, positions, NULL, sorted, order);

    LW_AUTO(lw_array) *found = complex_order(flat, positions);
    if (!found) return fail_earlier();

    if (order) *order = lw_array_retain(found);
    *sorted = take_places(flat, found);
    return lw_evaluate(1, sorted);
}

static lw_array *bisect(lw_array *sorted, lw_array *values, lw_array *low, lw_array *high,
                        bool skips_equal) {
    if (!sorted) return NULL;

    lw_function *function = RECIPE(bisect_text, "bisect", {"T", computed_dtype(sorted->dtype)},
                                   {"P", place_dtype(sorted->layout.shape[0])});
    LW_AUTO(lw_array) *side = lw_bool(skips_equal);
    return lw_map(function, 5, (lw_array *[]){sorted, values, low, high, side});
}

lw_array *find_places(lw_array *sorted, int64_t length, lw_array *values, bool skips_equal) {
    if (!sorted || !values) return NULL;

    LW_AUTO(lw_array) *low = lw_int(0);
    LW_AUTO(lw_array) *high = lw_int(length);
    if (!is_complex(sorted->dtype)) return bisect(sorted, values, low, high, skips_equal);

    // The imaginary parts are in order within the run whose real parts equal the value's.
    LW_AUTO(lw_array) *real_elements = lw_real(sorted);
    LW_AUTO(lw_array) *real_values = lw_real(values);
    LW_AUTO(lw_array) *first = bisect(real_elements, real_values, low, high, false);
    LW_AUTO(lw_array) *end = bisect(real_elements, real_values, first, high, true);
    LW_AUTO(lw_array) *imaginary_elements = lw_imag(sorted);
    LW_AUTO(lw_array) *imaginary_values = lw_imag(values);
    return bisect(imaginary_elements, imaginary_values, first, end, skips_equal);
}

static lw_array *taken_in_order(lw_array *x, lw_array *sorter) {
    if (!sorter) return FAIL_EARLIER_NULL();
    if (sorter->layout.ndim != 1 || sorter->layout.shape[0] != x->layout.shape[0])
        return FAIL_NULL(LW_ERROR_SHAPE, "the sorter has shape %s, and must have shape %s",
                         SHAPE_TEXT(&sorter->layout), SHAPE_TEXT(&x->layout));

    return lw_take(x, 0, sorter);
}

static lw_array *searchsorted(lw_array *sorted, lw_array *values,
                              const lw_searchsorted_options *options) {
    lw_device *device;
    lw_dtype dtype;
    TRY_NULL(require_device(2, (lw_array *[]){sorted, values}, &device));
    TRY_NULL(compared_dtype(sorted, values, &dtype));
    if (options->flags & ~(uint32_t)(LW_SEARCH_RIGHT | LW_SEARCH_SORTER))
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the flags 0x%x are not all LW_SEARCH_ flags",
                         options->flags);
    if (sorted->layout.ndim != 1)
        return FAIL_NULL(LW_ERROR_SHAPE, "the sorted array must be 1-d, not of shape %s",
                         SHAPE_TEXT(&sorted->layout));

    LW_AUTO(lw_array) *in_order = options->sorter || options->flags & LW_SEARCH_SORTER
                                      ? taken_in_order(sorted, options->sorter)
                                      : lw_array_retain(sorted);
    if (!in_order) return NULL;

    LW_AUTO(lw_array) *elements = on_device_as(device, in_order, dtype);
    LW_AUTO(lw_array) *sought = on_device_as(device, values, dtype);
    LW_AUTO(lw_array) *places =
        find_places(elements, sorted->layout.shape[0], sought, options->flags & LW_SEARCH_RIGHT);
    return lw_astype(places, LW_INT64);
}

lw_array *lw_searchsorted(lw_array *sorted, lw_array *values,
                          const lw_searchsorted_options *options) {
    ENTER();
    lw_searchsorted_options own;
    if (!sorted || !values) return FAIL_EARLIER_NULL();
    TRY_NULL(options_read(&own, sizeof own, options));

    return AS_ONE_CALL(searchsorted(sorted, values, &own));
}

static lw_array *isin(lw_array *x, lw_array *members, bool inverts) {
    lw_device *device;
    lw_dtype dtype;
    TRY_NULL(require_device(2, (lw_array *[]){x, members}, &device));
    TRY_NULL(compared_dtype(x, members, &dtype));

    // An integer that the members' type cannot hold wraps, and differs from whichever it then
    // finds.
    bool wraps =
        !x->is_weak && !members->is_weak && is_integer(x->dtype) && is_integer(members->dtype);
    if (wraps) dtype = members->dtype;

    int64_t member_count = layout_size(&members->layout);
    if (member_count == 0) {
        LW_AUTO(lw_array) *answer = lw_bool(inverts);
        return lw_full(device, LW_BOOL, x->layout.ndim, x->layout.shape, answer);
    }

    LW_AUTO(lw_array) *sought = on_device_as(device, x, dtype);
    LW_AUTO(lw_array) *unsorted = on_device_as(device, members, dtype);
    LW_AUTO(lw_array) *sorted = NULL;
    TRY_NULL(sort_flat(unsorted, &sorted, NULL));

    // The search leaves out the last member, so that it always ends at one.
    LW_AUTO(lw_array) *places = find_places(sorted, member_count - 1, sought, false);
    LW_AUTO(lw_array) *nearest = take_places(sorted, places);
    return (inverts ? lw_not_equal : lw_equal)(wraps ? x : sought, nearest);
}

lw_array *lw_isin(lw_array *x, lw_array *members, const lw_isin_options *options) {
    ENTER();
    lw_isin_options own;
    if (!x || !members) return FAIL_EARLIER_NULL();
    TRY_NULL(options_read(&own, sizeof own, options));

    return AS_ONE_CALL(isin(x, members, own.invert));
}
