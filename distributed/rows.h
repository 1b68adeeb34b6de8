// Short ways to the views that this library works with. Each passes a NULL on.
#ifndef LANEWISE_DISTRIBUTED_ROWS_H
#define LANEWISE_DISTRIBUTED_ROWS_H

#include <lanewise/lanewise.h>

// A view if x is C-contiguous.
static inline lw_array *flattened(lw_array *x) {
    return lw_reshape(x, 1, (int64_t[]){lw_array_size(x)});
}

// As many of `count` rows from `first` on as x has.
static inline lw_array *rows_of(lw_array *x, int64_t first, int64_t count) {
    return lw_slice(x, 0, first, first + count, 1);
}

// The elements in one row of x, which has an axis.
int64_t row_elements(const lw_array *x);

// A new array on x's device, of `count` rows that are shaped as x's are.
lw_array *empty_rows(lw_array *x, lw_dtype dtype, int64_t count);

// A view of `count` runs of `length` rows from `first` on, with a new first axis for the runs.
lw_array *runs_of(lw_array *x, int64_t first, int64_t count, int64_t length);

#endif
