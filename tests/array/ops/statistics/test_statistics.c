// Means, variances, extremes and truths, and the precision of the sums beneath them.
#include "tests/array/ops/numbers.h"

#define KEEP_DIMS LW_OPTIONS(lw_reduce_options, .keepdims = 1)

// The bits of some float16 numbers.
enum { HALF_ONE = 0x3c00, HALF_200 = 0x5a40, HALF_5000 = 0x6ce2, HALF_40000 = 0x78e2 };

static lw_array *stored(lw_array *x) {
    assert_ok(lw_evaluate(1, &x));
    return x;
}

ARRAY_TEST(no_elements_sum_to_the_identity_and_have_no_extreme) {
    lw_array *none = counting(SHAPE(0));
    lw_array *rows = keep(lw_empty(device, LW_FLOAT32, SHAPE(3, 0)));

    assert_elements(keep(lw_sum(none, ALL_AXES, NULL)), int64_t, 0);
    assert_elements(keep(lw_prod(none, ALL_AXES, NULL)), int64_t, 1);
    assert_elements(keep(lw_sum(rows, AXES(1), NULL)), float, 0, 0, 0);
    assert_shape(keep(lw_cumulative_sum(rows, 1, NULL)), 3, 0);
    assert_error(!lw_max(rows, AXES(1), NULL), LW_ERROR_SHAPE, "no items");
    assert_error(!lw_argmax(rows, AXES(1), NULL), LW_ERROR_SHAPE, "no items");
    assert_shape(keep(lw_max(rows, AXES(0), NULL)), 0);
    assert_shape(keep(lw_argmax(rows, AXES(0), KEEP_DIMS)), 1, 0);
}

ARRAY_TEST(no_elements_have_no_mean_and_are_all_true) {
    lw_array *none = keep(lw_empty(device, LW_FLOAT32, SHAPE(0)));
    assert_true(isnan(first_float(keep(lw_mean(none, ALL_AXES, NULL)))));
    assert_true(isnan(first_float(keep(lw_var(none, ALL_AXES, -1, NULL)))));
    assert_elements(keep(lw_any(none, ALL_AXES, NULL)), uint8_t, 0);
    assert_elements(keep(lw_all(none, ALL_AXES, NULL)), uint8_t, 1);
    assert_elements(keep(lw_count_nonzero(none, ALL_AXES, NULL)), int64_t, 0);
}

ARRAY_TEST(one_element_is_its_own_mean_and_extreme) {
    lw_array *x = keep(lw_index(FLOAT32S(-2), 0, 0));
    assert_elements(keep(lw_mean(x, ALL_AXES, NULL)), float, -2);
    assert_elements(keep(lw_var(x, ALL_AXES, 0, NULL)), float, 0);
    assert_elements(keep(lw_argmin(x, ALL_AXES, NULL)), int64_t, 0);
}

ARRAY_TEST(the_correction_lessens_the_divisor_while_that_is_positive) {
    lw_array *x = FLOAT32S(1, 3, 5, 7);
    assert_elements(keep(lw_var(x, ALL_AXES, 0, NULL)), float, 5);
    assert_elements(keep(lw_var(x, ALL_AXES, 1.5, NULL)), float, 8);
    assert_elements(keep(lw_std(x, ALL_AXES, -1, NULL)), float, 2);
    assert_true(isnan(first_float(keep(lw_var(x, ALL_AXES, 4, NULL)))));
    assert_true(isnan(first_float(keep(lw_var(x, ALL_AXES, 5, NULL)))));
}

ARRAY_TEST(elements_that_are_not_finite_have_no_variance) {
    const float odd[] = {INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        assert_true(isnan(first_float(keep(lw_var(FLOAT32S(odd[i], 1, 2, 3), ALL_AXES, 0, NULL)))));
        assert_true(isnan(first_float(keep(lw_var(FLOAT32S(1, 2, 3, odd[i]), ALL_AXES, 0, NULL)))));
        assert_true(isnan(first_float(keep(lw_var(FLOAT32S(odd[i]), ALL_AXES, 0, NULL)))));
    }
}

ARRAY_TEST(integers_have_float64_means_that_do_not_wrap) {
    if (!property("float64")) skip();

    lw_array *x = INT64S(INT64_MAX, INT64_MAX, 1, 4);
    x = keep(lw_reshape(x, SHAPE(2, 2)));
    lw_array *mean;
    lw_array *variance;
    assert_ok(lw_mean_and_var(x, AXES(1), 0, KEEP_DIMS, &mean, &variance));

    assert_shape(mean, 2, 1);
    assert_elements(keep(mean), double, 0x1p63, 2.5);
    assert_elements(keep(variance), double, 0, 2.25);
}

