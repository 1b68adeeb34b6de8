#include "kernels/ir/layout.h"

#include "core/base/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

shape_text shape_text_of(int32_t ndim, const int64_t *shape) {
    shape_text out;
    char *end = out.string + sizeof out.string;
    char *at = out.string;

    *at++ = '(';
    for (int32_t axis = 0; axis < ndim; axis++)
        at += snprintf(at, (size_t)(end - at), "%s%" PRId64, axis ? ", " : "", shape[axis]);
    (void)snprintf(at, (size_t)(end - at), ndim == 1 ? ",)" : ")");
    return out;
}

lw_status layout_contiguous(int32_t ndim, const int64_t *shape, int64_t element_size, layout *out) {
    if (ndim < 0 || ndim > LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "an array has 0 to %d dimensions, not %d", LW_MAX_DIMS, ndim);
    if (ndim > 0 && !shape) return FAIL(LW_ERROR_ARGUMENT, "the shape is NULL");

    // An extent of zero counts as one, so that an empty array's reductions cannot overflow either.
    int64_t stride = element_size;
    for (int32_t axis = ndim - 1; axis >= 0; axis--) {
        if (shape[axis] < 0)
            return FAIL(LW_ERROR_SHAPE, "shape %s has a negative extent",
                        shape_text_of(ndim, shape).string);

        out->shape[axis] = shape[axis];
        out->strides[axis] = stride;
        if (__builtin_mul_overflow(stride, shape[axis] ? shape[axis] : 1, &stride) ||
            stride > INT64_MAX / 2)
            return FAIL(LW_ERROR_OVERFLOW, "shape %s is too large: it takes 2^62 bytes or more",
                        shape_text_of(ndim, shape).string);
    }

    out->ndim = ndim;
    out->offset = 0;
    return LW_OK;
}

int64_t layout_offset_of(const layout *in, int64_t number) {
    int64_t offset = in->offset;
    for (int32_t axis = in->ndim - 1; axis >= 0; axis--) {
        offset += number % in->shape[axis] * in->strides[axis];
        number /= in->shape[axis];
    }
    return offset;
}

bool layout_is_contiguous(const layout *in, int64_t element_size) {
    int64_t stride = element_size;
    for (int32_t axis = in->ndim - 1; axis >= 0; axis--) {
        if (in->shape[axis] != 1 && in->strides[axis] != stride) return layout_size(in) == 0;
        stride *= in->shape[axis];
    }
    return true;
}

bool layout_is_dense(const layout *in, int64_t element_size) {
    int64_t bytes = layout_size(in) * element_size;
    for (int64_t covered = element_size; covered < bytes;) {
        int32_t axis = 0;
        while (axis < in->ndim && (in->shape[axis] == 1 || llabs(in->strides[axis]) != covered))
            axis++;
        if (axis == in->ndim) return false;

        covered *= in->shape[axis];
    }
    return true;
}

bool layout_measure(const layout *elements, int64_t element_size, byte_range *out) {
    *out = (byte_range){0, element_size};

    for (int32_t axis = 0; axis < elements->ndim; axis++) {
        int64_t distance = 0;
        if (__builtin_mul_overflow(elements->shape[axis] - 1, elements->strides[axis], &distance))
            return false;
        if (distance < 0 ? __builtin_sub_overflow(out->before, distance, &out->before)
                         : __builtin_add_overflow(out->after, distance, &out->after))
            return false;
    }
    return true;
}

axis_set layout_repeats(const layout *in) {
    axis_set axes = 0;
    for (int32_t axis = 0; axis < in->ndim; axis++)
        if (in->shape[axis] > 1 && in->strides[axis] == 0) axes |= only_axis(axis);
    return axes;
}

axis_set layout_single_axes(const layout *in) {
    axis_set axes = 0;
    for (int32_t axis = 0; axis < in->ndim; axis++)
        if (in->shape[axis] == 1) axes |= only_axis(axis);
    return axes;
}

static void add_axis(layout *out, int64_t extent, int64_t stride) {
    out->shape[out->ndim] = extent;
    out->strides[out->ndim++] = stride;
}

void layout_copy_without(const layout *in, axis_set axes, layout *out) {
    int32_t ndim = 0;
    for (int32_t axis = 0; axis < in->ndim; axis++) {
        if (has_axis(axes, axis)) continue;

        out->shape[ndim] = in->shape[axis];
        out->strides[ndim++] = in->strides[axis];
    }
    out->ndim = ndim;
    out->offset = in->offset;
}

layout layout_without(const layout *in, axis_set axes) {
    layout out;
    layout_copy_without(in, axes, &out);
    return out;
}

