#include "tests/array/ops/indexing/shorthand.h"

ARRAY_TEST(a_take_puts_the_shape_of_the_indices_in_the_place_of_the_axis) {
    lw_array *taken = keep(lw_take(counting(SHAPE(2, 3)), -1, SHAPED(INT32S(2, -3), 2, 1)));
    assert_shape(taken, 2, 2, 1);
    assert_elements(taken, int32_t, 2, 0, 5, 3);
    assert_elements(keep(lw_take(counting(SHAPE(2, 3)), 0, keep(lw_int(-1)))), int32_t, 3, 4, 5);
}

ARRAY_TEST(indices_along_an_axis_broadcast_with_the_other_axes) {
    lw_array *indices = SHAPED(INT32S(2, 0, 1, 1), 2, 2);
    assert_elements(keep(lw_take_along_axis(counting(SHAPE(2, 3)), 1, indices)), int32_t, 2, 0, 4,
                    4);
    assert_elements(keep(lw_take_along_axis(counting(SHAPE(1, 3)), 1, indices)), int32_t, 2, 0, 1,
                    1);
}

ARRAY_TEST(no_indices_take_nothing_even_from_an_empty_axis) {
    lw_array *none = ZEROS(LW_INT64, 0);
    assert_shape(keep(lw_take(ZEROS(LW_INT32, 0, 3), 0, none)), 0, 3);

    lw_array *x = INT32S(1, 2);
    assert_ok(lw_scatter(x, 0, none, keep(lw_int(7)), NULL));
    assert_elements(x, int32_t, 1, 2);
}

ARRAY_TEST(an_index_out_of_range_fails_each_read_and_touches_nothing) {
    lw_array *taken = keep(lw_take(INT32S(1, 2, 3), 0, INT32S(0, 3)));
    assert_error(is_unreadable(taken), LW_ERROR_INDEX, "out of range");
    assert_error(is_unreadable(taken), LW_ERROR_INDEX, "out of range");

    LW_AUTO(lw_operator) *sum = lw_operator_find("sum", LW_FLOAT32);
    const lw_scatter_options *ways[] = {NULL, COMBINING(sum)};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        lw_array *x = FLOAT32S(1, 2, 3);
        assert_ok(lw_scatter(x, 0, INT32S(0, -4), FLOAT32S(7, 8), ways[i]));
        assert_error(is_unreadable(x), LW_ERROR_INDEX, "out of range");
        assert_error(is_unreadable(x), LW_ERROR_INDEX, "out of range");
    }
}

ARRAY_TEST(a_masked_value_neither_wins_nor_has_its_index_checked) {
    lw_array *x = INT32S(0, 0, 0);
    assert_ok(lw_scatter(
        x, 0, INT32S(1, 1, 1, 99), INT32S(5, 6, 7, 8),
        LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_MASK, .mask = BOOLS(1, 1, 0, 0))));
    assert_elements(x, int32_t, 0, 6, 0);
}

ARRAY_TEST(values_and_indices_may_be_the_destination) {
    lw_array *x = INT32S(2, 0, 3, 1);
    lw_array *earlier = keep(lw_copy(x));
    assert_ok(lw_scatter(x, 0, x, keep(lw_flip(x, ALL_AXES)), NULL));
    assert_elements(x, int32_t, 3, 2, 1, 0);
    assert_elements(earlier, int32_t, 2, 0, 3, 1);
}

static int64_t launches_of(lw_array *values, const lw_scatter_options *options) {
    lw_array *x = INT32S(0, 0, 0);
    lw_array *indices = INT32S(2, 0, 2);
    int64_t before = flushed_counter("launches");
    assert_ok(lw_scatter(x, 0, indices, values, options));
    int64_t launches = flushed_counter("launches") - before;

    assert_elements(x, int32_t, 7, 0, 7);
    return launches;
}

ARRAY_TEST(a_scatter_whose_order_cannot_show_is_one_pass) {
    LW_AUTO(lw_operator) *max = lw_operator_find("max", LW_INT32);
    assert_int_equal(launches_of(keep(lw_int(7)), NULL), 1);
    assert_int_equal(launches_of(INT32S(7, 7, 3), COMBINING(max)), 1);
    assert_int_equal(
        launches_of(INT32S(7, 7, 7), LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_UNORDERED)),
        1);
}

