// Where the elements of an n-dimensional view lie.
#ifndef LANEWISE_KERNELS_IR_LAYOUT_H
#define LANEWISE_KERNELS_IR_LAYOUT_H

#include <lanewise/array.h>

#include <stdbool.h>

// Every layout derives from one that layout_contiguous checked, so arithmetic on it cannot
// overflow. The offset and strides count bytes unless a function says otherwise. The room for
// further axes is not cleared.
typedef struct layout {
    int32_t ndim;
    int64_t offset;
    int64_t shape[LW_MAX_DIMS];
    int64_t strides[LW_MAX_DIMS];
} layout;

// A set of axes: bit i stands for axis i.
typedef uint64_t axis_set;

static inline bool has_axis(axis_set axes, int32_t axis) {
    return axes >> axis & 1;
}

static inline axis_set only_axis(int32_t axis) {
    return (axis_set)1 << axis;
}

// A shape as Python prints it, for messages: `SHAPE_TEXT(layout)`.
typedef struct shape_text {
    char string[LW_MAX_DIMS * 22 + 4];
} shape_text;

shape_text shape_text_of(int32_t ndim, const int64_t *shape);
#define SHAPE_TEXT(in) (shape_text_of((in)->ndim, (in)->shape).string)

// The C-order layout of a caller's shape, which this checks.
lw_status layout_contiguous(int32_t ndim, const int64_t *shape, int64_t element_size, layout *out);

// As an assignment, but this leaves the room for further axes alone.
static inline void layout_copy(const layout *in, layout *out) {
    out->ndim = in->ndim;
    out->offset = in->offset;
    for (int32_t axis = 0; axis < in->ndim; axis++) {
        out->shape[axis] = in->shape[axis];
        out->strides[axis] = in->strides[axis];
    }
}

static inline int64_t layout_size(const layout *in) {
    int64_t size = 1;
    for (int32_t axis = 0; axis < in->ndim; axis++) size *= in->shape[axis];
    return size;
}

// The product of the extents of `axes`.
static inline int64_t layout_size_along(const layout *in, axis_set axes) {
    int64_t size = 1;
    for (int32_t axis = 0; axis < in->ndim; axis++)
        if (has_axis(axes, axis)) size *= in->shape[axis];
    return size;
}

// The offset of the element that has `number` in C order.
int64_t layout_offset_of(const layout *in, int64_t number);

bool layout_is_contiguous(const layout *in, int64_t element_size);

// Whether the elements lie side by side, each once, with the axes in any order and direction.
bool layout_is_dense(const layout *in, int64_t element_size);

// The bytes that a layout reaches before its first element, and from there on.
typedef struct byte_range {
    int64_t before, after;
} byte_range;

// For a layout that has elements, and a caller's strides. False if those overflow.
bool layout_measure(const layout *elements, int64_t element_size, byte_range *out);

// The axes along which the layout repeats an element.
axis_set layout_repeats(const layout *in);

// The axes of extent 1.
axis_set layout_single_axes(const layout *in);

// `in` without `axes`, at index 0 of each.
layout layout_without(const layout *in, axis_set axes);

// The same without a copy of the whole struct, for what each operation does.
void layout_copy_without(const layout *in, axis_set axes, layout *out);

// `in` with new axes of extent 1, which `axes` numbers as in the result.
layout layout_with(const layout *in, axis_set axes);

static inline bool layout_has_shape_of(const layout *in, const layout *like) {
    if (in->ndim != like->ndim) return false;

    int32_t axis = 0;
    while (axis < in->ndim && in->shape[axis] == like->shape[axis]) axis++;
    return axis == in->ndim;
}

// The next two, without their shortcuts for operands of one shape, as most operations have.
lw_status layout_widen_shape(layout *common, const layout *other);
lw_status layout_repeat(const layout *in, const layout *like, layout *out);

// Widens the shape of `common` so that `other` broadcasts to it. Only shapes are used, and the
// strides and the offset become zero.
static inline lw_status layout_join_shape(layout *common, const layout *other) {
    bool takes_other = common->ndim == 0;
    if (!takes_other && other->ndim > 0 && !layout_has_shape_of(common, other))
        return layout_widen_shape(common, other);

    if (takes_other) common->ndim = other->ndim;
    for (int32_t axis = 0; axis < common->ndim; axis++) {
        if (takes_other) common->shape[axis] = other->shape[axis];
        common->strides[axis] = 0;
    }
    common->offset = 0;
    return LW_OK;
}

// `in`, repeated to the shape of `like`. `out` may be `in`.
static inline lw_status layout_broadcast(const layout *in, const layout *like, layout *out) {
    return in == out && layout_has_shape_of(in, like) ? LW_OK : layout_repeat(in, like, out);
}

// Looks through `view` at `base`: the view's offset and strides count base's elements in C order,
// and the result has the view's shape and base's units. False if strides cannot express that,
// which takes a view that merges axes that are not contiguous in `base`. Neither may be empty.
bool layout_compose(const layout *view, const layout *base, layout *out);

#endif
