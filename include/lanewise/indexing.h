// Reading and writing the items that indices name.
#ifndef LANEWISE_INDEXING_H
#define LANEWISE_INDEXING_H

#include <lanewise/fold.h>

// The items of x at `indices` along `axis`, in whose place the result has the shape of `indices`.
LW_API lw_array *lw_take(lw_array *x, int32_t axis, lw_array *indices);

// The same with indices for each row: they have x's dimensions, and broadcast with its other axes.
LW_API lw_array *lw_take_along_axis(lw_array *x, int32_t axis, lw_array *indices);

enum {
    LW_SCATTER_MASK = 1,      // Only the values for which `mask` is true are written.
    LW_SCATTER_COMBINE = 2,   // Each item becomes op(item, value).
    LW_SCATTER_UNORDERED = 4, // Values for one item may arrive in any order, which is faster.
};

typedef struct lw_scatter_options {
    uint32_t size;
    uint32_t flags;  // Any of LW_SCATTER_*.
    lw_array *mask;  // Read with LW_SCATTER_MASK only. Broadcasts as the values do.
    lw_operator *op; // Read with LW_SCATTER_COMBINE only.
} lw_scatter_options;

// Write `values` where the two calls above would read, in place. Of several values for one item the
// last wins or, with an operator, all are combined in their order.
LW_API lw_status lw_scatter(lw_array *destination, int32_t axis, lw_array *indices,
                            lw_array *values, const lw_scatter_options *options);
LW_API lw_status lw_scatter_along_axis(lw_array *destination, int32_t axis, lw_array *indices,
                                       lw_array *values, const lw_scatter_options *options);

#endif
