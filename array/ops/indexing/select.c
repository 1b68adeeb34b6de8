#include "array/axes.h"
#include "array/ops/capacity.h"
#include "array/ops/indexing/selection.h"
#include "array/primitives/cast.h"
#include "array/primitives/write.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/select.h>
#include <lanewise/shape.h>

// Checks x, its axis and the mask along that, and gives the mask as an array on x's device.
static lw_array *mask_along(lw_array *x, int32_t *axis, lw_array *mask) {
    lw_device *device;
    TRY_NULL(check_operands(2, (lw_array *[]){x, mask}, &device));
    TRY_NULL(require_device(1, &x, &device));
    TRY_NULL(check_axis(axis, x->layout.ndim));
    TRY_NULL(check_mask(mask));
    if (mask->layout.ndim != 1 || mask->layout.shape[0] != x->layout.shape[*axis])
        return FAIL_NULL(
            LW_ERROR_SHAPE,
            "the mask has shape %s, and must be 1-d and as long as axis %d of shape %s",
            SHAPE_TEXT(&mask->layout), *axis, SHAPE_TEXT(&x->layout));

    return mask->device ? lw_array_retain(mask) : cast_like(device, mask, LW_BOOL, &mask->layout);
}

static lw_array *filter(lw_array *x, int32_t axis, lw_array *mask, int64_t capacity,
                        lw_array **count) {
    LW_AUTO(lw_array) *checked = mask_along(x, &axis, mask);
    if (!checked) return NULL;

    lw_array *kept;
    TRY_NULL(keep_marked(checked, NULL, axis, capacity, 1, &x, (lw_array * *[]){&kept}, count));
    return kept;
}

// Hands out `total` beside a result that may have failed.
static lw_array *with_count(lw_array *result, lw_array *total, lw_array **count) {
    if (count) *count = result ? lw_array_retain(total) : NULL;
    return result;
}

lw_array *lw_filter(lw_array *x, int32_t axis, lw_array *mask, int64_t capacity, lw_array **count) {
    ENTER();
    LW_AUTO(lw_array) *total = NULL;
    lw_array *kept = AS_ONE_CALL(filter(x, axis, mask, capacity, count ? &total : NULL));
    return with_count(kept, total, count);
}

static lw_array *compress(lw_array *x, int32_t axis, lw_array *condition, int64_t capacity,
                          lw_array **count) {
    TRY_NULL(check_operands(2, (lw_array *[]){x, condition}, &(lw_device *){NULL}));

    LW_AUTO(lw_array) *source = axis == LW_FLATTENED ? lw_ravel(x) : lw_array_retain(x);
    LW_AUTO(lw_array) *mask =
        condition->dtype == LW_BOOL ? lw_array_retain(condition) : lw_astype(condition, LW_BOOL);
    return filter(source, axis == LW_FLATTENED ? 0 : axis, mask, capacity, count);
}

lw_array *lw_compress(lw_array *x, int32_t axis, lw_array *condition, int64_t capacity,
                      lw_array **count) {
    ENTER();
    LW_AUTO(lw_array) *total = NULL;
    lw_array *kept = AS_ONE_CALL(compress(x, axis, condition, capacity, count ? &total : NULL));
    return with_count(kept, total, count);
}

static lw_array *partition(lw_array *x, int32_t axis, lw_array *mask, lw_array **count) {
    LW_AUTO(lw_array) *checked = mask_along(x, &axis, mask);
    *count = lw_sum(checked, LW_ALL_AXES, NULL, NULL);
    TRY_NULL(lw_evaluate(1, count));

    lw_dtype dtype = place_dtype(x->layout.shape[axis]);
    LW_AUTO(lw_array) *positions = places_along(x->device, &checked->layout, 0);
    LW_AUTO(lw_array) *ranks =
        lw_cumulative_sum(checked, 0, LW_OPTIONS(lw_scan_options, .dtype = dtype));
    LW_AUTO(lw_array) *places = lw_map(indices_recipe("partitioned", dtype), 4,
                                       (lw_array *[]){checked, positions, ranks, *count});
    LW_AUTO(lw_array) *aligned = laid_along(places, x->layout.ndim, axis);
    LW_AUTO(lw_array) *result = lw_empty(x->device, x->dtype, x->layout.ndim, x->layout.shape);
    if (!aligned || !result) return NULL;

    TRY_NULL(write_all(1, &(array_write){rows_along(result, axis), x, aligned}));
    return lw_array_retain(result);
}

