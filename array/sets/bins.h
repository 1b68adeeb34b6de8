// Finds the bin of each number along one axis of a histogram.
#ifndef LANEWISE_ARRAY_SETS_BINS_H
#define LANEWISE_ARRAY_SETS_BINS_H

#include "array/array.h"

#include <lanewise/histogram.h>

// Checks `bins` against x, which has a device, and says how many they are.
lw_status check_bins(lw_array *x, const lw_bins *bins, int64_t *count);

// The bins of x's items as places, and -1 for those that have none. `bins` have been checked.
lw_array *find_bins(lw_array *x, const lw_bins *bins);

#endif
