// NumPy's older products and its trace, which are made of the other calls.
#include "array/array.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/fold.h>
#include <lanewise/linalg.h>
#include <lanewise/view.h>

// Sums along the last axis of x1 and `axis` of x2.
static lw_array *contract(lw_array *x1, lw_array *x2, int32_t axis) {
    if (lw_array_ndim(x1) == 0 || lw_array_ndim(x2) == 0) return lw_multiply(x1, x2);
    return lw_tensordot(x1, x2, 1, &(int32_t){-1}, &axis, NULL);
}

static bool is_vector_or_matrix(const lw_array *x) {
    return x && (x->layout.ndim == 1 || x->layout.ndim == 2);
}

lw_array *lw_dot(lw_array *x1, lw_array *x2) {
    ENTER();
    if (is_vector_or_matrix(x1) && is_vector_or_matrix(x2)) return lw_matmul(x1, x2, NULL);

    return contract(x1, x2, lw_array_ndim(x2) == 1 ? -1 : -2);
}

lw_array *lw_inner(lw_array *x1, lw_array *x2) {
    ENTER();
    return contract(x1, x2, -1);
}

static lw_array *outer(lw_array *x1, lw_array *x2) {
    LW_AUTO(lw_array) *column = lw_reshape(x1, 2, (int64_t[]){lw_array_size(x1), 1});
    LW_AUTO(lw_array) *row = lw_ravel(x2);
    return lw_multiply(column, row);
}

lw_array *lw_outer(lw_array *x1, lw_array *x2) {
    ENTER();
    return AS_ONE_CALL(outer(x1, x2));
}

lw_array *lw_trace(lw_array *x, int64_t offset, lw_dtype dtype) {
    ENTER();
    if (dtype == LW_DTYPE_FAILED) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_array) *diagonal = lw_diagonal(x, offset);
    return lw_sum(diagonal, 1, &(int32_t){-1}, LW_OPTIONS(lw_reduce_options, .dtype = dtype));
}
