// Joining arrays, and taking them apart. A join of a few is one operation, which fuses. Otherwise
// each array is written into its region.
#include "array/axes.h"
#include "array/ops/results.h"
#include "array/primitives/cast.h"
#include "array/primitives/write.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/shape.h>

#include <inttypes.h>
#include <stdlib.h>

static lw_status check_parts(int32_t count, lw_array *const *parts, lw_device **device,
                             lw_dtype *dtype) {
    if (count == 0) return FAIL(LW_ERROR_ARGUMENT, "there are no arrays to join");

    TRY(require_device(count, parts, device));
    return promote(count, parts, dtype);
}

static bool agree_except(const layout *a, const layout *b, axis_set ignored) {
    if (a->ndim != b->ndim) return false;

    for (int32_t axis = 0; axis < a->ndim; axis++)
        if (a->shape[axis] != b->shape[axis] && !has_axis(ignored, axis)) return false;
    return true;
}

static lw_status check_shapes(int32_t count, lw_array *const *parts, axis_set ignored) {
    for (int32_t i = 1; i < count; i++)
        if (!agree_except(&parts[0]->layout, &parts[i]->layout, ignored))
            return FAIL(LW_ERROR_SHAPE, "arrays 0 and %d have shapes %s and %s, which must agree%s",
                        i, SHAPE_TEXT(&parts[0]->layout), SHAPE_TEXT(&parts[i]->layout),
                        ignored ? " on all other axes" : "");
    return LW_OK;
}

static lw_status write_part(lw_array *whole, const layout *region, lw_array *part) {
    return write_all(1, &(array_write){.to = {whole, *region}, .values = part});
}

static lw_status add_length(int64_t *total, int64_t length) {
    if (!__builtin_add_overflow(*total, length, total)) return LW_OK;

    return FAIL(LW_ERROR_OVERFLOW, "together the arrays are too long: 2^63 elements or more");
}

// The pieces of one operation.
typedef struct pieces {
    int32_t count;
    lw_array *at[LW_MAX_ARITY];
} pieces;

static void pieces_release(pieces *all) {
    for (int32_t i = 0; i < all->count; i++) lw_array_release(all->at[i]);
}

static bool is_one_operation(int32_t count, lw_dtype dtype, const layout *like) {
    return count <= LW_MAX_ARITY && !is_wide_element(dtype) && layout_size(like) > 0;
}

// A part that lacks the axis gets it here.
static lw_status add_piece(lw_device *device, lw_dtype dtype, lw_array *part, int32_t ndim,
                           int32_t axis, pieces *all) {
    LW_AUTO(lw_array) *cast = part->device ? cast_if_needed(device, part, dtype)
                                           : cast_like(device, part, dtype, &part->layout);
    if (!cast) return lw_error_status();

    layout where = layout_with(&cast->layout, cast->layout.ndim < ndim ? only_axis(axis) : 0);
    all->at[all->count] = array_view(cast, &where);
    return all->at[all->count++] ? LW_OK : lw_error_status();
}

static lw_array *join(lw_device *device, lw_dtype dtype, int32_t count, lw_array *const *parts,
                      const layout *like, int32_t axis) {
    __attribute__((cleanup(pieces_release))) pieces all = {0};
    view inputs[LW_MAX_ARITY];
    for (int32_t i = 0; i < count; i++) {
        if (layout_size(&parts[i]->layout) == 0) continue;

        TRY_NULL(add_piece(device, dtype, parts[i], like->ndim, axis, &all));
        inputs[all.count - 1] = view_of_rows((rows[]){rows_along(all.at[all.count - 1], axis)});
    }
    if (all.count == 1) return cast_like(device, all.at[0], dtype, like);

    return defer_on_views(&(operation){NODE_JOIN, dtype, device, .axis = axis}, like, like,
                          all.count, inputs);
}

static lw_array *concat_flattened(lw_device *device, lw_dtype dtype, int32_t count,
                                  lw_array *const *parts) {
    int64_t length = 0;
    for (int32_t i = 0; i < count; i++)
        TRY_NULL(add_length(&length, layout_size(&parts[i]->layout)));

    LW_AUTO(lw_array) *whole = lw_empty(device, dtype, 1, &length);
    if (!whole) return NULL;

    int64_t element_size = dtype_of(dtype)->size;
    int64_t written = 0;
    for (int32_t i = 0; i < count; i++) {
        layout region;
        TRY_NULL(layout_contiguous(parts[i]->layout.ndim, parts[i]->layout.shape, element_size,
                                   &region));
        region.offset = written * element_size;
        TRY_NULL(write_part(whole, &region, parts[i]));
        written += layout_size(&region);
    }
    return lw_array_retain(whole);
}

