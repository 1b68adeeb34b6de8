// The rules that views share with other calls.
#ifndef LANEWISE_ARRAY_VIEW_H
#define LANEWISE_ARRAY_VIEW_H

#include "array/array.h"

// The length of a slice of `extent` elements as Python reads it, whose step is not zero. Unless
// that is zero, `*start` becomes the index of its first element.
int64_t clip_slice(int64_t extent, int64_t *start, int64_t stop, int64_t step);

// Fails unless x has two last axes to hold matrices.
lw_status check_matrices(const lw_array *x);

#endif
