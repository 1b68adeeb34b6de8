#include "array/view.h"

#include "array/axes.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/view.h>

#include <inttypes.h>
#include <string.h>

// A slice's bound as Python reads it, between `lowest` and `lowest + extent`.
static int64_t clip_bound(int64_t bound, int64_t extent, int64_t lowest) {
    if (bound < 0) return bound < -extent ? lowest : bound + extent;

    return bound > lowest + extent ? lowest + extent : bound;
}

int64_t clip_slice(int64_t extent, int64_t *start, int64_t stop, int64_t step) {
    int64_t lowest = step < 0 ? -1 : 0;
    *start = clip_bound(*start, extent, lowest);
    stop = clip_bound(stop, extent, lowest);

    bool is_empty = step < 0 ? stop >= *start : stop <= *start;
    if (is_empty) return 0;

    return step == 1 ? stop - *start : (stop - *start + (step < 0 ? 1 : -1)) / step + 1;
}

lw_status slice_axis(int64_t start, int64_t stop, int64_t step, int64_t *extent, int64_t *stride,
                     int64_t *offset) {
    if (step == 0) return FAIL(LW_ERROR_ARGUMENT, "a slice's step cannot be 0");

    *extent = clip_slice(*extent, &start, stop, step);
    if (*extent > 0) *offset += start * *stride;
    if (*extent > 1) *stride *= step;
    return LW_OK;
}

lw_status fail_index(const layout *in, int32_t axis, int64_t index) {
    return FAIL(LW_ERROR_INDEX, "index %" PRId64 " is out of range for axis %d of shape %s", index,
                axis, SHAPE_TEXT(in));
}

lw_array *lw_slice(lw_array *x, int32_t axis, int64_t start, int64_t stop, int64_t step) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();
    TRY_NULL(check_axis(&axis, x->layout.ndim));

    layout out;
    layout_copy(&x->layout, &out);
    TRY_NULL(slice_axis(start, stop, step, &out.shape[axis], &out.strides[axis], &out.offset));
    return array_view(x, &out);
}

lw_array *lw_index(lw_array *x, int32_t axis, int64_t index) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();
    TRY_NULL(check_axis(&axis, x->layout.ndim));

    layout out;
    layout_copy_without(&x->layout, only_axis(axis), &out);
    TRY_NULL(index_axis(&x->layout, axis, index, &out.offset));
    return array_view(x, &out);
}

// The new shape with its -1 filled in, and strides that count elements.
static lw_status check_reshape(const lw_array *x, int32_t ndim, const int64_t *shape, layout *out) {
    if (ndim < 0 || ndim > LW_MAX_DIMS || !shape) return layout_contiguous(ndim, shape, 1, out);

    int64_t filled[LW_MAX_DIMS] = {0};
    int32_t open = -1;
    for (int32_t axis = 0; axis < ndim; axis++) {
        if (shape[axis] == -1 && open >= 0)
            return FAIL(LW_ERROR_SHAPE, "shape %s has more than one -1",
                        shape_text_of(ndim, shape).string);
        if (shape[axis] == -1) open = axis;
        filled[axis] = axis == open ? 1 : shape[axis];
    }
    TRY(layout_contiguous(ndim, filled, 1, out));
    if (open < 0) return LW_OK;

    if (layout_size(out) == 0)
        return FAIL(LW_ERROR_SHAPE, "the -1 in shape %s could be any extent",
                    shape_text_of(ndim, shape).string);
    filled[open] = layout_size(&x->layout) / layout_size(out);
    return layout_contiguous(ndim, filled, 1, out);
}

