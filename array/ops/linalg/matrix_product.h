// A batch of matrix products whose shapes have been checked.
#ifndef LANEWISE_ARRAY_OPS_LINALG_MATRIX_PRODUCT_H
#define LANEWISE_ARRAY_OPS_LINALG_MATRIX_PRODUCT_H

#include "array/array.h"

typedef struct matrix_product {
    lw_device *device;
    lw_dtype dtype;
    bool allows_tf32;

    // Of any number types. The matrices are in the last two axes.
    lw_array *left, *right;
    int64_t rows, columns, depth;

    layout batch;  // The shape to which the operands' other axes broadcast.
    layout result; // Any shape with the elements of batch x rows x columns.
} matrix_product;

// All axes of an operand but its last two.
static inline axis_set batch_axes(const layout *x) {
    return (only_axis(x->ndim) - 1) >> 2;
}

// An operand's stride along an axis of the batch, which is zero where it is repeated.
static inline int64_t batch_stride(const layout *x, const layout *batch, int32_t axis) {
    int32_t own = axis - batch->ndim + x->ndim - 2;
    return own >= 0 && x->shape[own] > 1 ? x->strides[own] : 0;
}

#endif
