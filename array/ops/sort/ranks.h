// Selects by rank: the place that an element would have in its row after a stable sort.
#ifndef LANEWISE_ARRAY_OPS_SORT_RANKS_H
#define LANEWISE_ARRAY_OPS_SORT_RANKS_H

#include "array/array.h"
#include "kernels/sort/select.h"

// The arguments are checked: `axis` is not negative, and `rank` lies within it.
typedef struct ranking {
    select_goal goal;
    int32_t axis;
    int64_t rank;
    bool is_descending;
} ranking;

// Fails unless x is on a device and has an order.
lw_status check_ordered(lw_array *x);

// For SELECT_FIRST and SELECT_PARTITION. It runs at its call. Either output may be NULL, and the
// caller releases them after a failure too.
lw_status select_by_rank(lw_array *x, ranking asked, lw_array **elements, lw_array **indices);

// The elements of each row of a matrix at that row's `ranks`, which are int64 from 0 up to the
// rows' length, and may be one row for all. A zero is positive, and a NaN any NaN.
lw_array *elements_of_ranks(lw_array *matrix, lw_array *ranks);

#endif
