// Finds the bin of each number along one axis of a histogram.
#ifndef LANEWISE_ARRAY_OPS_SETS_BINS_H
#define LANEWISE_ARRAY_OPS_SETS_BINS_H

#include "array/array.h"

#include <lanewise/histogram.h>

// The bins along one axis. Which bin an element on an even edge falls into depends on how that edge
// was rounded, so even bins say how they follow NumPy's arithmetic.
typedef struct binning {
    int64_t count;
    lw_array *edges; // Borrowed. NULL for even bins, which have the rest.
    double low, high;
    lw_dtype arithmetic; // The edges are computed in this float type,
    lw_dtype precision;  // and then rounded to this one.
} binning;

// Checks `bins` against x. Even edges are those that NumPy has for a range of Python's floats.
lw_status bins_as_given(lw_array *x, const lw_bins *bins, binning *out);

// NumPy's histogram rounds edges to the type of the elements; its histogramdd does not.
typedef enum edge_rule { EDGES_OF_LINE, EDGES_OF_GRID } edge_rule;

// `count` even bins between the two numbers of `range` or, if that is NULL, between the least and
// the greatest element of x. Waits for those that are on a device.
lw_status bins_over_range(lw_array *x, int64_t count, lw_array *const *range, edge_rule rule,
                          binning *out);

lw_array *edges_of_bins(const lw_array *x, const binning *bins);

// The bins of x's elements as places, and -1 for those that have none.
lw_array *find_bins(lw_array *x, const binning *bins);

#endif
