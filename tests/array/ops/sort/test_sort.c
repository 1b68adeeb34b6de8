// Sorts at lengths around every boundary between methods, tiles and blocks.
#include "tests/array/ops/sort/sort_reference.h"

#include <stdlib.h>

// A CPU's sort keeps its sizes in tiny loop nests.
static bool has_tiny_sorts(void) {
    return property("gpu") && has_tiny_tiles();
}

// More than two of any tile.
static int64_t long_row(void) {
    return has_tiny_sorts() ? 333 : 70001;
}

static void check_all_forms(int64_t rows, int64_t length) {
    lw_array *keys = random_elements(LW_UINT32, rows, length);
    check_sort(keys, NULL);
    check_sort_by_key(keys, random_elements(LW_FLOAT32, rows, length), &descending);
    check_argsort(random_elements(LW_FLOAT32, rows, length), length % 2 ? &descending : NULL);
    release_kept(NULL);
}

ARRAY_TEST(every_short_length_sorts) {
    for (int64_t length = 1; length <= 130; length++) check_all_forms(1, length);
}

ARRAY_TEST(lengths_around_whole_tiles_sort) {
    const int64_t tiles[] = {256, 4096, 6144, 7168, 12288, 14336, 16384, 32768};
    for (size_t i = 0; i < (has_tiny_sorts() ? 1 : COUNT_OF(tiles)); i++)
        for (int64_t length = tiles[i] - 1; length <= tiles[i] + 1; length++)
            check_all_forms(1, length);
}

ARRAY_TEST(a_row_of_many_tiles_sorts) {
    check_all_forms(1, is_real_gpu() ? 5000011 : has_tiny_sorts() ? 20011 : 400009);
}

ARRAY_TEST(rows_stay_apart) {
    const int64_t lengths[] = {1, 2, 3, 6, 7, 13, 20, 21, 32, 40, 41, 64, 65, 100, 1000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        check_all_forms((has_tiny_sorts() ? 1000 : 40000) / lengths[i] + 2, lengths[i]);
    check_all_forms(3, long_row());
}

static int64_t launches_to_sort(int64_t rows, int64_t length) {
    lw_array *keys = random_elements(LW_UINT32, rows, length);
    int64_t before = counter("launches");
    keep(lw_sort(keys, -1, NULL));
    return counter("launches") - before;
}

ARRAY_TEST(more_rows_take_no_more_launches) {
    assert_int_equal(launches_to_sort(5000, 2), 1);
    assert_int_equal(launches_to_sort(5000, 32), 1);
    assert_int_equal(launches_to_sort(7, long_row()), launches_to_sort(1, long_row()));
}

ARRAY_TEST(equal_and_ordered_keys_sort) {
    uint32_t *elements = scratch(long_row(), sizeof *elements);
    const uint32_t steps[] = {0, 1, UINT32_MAX, 1 << 24};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        for (int64_t k = 0; k < long_row(); k++) elements[k] = UINT32_MAX + (uint32_t)k * steps[i];
        lw_array *keys = keep(lw_from_host(device, LW_UINT32, SHAPE(1, long_row()), elements));
        check_sort_by_key(keys, random_elements(LW_UINT32, 1, long_row()), NULL);
    }
}

// Nearly all keys share their leading bits, at several scales, so the host sorts in several rounds
// and one of its buckets outgrows the cache.
ARRAY_TEST(clustered_keys_sort) {
    const int64_t lengths[] = {700, has_tiny_sorts() ? 1500 : 300007};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        uint64_t *elements = scratch(lengths[i], sizeof *elements);
        const uint32_t *words = random_words(lengths[i]);
        for (int64_t k = 0; k < lengths[i]; k++)
            elements[k] = (uint64_t)(words[k] >> 14) << (k % 50 == 0 ? 46 : k % 3 == 0 ? 20 : 0);

        lw_array *keys = keep(lw_from_host(device, LW_UINT64, SHAPE(1, lengths[i]), elements));
        check_sort(keys, &descending);
        check_argsort(keys, NULL);
    }
}

ARRAY_TEST(only_the_given_bits_decide) {
    const int32_t ranges[][2] = {{0, 1}, {3, 8}, {5, 9}, {7, 20}, {13, 0}, {31, 1}, {0, 32}};
    const int64_t lengths[] = {5, has_tiny_sorts() ? 17 : 300, long_row()};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        lw_sort_options options = {sizeof options, i % 2 == 1, ranges[i][0], ranges[i][1]};
        for (size_t k = 0; k < COUNT_OF(lengths); k++) {
            lw_array *keys = random_elements(LW_UINT32, 2, lengths[k]);
            check_sort_by_key(keys, random_elements(LW_UINT32, 2, lengths[k]), &options);
        }
    }
}

ARRAY_TEST(keys_and_values_of_unequal_sizes_sort) {
    check_sort_by_key(random_elements(LW_INT64, 2, long_row()),
                      random_elements(LW_UINT8, 2, long_row()), NULL);
    check_sort_by_key(random_elements(LW_INT8, 2, long_row()),
                      random_elements(LW_INT64, 2, long_row()), &descending);
}

// The bytes 255 down to 0, over and over.
ARRAY_TEST(a_row_may_have_more_elements_than_32_bits_count) {
    if (!is_real_gpu() || property("max_buffer_bytes") < (int64_t)8 << 30) {
        print_message("This takes a GPU with much memory.\n");
        skip();
    }

    uint8_t bytes[256];
    for (int i = 0; i < 256; i++) bytes[i] = (uint8_t)(255 - i);
    int64_t repeats = (1 << 24) + 70000;
    lw_array *table = keep(lw_broadcast_to(vector_of(LW_UINT8, 256, bytes), SHAPE(repeats, 256)));
    lw_array *sorted = keep(lw_sort(keep(lw_reshape(table, SHAPE(-1))), 0, &descending));

    lw_array *runs = keep(lw_reshape(sorted, SHAPE(256, repeats)));
    assert_elements_at(keep(lw_min(runs, AXES(1), NULL)), bytes, sizeof bytes);
    assert_elements_at(keep(lw_max(runs, AXES(1), NULL)), bytes, sizeof bytes);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
