// A roll is one gather, whose rows run over all axes from the first that moves to the last. But a
// CPU gathers slowly, so there a large roll is a join of two slices for each axis.
#include "array/axes.h"
#include "array/primitives/gather.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "roll.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>
#include <lanewise/view.h>

enum { FEWEST_JOINED_ELEMENTS = 1024 };

// From 0 to extent - 1, or 0 if there are no elements.
static int64_t wrapped(int64_t shift, int64_t extent) {
    return extent ? (shift % extent + extent) % extent : 0;
}

// Where along its row each element of the result comes from, if rows run over the axes `spanned`.
static lw_array *places_of(const lw_array *x, axis_set spanned, const int64_t *shifts) {
    layout row = layout_without(&x->layout, ~spanned);
    lw_function *extend = RECIPE(roll_text, "rolled_place", {"I", place_dtype(layout_size(&row))});

    lw_array *places = lw_int(0);
    for (int32_t axis = 0; axis < x->layout.ndim; axis++) {
        if (!has_axis(spanned, axis)) continue;

        LW_AUTO(lw_array) *earlier = places;
        LW_AUTO(lw_array) *indices = places_along(x->device, &x->layout, axis);
        LW_AUTO(lw_array) *shift = lw_int(shifts[axis]);
        LW_AUTO(lw_array) *extent = lw_int(x->layout.shape[axis]);
        places = lw_map(extend, 4, (lw_array *[]){earlier, indices, shift, extent});
    }
    return places;
}

// x with all the elements of the axes `spanned` along the first of them.
static lw_array *merged(lw_array *x, axis_set spanned) {
    layout others = layout_without(&x->layout, spanned);
    layout like = layout_with(&others, spanned);
    like.shape[__builtin_ctzll(spanned)] = -1;
    return lw_reshape(x, like.ndim, like.shape);
}

static lw_array *roll_by_joins(lw_array *x, const int64_t *shifts) {
    lw_array *rolled = lw_array_retain(x);
    for (int32_t axis = 0; axis < x->layout.ndim; axis++) {
        if (!shifts[axis]) continue;

        int64_t extent = x->layout.shape[axis], cut = extent - shifts[axis];
        LW_AUTO(lw_array) *earlier = rolled;
        LW_AUTO(lw_array) *end = lw_slice(earlier, axis, cut, extent, 1);
        LW_AUTO(lw_array) *start = lw_slice(earlier, axis, 0, cut, 1);
        rolled = lw_concat(2, (lw_array *[]){end, start}, axis);
    }
    return rolled;
}

// `shifts` has a wrapped one for each axis.
static lw_array *roll_each_axis(lw_array *x, const int64_t *shifts) {
    axis_set moved = 0;
    for (int32_t axis = 0; axis < x->layout.ndim; axis++)
        if (shifts[axis]) moved |= only_axis(axis);
    if (!moved || layout_size(&x->layout) == 0) return lw_copy(x);
    if (!device_capabilities(x->device)->gpu && layout_size(&x->layout) >= FEWEST_JOINED_ELEMENTS)
        return roll_by_joins(x, shifts);

    int32_t first = __builtin_ctzll(moved);
    axis_set spanned = only_axis(64 - __builtin_clzll(moved)) - only_axis(first);
    LW_AUTO(lw_array) *source = merged(x, spanned);
    LW_AUTO(lw_array) *places = places_of(x, spanned, shifts);
    if (!source || !places) return NULL;

    rows from = rows_along(source, first);
    return gather(&from, places);
}

static lw_array *roll_flattened(lw_array *x, int64_t shift) {
    LW_AUTO(lw_array) *flat = lw_reshape(x, 1, &(int64_t){-1});
    LW_AUTO(lw_array) *rolled = lw_roll(flat, 1, &(int32_t){0}, &shift);
    return lw_reshape(rolled, x->layout.ndim, x->layout.shape);
}

lw_array *lw_roll(lw_array *x, int32_t axis_count, const int32_t *axes, const int64_t *shifts) {
    ENTER();
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    if (axis_count < LW_ALL_AXES)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the count of axes is %d", axis_count);
    if ((axis_count > 0 && !axes) || (axis_count != 0 && !shifts))
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the list of axes or of shifts is NULL");
    if (axis_count == LW_ALL_AXES) return AS_ONE_CALL(roll_flattened(x, *shifts));

    int64_t totals[LW_MAX_DIMS] = {0};
    for (int32_t i = 0; i < axis_count; i++) {
        int32_t axis = axes[i];
        TRY_NULL(check_axis(&axis, x->layout.ndim));

        int64_t extent = x->layout.shape[axis];
        totals[axis] = wrapped(totals[axis] + wrapped(shifts[i], extent), extent);
    }
    return AS_ONE_CALL(roll_each_axis(x, totals));
}