static lw_array *reshape(lw_array *x, int32_t ndim, const int64_t *shape, bool may_copy) {
    if (!x) return FAIL_EARLIER_NULL();

    layout elements;
    TRY_NULL(check_reshape(x, ndim, shape, &elements));
    if (layout_size(&elements) != layout_size(&x->layout))
        return FAIL_NULL(LW_ERROR_SHAPE, "the %" PRId64 " items of shape %s do not fill shape %s",
                         layout_size(&x->layout), SHAPE_TEXT(&x->layout),
                         shape_text_of(ndim, shape).string);

    layout out;
    int64_t element_size = dtype_of(x->dtype)->size;
    TRY_NULL(layout_contiguous(elements.ndim, elements.shape, element_size, &out));
    out.offset = x->layout.offset;
    if (layout_is_contiguous(&x->layout, element_size) ||
        layout_compose(&elements, &x->layout, &out))
        return array_view(x, &out);

    if (!may_copy)
        return FAIL_NULL(
            LW_ERROR_ARGUMENT,
            "shape %s with strides %s has no view of shape %s: lw_reshape makes a copy",
            SHAPE_TEXT(&x->layout), shape_text_of(x->layout.ndim, x->layout.strides).string,
            shape_text_of(ndim, shape).string);

    LW_AUTO(lw_array) *copy = lw_copy(x);
    return lw_reshape(copy, ndim, shape);
}

lw_array *lw_reshape(lw_array *x, int32_t ndim, const int64_t *shape) {
    ENTER();
    return reshape(x, ndim, shape, true);
}

lw_array *lw_reshape_view(lw_array *x, int32_t ndim, const int64_t *shape) {
    ENTER();
    return reshape(x, ndim, shape, false);
}

lw_array *lw_permute_dims(lw_array *x, int32_t axis_count, const int32_t *axes) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();

    layout out;
    axis_set named;
    layout_copy(&x->layout, &out);
    TRY_NULL(check_axes(axis_count, axes, out.ndim, &named));
    if (named != only_axis(out.ndim) - 1)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "a %d-d array needs %d axes to permute, not %d",
                         out.ndim, out.ndim, axis_count);

    for (int32_t axis = 0; axis < out.ndim; axis++) {
        int32_t from =
            axis_count == LW_ALL_AXES ? out.ndim - 1 - axis : (axes[axis] + out.ndim) % out.ndim;
        out.shape[axis] = x->layout.shape[from];
        out.strides[axis] = x->layout.strides[from];
    }
    return array_view(x, &out);
}

lw_array *lw_moveaxis(lw_array *x, int32_t axis_count, const int32_t *sources,
                      const int32_t *destinations) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();
    if (axis_count < 0) return FAIL_NULL(LW_ERROR_ARGUMENT, "the count of axes is %d", axis_count);

    int32_t ndim = x->layout.ndim;
    axis_set moved;
    axis_set taken;
    TRY_NULL(check_axes(axis_count, sources, ndim, &moved));
    TRY_NULL(check_axes(axis_count, destinations, ndim, &taken));

    layout others = layout_without(&x->layout, moved);
    layout out = layout_with(&others, taken);
    for (int32_t i = 0; i < axis_count; i++) {
        int32_t from = (sources[i] + ndim) % ndim;
        int32_t to = (destinations[i] + ndim) % ndim;
        out.shape[to] = x->layout.shape[from];
        out.strides[to] = x->layout.strides[from];
    }
    return array_view(x, &out);
}

lw_status check_matrices(const lw_array *x) {
    if (!x) return fail_earlier();
    if (x->layout.ndim >= 2) return LW_OK;

    return FAIL(LW_ERROR_SHAPE, "matrices have at least 2 dimensions, unlike shape %s",
                SHAPE_TEXT(&x->layout));
}

lw_array *lw_matrix_transpose(lw_array *x) {
    ENTER();
    TRY_NULL(check_matrices(x));
    return lw_moveaxis(x, 1, &(int32_t){-1}, &(int32_t){-2});
}

lw_array *lw_diagonal(lw_array *x, int64_t offset) {
    ENTER();
    TRY_NULL(check_matrices(x));

    // The diagonal starts some way along one of the two axes, and at index 0 of the other.
    const layout *in = &x->layout;
    int32_t along = in->ndim - (offset < 0 ? 2 : 1);
    int32_t other = in->ndim - (offset < 0 ? 1 : 2);
    int64_t left = offset < 0 ? in->shape[along] + offset : in->shape[along] - offset;
    int64_t length = left < in->shape[other] ? left : in->shape[other];

    layout out = *in;
    out.ndim--;
    out.shape[out.ndim - 1] = length > 0 ? length : 0;
    if (length > 0) out.offset += (in->shape[along] - left) * in->strides[along];
    if (length > 1) out.strides[out.ndim - 1] = in->strides[along] + in->strides[other];
    return array_view(x, &out);
}

