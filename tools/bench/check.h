// Comparing every number of a benchmark's result with the host's.
#ifndef LANEWISE_TOOLS_BENCH_CHECK_H
#define LANEWISE_TOOLS_BENCH_CHECK_H

#include "tools/bench/cases.h"

// `shape` is that of the input. Gives the largest relative error, or infinity if the result holds a
// NaN.
lw_status check_result(const bench_case *chosen, extents shape, lw_array *result, double *error);

#endif
