// Constants, ranges, diagonals and grids.
#include "tests/array/ops/numbers.h"

#include <float.h>
#include <stdlib.h>

#define WHOLE_RANGE(dtype, start, stop, step)                                                      \
    keep(lw_arange(device, dtype, INT(start), INT(stop), INT(step)))
#define FLOAT_RANGE(dtype, start, stop, step)                                                      \
    keep(lw_arange(device, dtype, FLOAT(start), FLOAT(stop), FLOAT(step)))
#define SPACED(dtype, start, stop, count, endpoint)                                                \
    keep(lw_linspace(device, dtype, FLOAT(start), FLOAT(stop), count, endpoint))

ARRAY_TEST(new_arrays_take_the_shape_and_dtype_of_their_model) {
    lw_array *x = keep(lw_matrix_transpose(counting(SHAPE(1, 2))));
    assert_elements(keep(lw_ones(device, LW_BOOL, SHAPE(2))), uint8_t, 1, 1);
    assert_elements(keep(lw_ones_like(x, LW_INFER)), int32_t, 1, 1);
    assert_elements(keep(lw_zeros_like(x, LW_FLOAT32)), float, 0, 0);
    assert_elements(keep(lw_full_like(x, LW_INFER, FLOAT(7.5))), int32_t, 7, 7);
    assert_shape(keep(lw_empty_like(x, LW_INFER)), 2, 1);
}

ARRAY_TEST(integer_ranges_are_exact_to_the_ends_of_their_types) {
    assert_elements(WHOLE_RANGE(LW_INFER, 5, -2, -3), int64_t, 5, 2, -1);
    assert_elements(WHOLE_RANGE(LW_INFER, INT64_MIN, INT64_MAX, INT64_MAX), int64_t, INT64_MIN, -1,
                    INT64_MAX - 1);
    assert_elements(WHOLE_RANGE(LW_INFER, INT64_MAX, INT64_MIN, INT64_MIN), int64_t, INT64_MAX, -1);
    assert_elements(WHOLE_RANGE(LW_INT8, -128, 128, 255), int8_t, -128, 127);
    assert_elements(keep(lw_arange(device, LW_UINT64, keep(lw_uint(UINT64_MAX)),
                                   keep(lw_uint(UINT64_MAX - 5)), INT(-2))),
                    uint64_t, UINT64_MAX, UINT64_MAX - 2, UINT64_MAX - 4);
}

ARRAY_TEST(ranges_have_numpys_lengths) {
    assert_shape(WHOLE_RANGE(LW_UINT8, -5, -5, 1), 0);
    assert_shape(WHOLE_RANGE(LW_INFER, 0, 3, -1), 0);
    assert_shape(FLOAT_RANGE(LW_FLOAT32, 1, 1.3, 0.1), 4);
    assert_shape(FLOAT_RANGE(LW_FLOAT32, 1, 0, 0.5), 0);
    assert_shape(FLOAT_RANGE(LW_FLOAT32, 0, 1e-300, 1e300), 1);
    assert_elements(FLOAT_RANGE(LW_FLOAT32, 2, 3, INFINITY), float, 2);
}

ARRAY_TEST(typed_scalars_bound_a_range) {
    lw_array *minus_three = keep(lw_scalar(LW_INT8, &(int8_t){-3}));
    lw_array *one_and_a_half = keep(lw_scalar(LW_FLOAT16, &(uint16_t){0x3e00}));
    lw_array *two = keep(lw_scalar(LW_FLOAT32, &(float){2}));
    assert_elements(keep(lw_arange(device, LW_FLOAT32, minus_three, two, one_and_a_half)), float,
                    -3, -1.5F, 0, 1.5F);
}

ARRAY_TEST(a_range_beyond_two_to_the_32_takes_no_memory) {
    int64_t allocated = counter("allocated_bytes");
    lw_array *range = WHOLE_RANGE(LW_INFER, 1, 30000000000, 3);

    assert_shape(range, 10000000000);
    assert_elements(keep(lw_copy(keep(lw_index(range, 0, -1)))), int64_t, 29999999998);
    assert_true(counter("allocated_bytes") - allocated < 1 << 16);
}

ARRAY_TEST(spaced_elements_end_exactly) {
    assert_elements(SPACED(LW_FLOAT32, 0, 1, 4, false), float, 0, 0.25F, 0.5F, 0.75F);
    assert_elements(SPACED(LW_FLOAT32, 1e30, 1e-30, 2, true), float, 1e30F, 1e-30F);
    assert_elements(SPACED(LW_FLOAT32, -FLT_MAX, FLT_MAX, 3, true), float, -FLT_MAX, 0, FLT_MAX);
    assert_elements(SPACED(LW_FLOAT32, 1e-30, 4, 3, true), float, 1e-30F, 2, 4);
    assert_elements(SPACED(LW_FLOAT32, 3, 4, 1, true), float, 3);
    assert_shape(SPACED(LW_FLOAT32, 3, 4, 0, true), 0);
    assert_elements(SPACED(LW_FLOAT16, 0, 3, 3, true), uint16_t, 0, 0x3e00, 0x4200);
}

ARRAY_TEST(the_span_of_spaced_elements_may_overflow) {
    if (!property("float64")) skip();

    assert_elements(SPACED(LW_INFER, -DBL_MAX, DBL_MAX, 3, true), double, -DBL_MAX, 0, DBL_MAX);
}

ARRAY_TEST(spaced_integers_are_rounded_down) {
    if (!property("float64")) skip();

    assert_elements(SPACED(LW_INT8, -1, 1, 4, true), int8_t, -1, -1, 0, 1);
    assert_elements(SPACED(LW_INT32, 1e9, 1e9 + 3, 3, true), int32_t, 1000000000, 1000000001,
                    1000000003);
}

