// What the random calls refuse, on a device without float64.
#include "tests/support/arrays.h"

#include <stdlib.h>

static bool refuses_range(lw_dtype dtype, lw_array *low, lw_array *high, int32_t endpoint) {
    return !lw_random_integers(device, dtype, SHAPE(3), 1, keep(low), keep(high), endpoint, NULL);
}

ARRAY_TEST(a_dtype_of_the_wrong_kind_is_refused) {
    assert_error(!lw_random_bits(device, LW_INT32, SHAPE(3), 1, NULL), LW_ERROR_DTYPE,
                 "lw_random_bits: the dtype is int32, but must be an unsigned");
    assert_error(!lw_random_uniform(device, LW_UINT8, SHAPE(3), 1, NULL), LW_ERROR_DTYPE, "uint8");
    assert_error(!lw_random_normal(device, LW_BOOL, SHAPE(3), 1, NULL), LW_ERROR_DTYPE, "float");
    assert_error(refuses_range(LW_FLOAT32, lw_int(0), lw_int(2), 0), LW_ERROR_DTYPE, "an integer");
}

ARRAY_TEST(a_range_must_hold_values_and_fit_the_dtype) {
    assert_error(refuses_range(LW_INT8, lw_int(-3), lw_int(-3), 0), LW_ERROR_ARGUMENT,
                 "[-3, -3) is empty");
    assert_error(refuses_range(LW_UINT64, lw_uint(UINT64_MAX), lw_int(5), 1), LW_ERROR_ARGUMENT,
                 "[18446744073709551615, 5] is empty");
    assert_error(refuses_range(LW_UINT8, lw_int(0), lw_int(256), 1), LW_ERROR_OVERFLOW,
                 "[0, 256] does not fit uint8");
    assert_error(refuses_range(LW_UINT64, lw_int(INT64_MIN), lw_int(1), 0), LW_ERROR_OVERFLOW,
                 "[-9223372036854775808, 1) does not fit uint64");
}

ARRAY_TEST(bounds_are_integer_scalars) {
    assert_error(refuses_range(LW_INT32, lw_float(0), lw_int(2), 0), LW_ERROR_DTYPE,
                 "`low` is float64");
    assert_error(refuses_range(LW_INT32, lw_int(0), lw_iota(device, LW_INT32, 1), 0),
                 LW_ERROR_ARGUMENT, "`high` must be a scalar");
}

ARRAY_TEST(an_earlier_failure_passes_through) {
    assert_error(!lw_random_bits(device, LW_INFER, SHAPE(2, -5), 1, NULL), LW_ERROR_SHAPE, "-5");
    assert_error(!lw_random_bits(NULL, LW_INT8, SHAPE(3), 1, NULL), LW_ERROR_SHAPE, "-5");
    assert_error(!lw_random_uniform(NULL, LW_INT8, SHAPE(3), 1, NULL), LW_ERROR_SHAPE, "-5");
    assert_error(!lw_random_integers(device, LW_INT8, SHAPE(3), 1, NULL, NULL, 0, NULL),
                 LW_ERROR_SHAPE, "-5");
}

ARRAY_TEST(float32_numbers_need_no_float64) {
    lw_array *normals = keep(lw_random_normal(device, LW_FLOAT32, SHAPE(3), 1, NULL));
    assert_false(plan_has(normals, "lw_box_muller_float64"));
    assert_ok(lw_evaluate(1, &normals));
    assert_error(!lw_random_normal(device, LW_INFER, SHAPE(3), 1, NULL), LW_ERROR_UNSUPPORTED,
                 "float64");

    LW_AUTO(lw_function) *hidden = lw_function_create(
        "f", "float f(int i) { return lw_random_uniform_float64(1, 0, i); }", 0, NULL);
    assert_error(!lw_map(hidden, ARRAYS(INT32S(1, 2))), LW_ERROR_UNSUPPORTED, "float64");
}

ARRAY_TEST(only_programs_that_draw_hold_the_generator) {
    LW_AUTO(lw_function) *same = lw_function_create("f", "int f(int i) { return i; }", 0, NULL);
    assert_false(plan_has(keep(lw_map(same, ARRAYS(INT32S(1, 2)))), "lw_random_block"));
    assert_true(
        plan_has(keep(lw_random_bits(device, LW_INFER, SHAPE(3), 1, NULL)), "lw_random_block"));
}

int main(void) {
    setenv("LANEWISE_CAPABILITIES", "float64=0", 1);

    return run_all_tests(open_device, close_device);
}