ARRAY_TEST(complex_numbers_have_a_complex_mean_and_a_real_variance) {
    lw_array *x = vector_of(LW_COMPLEX64, 2, (float[]){1, 2, 3, -4});
    assert_elements(keep(lw_mean(x, ALL_AXES, NULL)), float, 2, -1);
    assert_elements(keep(lw_var(x, ALL_AXES, 0, NULL)), float, 10);

    x = vector_of(LW_COMPLEX64, 2, (float[]){INFINITY, 2, 3, -4});
    assert_elements(keep(lw_mean(x, ALL_AXES, NULL)), float, INFINITY, -1);
    assert_elements(
        keep(lw_count_nonzero(vector_of(LW_COMPLEX64, 2, (float[]){0, 1, 0, 0}), ALL_AXES, NULL)),
        int64_t, 1);
}

ARRAY_TEST(short_floats_are_narrowed_once_after_the_division) {
    lw_array *large = keep(lw_full(device, LW_FLOAT16, SHAPE(5000), INT(40000)));
    assert_elements(keep(lw_mean(stored(large), ALL_AXES, NULL)), uint16_t, HALF_40000);

    lw_array *wide = VECTOR(LW_FLOAT16, uint16_t, HALF_40000, HALF_40000 | 0x8000);
    assert_elements(keep(lw_std(wide, ALL_AXES, 0, NULL)), uint16_t, HALF_40000);
    lw_array *narrow = VECTOR(LW_FLOAT16, uint16_t, HALF_200, HALF_200 | 0x8000);
    assert_elements(keep(lw_var(narrow, ALL_AXES, 0, NULL)), uint16_t, HALF_40000);
}

ARRAY_TEST(short_floats_sum_beyond_their_own_precision) {
    lw_array *ones = stored(keep(lw_ones(device, LW_FLOAT16, SHAPE(5000, 2))));
    const uint16_t *running = elements_of(keep(lw_cumulative_sum(ones, 0, NULL)));

    assert_int_equal(running[0], HALF_ONE);
    assert_int_equal(running[9999], HALF_5000);
    assert_elements(keep(lw_sum(ones, AXES(0), NULL)), uint16_t, HALF_5000, HALF_5000);
}

ARRAY_TEST(a_long_running_sum_stays_precise_and_has_the_same_bits_each_time) {
    enum { LENGTH = 1000000 };
    lw_array *tenths = stored(keep(lw_full(device, LW_FLOAT32, SHAPE(LENGTH), FLOAT(0.1))));
    const float *running = elements_of(keep(lw_cumulative_sum(tenths, 0, NULL)));

    for (int i = 0; i < LENGTH; i++) assert_near(running[i], (i + 1) * (double)0.1F, 1e-5);
    for (int run = 0; run < 3; run++)
        assert_elements_at(keep(lw_cumulative_sum(tenths, 0, NULL)), running,
                           sizeof(float[LENGTH]));
}

// Four elements, again and again: over 2^25 in all, and over 2^32 on a real GPU.
static lw_array *long_pattern(void) {
    int64_t rows = is_real_gpu() ? (1 << 22) + 3 : (1 << 15) + 3;
    float *row = scratch(1024, sizeof *row);
    for (int i = 0; i < 1024; i++) row[i] = 1000.25F + (float)(i % 4);

    return keep(lw_broadcast_to(vector_of(LW_FLOAT32, 1024, row), SHAPE(rows, 1024)));
}

ARRAY_TEST(float32_moments_stay_precise_beyond_two_to_the_24_elements) {
    lw_array *x = long_pattern();
    lw_array *mean;
    lw_array *variance;
    assert_ok(lw_mean_and_var(x, ALL_AXES, 0, NULL, &mean, &variance));

    assert_near(first_float(keep(mean)), 1001.75, 1e-6);
    assert_near(first_float(keep(variance)), 1.25, 2e-6);
    assert_elements(keep(lw_count_nonzero(x, ALL_AXES, NULL)), int64_t, lw_array_size(x));
}

ARRAY_TEST(an_index_beyond_two_to_the_31_is_found) {
    if (!is_real_gpu()) skip(); // It takes a CPU several seconds.

    int64_t place = ((int64_t)1 << 31) + 5;
    lw_array *is_there = keep(lw_equal(keep(lw_iota(device, LW_INT64, place + 3)), INT(place)));
    assert_elements(keep(lw_argmax(is_there, ALL_AXES, NULL)), int64_t, place);
}

