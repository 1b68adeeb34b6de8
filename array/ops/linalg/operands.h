// The checks and conversions that the calls of linalg.h share. Any array here may be NULL after
// a failure, which is then passed on.
#ifndef LANEWISE_ARRAY_OPS_LINALG_OPERANDS_H
#define LANEWISE_ARRAY_OPS_LINALG_OPERANDS_H

#include "array/array.h"

static inline int64_t row_count(const lw_array *matrices) {
    return matrices->layout.shape[matrices->layout.ndim - 2];
}

static inline int64_t column_count(const lw_array *matrices) {
    return matrices->layout.shape[matrices->layout.ndim - 1];
}

// The shape of x without its last `own_ndim` axes.
layout batch_of(const lw_array *x, int32_t own_ndim);

// x with `count` more axes of extent 1 at its end.
lw_array *with_last_axes(lw_array *x, int32_t count);

// The conjugate transpose.
lw_array *adjoint(lw_array *matrices);

// The float or complex type in which linalg.h works on these numbers.
lw_status find_working_dtype(int32_t count, lw_array *const *arrays, lw_device **device,
                             lw_dtype *out);

lw_status check_square(const lw_array *x);

// x, checked, in its working dtype.
lw_array *working_matrices(lw_array *x);
lw_array *working_squares(lw_array *x);

// The right sides x of a system whose matrices have the shape `batch` and `rows`, as matrices.
lw_array *right_sides(lw_device *device, lw_dtype dtype, const layout *batch, int64_t rows,
                      lw_array *x);

// Both sides of x1 @ x = x2, in one dtype.
typedef struct linear_system {
    lw_array *matrices, *right_sides;
} linear_system;

void linear_system_release(linear_system *unused);
#define AUTO_SYSTEM(name) __attribute__((cleanup(linear_system_release))) linear_system name = {0}

lw_status read_system(lw_array *x1, lw_array *x2, linear_system *out);

// A result with a column for each right side, without that axis if `given` was one vector.
lw_array *shaped_as_given(lw_array *columns, const lw_array *given);

// Ends a call that began with defer_foreign_reads. It takes over the results that were `made`, and
// gives each to its output unless that is NULL. After any failure all outputs receive NULL.
lw_status end_with_all(lw_status status, int32_t count, lw_array **made, lw_array **const *outputs);

#endif
