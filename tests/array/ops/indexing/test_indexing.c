// Each way in which indexing, sets and histograms use a device, over many tiles.
#include "tests/array/ops/indexing/shorthand.h"

enum { COUNT = 20011, PLACES = 97 };

ARRAY_TEST(a_take_fuses_with_the_work_on_its_indices_and_its_result) {
    int32_t *indices = random_indices(COUNT, PLACES);
    int32_t *expected = scratch(COUNT, sizeof *expected);
    for (int i = 0; i < COUNT; i++) expected[i] = -((PLACES - indices[i]) % PLACES);

    lw_array *from_end = keep(lw_negative(vector_of(LW_INT32, COUNT, indices)));
    lw_array *x = counting(SHAPE(PLACES));
    int64_t before = counter("launches");
    lw_array *taken = keep(lw_negative(keep(lw_take(x, 0, from_end))));
    assert_elements_at(taken, expected, COUNT * sizeof *expected);
    assert_int_equal(counter("launches") - before, 1);
}

ARRAY_TEST(the_last_of_many_values_for_an_element_wins) {
    int32_t *indices = random_indices(COUNT, PLACES - 1);
    int32_t expected[PLACES] = {[PLACES - 1] = PLACES - 1};
    for (int i = 0; i < COUNT; i++) expected[indices[i]] = i;

    lw_array *x = counting(SHAPE(PLACES));
    assert_ok(lw_scatter(x, 0, vector_of(LW_INT32, COUNT, indices), counting(SHAPE(COUNT)), NULL));
    assert_elements_at(x, expected, sizeof expected);
}

ARRAY_TEST(an_operator_that_does_not_commute_sees_the_values_in_order) {
    int32_t *indices = random_indices(COUNT, PLACES);
    affine *values = (affine *)random_words(2 * COUNT);
    affine *expected = (affine *)random_words(2 * PLACES);
    lw_array *x = vector_of(affine_dtype(), PLACES, expected);
    for (int i = 0; i < COUNT; i++) expected[indices[i]] = compose(expected[indices[i]], values[i]);

    assert_ok(lw_scatter(x, 0, vector_of(LW_INT32, COUNT, indices),
                         vector_of(affine_dtype(), COUNT, values), COMBINING(affine_operator())));
    assert_elements_at(x, expected, PLACES * sizeof *expected);
}

ARRAY_TEST(a_partition_keeps_the_order_of_both_parts) {
    int32_t *choices = random_indices(COUNT, 3);
    uint8_t *mask = scratch(COUNT, 1);
    int32_t *expected = scratch(COUNT, sizeof *expected);
    int64_t kept = 0;
    for (int i = 0; i < COUNT; i++)
        if ((mask[i] = choices[i] == 0)) expected[kept++] = i;
    for (int64_t i = 0, next = kept; i < COUNT; i++)
        if (!mask[i]) expected[next++] = (int32_t)i;

    lw_array *count;
    lw_array *parted = keep(
        lw_partition_by_mask(counting(SHAPE(COUNT)), 0, vector_of(LW_BOOL, COUNT, mask), &count));
    assert_elements(keep(count), int64_t, kept);
    assert_elements_at(parted, expected, COUNT * sizeof *expected);
}

ARRAY_TEST(a_histogram_counts_elements_on_edges_and_between_them) {
    int32_t *quarters = random_indices(COUNT, 4 * PLACES + 9);
    float *elements = scratch(COUNT, sizeof *elements);
    int64_t expected[PLACES] = {0};
    for (int i = 0; i < COUNT; i++) {
        elements[i] = (float)quarters[i] / 4;
        if (elements[i] <= PLACES) expected[elements[i] == PLACES ? PLACES - 1 : quarters[i] / 4]++;
    }

    lw_array *x = vector_of(LW_FLOAT32, COUNT, elements);
    assert_elements_at(keep(lw_histogram(x, PLACES, 0, PLACES, NULL)), expected, sizeof expected);
}

ARRAY_TEST(a_search_finds_each_element_of_a_sorted_array) {
    lw_array *x = counting(SHAPE(COUNT));
    int64_t *expected = scratch(COUNT, sizeof *expected);
    for (int i = 0; i < COUNT; i++) expected[i] = i;

    assert_elements_at(keep(lw_searchsorted(x, x, NULL)), expected, COUNT * sizeof *expected);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
