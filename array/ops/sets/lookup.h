// The order of numbers, complex ones too, and searching by it.
#ifndef LANEWISE_ARRAY_OPS_SETS_LOOKUP_H
#define LANEWISE_ARRAY_OPS_SETS_LOOKUP_H

#include "array/array.h"

// The type in which two arrays of numbers are compared. Refuses structs.
lw_status compared_dtype(lw_array *a, lw_array *b, lw_dtype *out);

// The elements of a 1-d array, in the shape of `places`, which are not checked.
lw_array *take_places(lw_array *x, lw_array *places);

// Sorts all of x's numbers into one row. Unless NULL, `order` receives the place in x, counted in C
// order, that each came from.
lw_status sort_flat(lw_array *x, lw_array **sorted, lw_array **order);

// lw_searchsorted among the first `length` elements, as places. The two arrays have one dtype.
lw_array *find_places(lw_array *sorted, int64_t length, lw_array *values, bool skips_equal);

#endif
