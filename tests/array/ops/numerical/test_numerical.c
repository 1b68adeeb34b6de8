// One test of each routine through its C call, on every kind of device. The Python tests compare
// many more cases with NumPy.
#include "tests/support/arrays.h"

#include <math.h>

static lw_array *as_float32(lw_array *x) {
    return keep(lw_astype(keep(x), LW_FLOAT32));
}

ARRAY_TEST(an_einsum_sums_along_the_letters_that_the_result_lacks) {
    lw_array *m = counting(SHAPE(2, 2)), *v = INT32S(1, 10);
    assert_elements(keep(lw_einsum("ij,jk,k->i", ARRAYS(m, m, v), NULL)), int32_t, 32, 116);
    assert_elements(keep(lw_einsum("ij,jk->ki", ARRAYS(m, m), NULL)), int32_t, 2, 6, 3, 11);
    assert_elements(keep(lw_einsum("ii,", ARRAYS(m, keep(lw_int(2))), NULL)), int32_t, 6);
}

ARRAY_TEST(a_convolution_leaves_out_the_products_beyond_the_ends) {
    lw_array *a = FLOAT32S(1, 2, 3), *v = FLOAT32S(1, INFINITY);
    assert_elements(keep(lw_convolve(a, v, LW_CONVOLVE_FULL)), float, 1, INFINITY, INFINITY,
                    INFINITY);
    assert_elements(keep(lw_correlate(a, FLOAT32S(1, 10), LW_CONVOLVE_VALID)), float, 21, 32);
}

ARRAY_TEST(interpolation_joins_the_points_by_lines) {
    lw_interp_options options = {sizeof options, LW_INTERP_LEFT, .left = keep(lw_int(-1))};
    lw_array *x = FLOAT32S(-1, 0.5F, 2, 3, 9), *xp = INT32S(0, 2, 4), *fp = INT32S(4, 8, 0);
    assert_elements(as_float32(lw_interp(x, xp, fp, &options)), float, -1, 5, 8, 4, 0);
}

ARRAY_TEST(the_gradient_of_a_parabola_is_exact) {
    lw_gradient_options options = {sizeof options, .spacing = INT32S(0, 1, 4), .edge_order = 2};
    assert_elements(keep(lw_gradient(FLOAT32S(0, 1, 16), 0, &options)), float, 0, 2, 8);
}

ARRAY_TEST(a_frequency_counts_an_observation_several_times) {
    lw_cov_options options = {sizeof options, .y = INT32S(8, 0), .fweights = INT32S(3, 1)};
    assert_elements(as_float32(lw_cov(INT32S(0, 4), 1, &options)), float, 4, -8, -8, 16);
    assert_elements(as_float32(lw_corrcoef(INT32S(0, 0, 2, 2), NULL)), float, 1);
}

ARRAY_TEST(an_infinity_is_close_only_to_itself) {
    lw_array *a = FLOAT32S(1, 1, INFINITY, NAN), *b = FLOAT32S(1.5F, INFINITY, INFINITY, NAN);
    lw_array *half = keep(lw_float(0.5));
    assert_elements(keep(lw_isclose(a, b, half, half, false)), bool, true, false, true, false);
    assert_elements(keep(lw_allclose(a, a, half, half, true)), bool, true);
}

ARRAY_TEST(the_last_key_decides_first) {
    lw_array *order = keep(lw_lexsort(ARRAYS(FLOAT32S(2, 1, 0, 1), INT32S(5, 5, 7, 5)), 0));
    assert_elements(order, int64_t, 1, 3, 0, 2);
}

ARRAY_TEST(a_border_repeats_as_often_as_it_needs) {
    lw_pad_options options = {sizeof options, .mode = LW_PAD_REFLECT};
    lw_array *padded = keep(lw_pad(INT32S(1, 2, 3), (int64_t[]){5, 1}, &options));
    assert_elements(padded, int32_t, 2, 1, 2, 3, 2, 1, 2, 3, 2);
}

ARRAY_TEST(a_write_through_another_dtype_shows_in_the_windows) {
    lw_array *x = keep(lw_negative(FLOAT32S(1, 2, 3)));
    lw_array *windows = keep(lw_sliding_window_view(x, ALL_AXES, (int64_t[]){2}));
    lw_array *bytes = keep(lw_view_as(x, LW_UINT8));
    lw_array *highest = keep(lw_bitwise_and(keep(lw_slice(bytes, 0, 3, 12, 4)), keep(lw_int(127))));

    assert_ok(lw_assign(keep(lw_slice(bytes, 0, 3, 12, 4)), highest));
    assert_elements(keep(lw_sum(windows, AXES(1), NULL)), float, 3, 5);
}

ARRAY_TEST(permutations_and_choices_have_the_same_values_on_every_device) {
    assert_elements(keep(lw_random_permutation(device, 6, 1, NULL)), int64_t, 3, 5, 1, 0, 4, 2);

    lw_choice_options options = {sizeof options, .without_replacement = true};
    assert_elements(keep(lw_random_choice(device, 99, SHAPE(4), 1, &options)), int64_t, 70, 64, 91,
                    5);

    options = (lw_choice_options){sizeof options, .weights = FLOAT32S(3, 0, 1, 2)};
    assert_elements(keep(lw_random_choice(device, 4, SHAPE(6), 1, &options)), int64_t, 3, 2, 3, 0,
                    3, 0);
}

ARRAY_TEST(a_flag_without_its_array_is_a_failure) {
    lw_array *x = counting(SHAPE(3));
    assert_null(lw_interp(x, x, x, LW_OPTIONS(lw_interp_options, .flags = LW_INTERP_PERIOD)));
    assert_null(lw_gradient(x, 0, LW_OPTIONS(lw_gradient_options, .flags = LW_GRADIENT_SPACING)));
    assert_null(lw_cov(x, 1, LW_OPTIONS(lw_cov_options, .flags = LW_COV_AWEIGHTS)));
    assert_null(lw_pad(x, (int64_t[]){1, 1}, LW_OPTIONS(lw_pad_options, .flags = LW_PAD_VALUES)));
    assert_null(lw_random_choice(device, 3, SHAPE(1), 1,
                                 LW_OPTIONS(lw_choice_options, .flags = LW_CHOICE_WEIGHTS)));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
