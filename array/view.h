// The rules that views share with other calls.
#ifndef LANEWISE_ARRAY_VIEW_H
#define LANEWISE_ARRAY_VIEW_H

#include "array/array.h"

// The length of a slice of `extent` elements as Python reads it, whose step is not zero. Unless
// that is zero, `*start` becomes the index of its first element.
int64_t clip_slice(int64_t extent, int64_t *start, int64_t stop, int64_t step);

// Narrows one axis of a view, and moves the view's offset, as Python's `start:stop:step` does.
lw_status slice_axis(int64_t start, int64_t stop, int64_t step, int64_t *extent, int64_t *stride,
                     int64_t *offset);

lw_status fail_index(const layout *in, int32_t axis, int64_t index);

// Moves `*offset` along an axis of `in` to `index`, which counts from the end if it is negative.
static inline lw_status index_axis(const layout *in, int32_t axis, int64_t index, int64_t *offset) {
    int64_t extent = in->shape[axis];
    if (index < -extent || index >= extent) return fail_index(in, axis, index);

    *offset += (index < 0 ? index + extent : index) * in->strides[axis];
    return LW_OK;
}

// Fails unless x has two last axes to hold matrices.
lw_status check_matrices(const lw_array *x);

#endif
