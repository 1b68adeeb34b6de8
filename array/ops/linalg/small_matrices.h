// Work on matrices so small that one thread takes each whole. It is a map, and so fuses. The
// matrices are square, and have the working dtype of operands.h, as any right sides do.
#ifndef LANEWISE_ARRAY_OPS_LINALG_SMALL_MATRICES_H
#define LANEWISE_ARRAY_OPS_LINALG_SMALL_MATRICES_H

#include "array/array.h"

// A complex128 matrix of this order is the largest element that a function can take.
enum { LARGEST_SMALL_ORDER = 8 };

bool are_small(const lw_array *matrices);

// Along the last axis, numbers whose product is the determinant.
lw_array *small_pivots(lw_array *matrices);

lw_array *small_solve(lw_array *matrices, lw_array *right_sides);
lw_array *small_inverse(lw_array *matrices);
lw_array *small_cholesky(lw_array *matrices, bool is_upper);

#endif
