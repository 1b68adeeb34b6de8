// Norms of vectors and of matrices, which are deferred reduces.
#include "array/ops/linalg/operands.h"
#include "array/ops/statistics/reduction.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/linalg.h>

#include <math.h>
#include <stdlib.h>

static lw_array *working_numbers(lw_array *x) {
    lw_dtype dtype;
    TRY_NULL(find_working_dtype(1, &x, &(lw_device *){NULL}, &dtype));
    return converted(x, dtype);
}

// A 16-bit float is worked on in float32, and rounded once.
static lw_array *as_norm_of(const lw_array *x, lw_array *norm) {
    bool is_real_float = x && dtype_of(x->dtype)->kind == LW_KIND_FLOAT;
    return is_real_float ? converted(norm, x->dtype) : lw_array_retain(norm);
}

static lw_array *squared_sizes(lw_array *x) {
    if (!is_complex(x->dtype)) return lw_square(x);

    LW_AUTO(lw_array) *real = lw_real(x);
    LW_AUTO(lw_array) *imag = lw_imag(x);
    LW_AUTO(lw_array) *real_squares = lw_square(real);
    LW_AUTO(lw_array) *imag_squares = lw_square(imag);
    return lw_add(real_squares, imag_squares);
}

static lw_array *to_the_power(lw_array *x, double exponent) {
    LW_AUTO(lw_array) *scalar = lw_float(exponent);
    return exponent == 1 ? lw_array_retain(x) : lw_pow(x, scalar);
}

static lw_array *norm_of_order(const reduction *asked, lw_array *x, double order) {
    lw_dtype real = part_dtype(x->dtype);
    if (order == 2) {
        LW_AUTO(lw_array) *squares = squared_sizes(x);
        LW_AUTO(lw_array) *total = reduce_in(asked, SUM, real, squares);
        return lw_sqrt(total);
    }
    if (order == 0) {
        LW_AUTO(lw_array) *are_nonzero = converted(x, LW_BOOL);
        LW_AUTO(lw_array) *count = reduce_in(asked, SUM, LW_INT64, are_nonzero);
        return converted(count, real);
    }

    LW_AUTO(lw_array) *sizes = lw_abs(x);
    if (order == -INFINITY) return reduce_in(asked, MIN, real, sizes);
    if (order == INFINITY)
        return reduce_in(asked, layout_size(&asked->row) ? MAX : SUM, real, sizes);

    LW_AUTO(lw_array) *powers = to_the_power(sizes, order);
    LW_AUTO(lw_array) *total = reduce_in(asked, SUM, real, powers);
    return to_the_power(total, 1 / order);
}

static lw_array *vector_norm(const reduction *asked, double order) {
    LW_AUTO(lw_array) *x = working_numbers(asked->elements);
    if (!x) return NULL;
    if (isnan(order)) return FAIL_NULL(LW_ERROR_ARGUMENT, "the order of a norm cannot be NaN");

    LW_AUTO(lw_array) *norm = norm_of_order(asked, x, order);
    return as_norm_of(asked->elements, norm);
}

lw_array *lw_vector_norm(lw_array *x, int32_t axis_count, const int32_t *axes, double order,
                         const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    return end_one_call(vector_norm(&asked, order));
}

// Each norm but Frobenius's is a norm of a vector: of the singular values, or of sums.
static lw_array *norm_of_matrices(lw_array *x, lw_norm_order order) {
    if (order == LW_NORM_FROBENIUS) return lw_vector_norm(x, 2, (int32_t[]){-2, -1}, 2, NULL);

    bool is_of_sums = abs(order) == LW_NORM_1 || abs(order) == LW_NORM_INFINITY;
    int32_t summed = abs(order) == LW_NORM_1 ? -2 : -1;
    LW_AUTO(lw_array) *vectors =
        is_of_sums ? lw_vector_norm(x, 1, &summed, 1, NULL) : lw_svdvals(x);

    double outer_order = order == LW_NORM_NUCLEAR ? 1 : copysign(INFINITY, order);
    return lw_vector_norm(vectors, 1, &(int32_t){-1}, outer_order, NULL);
}

static lw_array *matrix_norm(lw_array *x, lw_norm_order order, bool keeps_dims) {
    LW_AUTO(lw_array) *matrices = working_matrices(x);
    if (!matrices) return NULL;
    if (order < -LW_NORM_INFINITY || order > LW_NORM_NUCLEAR)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the order %d is none of LW_NORM_*", order);

    LW_AUTO(lw_array) *wide = norm_of_matrices(matrices, order);
    LW_AUTO(lw_array) *norm = as_norm_of(x, wide);
    return with_last_axes(norm, keeps_dims ? 2 : 0);
}

lw_array *lw_matrix_norm(lw_array *x, lw_norm_order order, int32_t keepdims) {
    ENTER();
    return AS_ONE_CALL(matrix_norm(x, order, keepdims));
}
