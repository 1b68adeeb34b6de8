// Sorts on the device, checked against qsort with a comparison of the numbers that keys stand for.
#ifndef LANEWISE_TESTS_ARRAY_OPS_SORT_SORT_REFERENCE_H
#define LANEWISE_TESTS_ARRAY_OPS_SORT_SORT_REFERENCE_H

#include "tests/support/arrays.h"

// Random bits, in which half of the elements repeat an earlier one, and some are a zero, an
// infinity or an extreme of either sign.
lw_array *random_elements(lw_dtype dtype, int64_t rows, int64_t length);

// What lw_argsort must give for the rows of 2-d keys. `options` may be NULL.
int64_t *expected_indices(lw_array *keys, const lw_sort_options *options);

// Each sorts the rows of 2-d keys. `options` may be NULL.
void check_sort(lw_array *keys, const lw_sort_options *options);
void check_argsort(lw_array *keys, const lw_sort_options *options);
void check_sort_by_key(lw_array *keys, lw_array *values, const lw_sort_options *options);

extern const lw_sort_options descending;

#endif
