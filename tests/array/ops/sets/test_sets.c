#include "tests/array/ops/indexing/shorthand.h"

#include <math.h>

static const lw_searchsorted_options right = {sizeof right, LW_SEARCH_RIGHT};

// From the real and the imaginary part of each element in turn.
#define COMPLEXES(...)                                                                             \
    vector_of(LW_COMPLEX64, COUNT_OF(((float[]){__VA_ARGS__})) / 2, (float[]){__VA_ARGS__})

ARRAY_TEST(unique_gives_values_first_indices_inverse_and_counts) {
    lw_array *values, *indices, *inverse, *counts, *count;
    lw_array *x = SHAPED(INT32S(7, -1, 7, 3, -1, 7), 2, 3);
    assert_ok(lw_unique(x, LW_FIT, &values, &indices, &inverse, &counts, &count));
    assert_elements(keep(values), int32_t, -1, 3, 7);
    assert_elements(keep(indices), int64_t, 1, 3, 0);
    assert_elements(keep(inverse), int64_t, 2, 0, 2, 1, 0, 2);
    assert_shape(inverse, 2, 3);
    assert_elements(keep(counts), int64_t, 2, 1, 3);
    assert_elements(keep(count), int64_t, 3);
}

ARRAY_TEST(unique_drops_or_pads_to_a_capacity) {
    lw_array *values, *counts, *count;
    lw_array *x = INT32S(7, -1, 7, 3, 3, 7);
    assert_ok(lw_unique(x, 2, &values, NULL, NULL, &counts, &count));
    assert_elements(keep(values), int32_t, -1, 3);
    assert_elements(keep(counts), int64_t, 1, 2);
    assert_elements(keep(count), int64_t, 3);

    assert_ok(lw_unique(x, 4, NULL, NULL, NULL, &counts, NULL));
    assert_elements(keep(counts), int64_t, 1, 2, 3, 0);
}

ARRAY_TEST(each_nan_is_distinct_and_the_zeros_are_one) {
    lw_array *values;
    assert_ok(lw_unique(FLOAT32S(NAN, -0.0f, 1, 0, NAN), LW_FIT, &values, NULL, NULL, NULL, NULL));
    assert_elements(keep(values), float, -0.0f, 1, NAN, NAN);
}

ARRAY_TEST(no_elements_have_no_distinct_values) {
    lw_array *values, *inverse, *counts;
    assert_ok(lw_unique(ZEROS(LW_INT32, 0, 2), LW_FIT, &values, NULL, &inverse, &counts, NULL));
    assert_shape(keep(values), 0);
    assert_shape(keep(inverse), 0, 2);
    assert_shape(keep(counts), 0);
}

ARRAY_TEST(complex_numbers_are_ordered_by_real_and_then_imaginary_part) {
    lw_array *values;
    lw_array *x = COMPLEXES(2, 1, 1, 5, 2, 0, 1, 5);
    assert_ok(lw_unique(x, LW_FIT, &values, NULL, NULL, NULL, NULL));
    assert_elements(keep(values), float, 1, 5, 2, 0, 2, 1);
    assert_elements(keep(lw_searchsorted(values, x, &right)), int64_t, 3, 1, 2, 1);
}

ARRAY_TEST(a_search_ends_on_either_side_of_equal_elements_with_nan_last) {
    lw_array *sorted = FLOAT32S(-0.0f, 2, 2, INFINITY, NAN);
    lw_array *values = FLOAT32S(-1, 0, 2, 3, INFINITY, NAN);
    assert_elements(keep(lw_searchsorted(sorted, values, NULL)), int64_t, 0, 0, 1, 3, 3, 4);
    assert_elements(keep(lw_searchsorted(sorted, values, &right)), int64_t, 0, 1, 3, 3, 4, 5);
    assert_elements(keep(lw_searchsorted(ZEROS(LW_FLOAT32, 0), FLOAT32S(1, 2), NULL)), int64_t, 0,
                    0);
}

ARRAY_TEST(a_search_follows_a_sorter) {
    const lw_searchsorted_options *options =
        LW_OPTIONS(lw_searchsorted_options, .flags = LW_SEARCH_SORTER, .sorter = INT32S(1, 2, 0));
    assert_elements(keep(lw_searchsorted(INT32S(9, 1, 5), INT32S(6, 1), options)), int64_t, 2, 0);
}

ARRAY_TEST(a_number_beyond_the_type_of_the_elements_is_placed_all_the_same) {
    assert_elements(keep(lw_searchsorted(INT32S(1, 2), keep(lw_int(INT64_MAX)), NULL)), int64_t, 2);
}

ARRAY_TEST(the_results_for_a_scalar_have_no_dimensions) {
    lw_array *two = keep(lw_float(2));
    assert_int_equal(lw_array_ndim(keep(lw_isin(two, FLOAT32S(1, 2), NULL))), 0);
    assert_int_equal(lw_array_ndim(keep(lw_searchsorted(FLOAT32S(1, 2), two, NULL))), 0);
}

ARRAY_TEST(isin_finds_members_in_any_order_but_never_nan) {
    const lw_isin_options *inverted = LW_OPTIONS(lw_isin_options, .invert = 1);
    lw_array *x = FLOAT32S(3, NAN, -0.0f, 9, 4);
    lw_array *members = SHAPED(FLOAT32S(4, NAN, 0, 3), 2, 2);
    assert_elements(keep(lw_isin(x, members, NULL)), uint8_t, 1, 0, 1, 0, 1);
    assert_elements(keep(lw_isin(x, members, inverted)), uint8_t, 0, 1, 0, 1, 0);
    assert_elements(keep(lw_isin(x, keep(lw_int(9)), NULL)), uint8_t, 0, 0, 0, 1, 0);
    assert_elements(keep(lw_isin(x, ZEROS(LW_FLOAT32, 0), inverted)), uint8_t, 1, 1, 1, 1, 1);
}

ARRAY_TEST(isin_compares_integers_of_any_two_types_exactly) {
    lw_array *x = VECTOR(LW_INT64, int64_t, INT64_MAX, -1, 5, 261);
    lw_array *wide = VECTOR(LW_UINT64, uint64_t, (uint64_t)1 << 63, UINT64_MAX, 5);
    assert_elements(keep(lw_isin(x, wide, NULL)), uint8_t, 0, 0, 1, 0);
    assert_elements(keep(lw_isin(wide, x, NULL)), uint8_t, 0, 0, 1);
    assert_elements(keep(lw_isin(x, VECTOR(LW_INT8, int8_t, 5, -1), NULL)), uint8_t, 0, 1, 1, 0);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
