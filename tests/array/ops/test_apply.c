// Raw kernels on arrays.
#include "tests/kernels/source/raw_fixtures.h"

// Adds `factor` times `from` to the first elements of `to`.
static lw_status add_to(lw_array *to, lw_array *from, lw_array *factor, int64_t count) {
    LW_AUTO(lw_kernel) *f = kernel_of("lw_kernel void f(int32_t *to, const int32_t *from, int8_t "
                                      "factor, lw_local int32_t *cell) {\n"
                                      "    *cell = factor * from[lw_global_id(0)];\n"
                                      "    to[lw_global_id(0)] += *cell;\n"
                                      "}",
                                      NULL);
    return lw_kernel_apply(f, GRID(count, 1), ARRAYS(to, from, keep(factor), keep(lw_int(4))));
}

ARRAY_TEST(pending_operands_are_evaluated_and_unwritten_elements_stay) {
    lw_array *x = INT32S(1, 2, 3);
    lw_array *to = formula("x * 10", x, NULL);
    assert_ok(add_to(to, formula("x + 1", x, NULL), lw_int(-1), 2));
    assert_elements(to, int32_t, 8, 17, 30);
}

ARRAY_TEST(earlier_operations_see_the_old_elements_and_later_ones_the_new) {
    lw_array *x = INT32S(1, 2, 3);
    lw_array *before = formula("x + 0", x, NULL);
    assert_ok(add_to(x, x, lw_int(1), 2));

    assert_elements(formula("x + 0", x, NULL), int32_t, 2, 4, 3);
    assert_elements(before, int32_t, 1, 2, 3);
}

ARRAY_TEST(views_are_written_in_place_and_read_in_c_order) {
    lw_array *x = INT32S(1, 2, 3, 4, 5);
    lw_array *before = formula("x + 0", x, NULL);
    assert_ok(add_to(formula("x[3:]", x, NULL), formula("x[2::-2]", x, NULL), lw_int(10), 2));

    assert_elements(x, int32_t, 1, 2, 3, 34, 15);
    assert_elements(before, int32_t, 1, 2, 3, 4, 5);
}

ARRAY_TEST(empty_arrays_launch_nothing) {
    lw_array *empty = formula("x[1:1]", INT32S(1, 2), NULL);
    assert_ok(add_to(empty, empty, lw_int(1), 0));
}

ARRAY_TEST(what_does_not_fit_is_refused_and_changes_nothing) {
    lw_array *x = INT32S(1, 2, 3);
    assert_error(add_to(x, FLOAT32S(1), lw_int(1), 1), LW_ERROR_DTYPE,
                 "(from): it takes int32, not float32");
    assert_error(add_to(x, x, lw_float(1), 1), LW_ERROR_DTYPE, "takes int8, not float64");
    assert_error(add_to(x, x, lw_int(300), 1), LW_ERROR_OVERFLOW, "300 does not fit int8");
    assert_error(add_to(x, x, lw_array_retain(x), 1), LW_ERROR_ARGUMENT, "takes a scalar");
    assert_error(add_to(keep(lw_int(1)), x, lw_int(1), 1), LW_ERROR_ARGUMENT, "not a scalar");
    assert_error(add_to(formula("x[::2]", x, NULL), x, lw_int(1), 1), LW_ERROR_ARGUMENT,
                 "C-contiguous");
    assert_error(add_to(x, x, lw_int(1), -1), LW_ERROR_ARGUMENT, "negative");
    assert_elements(x, int32_t, 1, 2, 3);
}

int main(void) {
    return run_all_tests(open_stream, close_stream);
}
