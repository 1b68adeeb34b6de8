// Calls that give several arrays through pointers: all of them, or NULLs.
#ifndef LANEWISE_ARRAY_OPS_RESULTS_H
#define LANEWISE_ARRAY_OPS_RESULTS_H

#include "array/array.h"

// Checks a caller's room for `count` results, and fills it with NULLs.
lw_status begin_results(int64_t count, lw_array **results);

// If any result is NULL, takes the others back and passes on the failure.
lw_status end_results(int64_t count, lw_array **results);

// end_one_call for two results, which it takes over. Each goes to its output unless that is NULL.
// If either has failed, the outputs receive NULL.
lw_status end_with_pair(lw_array *first, lw_array *second, lw_array **first_out,
                        lw_array **second_out);

// The same for copies of two arrays of one shape, which are tied so that whatever evaluates either
// computes both in one pass. The caller keeps the two.
lw_status end_with_tied_pair(lw_array *first, lw_array *second, lw_array **first_out,
                             lw_array **second_out);

#endif
