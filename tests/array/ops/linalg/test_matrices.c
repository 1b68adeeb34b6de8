// Solves and factorisations as C has them. tests/python/test_linalg.py compares their numbers.
#include "tests/support/arrays.h"

#include <math.h>
#include <string.h>

static lw_array *matrices(int64_t count, lw_array *entries) {
    return keep(lw_reshape(entries, SHAPE(count, 2, 2)));
}

static void skip_without_library(void) {
    LW_AUTO(lw_array) *values = lw_svdvals(keep(lw_identity(device, LW_FLOAT32, 2)));
    if (!values && lw_error_status() == LW_ERROR_UNAVAILABLE) skip();
    assert_non_null(values);
}

ARRAY_TEST(small_matrices_are_solved_with_pivoting) {
    lw_array *x = matrices(2, FLOAT32S(0, 2, 4, 0, 2, 1, 1, 1));
    assert_elements(keep(lw_det(x)), float, -8, 1);
    assert_elements(keep(lw_solve(x, FLOAT32S(2, 8))), float, 2, 1, -6, 14);
    assert_elements(keep(lw_index(keep(lw_inv(x)), 0, 1)), float, 1, -1, -1, 2);
    assert_elements(keep(lw_cholesky(matrices(1, FLOAT32S(4, 2, 0, 10)), true)), float, 2, 1, 0, 3);
}

ARRAY_TEST(the_largest_small_matrices_fuse_with_what_computes_them) {
    lw_array *x =
        formula("float32(eye(8, dtype=x.dtype)[::-1] * x[:, None, None])", FLOAT32S(1, 2), NULL);
    assert_elements(keep(lw_det(x)), float, 1, 256);
    assert_elements(formula("linalg.inv(x.mT)[:, 0, 7]", x, NULL), float, 1, 0.5f);
}

ARRAY_TEST(a_tridiagonal_system_is_solved) {
    lw_array *beside = FLOAT32S(1, 1);
    lw_array *solved =
        keep(lw_solve_tridiagonal(beside, FLOAT32S(0, 2, 1), beside, FLOAT32S(2, 8, 5)));
    assert_elements(solved, float, 1, 2, 3);
}

ARRAY_TEST(a_flaw_fails_the_read_and_not_the_call) {
    lw_array *inverse = keep(lw_inv(matrices(2, FLOAT32S(1, 0, 0, 1, 1, 2, 2, 4))));
    assert_int_equal(lw_array_check(keep(lw_negative(inverse))), LW_ERROR_MATRIX);
    assert_non_null(strstr(lw_error_message(), "matrix 1 of the batch was singular in lw_inv"));

    lw_array *factor = keep(lw_cholesky(matrices(1, FLOAT32S(1, 0, NAN, 1)), false));
    assert_int_equal(lw_array_check(factor), LW_ERROR_MATRIX);
    assert_non_null(strstr(lw_error_message(), "matrix 0 of the batch had a NaN"));
}

ARRAY_TEST(results_may_be_left_out) {
    skip_without_library();
    lw_array *x = matrices(1, FLOAT32S(0, 2, 4, 0)), *made;

    assert_ok(lw_slogdet(x, &made, NULL));
    assert_elements(keep(made), float, -1);
    assert_ok(lw_lu(x, &made, NULL, NULL));
    assert_elements(keep(made), float, 0, 1, 1, 0);
    assert_ok(lw_lu(x, NULL, NULL, &made));
    assert_elements(keep(made), float, 4, 0, 0, 2);
    assert_ok(lw_qr(x, false, NULL, &made));
    assert_elements(formula("round(abs(x))", keep(made), NULL), float, 4, 0, 0, 2);
    assert_ok(lw_svd(x, true, NULL, NULL, &made));
    assert_elements(formula("round(abs(x))", keep(made), NULL), float, 1, 0, 0, 1);
    assert_ok(lw_lstsq(x, FLOAT32S(2, 8), NULL, &made, NULL, NULL, NULL));
    assert_elements(formula("round(x)", keep(made), NULL), float, 2, 1);
}

ARRAY_TEST(after_a_failure_all_results_are_null) {
    lw_array *wide = counting(SHAPE(2, 3)), *values = wide, *vectors = wide;
    assert_int_equal(lw_eigh(wide, false, &values, &vectors), LW_ERROR_SHAPE);
    assert_true(!values && !vectors);
    assert_null(lw_matrix_norm(matrices(1, FLOAT32S(1, 2, 3, 4)), -LW_NORM_NUCLEAR, false));
    assert_int_equal(lw_error_status(), LW_ERROR_ARGUMENT);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
