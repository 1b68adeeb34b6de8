// Keeping the elements that a mask chooses. fold.h says what `capacity` and `count` are.
#ifndef LANEWISE_SELECT_H
#define LANEWISE_SELECT_H

#include <lanewise/fold.h>

// The elements of x along `axis` for which `mask`, a 1-d bool array as long as that axis, is true.
LW_API lw_array *lw_filter(lw_array *x, int32_t axis, lw_array *mask, int64_t capacity,
                           lw_array **count);

// lw_filter for a condition of any numbers, which chooses where it is not zero. `axis` may be
// LW_FLATTENED of shape.h.
LW_API lw_array *lw_compress(lw_array *x, int32_t axis, lw_array *condition, int64_t capacity,
                             lw_array **count);

// The elements that lw_filter keeps and then the others, both in their order. `count` is that of
// the first kind. It never waits.
LW_API lw_array *lw_partition_by_mask(lw_array *x, int32_t axis, lw_array *mask, lw_array **count);

// Where the numbers of x, which is not 0-d, are not zero, in C order. The result is int64, and has
// a row for each axis of x with the indices along it.
LW_API lw_array *lw_nonzero(lw_array *x, int64_t capacity, lw_array **count);

// The same indices as a transposed view, with a row for each element that is not zero.
LW_API lw_array *lw_argwhere(lw_array *x, int64_t capacity, lw_array **count);

// The 1-d indices of those elements in lw_ravel(x). Here x may be 0-d.
LW_API lw_array *lw_flatnonzero(lw_array *x, int64_t capacity, lw_array **count);

#endif
