// Views: arrays that share their elements with another, so that a write through one shows in both.
// A negative axis counts from the last.
#ifndef LANEWISE_VIEW_H
#define LANEWISE_VIEW_H

#include <lanewise/array.h>

// As a count of axes: all of them. The list is then not read.
enum { LW_ALL_AXES = -1 };

// Python's `x[start:stop:step]` along `axis`. Negative bounds count from the end, and bounds
// beyond either end are clipped, so INT64_MIN and INT64_MAX stand for the two ends.
LW_API lw_array *lw_slice(lw_array *x, int32_t axis, int64_t start, int64_t stop, int64_t step);

// Python's `x[index]` along `axis`, which the result lacks.
LW_API lw_array *lw_index(lw_array *x, int32_t axis, int64_t index);

// The elements in C order under a new shape, in which one extent may be -1 for "the rest".
// A view where strides can express it, else a copy.
LW_API lw_array *lw_reshape(lw_array *x, int32_t ndim, const int64_t *shape);

// The same, but where only a copy would do it fails with LW_ERROR_ARGUMENT.
LW_API lw_array *lw_reshape_view(lw_array *x, int32_t ndim, const int64_t *shape);

// The elements along one axis, in C order: as lw_reshape gives them, or always as a new array.
LW_API lw_array *lw_ravel(lw_array *x);
LW_API lw_array *lw_flatten(lw_array *x);

// Axis i of the result is axis `axes[i]` of x. LW_ALL_AXES reverses them, as NumPy's `.T` does.
LW_API lw_array *lw_permute_dims(lw_array *x, int32_t axis_count, const int32_t *axes);

// Axis `sources[i]` of x is axis `destinations[i]` of the result. The others keep their order.
LW_API lw_array *lw_moveaxis(lw_array *x, int32_t axis_count, const int32_t *sources,
                             const int32_t *destinations);

// Swaps two axes, which may be the same one.
LW_API lw_array *lw_swapaxes(lw_array *x, int32_t axis1, int32_t axis2);

// Swaps the last two axes.
LW_API lw_array *lw_matrix_transpose(lw_array *x);

// Of each matrix in the last two axes, the elements at which column - row is `offset`, along one
// last axis.
LW_API lw_array *lw_diagonal(lw_array *x, int64_t offset);

// Repeats x to `shape`. Where an element is repeated, the result and its views are read-only.
LW_API lw_array *lw_broadcast_to(lw_array *x, int32_t ndim, const int64_t *shape);

// Inserts axes of extent 1, which are numbered as in the result.
LW_API lw_array *lw_expand_dims(lw_array *x, int32_t axis_count, const int32_t *axes);

// Removes axes of extent 1; with LW_ALL_AXES, all that there are.
LW_API lw_array *lw_squeeze(lw_array *x, int32_t axis_count, const int32_t *axes);

// Reverses the order of the elements along the given axes.
LW_API lw_array *lw_flip(lw_array *x, int32_t axis_count, const int32_t *axes);

// Each run of `window_shape[i]` neighbours along `axes[i]`, which may name an axis several times.
// That axis then counts the windows, and a new last axis goes through each. With LW_ALL_AXES there
// is a length for each axis. The windows overlap, so they are read-only; a write to x shows in
// them.
LW_API lw_array *lw_sliding_window_view(lw_array *x, int32_t axis_count, const int32_t *axes,
                                        const int64_t *window_shape);

// x's bytes as elements of `dtype`, which must be aligned for it. If its size is another, the last
// axis must be contiguous, and changes its extent. Pending elements are stored before they are read
// in this way, so work does not fuse across the view.
LW_API lw_array *lw_view_as(lw_array *x, lw_dtype dtype);

// The same elements, which neither the result nor its views can write.
LW_API lw_array *lw_read_only(lw_array *x);

// One field of an array of structs. A field that is an array adds a last axis.
LW_API lw_array *lw_array_field(lw_array *x, const char *name);

#endif