ARRAY_TEST(complex_numbers_are_spaced_in_both_parts) {
    lw_array *stop = keep(lw_scalar(LW_COMPLEX64, (float[]){3, -1}));
    assert_elements(keep(lw_linspace(device, LW_COMPLEX64, INT(1), stop, 3, true)), float, 1, 0, 2,
                    -0.5F, 3, -1);
}

// Some 1000 elements from all over the ramp are those of float64, rounded.
static void check_ramp(lw_array *x, double start, double step) {
    int64_t count = lw_array_size(x);
    int64_t stride = count / 1000 | 1;
    lw_array *sample = keep(lw_copy(keep(lw_slice(x, 0, 0, count, stride))));

    const float *elements = elements_of(sample);
    for (int64_t i = 0; i < lw_array_size(sample); i++)
        assert_near(elements[i], start + (double)(i * stride) * step, 0x1.01p-24);
}

ARRAY_TEST(long_float_ranges_stay_accurate) {
    check_ramp(FLOAT_RANGE(LW_FLOAT32, 0.5, 4e7, 0.3), 0.5, 0.3);
    check_ramp(FLOAT_RANGE(LW_FLOAT32, 1e-20, -1e-20, -3e-30), 1e-20, -3e-30);
    check_ramp(SPACED(LW_FLOAT32, -1e37, 3e37, 100000002, true), -1e37, 4e37 / 100000001);
}

ARRAY_TEST(an_eye_has_one_diagonal) {
    assert_elements(keep(lw_eye(device, LW_INT32, 2, 3, 1)), int32_t, 0, 1, 0, 0, 0, 1);
    assert_elements(keep(lw_eye(device, LW_INT32, 2, 3, -1)), int32_t, 0, 0, 0, 1, 0, 0);
    assert_elements(keep(lw_eye(device, LW_INT32, 2, 3, INT64_MIN)), int32_t, 0, 0, 0, 0, 0, 0);
    assert_shape(keep(lw_eye(device, LW_INT32, 0, 3, 0)), 0, 3);
}

ARRAY_TEST(triangles_are_cut_from_each_matrix) {
    lw_array *x = keep(lw_reshape(FLOAT32S(1, NAN, 3, 4, 5, 6, 7, 8), SHAPE(2, 2, 2)));
    assert_elements(keep(lw_tril(x, 0)), float, 1, 0, 3, 4, 5, 0, 7, 8);
    assert_elements(keep(lw_tril(x, -1)), float, 0, 0, 3, 0, 0, 0, 7, 0);
    assert_elements(keep(lw_triu(x, 0)), float, 1, NAN, 0, 4, 5, 6, 0, 8);
    assert_elements(keep(lw_triu(x, INT64_MAX)), float, 0, 0, 0, 0, 0, 0, 0, 0);
}

ARRAY_TEST(grids_follow_their_indexing) {
    lw_array *grids[2];
    assert_ok(lw_meshgrid(ARRAYS(INT32S(1, 2, 3), FLOAT32S(4, 5)), LW_GRID_XY, grids));
    assert_shape(grids[0], 2, 3);
    assert_elements(keep(grids[0]), int32_t, 1, 2, 3, 1, 2, 3);
    assert_elements(keep(grids[1]), float, 4, 4, 4, 5, 5, 5);

    assert_ok(lw_meshgrid(ARRAYS(INT32S(1, 2, 3), INT32S(4, 5)), LW_GRID_IJ, grids));
    assert_shape(keep(grids[1]), 3, 2);
    assert_elements(keep(grids[0]), int32_t, 1, 1, 2, 2, 3, 3);

    assert_ok(lw_meshgrid(ARRAYS(INT32S(1, 2, 3)), LW_GRID_XY, grids));
    assert_shape(keep(grids[0]), 3);
}

static int open_without_float64(void **state) {
    return setenv("LANEWISE_CAPABILITIES", "float64=0", 1) || open_device(state);
}

TEST_FUNCTION(integer_means_need_float64_or_a_dtype) {
    const lw_reduce_options *in_float32 = LW_OPTIONS(lw_reduce_options, .dtype = LW_FLOAT32);
    assert_error(!lw_mean(INT32S(1, 2), ALL_AXES, NULL), LW_ERROR_UNSUPPORTED, "dtype float32");
    assert_elements(keep(lw_mean(INT32S(1, 2), ALL_AXES, in_float32)), float, 1.5F);
    assert_elements(keep(lw_std(INT32S(1, 2), ALL_AXES, 0, in_float32)), float, 0.5F);
}

TEST_FUNCTION(spaced_integers_need_float64) {
    assert_error(!lw_linspace(device, LW_INT32, INT(1000000001), INT(1000000003), 3, true),
                 LW_ERROR_UNSUPPORTED, "no float64");
}

int main(void) {
    const struct CMUnitTest without_float64[] = {
        cmocka_unit_test_teardown(ranges_have_numpys_lengths, release_kept),
        cmocka_unit_test_teardown(spaced_elements_end_exactly, release_kept),
        cmocka_unit_test_teardown(complex_numbers_are_spaced_in_both_parts, release_kept),
        cmocka_unit_test_teardown(long_float_ranges_stay_accurate, release_kept),
        cmocka_unit_test_teardown(integer_means_need_float64_or_a_dtype, release_kept),
        cmocka_unit_test_teardown(spaced_integers_need_float64, release_kept),
    };

    int failures = run_all_tests(open_device, close_device);
    return failures + cmocka_run_group_tests(without_float64, open_without_float64, close_device);
}
