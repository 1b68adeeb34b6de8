#include "array/ops/indexing/selection.h"

#include "array/promote.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>

#include <stdlib.h>

#include "indices.text.h"

lw_function *indices_recipe(const char *name, lw_dtype dtype) {
    return RECIPE(indices_text, name, {"P", dtype});
}

lw_array *places_further(lw_dtype dtype, lw_array *places, lw_array *counts, int64_t step) {
    LW_AUTO(lw_array) *stride = lw_int(step);
    return lw_map(indices_recipe("further", dtype), 3, (lw_array *[]){places, counts, stride});
}

lw_array *places_where(lw_array *condition, lw_array *places) {
    LW_AUTO(lw_array) *nowhere = lw_int(-1);
    return lw_where(condition, places, nowhere);
}

static axis_set run_of_axes(int32_t first, int32_t count) {
    return (only_axis(count) - 1) << first;
}

lw_array *padded_with_axes(lw_array *x, int32_t before, int32_t after) {
    if (!x) return NULL;

    axis_set added = run_of_axes(0, before) | run_of_axes(before + x->layout.ndim, after);
    layout padded = layout_with(&x->layout, added);
    return array_view(x, &padded);
}

lw_status check_mask(const lw_array *mask) {
    if (mask->dtype == LW_BOOL) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "a mask must be bool, not %s: compare it with zero",
                dtype_of(mask->dtype)->name);
}

static lw_status check_indices(lw_array *x, lw_array *indices) {
    TRY(check_operands(2, (lw_array *[]){x, indices}, &(lw_device *){NULL}));
    if (is_integer(indices->dtype)) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "indices must be integers, not %s", dtype_of(indices->dtype)->name);
}

// `asked` is the shape of the indices for `count` axes of x, from `axis` on.
static lw_status check_any_can_fit(const lw_array *x, int32_t axis, int32_t count,
                                   const layout *asked) {
    for (int32_t i = axis; i < axis + count; i++)
        if (x->layout.shape[i] == 0 && layout_size(asked) > 0)
            return FAIL(LW_ERROR_INDEX, "every index is out of range for an axis of extent 0");
    return LW_OK;
}

lw_status check_mask_fits(lw_array *x, lw_array *mask, const layout *shape) {
    if (!mask) return LW_OK;

    TRY(check_operands(2, (lw_array *[]){x, mask}, &(lw_device *){NULL}));
    TRY(check_mask(mask));
    return layout_broadcast(&mask->layout, shape, &(layout){0});
}

static lw_status join_indices(lw_array *x, int32_t count, lw_array *const *indices, layout *out) {
    *out = (layout){0};
    for (int32_t i = 0; i < count; i++) {
        TRY(check_indices(x, indices[i]));
        if (layout_join_shape(out, &indices[i]->layout) != LW_OK)
            return FAIL(LW_ERROR_INDEX, "the indices' %s", error_cause());
    }

    int32_t ndim = x->layout.ndim - count + out->ndim;
    if (ndim <= LW_MAX_DIMS) return LW_OK;

    return FAIL(LW_ERROR_SHAPE, "the indices select %d dimensions, and an array has at most %d",
                ndim, LW_MAX_DIMS);
}

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    return b == 0 ? llabs(a) : greatest_common_divisor(b, a % b);
}

// Makes one row of all that several axes reach, from its lowest address on, and gives the place at
// which all their indices are 0.
static int64_t span_axes(rows *along, int32_t axis, int32_t count) {
    const layout *whole = &along->array->layout;
    along->step = 0;
    along->length = 1;
    for (int32_t i = axis; i < axis + count; i++)
        if (whole->shape[i] > 1)
            along->step = greatest_common_divisor(along->step, whole->strides[i]);

    int64_t origin = 0;
    for (int32_t i = axis; along->step && i < axis + count; i++) {
        int64_t travel = whole->shape[i] > 1 ? whole->strides[i] * (whole->shape[i] - 1) : 0;
        along->length += llabs(travel) / along->step;
        if (travel < 0) origin -= travel / along->step;
    }
    along->starts.offset -= origin * along->step;
    return origin;
}

static lw_array *locate_along(lw_array *x, int32_t axis, lw_array *indices, int32_t later_axes,
                              lw_array *mask) {
    LW_AUTO(lw_array) *aligned = padded_with_axes(indices, 0, later_axes);
    return aligned ? locate(x->device, aligned, x->layout.shape[axis], mask, FAULT_INDEX) : NULL;
}

// Sets the step and the length of `along`, and gives the places in such rows.
static lw_array *locate_all(rows *along, int32_t axis, int32_t count, lw_array *const *indices,
                            lw_array *mask) {
    lw_array *x = along->array;
    int32_t later_axes = x->layout.ndim - axis - count;
    if (count == 0) {
        along->length = 1;
        LW_AUTO(lw_array) *only = lw_zeros(x->device, LW_INT32, 0, NULL);
        return mask ? places_where(mask, only) : lw_array_retain(only);
    }
    if (count == 1) {
        along->step = x->layout.strides[axis];
        along->length = x->layout.shape[axis];
        return locate_along(x, axis, indices[0], later_axes, mask);
    }

    lw_array *places = lw_int(span_axes(along, axis, count));
    for (int32_t i = 0; places && i < count; i++) {
        bool moves = along->step && x->layout.shape[axis + i] > 1;
        LW_AUTO(lw_array) *earlier = places;
        LW_AUTO(lw_array) *located = locate_along(x, axis + i, indices[i], later_axes, mask);
        places = places_further(place_dtype(along->length), earlier, located,
                                moves ? x->layout.strides[axis + i] / along->step : 0);
    }
    return places;
}

lw_status select_at(lw_array *x, int32_t axis, int32_t count, lw_array *const *indices,
                    lw_array *mask, selection *out) {
    layout asked;
    TRY(require_device(1, &x, &(lw_device *){NULL}));
    TRY(join_indices(x, count, indices, &asked));

    layout others = layout_without(&x->layout, run_of_axes(axis, count));
    out->rows = (rows){x, layout_with(&others, run_of_axes(axis, asked.ndim))};
    layout shape = out->rows.starts;
    for (int32_t i = 0; i < asked.ndim; i++) shape.shape[axis + i] = asked.shape[i];
    TRY(check_new_array(x->device, x->dtype, shape.ndim, shape.shape, &out->shape));
    TRY(check_any_can_fit(x, axis, count, &asked));
    TRY(check_mask_fits(x, mask, &out->shape));

    out->places = locate_all(&out->rows, axis, count, indices, mask);
    return out->places ? LW_OK : fail_earlier();
}

lw_status select_along(lw_array *x, int32_t axis, lw_array *indices, lw_array *mask,
                       selection *out) {
    TRY(require_device(1, &x, &(lw_device *){NULL}));
    TRY(check_indices(x, indices));
    if (indices->layout.ndim != x->layout.ndim)
        return FAIL(LW_ERROR_SHAPE, "indices of shape %s must have as many dimensions as shape %s",
                    SHAPE_TEXT(&indices->layout), SHAPE_TEXT(&x->layout));

    out->rows = rows_along(x, axis);
    layout shape = out->rows.starts;
    TRY(layout_join_shape(&shape, &indices->layout));
    TRY(check_new_array(x->device, x->dtype, shape.ndim, shape.shape, &out->shape));
    TRY(check_any_can_fit(x, axis, 1, &out->shape));
    TRY(check_mask_fits(x, mask, &out->shape));

    out->places = locate_along(x, axis, indices, 0, mask);
    return out->places ? LW_OK : fail_earlier();
}
