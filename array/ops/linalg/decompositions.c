// LU, QR, singular values and eigenvalues. The library computes them, and they are checked here.
#include "array/ops/linalg/flaws.h"
#include "array/ops/linalg/library_factors.h"
#include "array/ops/linalg/operands.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/create.h>
#include <lanewise/elementwise.h>
#include <lanewise/linalg.h>
#include <lanewise/shape.h>

enum { LEFT, VALUES, RIGHT, FACTOR_COUNT };

// Fills in those of the three factors that were found, each of which then reports the flaws.
static lw_status check_factors(const factors *found, lw_array *flaws, lw_array **out) {
    lw_array *each[FACTOR_COUNT] = {found->left, found->values, found->right};
    for (int i = 0; i < FACTOR_COUNT; i++) {
        out[i] = each[i] ? unless_flawed(each[i], i == VALUES ? 1 : 2, flaws) : NULL;
        if (each[i] && !out[i]) return fail_earlier();
    }
    return LW_OK;
}

static lw_status check_converged(const factors *found, lw_array **out) {
    LW_AUTO(lw_array) *flaws = flaws_of(found->info, FLAW_UNCONVERGED, NULL);
    return check_factors(found, flaws, out);
}

// LU

// The library's pivots, and for the rows below the last of them, swaps that change nothing.
static lw_array *swaps_of_all_rows(const factors *lu) {
    LW_AUTO(lw_array) *rows = lw_iota(lu->left->device, LW_INT32, row_count(lu->left));
    LW_AUTO(lw_array) *below = lw_slice(rows, 0, column_count(lu->pivots), INT64_MAX, 1);
    if (!below) return NULL;

    layout shape = lu->pivots->layout;
    shape.shape[shape.ndim - 1] = below->layout.shape[0];
    LW_AUTO(lw_array) *in_each = lw_broadcast_to(below, shape.ndim, shape.shape);
    return lw_concat(2, (lw_array *[]){lu->pivots, in_each}, -1);
}

// A solve whose factors are the identity only swaps, and so finds where each row has come from.
static lw_array *permutation_of(const factors *lu) {
    lw_device *device = lu->left->device;
    lw_dtype dtype = part_dtype(lu->left->dtype);
    LW_AUTO(lw_array) *rows = lw_iota(device, dtype, row_count(lu->left));
    LW_AUTO(lw_array) *column = with_last_axes(rows, 1);

    layout squares = lu->left->layout;
    squares.shape[squares.ndim - 1] = row_count(lu->left);
    LW_AUTO(lw_array) *identity = lw_identity(device, dtype, row_count(lu->left));
    LW_AUTO(lw_array) *identities = lw_broadcast_to(identity, squares.ndim, squares.shape);
    LW_AUTO(lw_array) *swaps = swaps_of_all_rows(lu);

    LW_AUTO(lw_array) *origins = library_lu_solve(identities, swaps, column);
    LW_AUTO(lw_array) *by_column = lw_matrix_transpose(origins);
    LW_AUTO(lw_array) *is_one = lw_equal(column, by_column);
    return lw_astype(is_one, dtype);
}

static lw_array *unit_lower_triangle(lw_array *both, int64_t rank) {
    LW_AUTO(lw_array) *columns = lw_slice(both, -1, 0, rank, 1);
    LW_AUTO(lw_array) *below = lw_tril(columns, -1);
    LW_AUTO(lw_array) *ones = lw_eye(both->device, both->dtype, row_count(both), rank, 0);
    return lw_add(below, ones);
}

static lw_status find_lu(lw_array *x, bool wants_permutation, lw_array **out) {
    AUTO_FACTORS(lu);
    LW_AUTO(lw_array) *matrices = working_matrices(x);
    TRY(library_lu(matrices, &lu));

    LW_AUTO(lw_array) *no_failures = lw_zeros_like(lu.info, LW_INFER);
    LW_AUTO(lw_array) *flaws = flaws_of(no_failures, FLAW_NONE, lu.left);
    LW_AUTO(lw_array) *permutation = wants_permutation ? permutation_of(&lu) : NULL;
    LW_AUTO(lw_array) *lower = unit_lower_triangle(lu.left, column_count(lu.pivots));
    LW_AUTO(lw_array) *rows = lw_slice(lu.left, -2, 0, column_count(lu.pivots), 1);
    LW_AUTO(lw_array) *upper = lw_triu(rows, 0);

    out[0] = wants_permutation ? unless_flawed(permutation, 2, flaws) : NULL;
    out[1] = unless_flawed(lower, 2, flaws);
    out[2] = unless_flawed(upper, 2, flaws);
    return LW_OK;
}

