// Determinants, inverses and solves of square matrices: small ones by a map, and the others by the
// library.
#include "array/ops/linalg/flaws.h"
#include "array/ops/linalg/library_factors.h"
#include "array/ops/linalg/operands.h"
#include "array/ops/linalg/small_matrices.h"
#include "array/ops/results.h"
#include "array/primitives/cast.h"
#include "core/base/error.h"

#include <lanewise/create.h>
#include <lanewise/elementwise.h>
#include <lanewise/linalg.h>

// Determinants

// Along the last axis, numbers whose product is the determinant.
static lw_array *signed_pivots(lw_array *x) {
    LW_AUTO(lw_array) *matrices = working_squares(x);
    if (!matrices) return NULL;
    if (are_small(matrices)) return small_pivots(matrices);

    AUTO_FACTORS(lu);
    TRY_NULL(library_regular_lu(matrices, &lu));
    LW_AUTO(lw_array) *rows = lw_iota(matrices->device, LW_INT32, row_count(matrices));
    LW_AUTO(lw_array) *has_stayed = lw_equal(lu.pivots, rows);
    LW_AUTO(lw_array) *pivots = lw_diagonal(lu.left, 0);
    LW_AUTO(lw_array) *negated = lw_negative(pivots);
    LW_AUTO(lw_array) *found = lw_where(has_stayed, pivots, negated);

    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *info = lw_expand_dims(lu.info, 1, &(int32_t){-1});
    LW_AUTO(lw_array) *is_regular = lw_equal(info, zero);
    return lw_where(is_regular, found, zero);
}

// Adding zero turns the -0 of a singular matrix into 0.
static lw_array *product_of(lw_array *pivots) {
    LW_AUTO(lw_array) *product = lw_prod(pivots, 1, &(int32_t){-1}, NULL);
    LW_AUTO(lw_array) *zero = lw_int(0);
    return lw_add(product, zero);
}

lw_array *lw_det(lw_array *x) {
    ENTER();
    defer_foreign_reads();
    LW_AUTO(lw_array) *pivots = signed_pivots(x);
    return end_one_call(product_of(pivots));
}

lw_status lw_slogdet(lw_array *x, lw_array **sign, lw_array **logabsdet) {
    ENTER();
    defer_foreign_reads();
    LW_AUTO(lw_array) *pivots = signed_pivots(x);
    LW_AUTO(lw_array) *signs = lw_sign(pivots);
    LW_AUTO(lw_array) *sizes = lw_abs(pivots);
    LW_AUTO(lw_array) *logarithms = lw_log(sizes);

    LW_AUTO(lw_array) *whole_sign = product_of(signs);
    LW_AUTO(lw_array) *total = lw_sum(logarithms, 1, &(int32_t){-1}, NULL);
    return end_with_tied_pair(whole_sign, total, sign, logabsdet);
}

// Solves

static lw_array *solve_by_library(lw_array *matrices, lw_array *sides) {
    AUTO_FACTORS(lu);
    TRY_NULL(library_regular_lu(matrices, &lu));
    LW_AUTO(lw_array) *solved = library_lu_solve(lu.left, lu.pivots, sides);
    LW_AUTO(lw_array) *vanishing = first_zero_on_diagonal(lu.left);
    LW_AUTO(lw_array) *info = lw_maximum(lu.info, vanishing);
    LW_AUTO(lw_array) *flaws = flaws_of(info, FLAW_SINGULAR, matrices);
    return unless_flawed(solved, 2, flaws);
}

static lw_array *solve(lw_array *x1, lw_array *x2) {
    AUTO_SYSTEM(given);
    TRY_NULL(read_system(x1, x2, &given));
    TRY_NULL(check_square(x1));

    LW_AUTO(lw_array) *solved =
        (are_small(x1) ? small_solve : solve_by_library)(given.matrices, given.right_sides);
    return shaped_as_given(solved, x2);
}

lw_array *lw_solve(lw_array *x1, lw_array *x2) {
    ENTER();
    return AS_ONE_CALL(solve(x1, x2));
}

static lw_array *invert(lw_array *x) {
    LW_AUTO(lw_array) *matrices = working_squares(x);
    if (!matrices) return NULL;
    if (are_small(matrices)) return small_inverse(matrices);

    LW_AUTO(lw_array) *identity = lw_identity(matrices->device, matrices->dtype, row_count(x));
    return solve_by_library(matrices, identity);
}

lw_array *lw_inv(lw_array *x) {
    ENTER();
    return AS_ONE_CALL(invert(x));
}

// Triangles