layout layout_with(const layout *in, axis_set axes) {
    layout out;
    out.ndim = 0;
    out.offset = in->offset;
    for (int32_t old = 0; old < in->ndim || has_axis(axes, out.ndim);) {
        if (has_axis(axes, out.ndim)) {
            add_axis(&out, 1, 0);
        } else {
            add_axis(&out, in->shape[old], in->strides[old]);
            old++;
        }
    }
    return out;
}

// The extent of the axis that lies `back` from the end, as broadcasting sees it.
static int64_t extent_from_end(const layout *in, int32_t back) {
    return back <= in->ndim ? in->shape[in->ndim - back] : 1;
}

lw_status layout_widen_shape(layout *common, const layout *other) {
    int32_t ndim = common->ndim > other->ndim ? common->ndim : other->ndim;
    for (int32_t back = 1; back <= ndim; back++) {
        int64_t a = extent_from_end(common, back);
        int64_t b = extent_from_end(other, back);
        if (a != b && a != 1 && b != 1)
            return FAIL(LW_ERROR_SHAPE,
                        "shapes %s and %s do not broadcast: axis -%d has %" PRId64
                        " against %" PRId64,
                        SHAPE_TEXT(common), SHAPE_TEXT(other), back, a, b);
    }

    for (int32_t back = 1; back <= ndim; back++) {
        int64_t own = extent_from_end(common, back);
        common->shape[ndim - back] = own == 1 ? extent_from_end(other, back) : own;
        common->strides[ndim - back] = 0;
    }
    common->ndim = ndim;
    common->offset = 0;
    return LW_OK;
}

static bool can_broadcast(const layout *in, const layout *like) {
    bool fits = in->ndim <= like->ndim;
    for (int32_t back = 1; fits && back <= in->ndim; back++)
        fits = extent_from_end(in, back) == extent_from_end(like, back) ||
               extent_from_end(in, back) == 1;
    return fits;
}

lw_status layout_repeat(const layout *in, const layout *like, layout *out) {
    if (!can_broadcast(in, like))
        return FAIL(LW_ERROR_SHAPE, "shape %s does not broadcast to %s", SHAPE_TEXT(in),
                    SHAPE_TEXT(like));

    for (int32_t back = 1; back <= like->ndim; back++) {
        int32_t axis = like->ndim - back;
        bool is_kept = back <= in->ndim && extent_from_end(in, back) == like->shape[axis];
        out->shape[axis] = like->shape[axis];
        out->strides[axis] = is_kept ? in->strides[in->ndim - back] : 0;
    }
    out->ndim = like->ndim;
    out->offset = in->offset;
    return LW_OK;
}

// The same elements in the same order, on the fewest axes.
static void merge_axes(const layout *in, layout *out) {
    out->ndim = 0;
    out->offset = in->offset;
    for (int32_t axis = 0; axis < in->ndim; axis++) {
        int64_t extent = in->shape[axis];
        if (extent == 1) continue;

        if (out->ndim > 0 && out->strides[out->ndim - 1] == in->strides[axis] * extent)
            extent *= out->shape[--out->ndim];
        add_axis(out, extent, in->strides[axis]);
    }
}

static void unravel(int64_t index, const layout *in, int64_t *digits) {
    for (int32_t axis = in->ndim - 1; axis > 0; axis--) {
        digits[axis] = index % in->shape[axis];
        index /= in->shape[axis];
    }
    digits[0] = index;
}

// The view's offset and steps are written as digits in base's extents. They translate into strides
// exactly when no digit can leave its range.
bool layout_compose(const layout *view, const layout *base, layout *out) {
    layout merged;
    int64_t first[LW_MAX_DIMS];
    int64_t lowest[LW_MAX_DIMS];
    int64_t highest[LW_MAX_DIMS];

    merge_axes(base, &merged);
    unravel(view->offset, &merged, first);
    out->ndim = view->ndim;
    out->offset = merged.offset;
    for (int32_t digit = 0; digit < merged.ndim; digit++) {
        out->offset += first[digit] * merged.strides[digit];
        lowest[digit] = highest[digit] = first[digit];
    }

    for (int32_t axis = 0; axis < view->ndim; axis++) {
        out->shape[axis] = view->shape[axis];
        out->strides[axis] = 0;
        if (view->shape[axis] == 1) continue;

        int64_t second[LW_MAX_DIMS];
        unravel(view->offset + view->strides[axis], &merged, second);
        for (int32_t digit = 0; digit < merged.ndim; digit++) {
            int64_t step = second[digit] - first[digit];
            int64_t room = step < 0 ? lowest[digit] : merged.shape[digit] - 1 - highest[digit];
            int64_t travel;
            if (__builtin_mul_overflow(step, view->shape[axis] - 1, &travel) || travel > room ||
                travel < -room)
                return false;

            *(step < 0 ? &lowest[digit] : &highest[digit]) += travel;
            out->strides[axis] += step * merged.strides[digit];
        }
    }
    return true;
}
