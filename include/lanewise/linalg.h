// Products of vectors, matrices and tensors.
//
// The result has the type that lw_multiply would give: integers wrap in it, and bools combine by
// "and" and "or". The 16-bit floats are multiplied and summed in float32, and rounded once. A sum
// of no products is zero.
#ifndef LANEWISE_LINALG_H
#define LANEWISE_LINALG_H

#include <lanewise/array.h>

typedef struct lw_matmul_options {
    uint32_t size;
    // Nonzero: float32 and complex64 operands may be rounded to 11 significant bits, where the
    // device is faster so. The sums stay in float32.
    int32_t allow_tf32;
} lw_matmul_options;

// Python's `x1 @ x2`: the products of the matrices in the last two axes, with the axes before them
// broadcast. A 1-d x1 is a row and a 1-d x2 a column, whose axis the result lacks.
//
// Floats and complex numbers go to the backend's library (docs/backends.md), if it is installed.
// That evaluates the operands and queues the product at the call, and a stream's first may wait.
// All else is a deferred reduce, as are tiny products and those of a matrix and a vector.
LW_API lw_array *lw_matmul(lw_array *x1, lw_array *x2, const lw_matmul_options *options);

// Sums the products along axis `axes1[i]` of x1 and `axes2[i]` of x2, which have one extent, for
// each i. Two NULL lists stand for the last `axis_count` axes of x1 and the first of x2. The result
// has the other axes of x1 and then those of x2. It is computed as by lw_matmul.
LW_API lw_array *lw_tensordot(lw_array *x1, lw_array *x2, int32_t axis_count, const int32_t *axes1,
                              const int32_t *axes2, const lw_matmul_options *options);

// The sums of conj(x1) * x2 along `axis`, which is counted in each operand and has one extent in
// both. The other axes are broadcast. It is a deferred reduce, and fuses like one.
LW_API lw_array *lw_vecdot(lw_array *x1, lw_array *x2, int32_t axis);

// NumPy's dot and inner: lw_tensordot along the last axis of x1 and one axis of x2. That is the
// last but one, or the only one, for lw_dot, and the last for lw_inner. If either operand is 0-d,
// both are lw_multiply.
LW_API lw_array *lw_dot(lw_array *x1, lw_array *x2);
LW_API lw_array *lw_inner(lw_array *x1, lw_array *x2);

// The matrix with element i of x1 times element j of x2 at (i, j). Each is taken in C order.
LW_API lw_array *lw_outer(lw_array *x1, lw_array *x2);

// The sums along lw_diagonal(x, offset), in `dtype`. Unlike the products, it widens as lw_sum does
// for LW_INFER.
LW_API lw_array *lw_trace(lw_array *x, int64_t offset, lw_dtype dtype);

#endif