// The entries that are read, with zeros and any unit diagonal in place of the others.
static lw_array *triangle_of(lw_array *matrices, bool is_upper, bool has_unit_diagonal) {
    LW_AUTO(lw_array) *read = is_upper ? lw_triu(matrices, has_unit_diagonal)
                                       : lw_tril(matrices, has_unit_diagonal ? -1 : 0);
    if (!has_unit_diagonal) return lw_array_retain(read);

    LW_AUTO(lw_array) *ones = lw_identity(matrices->device, matrices->dtype, row_count(matrices));
    return lw_add(read, ones);
}

// An elimination leaves an upper triangle as it is, and a lower one is an upper one in reverse.
static lw_array *solve_small_triangle(lw_array *triangle, lw_array *sides, bool is_upper) {
    if (is_upper) return small_solve(triangle, sides);

    LW_AUTO(lw_array) *upper = lw_flip(triangle, 2, (int32_t[]){-2, -1});
    LW_AUTO(lw_array) *reversed_sides = lw_flip(sides, 1, &(int32_t){-2});
    LW_AUTO(lw_array) *reversed = upper ? small_solve(upper, reversed_sides) : NULL;
    LW_AUTO(lw_array) *solved = lw_flip(reversed, 1, &(int32_t){-2});
    return lw_copy(solved);
}

static lw_array *solve_triangle(const linear_system *given, bool is_upper, bool has_unit_diagonal) {
    LW_AUTO(lw_array) *triangle = triangle_of(given->matrices, is_upper, has_unit_diagonal);
    if (!triangle) return NULL;
    if (are_small(triangle)) return solve_small_triangle(triangle, given->right_sides, is_upper);

    AUTO_FACTORS(solved);
    TRY_NULL(library_triangular_solve(given->matrices, given->right_sides, is_upper,
                                      has_unit_diagonal, &solved));
    LW_AUTO(lw_array) *flaws = flaws_of(solved.info, FLAW_SINGULAR, triangle);
    return unless_flawed(solved.left, 2, flaws);
}

static lw_array *solve_triangular(lw_array *x1, lw_array *x2, bool is_upper,
                                  bool has_unit_diagonal) {
    AUTO_SYSTEM(given);
    TRY_NULL(read_system(x1, x2, &given));
    TRY_NULL(check_square(x1));

    LW_AUTO(lw_array) *solved = solve_triangle(&given, is_upper, has_unit_diagonal);
    return shaped_as_given(solved, x2);
}

lw_array *lw_solve_triangular(lw_array *x1, lw_array *x2, int32_t lower, int32_t unit_diagonal) {
    ENTER();
    return AS_ONE_CALL(solve_triangular(x1, x2, !lower, unit_diagonal));
}

static lw_array *cholesky(lw_array *x, bool is_upper) {
    LW_AUTO(lw_array) *matrices = working_squares(x);
    if (!matrices) return NULL;
    if (are_small(matrices)) return small_cholesky(matrices, is_upper);

    AUTO_FACTORS(found);
    TRY_NULL(library_cholesky(matrices, is_upper, &found));
    LW_AUTO(lw_array) *triangle = triangle_of(matrices, is_upper, false);
    LW_AUTO(lw_array) *flaws = triangle ? flaws_of(found.info, FLAW_INDEFINITE, triangle) : NULL;
    return unless_flawed(found.left, 2, flaws);
}

lw_array *lw_cholesky(lw_array *x, int32_t upper) {
    ENTER();
    return AS_ONE_CALL(cholesky(x, upper));
}

// Powers

static lw_array *positive_power(lw_array *x, uint64_t exponent) {
    if (exponent == 1) return lw_array_retain(x);

    LW_AUTO(lw_array) *root = positive_power(x, exponent / 2);
    LW_AUTO(lw_array) *square = lw_matmul(root, root, NULL);
    return exponent % 2 ? lw_matmul(square, x, NULL) : lw_array_retain(square);
}

static lw_array *matrix_power(lw_array *x, int64_t n) {
    lw_device *device;
    TRY_NULL(find_working_dtype(1, &x, &device, &(lw_dtype){LW_INFER}));
    TRY_NULL(check_square(x));
    if (n > 0) return n == 1 ? lw_copy(x) : positive_power(x, (uint64_t)n);

    if (n == 0) {
        LW_AUTO(lw_array) *identity = lw_identity(device, x->dtype, row_count(x));
        return identity ? cast_like(device, identity, x->dtype, &x->layout) : NULL;
    }

    LW_AUTO(lw_array) *inverse = invert(x);
    return positive_power(inverse, -(uint64_t)n);
}

lw_array *lw_matrix_power(lw_array *x, int64_t n) {
    ENTER();
    return AS_ONE_CALL(matrix_power(x, n));
}