lw_array *lw_partition_by_mask(lw_array *x, int32_t axis, lw_array *mask, lw_array **count) {
    ENTER();
    LW_AUTO(lw_array) *total = NULL;
    lw_array *parted = AS_ONE_CALL(partition(x, axis, mask, &total));
    return with_count(parted, total, count);
}

// A row for each axis of `like`, with the indices of the elements that have `numbers` in C order.
static lw_array *unravel(lw_array *numbers, const layout *like) {
    int64_t shape[] = {like->ndim, numbers->layout.shape[0]};
    if (like->ndim == 1) return lw_reshape(numbers, 2, shape);
    if (layout_size(like) == 0) return lw_zeros(numbers->device, LW_INT64, 2, shape);

    LW_AUTO(lw_array) *indices = lw_empty(numbers->device, LW_INT64, 2, shape);
    lw_function *unravelled = indices_recipe("unravelled", place_dtype(layout_size(like)));
    int64_t elements_after = layout_size(like);
    for (int32_t axis = 0; axis < like->ndim; axis++) {
        elements_after /= like->shape[axis];
        LW_AUTO(lw_array) *stride = lw_int(elements_after);
        LW_AUTO(lw_array) *extent = lw_int(like->shape[axis]);
        LW_AUTO(lw_array) *along = lw_map(unravelled, 3, (lw_array *[]){numbers, stride, extent});
        LW_AUTO(lw_array) *row = lw_index(indices, 0, axis);
        TRY_NULL(lw_assign(row, along));
    }
    return lw_array_retain(indices);
}

static lw_array *nonzero(lw_array *x, int64_t capacity, lw_array **count) {
    lw_device *device;
    TRY_NULL(require_device(1, &x, &device));
    if (x->layout.ndim == 0)
        return FAIL_NULL(LW_ERROR_SHAPE, "a 0-d array has no indices: give it an axis first");

    int64_t size = layout_size(&x->layout);
    LW_AUTO(lw_array) *is_set = cast_if_needed(device, x, LW_BOOL);
    LW_AUTO(lw_array) *mask = lw_reshape(is_set, 1, &size);
    LW_AUTO(lw_array) *all = lw_iota(device, LW_INT64, size);
    LW_AUTO(lw_array) *numbers = filter(all, 0, mask, capacity, count);
    return numbers ? unravel(numbers, &x->layout) : NULL;
}

lw_array *lw_nonzero(lw_array *x, int64_t capacity, lw_array **count) {
    ENTER();
    LW_AUTO(lw_array) *total = NULL;
    lw_array *indices = AS_ONE_CALL(nonzero(x, capacity, count ? &total : NULL));
    return with_count(indices, total, count);
}

lw_array *lw_argwhere(lw_array *x, int64_t capacity, lw_array **count) {
    ENTER();
    LW_AUTO(lw_array) *total = NULL;
    LW_AUTO(lw_array) *indices = lw_nonzero(x, capacity, count ? &total : NULL);
    return with_count(lw_matrix_transpose(indices), total, count);
}

lw_array *lw_flatnonzero(lw_array *x, int64_t capacity, lw_array **count) {
    ENTER();
    LW_AUTO(lw_array) *total = NULL;
    LW_AUTO(lw_array) *flat = lw_ravel(x);
    LW_AUTO(lw_array) *indices = lw_nonzero(flat, capacity, count ? &total : NULL);
    return with_count(lw_index(indices, 0, 0), total, count);
}