// Once `first` has been evaluated, `second` has no reduce left to do.
static void check_one_pass(lw_array *first, lw_array *second) {
    assert_true(plan_has(second, "reduce by"));
    assert_ok(lw_evaluate(1, &first));
    assert_false(plan_has(second, "reduce by"));
}

ARRAY_TEST(two_results_come_from_one_pass) {
    lw_array *x = keep(lw_astype(counting(SHAPE(2, 1001)), LW_FLOAT32));
    lw_array *first;
    lw_array *second;

    assert_ok(lw_mean_and_var(x, AXES(1), 1, NULL, &first, &second));
    int64_t launches = counter("launches");
    check_one_pass(keep(first), keep(second));
    assert_int_equal(counter("launches"), launches + 1);
    assert_elements(first, float, 500, 1501);
    assert_near(first_float(second), 1001.0 * 1002 / 12, 1e-6);

    assert_ok(lw_max_and_index(x, AXES(1), NULL, &first, &second));
    check_one_pass(keep(first), keep(second));
    assert_elements(first, float, 1000, 2001);
    assert_elements(second, int64_t, 1000, 1000);
}

ARRAY_TEST(a_nan_wins_every_extreme) {
    lw_array *x = FLOAT32S(2, NAN, 9, NAN);
    const float *running = elements_of(keep(lw_cumulative_max(x, 0, NULL)));

    assert_true(running[0] == 2 && isnan(running[1]) && isnan(running[2]) && isnan(running[3]));
    assert_true(isnan(first_float(keep(lw_max(x, ALL_AXES, NULL)))));
    assert_elements(keep(lw_argmax(x, ALL_AXES, NULL)), int64_t, 1);
    assert_elements(keep(lw_argmin(x, ALL_AXES, NULL)), int64_t, 1);
}

ARRAY_TEST(of_two_zeros_the_first_is_the_extreme) {
    assert_elements(keep(lw_argmax(FLOAT32S(-1, -0.0F, 0, -1), ALL_AXES, NULL)), int64_t, 1);
    assert_elements(keep(lw_argmin(FLOAT32S(1, 0, -0.0F, 1), ALL_AXES, NULL)), int64_t, 1);
}

ARRAY_TEST(integers_of_any_width_compare_exactly) {
    lw_array *element;
    lw_array *large = VECTOR(LW_UINT64, uint64_t, 1, UINT64_MAX - 1, UINT64_MAX);
    assert_elements(keep(lw_argmax(large, ALL_AXES, NULL)), int64_t, 2);
    assert_elements(keep(lw_argmin(large, ALL_AXES, NULL)), int64_t, 0);
    assert_elements(keep(lw_argmin(INT32S(INT32_MAX, INT32_MAX), ALL_AXES, NULL)), int64_t, 0);
    assert_elements(keep(lw_argmax(VECTOR(LW_UINT32, uint32_t, 1, 1U << 31), ALL_AXES, NULL)),
                    int64_t, 1);

    assert_ok(
        lw_min_and_index(VECTOR(LW_INT8, int8_t, 3, -128, 5), ALL_AXES, NULL, &element, NULL));
    assert_elements(keep(element), int8_t, -128);
}

ARRAY_TEST(indices_count_along_the_view_and_not_the_memory) {
    lw_array *x = keep(lw_reshape(INT32S(1, 9, 2, 9, 3, 4), SHAPE(2, 3)));
    assert_elements(keep(lw_argmax(keep(lw_matrix_transpose(x)), ALL_AXES, NULL)), int64_t, 1);
    assert_elements(keep(lw_argmax(keep(lw_flip(x, ALL_AXES)), ALL_AXES, NULL)), int64_t, 2);
    assert_elements(keep(lw_argmax(x, AXES(0), NULL)), int64_t, 1, 0, 1);
}

ARRAY_TEST(whatever_is_not_zero_is_true) {
    lw_array *x = keep(lw_reshape(FLOAT32S(0, -0.0F, NAN, 0, 0.25F, -1), SHAPE(3, 2)));
    assert_elements(keep(lw_any(x, AXES(1), NULL)), uint8_t, 0, 1, 1);
    assert_elements(keep(lw_all(x, AXES(1), NULL)), uint8_t, 0, 0, 1);
    assert_elements(keep(lw_count_nonzero(x, AXES(1), NULL)), int64_t, 0, 1, 2);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
