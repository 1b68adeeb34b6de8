#include "tests/array/ops/indexing/shorthand.h"

#include <math.h>

#define WEIGHTED(by)                                                                               \
    LW_OPTIONS(lw_histogram_options, .flags = LW_HISTOGRAM_WEIGHTS, .weights = (by))

ARRAY_TEST(bincount_fits_its_bins_or_drops_what_has_none) {
    lw_array *x = INT32S(1, 3, 1, 0);
    const lw_histogram_options *five = LW_OPTIONS(lw_histogram_options, .minimum_bins = 5);
    assert_elements(keep(lw_bincount(x, LW_FIT, NULL)), int64_t, 1, 2, 0, 1);
    assert_elements(keep(lw_bincount(x, LW_FIT, five)), int64_t, 1, 2, 0, 1, 0);
    assert_elements(keep(lw_bincount(x, 2, NULL)), int64_t, 1, 2);
    assert_shape(keep(lw_bincount(ZEROS(LW_INT32, 0), LW_FIT, NULL)), 0);
}

ARRAY_TEST(a_huge_number_does_not_wrap_into_a_bin) {
    lw_array *x = VECTOR(LW_UINT64, uint64_t, 1, (1ULL << 32) + 1, UINT64_MAX);
    assert_elements(keep(lw_bincount(x, 2, WEIGHTED(FLOAT32S(0.5f, 2, 4)))), float, 0, 0.5f);
}

ARRAY_TEST(a_negative_bin_is_reported) {
    lw_array *counts = keep(lw_bincount(INT32S(1, -1), 2, NULL));
    assert_error(is_unreadable(counts), LW_ERROR_INDEX, "negative");
    assert_error(!lw_bincount(INT32S(1, -1), LW_FIT, NULL), LW_ERROR_INDEX, "negative");
}

ARRAY_TEST(the_last_edge_is_inside_and_nan_is_dropped) {
    lw_array *x = FLOAT32S(0, 1, 2, 2.5f, -0.5f, NAN, INFINITY);
    assert_elements(keep(lw_histogram(x, 2, 0, 2, NULL)), int64_t, 1, 2);
    assert_elements(keep(lw_histogram(x, 2, 1, 1, NULL)), int64_t, 0, 1);
    assert_elements(keep(lw_histogram_by_edges(x, FLOAT32S(0, 2, 2.5f), NULL)), int64_t, 2, 2);
}

// Counts each edge and its two neighbours, of which each bin has three.
static void check_edges(int64_t count, double low, double high) {
    float *edges = elements_of(keep(lw_histogram_edges(FLOAT32S(0), count, low, high)));
    float *elements = scratch(3 * (count + 1), sizeof *elements);
    for (int64_t i = 0; i <= count; i++) {
        elements[3 * i] = nextafterf(edges[i], -INFINITY);
        elements[3 * i + 1] = edges[i];
        elements[3 * i + 2] = nextafterf(edges[i], INFINITY);
    }

    lw_array *x = vector_of(LW_FLOAT32, 3 * (count + 1), elements);
    int64_t *counts = elements_of(keep(lw_histogram(x, count, low, high, NULL)));
    for (int64_t i = 0; i < count; i++) assert_int_equal(counts[i], i == count - 1 ? 4 : 3);
}

ARRAY_TEST(elements_beside_an_edge_land_on_their_own_side) {
    assert_elements(keep(lw_histogram_edges(FLOAT32S(0), 3, 0, 0.3)), float, 0, 0.1f, 0.2f, 0.3f);
    check_edges(256, 0, 1);
    check_edges(1000, -3.3, 7.1);
    check_edges(77, 1000, 1001);
    check_edges(1000, 1000, 1001);
    check_edges(10, -3e38, 3e38);
    check_edges(10, 0, 1e-40);
}

ARRAY_TEST(counting_is_one_pass_with_no_temporary) {
    enum { COUNT = 1 << 20 };
    lw_array *x = formula("x * x", keep(lw_astype(counting(SHAPE(COUNT)), LW_FLOAT32)), NULL);
    int64_t before = counter("allocated_bytes");
    assert_elements(keep(lw_histogram(x, 2, 0, 200, NULL)), int64_t, 10, 5);
    assert_true(counter("allocated_bytes") - before < COUNT / 4);
}

ARRAY_TEST(weights_are_summed_in_their_own_type) {
    lw_array *x = FLOAT32S(0.5f, 1.5f, 0.25f, 9);
    lw_histogram_options options = *WEIGHTED(FLOAT32S(0.5f, 2, 4, NAN));
    assert_elements(keep(lw_histogram(x, 3, 0, 3, &options)), float, 4.5f, 2, 0);
    options.flags |= LW_HISTOGRAM_UNORDERED;
    assert_elements(keep(lw_histogram(x, 3, 0, 3, &options)), float, 4.5f, 2, 0);
    assert_elements(keep(lw_histogram(x, 3, 0, 3, WEIGHTED(INT32S(-3)))), int64_t, -6, -3, 0);
}

ARRAY_TEST(weights_and_edges_that_are_set_are_used) {
    lw_array *x = INT32S(0, 1, 1);
    const lw_histogram_options *options =
        LW_OPTIONS(lw_histogram_options, .weights = FLOAT32S(1, 2, 4));
    assert_elements(keep(lw_bincount(x, 2, options)), float, 1, 6);

    lw_bins bins = {.edges = INT32S(0, 1, 2)};
    assert_elements(keep(lw_histogramdd(1, &x, &bins, options)), float, 1, 6);
    bins.count = 5;
    assert_error(!lw_histogramdd(1, &x, &bins, NULL), LW_ERROR_ARGUMENT, "both edges and a count");
}

ARRAY_TEST(edges_are_computed_in_the_type_of_the_range) {
    lw_array *x = FLOAT32S(0, 0.9f, 1);
    lw_array *counts;
    lw_array *edges;
    assert_ok(lw_histogram_with_edges(x, 10, NULL, NULL, &counts, &edges));
    assert_elements(keep(counts), int64_t, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1);
    assert_true(((float *)elements_of(keep(edges)))[9] == 9 * 0.1f);

    lw_array *range[] = {keep(lw_float(0)), keep(lw_float(1))};
    assert_ok(lw_histogram_with_edges(x, 10, range, NULL, &counts, &edges));
    assert_elements(keep(counts), int64_t, 1, 0, 0, 0, 0, 0, 0, 0, 0, 2);
    assert_true(((float *)elements_of(keep(edges)))[9] == 0.9f);
}

ARRAY_TEST(edges_that_decrease_are_reported) {
    lw_array *counts = keep(lw_histogram_by_edges(FLOAT32S(1, 2), FLOAT32S(0, 3, 2), NULL));
    assert_error(is_unreadable(counts), LW_ERROR_INDEX, "edges");
}

ARRAY_TEST(a_point_is_counted_if_all_its_coordinates_have_bins) {
    lw_array *coordinates[] = {FLOAT32S(0, 1.5f, 1.5f, 9, 0), FLOAT32S(0, 5, 10, 5, 11)};
    lw_bins bins[] = {{2, 0, 2}, {LW_BY_EDGES, .edges = FLOAT32S(0, 1, 2, 10)}};
    lw_array *counts = keep(lw_histogramdd(2, coordinates, bins, NULL));
    assert_shape(counts, 2, 3);
    assert_elements(counts, int64_t, 1, 0, 0, 0, 0, 2);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