lw_array *lw_broadcast_to(lw_array *x, int32_t ndim, const int64_t *shape) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();

    layout like;
    layout out;
    TRY_NULL(layout_contiguous(ndim, shape, dtype_of(x->dtype)->size, &like));
    TRY_NULL(layout_broadcast(&x->layout, &like, &out));
    return array_view(x, &out);
}

static lw_status check_room_for_axes(const lw_array *x, int32_t count) {
    if (count <= LW_MAX_DIMS - x->layout.ndim) return LW_OK;

    return FAIL(LW_ERROR_SHAPE, "an array has at most %d dimensions, so a %d-d one cannot gain %d",
                LW_MAX_DIMS, x->layout.ndim, count);
}

lw_array *lw_expand_dims(lw_array *x, int32_t axis_count, const int32_t *axes) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();
    if (axis_count < 0) return FAIL_NULL(LW_ERROR_ARGUMENT, "the count of axes is %d", axis_count);

    axis_set added;
    TRY_NULL(check_room_for_axes(x, axis_count));
    TRY_NULL(check_axes(axis_count, axes, x->layout.ndim + axis_count, &added));

    layout out = layout_with(&x->layout, added);
    return array_view(x, &out);
}

lw_array *lw_squeeze(lw_array *x, int32_t axis_count, const int32_t *axes) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();

    axis_set named;
    TRY_NULL(check_axes(axis_count, axes, x->layout.ndim, &named));

    axis_set others = named & ~layout_single_axes(&x->layout);
    if (others && axis_count != LW_ALL_AXES)
        return FAIL_NULL(LW_ERROR_SHAPE, "axis %d of shape %s does not have extent 1",
                         __builtin_ctzll(others), SHAPE_TEXT(&x->layout));

    layout out = layout_without(&x->layout, named & ~others);
    return array_view(x, &out);
}

lw_array *lw_flip(lw_array *x, int32_t axis_count, const int32_t *axes) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();

    layout out;
    axis_set flipped;
    layout_copy(&x->layout, &out);
    TRY_NULL(check_axes(axis_count, axes, out.ndim, &flipped));

    for (int32_t axis = 0; axis < out.ndim; axis++) {
        if (!has_axis(flipped, axis) || out.shape[axis] == 0) continue;

        out.offset += out.strides[axis] * (out.shape[axis] - 1);
        out.strides[axis] = -out.strides[axis];
    }
    return array_view(x, &out);
}

lw_array *lw_read_only(lw_array *x) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();

    lw_array *made = array_view(x, &x->layout);
    if (made && !made->read_only_as) made->read_only_as = "a view that was made so";
    return made;
}

static lw_status find_field(const dtype_info *type, const char *name, int32_t *out) {
    if (!name) return FAIL(LW_ERROR_ARGUMENT, "the name is NULL");

    for (*out = 0; *out < type->field_count; ++*out)
        if (strcmp(type->fields[*out].name, name) == 0) return LW_OK;
    return FAIL(LW_ERROR_DTYPE, "%s has no field \"%s\"", type->name, name);
}

lw_array *lw_array_field(lw_array *x, const char *name) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();

    const dtype_info *type = dtype_of(x->dtype);
    int32_t index;
    TRY_NULL(find_field(type, name, &index));

    const lw_field *field = &type->fields[index];
    layout out = x->layout;
    out.offset += type->offsets[index];
    if (field->length) {
        TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
        TRY_NULL(check_room_for_axes(x, 1));
        out.shape[out.ndim] = field->length;
        out.strides[out.ndim++] = dtype_of(field->dtype)->size;
    }

    lw_array *made = array_view(x, &out);
    if (made) made->dtype = field->dtype;
    return made;
}