lw_status lw_lu(lw_array *x, lw_array **p, lw_array **l, lw_array **u) {
    ENTER();
    defer_foreign_reads();
    lw_array *made[3] = {NULL};
    return end_with_all(find_lu(x, p != NULL, made), 3, made, (lw_array * *[]){p, l, u});
}

// QR

static lw_status find_qr(lw_array *x, vectors_wanted wanted, lw_array **out) {
    AUTO_FACTORS(found);
    LW_AUTO(lw_array) *matrices = working_matrices(x);
    TRY(library_qr(matrices, wanted, &found));

    LW_AUTO(lw_array) *flaws = flaws_of(found.info, FLAW_NONE, matrices);
    return check_factors(&found, flaws, out);
}

lw_status lw_qr(lw_array *x, int32_t complete, lw_array **q, lw_array **r) {
    ENTER();
    defer_foreign_reads();
    lw_array *made[FACTOR_COUNT] = {NULL};
    vectors_wanted wanted = complete ? COMPLETE_VECTORS : q ? REDUCED_VECTORS : NO_VECTORS;
    return end_with_all(find_qr(x, wanted, made), FACTOR_COUNT, made, (lw_array * *[]){q, NULL, r});
}

// Singular values

static lw_status find_svd(lw_array *x, vectors_wanted wanted, lw_array **out) {
    AUTO_FACTORS(found);
    LW_AUTO(lw_array) *matrices = working_matrices(x);
    TRY(library_svd(matrices, wanted, &found));
    return check_converged(&found, out);
}

lw_status lw_svd(lw_array *x, int32_t full_matrices, lw_array **u, lw_array **s, lw_array **vh) {
    ENTER();
    defer_foreign_reads();
    lw_array *made[FACTOR_COUNT] = {NULL};
    vectors_wanted wanted = full_matrices ? COMPLETE_VECTORS : REDUCED_VECTORS;
    lw_status status = find_svd(x, u || vh ? wanted : NO_VECTORS, made);
    return end_with_all(status, FACTOR_COUNT, made, (lw_array * *[]){u, s, vh});
}

lw_array *lw_svdvals(lw_array *x) {
    ENTER();
    lw_array *values;
    lw_svd(x, false, NULL, &values, NULL);
    return values;
}

// Eigenvalues

static lw_status find_eigh(lw_array *x, bool is_upper, bool wants_vectors, lw_array **out) {
    AUTO_FACTORS(found);
    LW_AUTO(lw_array) *matrices = working_squares(x);
    TRY(library_eigh(matrices, is_upper, wants_vectors, &found));
    return check_converged(&found, out);
}

lw_status lw_eigh(lw_array *x, int32_t upper, lw_array **values, lw_array **vectors) {
    ENTER();
    defer_foreign_reads();
    lw_array *made[FACTOR_COUNT] = {NULL};
    lw_status status = find_eigh(x, upper, vectors != NULL, made);
    return end_with_all(status, FACTOR_COUNT, made, (lw_array * *[]){vectors, values, NULL});
}

lw_array *lw_eigvalsh(lw_array *x, int32_t upper) {
    ENTER();
    lw_array *values;
    lw_eigh(x, upper, &values, NULL);
    return values;
}

static lw_status find_eig(lw_array *x, bool wants_vectors, lw_array **out) {
    AUTO_FACTORS(found);
    LW_AUTO(lw_array) *matrices = working_squares(x);
    TRY(library_eig(matrices, wants_vectors, &found));
    return check_converged(&found, out);
}

lw_status lw_eig(lw_array *x, lw_array **values, lw_array **vectors) {
    ENTER();
    defer_foreign_reads();
    lw_array *made[FACTOR_COUNT] = {NULL};
    lw_status status = find_eig(x, vectors != NULL, made);
    return end_with_all(status, FACTOR_COUNT, made, (lw_array * *[]){vectors, values, NULL});
}

lw_array *lw_eigvals(lw_array *x) {
    ENTER();
    lw_array *values;
    lw_eig(x, &values, NULL);
    return values;
}
