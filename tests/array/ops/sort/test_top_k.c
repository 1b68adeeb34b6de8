// Top-k and partitions, checked against the reference of the stable sort.
#include "tests/array/ops/sort/sort_reference.h"

#include <math.h>
#include <string.h>

static const lw_top_k_options unsorted = {sizeof unsorted, .unsorted = 1};

// The rank of each element of 2-d keys in its row.
static int64_t *ranks_in_rows(lw_array *keys, bool is_descending) {
    int64_t size = lw_array_size(keys), length = lw_array_shape(keys)[1];
    const int64_t *order = expected_indices(keys, is_descending ? &descending : NULL);

    int64_t *ranks = scratch(size, sizeof *ranks);
    for (int64_t i = 0; i < size; i++) ranks[i - i % length + order[i]] = i % length;
    return ranks;
}

// Appends the indices of a row whose ranks are from `low` up to `end`.
static int64_t *append_ranked(const int64_t *ranks, int64_t length, int64_t low, int64_t end,
                              int64_t *out) {
    for (int64_t i = 0; i < length; i++)
        if (ranks[i] >= low && ranks[i] < end) *out++ = i;
    return out;
}

static void assert_chosen(lw_array *keys, lw_array *elements, lw_array *indices,
                          const int64_t *expected, int64_t width) {
    int64_t rows = lw_array_shape(keys)[0], length = lw_array_shape(keys)[1];
    int64_t size = lw_dtype_size(lw_array_dtype(keys));
    assert_shape(indices, rows, width);
    assert_elements_at(indices, expected, (size_t)(rows * width) * sizeof *expected);

    const char *all = elements_of(keys);
    char *chosen = scratch(rows * width, (size_t)size);
    for (int64_t i = 0; i < rows * width; i++)
        memcpy(chosen + i * size, all + (i / width * length + expected[i]) * size, (size_t)size);
    assert_elements_at(elements, chosen, (size_t)(rows * width * size));
}

static void check_top_k(lw_array *keys, int64_t k, bool smallest) {
    int64_t rows = lw_array_shape(keys)[0], length = lw_array_shape(keys)[1];
    const int64_t *ranks = ranks_in_rows(keys, !smallest);
    int64_t *expected = scratch(rows * k, sizeof *expected), *next = expected;
    for (int64_t row = 0; row < rows; row++)
        next = append_ranked(ranks + row * length, length, 0, k, next);

    lw_array *elements, *indices;
    lw_top_k_options options = {sizeof options, .smallest = smallest, .unsorted = 1};
    assert_ok(lw_top_k(keys, 1, k, &options, &elements, &indices));
    assert_chosen(keys, keep(elements), keep(indices), expected, k);
}

static void check_partition(lw_array *keys, int64_t kth) {
    int64_t rows = lw_array_shape(keys)[0], length = lw_array_shape(keys)[1];
    const int64_t *ranks = ranks_in_rows(keys, false);
    int64_t *expected = scratch(rows * length, sizeof *expected), *next = expected;
    for (int64_t row = 0; row < rows; row++) {
        next = append_ranked(ranks + row * length, length, 0, kth, next);
        next = append_ranked(ranks + row * length, length, kth, kth + 1, next);
        next = append_ranked(ranks + row * length, length, kth + 1, length, next);
    }

    assert_chosen(keys, keep(lw_partition(keys, 1, 1, &kth)),
                  keep(lw_argpartition(keys, 1, 1, &kth)), expected, length);
}

static void check_selects(lw_array *keys) {
    int64_t length = lw_array_shape(keys)[1];
    check_partition(keys, length / 2);
    check_top_k(keys, length / 3 + 1, false);
}

ARRAY_TEST(rows_of_every_kind_of_length_are_selected_stably) {
    const int64_t shapes[][2] = {{3, 1}, {700, 5}, {40, 33}, {50, 65}, {3, 2500}, {2, 70001}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        lw_array *keys = random_elements(LW_FLOAT32, shapes[i][0], shapes[i][1]);
        check_selects(keys);
        check_partition(keys, 0);
        check_partition(keys, shapes[i][1] - 1);
        check_top_k(keys, shapes[i][1], true);
    }
}

ARRAY_TEST(keys_of_every_width_are_selected) {
    check_selects(random_elements(LW_INT8, 1, 70001));
    check_selects(random_elements(LW_FLOAT16, 20, 300));
    check_selects(random_elements(LW_UINT64, 1, 70001));
}

ARRAY_TEST(a_few_of_a_long_row_are_found_in_its_best_runs) {
    lw_array *keys = random_elements(LW_FLOAT32, 2, 70001);
    check_top_k(keys, 20, false);
    check_top_k(keys, 20, true);

    // The best are after the last whole run, and then all in the first.
    lw_array *rising = keep(lw_astype(counting(SHAPE(1, 140009)), LW_FLOAT32));
    check_top_k(rising, 30, false);
    check_top_k(rising, 30, true);
}

ARRAY_TEST(equal_keys_are_taken_by_their_index) {
    lw_array *keys = keep(lw_zeros(device, LW_FLOAT32, SHAPE(1, 140009)));
    check_selects(keys);
    check_top_k(keys, 7, false);
}

ARRAY_TEST(the_best_come_first_unless_they_may_stay_unsorted) {
    lw_array *x = FLOAT32S(2, -0.0F, NAN, 0, 5, 2), *elements, *indices;
    assert_ok(lw_top_k(x, 0, 3, NULL, &elements, &indices));
    assert_elements(keep(elements), float, NAN, 5, 2);
    assert_elements(keep(indices), int64_t, 2, 4, 0);

    assert_ok(lw_top_k(x, 0, 3, &unsorted, NULL, &indices));
    assert_elements(keep(indices), int64_t, 0, 2, 4);

    assert_ok(lw_top_k(x, 0, 3, LW_OPTIONS(lw_top_k_options, .smallest = 1), &elements, NULL));
    assert_elements(keep(elements), float, -0.0F, 0, 2);
}

ARRAY_TEST(quantiles_are_the_elements_of_their_ranks) {
    const int64_t lengths[] = {101, 70001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        int64_t last = lengths[i] - 1;
        lw_array *keys = random_elements(LW_UINT64, 2, lengths[i]);
        const int64_t *order = expected_indices(keys, NULL), *second = order + lengths[i];
        const uint64_t *all = elements_of(keys), *rest = all + lengths[i];

        assert_elements(formula("quantile(x, [0.25, 1], axis=1, method='lower')", keys, NULL),
                        uint64_t, all[order[last / 4]], rest[second[last / 4]], all[order[last]],
                        rest[second[last]]);
    }
}

ARRAY_TEST(bad_arguments_are_refused) {
    lw_array *x = FLOAT32S(1, 2, 3), *elements = x;
    assert_error(lw_top_k(x, 0, 4, NULL, &elements, NULL), LW_ERROR_ARGUMENT,
                 "k is 4, but must be from 0 to the 3 elements");
    assert_null(elements);
    assert_error(!lw_partition(x, 0, 1, &(int64_t){-4}), LW_ERROR_ARGUMENT,
                 "kth -4 is out of range");
    assert_error(!lw_argpartition(x, 0, 0, NULL), LW_ERROR_ARGUMENT, "kth is empty");

    lw_array *complex_numbers = keep(lw_astype(x, LW_COMPLEX64));
    assert_error(lw_top_k(complex_numbers, 0, 1, NULL, NULL, NULL), LW_ERROR_DTYPE, "has no order");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
