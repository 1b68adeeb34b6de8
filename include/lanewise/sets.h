// Distinct numbers, and looking numbers up. Their order is that of sort.h, and for complex numbers
// that of the real and then the imaginary parts. Two operands meet in their lw_result_type.
#ifndef LANEWISE_SETS_H
#define LANEWISE_SETS_H

#include <lanewise/fold.h>

// The distinct numbers of x, in order. A NaN equals nothing, so each one is distinct. `indices`
// says where each first occurs, counting x's elements in C order, and `counts` how often it occurs.
// `inverse` has x's shape, and says which of them each element is, be it one that did not fit.
// These three are int64. fold.h says what `capacity` and `count` are. Any output may be NULL.
LW_API lw_status lw_unique(lw_array *x, int64_t capacity, lw_array **values, lw_array **indices,
                           lw_array **inverse, lw_array **counts, lw_array **count);

enum {
    LW_SEARCH_RIGHT = 1,  // The index after the elements that equal a value, not the one before.
    LW_SEARCH_SORTER = 2, // There must be a `sorter`: a NULL one fails.
};

typedef struct lw_searchsorted_options {
    uint32_t size;
    uint32_t flags;   // Any of LW_SEARCH_*.
    lw_array *sorter; // If set, the elements are in order when they are taken at these indices.
} lw_searchsorted_options;

// For each of `values`, the int64 index at which it could be inserted into `sorted`, which is 1-d,
// so that this stays in order.
LW_API lw_array *lw_searchsorted(lw_array *sorted, lw_array *values,
                                 const lw_searchsorted_options *options);

typedef struct lw_isin_options {
    uint32_t size;
    int32_t invert; // Nonzero: whether it equals none of them.
} lw_isin_options;

// For each element of x, whether it equals any of `members`, which have any shape and order.
// Arrays of integers compare exactly, whatever their signs.
LW_API lw_array *lw_isin(lw_array *x, lw_array *members, const lw_isin_options *options);

#endif
