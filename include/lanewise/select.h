// Keeping the items that a mask chooses. fold.h says what `capacity` and `count` are.
#ifndef LANEWISE_SELECT_H
#define LANEWISE_SELECT_H

#include <lanewise/fold.h>

// The items of x along `axis` for which `mask`, a 1-d bool array as long as that axis, is true.
LW_API lw_array *lw_filter(lw_array *x, int32_t axis, lw_array *mask, int64_t capacity,
                           lw_array **count);

// The same items and then the others, both in their order. `count` is that of the first kind.
// It never waits.
LW_API lw_array *lw_partition_by_mask(lw_array *x, int32_t axis, lw_array *mask, lw_array **count);

// Where the numbers of x, which is not 0-d, are not zero, in C order. The result is int64, and has
// a row for each axis of x with the indices along it.
LW_API lw_array *lw_nonzero(lw_array *x, int64_t capacity, lw_array **count);

#endif