static lw_array *concat_along(lw_device *device, lw_dtype dtype, int32_t count,
                              lw_array *const *parts, int32_t axis) {
    layout like = parts[0]->layout;
    TRY_NULL(check_axis(&axis, like.ndim));
    TRY_NULL(check_shapes(count, parts, only_axis(axis)));
    for (int32_t i = 1; i < count; i++)
        TRY_NULL(add_length(&like.shape[axis], parts[i]->layout.shape[axis]));

    TRY_NULL(check_new_array(device, dtype, like.ndim, like.shape, &(layout){0}));
    if (is_one_operation(count, dtype, &like))
        return AS_ONE_CALL(join(device, dtype, count, parts, &like, axis));

    LW_AUTO(lw_array) *whole = lw_empty(device, dtype, like.ndim, like.shape);
    if (!whole) return NULL;

    layout region = whole->layout;
    for (int32_t i = 0; i < count; i++) {
        region.shape[axis] = parts[i]->layout.shape[axis];
        TRY_NULL(write_part(whole, &region, parts[i]));
        region.offset += region.shape[axis] * region.strides[axis];
    }
    return lw_array_retain(whole);
}

lw_array *lw_concat(int32_t count, lw_array *const *arrays, int32_t axis) {
    ENTER();
    lw_device *device;
    lw_dtype dtype;
    TRY_NULL(check_parts(count, arrays, &device, &dtype));

    return axis == LW_FLATTENED ? concat_flattened(device, dtype, count, arrays)
                                : concat_along(device, dtype, count, arrays, axis);
}

lw_array *lw_stack(int32_t count, lw_array *const *arrays, int32_t axis) {
    ENTER();
    lw_device *device;
    lw_dtype dtype;
    TRY_NULL(check_parts(count, arrays, &device, &dtype));
    TRY_NULL(check_shapes(count, arrays, 0));

    LW_AUTO(lw_array) *first = lw_expand_dims(arrays[0], 1, &axis);
    if (!first) return NULL;

    layout like = first->layout;
    if (axis < 0) axis += like.ndim;
    like.shape[axis] = count;
    TRY_NULL(check_new_array(device, dtype, like.ndim, like.shape, &(layout){0}));
    if (is_one_operation(count, dtype, &like))
        return AS_ONE_CALL(join(device, dtype, count, arrays, &like, axis));

    LW_AUTO(lw_array) *whole = lw_empty(device, dtype, like.ndim, like.shape);
    if (!whole) return NULL;

    layout region = layout_without(&whole->layout, only_axis(axis));
    for (int32_t i = 0; i < count; i++) {
        TRY_NULL(write_part(whole, &region, arrays[i]));
        region.offset += whole->layout.strides[axis];
    }
    return lw_array_retain(whole);
}

// lw_concat, after each array has been given axes in front until it has `least_ndim`, 1 or 2.
static lw_array *concat_padded(int32_t count, lw_array *const *arrays, int32_t least_ndim,
                               int32_t axis) {
    lw_array **parts = allocate((size_t)count * sizeof *parts);
    if (!parts) return NULL;

    for (int32_t i = 0; i < count; i++) {
        int32_t missing = least_ndim - arrays[i]->layout.ndim;
        parts[i] = missing > 0 ? lw_expand_dims(arrays[i], missing, (int32_t[]){0, 1})
                               : lw_array_retain(arrays[i]);
    }

    lw_array *whole = lw_concat(count, parts, axis);
    for (int32_t i = 0; i < count; i++) lw_array_release(parts[i]);
    free(parts);
    return whole;
}

lw_array *lw_vstack(int32_t count, lw_array *const *arrays) {
    ENTER();
    TRY_NULL(check_parts(count, arrays, &(lw_device *){NULL}, &(lw_dtype){0}));
    return concat_padded(count, arrays, 2, 0);
}

lw_array *lw_hstack(int32_t count, lw_array *const *arrays) {
    ENTER();
    TRY_NULL(check_parts(count, arrays, &(lw_device *){NULL}, &(lw_dtype){0}));
    return concat_padded(count, arrays, 1, arrays[0]->layout.ndim > 1 ? 1 : 0);
}

lw_status lw_unstack(lw_array *x, int32_t axis, int64_t count, lw_array **parts) {
    ENTER();
    TRY(begin_results(count, parts));
    if (!x) return fail_earlier();

    TRY(check_axis(&axis, x->layout.ndim));
    if (count != x->layout.shape[axis])
        return FAIL(LW_ERROR_SHAPE, "axis %d of shape %s gives %" PRId64 " parts, not %" PRId64,
                    axis, SHAPE_TEXT(&x->layout), x->layout.shape[axis], count);

    for (int64_t i = 0; i < count; i++) parts[i] = lw_index(x, axis, i);
    return end_results(count, parts);
}
