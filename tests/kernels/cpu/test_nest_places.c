// Gathers and scatters in a CPU's loops. Threads combine into bins of their own where the
// destination is small, and else atomically, if they are many.
#include "tests/kernels/cpu/tiers.h"

#include <math.h>
#include <string.h>

enum { COUNT = 120011 };

// Counted from either end.
static int64_t *random_indices(int64_t count, int64_t extent) {
    const uint32_t *words = random_words(count);
    int64_t *indices = scratch(count, sizeof *indices);
    for (int64_t i = 0; i < count; i++) indices[i] = words[i] / 2 % (2 * extent) - extent;
    return indices;
}

static int64_t place_of(int64_t index, int64_t extent) {
    return index < 0 ? index + extent : index;
}

// Gathers

// Along the middle axis.
static void check_take(lw_dtype dtype, lw_dtype index_dtype, int64_t outer, int64_t inner) {
    enum { EXTENT = 101 };
    int64_t count = COUNT / outer / inner, bytes = inner * lw_dtype_size(dtype);
    lw_array *x = random_array(dtype, SHAPE(outer, EXTENT, inner));
    const int64_t *indices = random_indices(count, EXTENT);

    const char *elements = elements_of(x);
    char *expected = scratch(outer * count, (size_t)bytes);
    for (int64_t i = 0; i < outer * count; i++) {
        int64_t from = i / count * EXTENT + place_of(indices[i % count], EXTENT);
        memcpy(expected + i * bytes, elements + from * bytes, (size_t)bytes);
    }

    lw_array *given = keep(lw_astype(vector_of(LW_INT64, count, indices), index_dtype));
    assert_elements_at(keep(lw_take(x, 1, given)), expected, (size_t)(outer * count * bytes));
}

TIER_TEST(elements_of_each_size_are_gathered_by_indices_of_each_size) {
    check_take(LW_UINT8, LW_INT64, 1, 1);
    check_take(LW_UINT16, LW_INT16, 1, 1);
    check_take(LW_UINT32, LW_INT32, 1, 1);
    check_take(LW_UINT64, LW_INT8, 1, 1);
    check_take(LW_COMPLEX128, LW_INT32, 1, 1);
}

TIER_TEST(columns_and_short_and_long_rows_are_gathered) {
    check_take(LW_UINT32, LW_INT64, 13, 1);
    check_take(LW_UINT32, LW_INT64, 1, 3);
    check_take(LW_UINT32, LW_INT64, 2, 301);
}

TIER_TEST(one_index_out_of_range_is_found_wherever_it_is) {
    lw_array *x = counting(SHAPE(10));
    for (int64_t wrong = 0; wrong < COUNT; wrong += COUNT / 2) {
        int64_t *indices = random_indices(COUNT, 10);
        indices[wrong] = wrong ? INT64_C(1) << 32 : -11;

        lw_array *total = formula("sum(x[y])", x, vector_of(LW_INT64, COUNT, indices));
        assert_error(lw_array_read(total, &(int64_t){0}, sizeof(int64_t)), LW_ERROR_INDEX, "range");
    }
}

// Scatters

// Into every `step`th element of an array, of the values that a mask chooses.
static void check_scatter(const char *op, int64_t extent, int64_t step) {
    int64_t room = (step < 0 ? -step : step) * extent + 2, first = step < 0 ? room - 2 : 1;
    lw_array *whole = random_array(LW_UINT32, SHAPE(room));
    lw_array *values = random_array(LW_UINT32, SHAPE(COUNT));
    const int64_t *indices = random_indices(COUNT, extent);

    const uint32_t *given = elements_of(values);
    uint32_t *expected = elements_of(whole);
    for (int64_t i = 0; i < COUNT; i++) {
        uint32_t *to = &expected[first + place_of(indices[i], extent) * step];
        if (given[i] % 4 == 0) continue;

        if (op && strcmp(op, "sum") == 0)
            *to += given[i];
        else if (!op || given[i] < *to)
            *to = given[i];
    }

    lw_scatter_options options = {sizeof options, LW_SCATTER_MASK | (op ? LW_SCATTER_COMBINE : 0),
                                  formula("x % 4 != 0", values, NULL),
                                  op ? keep_operator(op, LW_UINT32) : NULL};
    lw_array *part = keep(lw_slice(whole, 0, first, step < 0 ? 0 : room - 1, step));
    assert_ok(lw_scatter(part, 0, vector_of(LW_INT64, COUNT, indices), values, &options));
    assert_elements_at(whole, expected, (size_t)room * sizeof *expected);
}

TIER_TEST(bins_are_added_to_a_destination_of_any_step) {
    check_scatter("sum", 1, 1);
    check_scatter("sum", 100, 1);
    check_scatter("sum", 100, 3);
    check_scatter("sum", 100, -1);
    check_scatter("min", 300, -2);
}

TIER_TEST(a_destination_too_large_for_bins_loses_no_value) {
    check_scatter("sum", 90001, 1);
    check_scatter("min", 5000, -1);
}

TIER_TEST(of_several_values_for_one_place_the_last_wins) {
    check_scatter(NULL, 100, 1);
    check_scatter(NULL, 90001, -1);
}

TIER_TEST(rows_are_added_to_bins_that_are_rows) {
    enum { BINS = 17, WIDTH = 3, ROWS = COUNT / WIDTH };
    lw_array *totals = random_array(LW_UINT64, SHAPE(BINS, WIDTH));
    lw_array *values = random_array(LW_UINT64, SHAPE(ROWS, WIDTH));
    const int64_t *indices = random_indices(ROWS, BINS);

    const uint64_t *given = elements_of(values);
    uint64_t *expected = elements_of(totals);
    for (int i = 0; i < ROWS * WIDTH; i++)
        expected[place_of(indices[i / WIDTH], BINS) * WIDTH + i % WIDTH] += given[i];

    assert_ok(lw_scatter(
        totals, 0, vector_of(LW_INT64, ROWS, indices), values,
        LW_OPTIONS(lw_scatter_options, LW_SCATTER_COMBINE, .op = keep_operator("sum", LW_UINT64))));
    assert_elements_at(totals, expected, sizeof(uint64_t[BINS][WIDTH]));
}

TIER_TEST(a_histogram_drops_what_lies_outside_and_sums_its_weights_in_one_order) {
    enum { BINS = 32 };
    const float *points = random_fractions(COUNT), *weights = random_fractions(COUNT);
    int64_t counts[BINS] = {0};
    double exact[BINS] = {0};
    for (int i = 0; i < COUNT; i++) {
        if (points[i] > 0.5F) continue;

        int bin = points[i] == 0.5F ? BINS - 1 : (int)(points[i] * 2 * BINS);
        counts[bin]++;
        exact[bin] += weights[i];
    }

    lw_array *x = vector_of(LW_FLOAT32, COUNT, points), *y = vector_of(LW_FLOAT32, COUNT, weights);
    assert_elements_at(keep(lw_histogram(x, BINS, 0, 0.5, NULL)), counts, sizeof counts);

    const float *sums = agreed_elements(
        keep(lw_histogram(x, BINS, 0, 0.5, LW_OPTIONS(lw_histogram_options, .weights = y))));
    for (int i = 0; i < BINS; i++) assert_true(fabs(sums[i] - exact[i]) <= 1e-5 * exact[i]);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
