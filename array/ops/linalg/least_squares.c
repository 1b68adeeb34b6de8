// Ranks, pseudo-inverses and least squares, all from the singular value decomposition.
#include "array/ops/linalg/library_factors.h"
#include "array/ops/linalg/operands.h"
#include "array/ops/operands.h"
#include "array/primitives/cast.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/linalg.h>
#include <lanewise/shape.h>
#include <lanewise/statistics.h>

#include <float.h>

static lw_array *tolerance_for(const lw_array *x, lw_array *values,
                               const lw_rank_options *options) {
    lw_rank_options own;
    TRY_NULL(options_read(&own, sizeof own, options));
    double epsilon = values->dtype == LW_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    if (!own.rtol) {
        int64_t longest = row_count(x) > column_count(x) ? row_count(x) : column_count(x);
        return lw_float((double)longest * epsilon);
    }

    TRY_NULL(require_device(2, (lw_array *[]){values, own.rtol}, &(lw_device *){NULL}));
    TRY_NULL(check_conversion(own.rtol, values->dtype, "the tolerance"));
    LW_AUTO(lw_array) *given = on_device_as(values->device, own.rtol, values->dtype);
    LW_AUTO(lw_array) *is_negative = with_integer(lw_less, given, 0);
    LW_AUTO(lw_array) *fallback = lw_float(epsilon);
    LW_AUTO(lw_array) *tolerance = lw_where(is_negative, fallback, given);
    return with_last_axes(tolerance, 1);
}

// Which of the singular values of x count.
static lw_array *are_significant(const lw_array *x, lw_array *values,
                                 const lw_rank_options *options) {
    if (!values) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_array) *tolerance = tolerance_for(x, values, options);
    LW_AUTO(lw_array) *largest = lw_slice(values, -1, 0, 1, 1);
    LW_AUTO(lw_array) *cutoff = lw_multiply(largest, tolerance);
    return lw_greater(values, cutoff);
}

static lw_array *rank_of(lw_array *significant) {
    return lw_count_nonzero(significant, 1, &(int32_t){-1}, NULL);
}

lw_array *lw_matrix_rank(lw_array *x, const lw_rank_options *options) {
    ENTER();
    defer_foreign_reads();
    LW_AUTO(lw_array) *values = lw_svdvals(x);
    LW_AUTO(lw_array) *significant = are_significant(x, values, options);
    return end_one_call(rank_of(significant));
}

// Divides each row by its singular value, or clears it if that does not count, and multiplies by V.
static lw_array *from_coordinates(lw_array *rows, lw_array *values, lw_array *significant,
                                  lw_array *vh) {
    LW_AUTO(lw_array) *divisors = with_last_axes(values, 1);
    LW_AUTO(lw_array) *counts = with_last_axes(significant, 1);
    LW_AUTO(lw_array) *quotients = lw_divide(rows, divisors);
    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *kept = lw_where(counts, quotients, zero);
    LW_AUTO(lw_array) *v = adjoint(vh);
    return lw_matmul(v, kept, NULL);
}

static lw_array *pseudo_inverse(lw_array *x, const lw_rank_options *options) {
    LW_AUTO(lw_array) *u = NULL, *values = NULL, *vh = NULL;
    TRY_NULL(lw_svd(x, false, &u, &values, &vh));

    LW_AUTO(lw_array) *significant = are_significant(x, values, options);
    LW_AUTO(lw_array) *uh = adjoint(u);
    return from_coordinates(uh, values, significant, vh);
}

lw_array *lw_pinv(lw_array *x, const lw_rank_options *options) {
    ENTER();
    return AS_ONE_CALL(pseudo_inverse(x, options));
}

// A row of the squared distances.
static lw_array *residuals_of(const linear_system *given, lw_array *solution) {
    LW_AUTO(lw_array) *reached = lw_matmul(given->matrices, solution, NULL);
    LW_AUTO(lw_array) *misses = lw_subtract(reached, given->right_sides);
    LW_AUTO(lw_array) *distances = lw_abs(misses);
    LW_AUTO(lw_array) *squares = lw_square(distances);
    return lw_sum(squares, 1, &(int32_t){-2}, NULL);
}

// A tall system has the solutions and the singular values of a square one: the top of the triangle
// that a QR decomposition leaves of its two sides together. That spares the tall factor.
static lw_status shorten(const linear_system *given, linear_system *out) {
    lw_array *matrices = given->matrices, *sides = given->right_sides;
    const int64_t unknowns = column_count(matrices);
    const layout batch = batch_of(matrices, 2), batch_of_sides = batch_of(sides, 2);
    if (row_count(matrices) < 2 * unknowns || column_count(sides) > unknowns ||
        !layout_has_shape_of(&batch, &batch_of_sides)) {
        *out = (linear_system){lw_array_retain(matrices), lw_array_retain(sides)};
        return LW_OK;
    }

    AUTO_FACTORS(found);
    LW_AUTO(lw_array) *both = lw_concat(2, (lw_array *[]){matrices, sides}, -1);
    TRY(library_qr(both, NO_VECTORS, &found));

    LW_AUTO(lw_array) *top = lw_slice(found.right, -2, 0, unknowns, 1);
    out->matrices = lw_slice(top, -1, 0, unknowns, 1);
    out->right_sides = lw_slice(top, -1, unknowns, INT64_MAX, 1);
    return out->matrices && out->right_sides ? LW_OK : fail_earlier();
}

enum { SOLUTION, RESIDUALS, RANK, SINGULAR_VALUES, RESULT_COUNT };

static lw_status fit(lw_array *x1, lw_array *x2, const lw_rank_options *options,
                     bool wants_residuals, lw_array **out) {
    AUTO_SYSTEM(given);
    AUTO_SYSTEM(shortened);
    LW_AUTO(lw_array) *u = NULL, *vh = NULL;
    TRY(read_system(x1, x2, &given));
    TRY(shorten(&given, &shortened));
    TRY(lw_svd(shortened.matrices, false, &u, &out[SINGULAR_VALUES], &vh));

    LW_AUTO(lw_array) *significant = are_significant(x1, out[SINGULAR_VALUES], options);
    LW_AUTO(lw_array) *uh = adjoint(u);
    LW_AUTO(lw_array) *coordinates = lw_matmul(uh, shortened.right_sides, NULL);
    LW_AUTO(lw_array) *solution =
        from_coordinates(coordinates, out[SINGULAR_VALUES], significant, vh);
    out[SOLUTION] = shaped_as_given(solution, x2);
    out[RANK] = rank_of(significant);
    if (!wants_residuals) return LW_OK;

    LW_AUTO(lw_array) *residuals = residuals_of(&given, solution);
    out[RESIDUALS] = shaped_as_given(residuals, x2);
    return LW_OK;
}

lw_status lw_lstsq(lw_array *x1, lw_array *x2, const lw_rank_options *options, lw_array **solution,
                   lw_array **residuals, lw_array **rank, lw_array **singular_values) {
    ENTER();
    defer_foreign_reads();
    lw_array *made[RESULT_COUNT] = {NULL};
    return end_with_all(fit(x1, x2, options, residuals != NULL, made), RESULT_COUNT, made,
                        (lw_array * *[]){solution, residuals, rank, singular_values});
}
