// One test of each snippet and structure behind the routines, on every kind of device.
#include "tests/array/ops/numbers.h"

enum { LONG_ROW = 70001 };

static double variance_of(const float *elements, int64_t count, int64_t stride) {
    double mean = 0;
    double squares = 0;
    for (int64_t i = 0; i < count; i++) mean += elements[i * stride];
    mean /= (double)count;

    for (int64_t i = 0; i < count; i++) squares += pow(elements[i * stride] - mean, 2);
    return squares / (double)count;
}

static float *floats_around(float middle, int64_t count) {
    const uint32_t *words = random_words(count);
    float *elements = scratch(count, sizeof *elements);
    for (int64_t i = 0; i < count; i++) elements[i] = middle + (float)(words[i] >> 24) / 128;
    return elements;
}

ARRAY_TEST(a_large_mean_does_not_drown_a_small_spread) {
    const float middles[] = {0, 1e3F, -1e7F};
    for (size_t i = 0; i < COUNT_OF(middles); i++) {
        const float *elements = floats_around(middles[i], LONG_ROW);
        lw_array *variance =
            keep(lw_var(vector_of(LW_FLOAT32, LONG_ROW, elements), ALL_AXES, 0, NULL));
        assert_near(first_float(variance), variance_of(elements, LONG_ROW, 1), 2e-6);
    }
}

ARRAY_TEST(an_outlier_at_the_start_costs_no_precision) {
    float *elements = floats_around(0, LONG_ROW);
    elements[0] = 3000;

    lw_array *variance = keep(lw_var(vector_of(LW_FLOAT32, LONG_ROW, elements), ALL_AXES, 0, NULL));
    assert_near(first_float(variance), variance_of(elements, LONG_ROW, 1), 5e-6);
}

ARRAY_TEST(equal_elements_have_no_variance_however_large) {
    float *elements = scratch(LONG_ROW, sizeof *elements);
    for (int i = 0; i < LONG_ROW; i++) elements[i] = 3e38F;

    lw_array *x = vector_of(LW_FLOAT32, LONG_ROW, elements);
    assert_elements(keep(lw_var(x, ALL_AXES, 0, NULL)), float, 0);
}

ARRAY_TEST(columns_have_their_own_variances) {
    enum { ROWS = 301, COLUMNS = 37, SIZE = ROWS * COLUMNS };
    const float *elements = floats_around(1e5F, SIZE);
    lw_array *x = keep(lw_from_host(device, LW_FLOAT32, SHAPE(ROWS, COLUMNS), elements));

    const float *variances = elements_of(keep(lw_var(x, AXES(0), 0, NULL)));
    for (int i = 0; i < COLUMNS; i++)
        assert_near(variances[i], variance_of(elements + i, ROWS, COLUMNS), 2e-6);
}

static int64_t index_of_greatest(const float *elements) {
    lw_array *x = vector_of(LW_FLOAT32, LONG_ROW, elements);
    return *(const int64_t *)elements_of(keep(lw_argmax(x, ALL_AXES, NULL)));
}

ARRAY_TEST(the_first_of_equal_extremes_wins_across_tiles) {
    float *elements = scratch(LONG_ROW, sizeof *elements);
    for (int i = 0; i < LONG_ROW; i++) elements[i] = -INFINITY;
    assert_int_equal(index_of_greatest(elements), 0);

    const int places[] = {LONG_ROW - 1, 65536, 4097, 4095, 255, 17, 3};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        elements[places[i]] = i % 2 ? -0.0F : 0.0F;
        assert_int_equal(index_of_greatest(elements), places[i]);
    }
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        elements[places[i] - 1] = i % 2 ? -NAN : NAN;
        elements[0] = INFINITY;
        assert_int_equal(index_of_greatest(elements), places[i] - 1);
    }
}

ARRAY_TEST(several_axes_count_in_c_order) {
    lw_array *x = keep(lw_reshape(INT32S(5, 4, 9, 9, 7, 1, 3, 1, 9, 0, 8, 0), SHAPE(2, 2, 3)));
    lw_array *element;
    lw_array *index;
    assert_ok(lw_min_and_index(x, AXES(2, 0), NULL, &element, &index));
    assert_ok(lw_evaluate(ARRAYS(keep(element), keep(index))));

    assert_elements(element, int32_t, 1, 0);
    assert_elements(index, int64_t, 4, 3);
}

ARRAY_TEST(elements_repeat_by_their_counts) {
    enum { LENGTH = 1500, MOST = 4 };
    const uint32_t *words = random_words(LENGTH);
    int32_t *counts = scratch(LENGTH, sizeof *counts);
    int32_t *expected = scratch(LENGTH, MOST * sizeof *expected);
    size_t total = 0;
    for (int32_t i = 0; i < LENGTH; i++) {
        counts[i] = (int32_t)(words[i] >> 8) % MOST;
        for (int32_t copy = 0; copy < counts[i]; copy++) expected[total++] = i;
    }

    lw_array *repeats = vector_of(LW_INT32, LENGTH, counts);
    assert_elements_at(keep(lw_repeat(counting(SHAPE(LENGTH)), 0, repeats, LW_FIT, NULL)), expected,
                       total * sizeof *expected);
}

ARRAY_TEST(several_axes_roll_at_once) {
    lw_array *rolled = keep(lw_roll(counting(SHAPE(3, 2, 2)), AXES(0, -1), (int64_t[]){-4, 1}));
    assert_elements(rolled, int32_t, 5, 4, 7, 6, 9, 8, 11, 10, 1, 0, 3, 2);
}

ARRAY_TEST(float_ranges_round_each_element_once) {
    lw_array *tenths = keep(lw_arange(device, LW_FLOAT32, FLOAT(1), FLOAT(1.55), FLOAT(0.1)));
    assert_elements(tenths, float, 1, 1.1F, 1.2F, 1.3F, 1.4F, 1.5F);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
