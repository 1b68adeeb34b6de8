#ifndef LANEWISE_ARRAY_OPS_SETS_HISTOGRAM_H
#define LANEWISE_ARRAY_OPS_SETS_HISTOGRAM_H

#include "array/ops/sets/bins.h"

// lw_histogramdd, for bins that have been made for the coordinates.
lw_array *count_into_bins(int32_t ndim, lw_array *const *coordinates, const binning *bins,
                          const lw_histogram_options *given);

#endif
