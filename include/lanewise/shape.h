// Joining, splitting, repeating and shifting arrays. view.h has the other changes of shape.
// A list that receives results holds NULLs after a failure.
#ifndef LANEWISE_SHAPE_H
#define LANEWISE_SHAPE_H

#include <lanewise/fold.h>

// As the axis of lw_concat, lw_repeat and lw_compress: the arrays are taken as 1-d, in C order.
enum { LW_FLATTENED = INT32_MIN };

// One or more arrays, one after another along `axis`, in which alone their shapes may differ. Their
// dtypes are promoted. A pending part is computed straight into its place, and a join of a few
// arrays also fuses with what uses it.
LW_API lw_array *lw_concat(int32_t count, lw_array *const *arrays, int32_t axis);

// The same for arrays of one shape, along a new axis that is numbered as in the result.
LW_API lw_array *lw_stack(int32_t count, lw_array *const *arrays, int32_t axis);

// lw_concat along the first axis. An array with fewer than two axes counts as one row.
LW_API lw_array *lw_vstack(int32_t count, lw_array *const *arrays);

// lw_concat along the second axis or, for 0-d and 1-d arrays, end to end.
LW_API lw_array *lw_hstack(int32_t count, lw_array *const *arrays);

// A view for each index along `axis`, which they lack. `count` is the room in `parts`, and must be
// the extent of that axis.
LW_API lw_status lw_unstack(lw_array *x, int32_t axis, int64_t count, lw_array **parts);

// The whole of x, `repetitions[i]` times along axis i. Whichever is shorter, x's shape or the list,
// gets ones in front.
LW_API lw_array *lw_tile(lw_array *x, int32_t count, const int64_t *repetitions);

// Each element along `axis` as many times in a row as `repeats` says: integers, one for all
// elements or 1-d with one for each. fold.h says what `capacity` and `count` are, but a scalar
// never makes the call wait. A negative scalar is refused. With a negative number on the device,
// each read of what is computed from the result fails with LW_ERROR_INDEX, as does a call that
// waits.
LW_API lw_array *lw_repeat(lw_array *x, int32_t axis, lw_array *repeats, int64_t capacity,
                           lw_array **count);

// Moves the elements `shifts[i]` places up along `axes[i]`, and those that leave one end enter at
// the other. The shifts of an axis that is named twice add up. With LW_ALL_AXES there is one shift,
// by which the elements move in C order.
LW_API lw_array *lw_roll(lw_array *x, int32_t axis_count, const int32_t *axes,
                         const int64_t *shifts);

// What a border holds. The examples put two elements before 1 2 3 4.
typedef int32_t lw_pad_mode;
enum {
    LW_PAD_CONSTANT = 0,    // 0 0, or the values in the options.
    LW_PAD_EDGE = 1,        // 1 1
    LW_PAD_LINEAR_RAMP = 2, // Even steps from 0, or from those values. Integers are rounded down.
    LW_PAD_REFLECT = 3,     // 3 2
    LW_PAD_SYMMETRIC = 4,   // 2 1
    LW_PAD_WRAP = 5,        // 3 4
    LW_PAD_MAXIMUM = 6,     // This and the rest are statistics of each row along the axis.
    LW_PAD_MINIMUM = 7,
    LW_PAD_MEAN = 8, // In these two, integers are rounded to the nearest.
    LW_PAD_MEDIAN = 9,
};

enum { LW_PAD_VALUES = 1 };

typedef struct lw_pad_options {
    uint32_t size;
    uint32_t flags; // LW_PAD_VALUES, or 0.
    lw_pad_mode mode;
    int32_t is_odd; // Nonzero: a mirrored border is also mirrored in value, about the edge.

    // They broadcast to shape (ndim, 2), for the two ends of each axis, and are cast to x's dtype.
    lw_array *values;

    // As `widths`: how many elements at that end a statistic takes. By default it takes all.
    const int64_t *stat_lengths;
} lw_pad_options;

// x with `widths[2 * i]` elements before axis i and `widths[2 * i + 1]` after it. The axes are
// padded in order, each with the borders of the earlier ones. Only a constant pads an empty axis.
LW_API lw_array *lw_pad(lw_array *x, const int64_t *widths, const lw_pad_options *options);

enum { LW_DIFF_PREPEND = 1, LW_DIFF_APPEND = 2 };

// The two arrays are each read with their flag only, and are joined to x as by lw_concat. One that
// is 0-d stands for one element at that end of every row.
typedef struct lw_diff_options {
    uint32_t size;
    uint32_t flags; // Any of LW_DIFF_*.
    lw_array *prepend;
    lw_array *append;
} lw_diff_options;

// x[i + 1] - x[i] along `axis`, taken `n` times over; for bools, whether the two differ. Each time
// shortens the axis by one, until it is empty.
LW_API lw_array *lw_diff(lw_array *x, int32_t axis, int64_t n, const lw_diff_options *options);

// `views` receives each of `count` arrays as lw_broadcast_to gives it for their common shape.
LW_API lw_status lw_broadcast_arrays(int32_t count, lw_array *const *arrays, lw_array **views);

// The shape to which `count` shapes broadcast, of which number i has `ndims[i]` extents. None give
// a 0-d shape. `shape` has room for the largest of `ndims`.
LW_API lw_status lw_broadcast_shapes(int32_t count, const int32_t *ndims,
                                     const int64_t *const *shapes, int32_t *ndim, int64_t *shape);

#endif