ARRAY_TEST(whole_rows_are_combined_in_the_order_of_their_indices) {
    enum { ROWS = 7, WIDTH = 33, COUNT = 501 };
    int32_t *indices = random_indices(COUNT, ROWS);
    affine *values = (affine *)random_words(2 * COUNT * WIDTH);
    affine *expected = (affine *)random_words(2 * ROWS * WIDTH);
    lw_array *x = SHAPED(vector_of(affine_dtype(), ROWS * WIDTH, expected), ROWS, WIDTH);
    for (int i = 0; i < COUNT * WIDTH; i++) {
        affine *element = &expected[indices[i / WIDTH] * WIDTH + i % WIDTH];
        *element = compose(*element, values[i]);
    }

    lw_array *rows = SHAPED(vector_of(affine_dtype(), COUNT * WIDTH, values), COUNT, WIDTH);
    assert_ok(
        lw_scatter(x, 0, vector_of(LW_INT32, COUNT, indices), rows, COMBINING(affine_operator())));
    assert_elements_at(x, expected, sizeof *expected * ROWS * WIDTH);
}

ARRAY_TEST(each_row_has_its_own_last_values) {
    lw_array *x = ZEROS(LW_INT32, 2, 3);
    lw_array *indices = SHAPED(INT32S(0, 0, 2, 1, 2, 1), 2, 3);
    assert_ok(lw_scatter_along_axis(x, 1, indices, SHAPED(INT32S(1, 2, 3, 4, 5, 6), 2, 3), NULL));
    assert_elements(x, int32_t, 2, 0, 3, 0, 6, 5);
}

ARRAY_TEST(a_few_values_for_a_long_row_need_little_memory) {
    enum { LENGTH = 1 << 25 };
    lw_array *x = keep(lw_empty(device, LW_UINT8, SHAPE(LENGTH)));
    lw_array *values = VECTOR(LW_UINT8, uint8_t, 1, 2, 3);
    int64_t before = counter("allocated_bytes");
    assert_ok(lw_scatter(x, 0, INT32S(-1, LENGTH - 2, LENGTH - 1), values, NULL));
    assert_true(counter("allocated_bytes") - before < LENGTH);
    assert_elements(keep(lw_slice(x, 0, -2, INT64_MAX, 1)), uint8_t, 2, 3);
}

ARRAY_TEST(float_sums_have_the_same_bits_every_time) {
    enum { COUNT = 100003, PLACES = 5 };
    int32_t *indices = random_indices(COUNT, PLACES);
    float *values = scratch(COUNT, sizeof *values);
    double exact[PLACES] = {0};
    for (int i = 0; i < COUNT; i++) exact[indices[i]] += values[i] = 1.0f / (float)(1 + i % 1000);

    LW_AUTO(lw_operator) *sum = lw_operator_find("sum", LW_FLOAT32);
    float *first = NULL;
    for (int round = 0; round < 4; round++) {
        lw_array *x = ZEROS(LW_FLOAT32, PLACES);
        assert_ok(lw_scatter(x, 0, vector_of(LW_INT32, COUNT, indices),
                             vector_of(LW_FLOAT32, COUNT, values), COMBINING(sum)));
        if (!first) first = elements_of(x);
        assert_elements_at(x, first, PLACES * sizeof *first);
    }
    for (int i = 0; i < PLACES; i++) assert_float_equal(first[i], exact[i], exact[i] * 1e-5);
}

ARRAY_TEST(half_floats_are_rounded_once_for_each_element) {
    LW_AUTO(lw_operator) *sum = lw_operator_find("sum", LW_FLOAT16);
    lw_array *x = keep(lw_astype(FLOAT32S(1, 1), LW_FLOAT16));
    assert_ok(lw_scatter(x, 0, ZEROS(LW_INT32, 2049), keep(lw_int(1)), COMBINING(sum)));
    assert_elements(keep(lw_astype(x, LW_FLOAT32)), float, 2050, 1);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
