// A CPU writes results of 16 MiB or more past its caches, wherever they fill whole cache lines.
#include "tests/support/arrays.h"

enum { COUNT = (1 << 22) + 1001 };

static bool is_cpu(void) {
    if (property("gpu")) print_message("Only a CPU writes past its caches.\n");
    return !property("gpu");
}

ARRAY_TEST(a_large_result_is_written_at_any_offset_and_no_further) {
    if (!is_cpu()) skip();

    enum { ROOM = COUNT + 32 };
    uint32_t *words = random_words(COUNT);
    uint32_t *expected = scratch(ROOM, sizeof *expected);
    lw_array *x = vector_of(LW_UINT32, COUNT, words);
    lw_array *out = vector_of(LW_UINT32, ROOM, expected);

    for (int64_t offset = 16; offset > 0; offset /= 4) {
        LW_AUTO(lw_array) *squares = lw_multiply(x, x);
        assert_ok(lw_assign(keep(lw_slice(out, 0, offset, offset + COUNT, 1)), squares));

        for (int64_t i = 0; i < COUNT; i++) expected[offset + i] = words[i] * words[i];
        assert_elements_at(out, expected, ROOM * sizeof *expected);
    }
}

// The second row starts in the middle of a line.
ARRAY_TEST(large_rows_sort_stably) {
    if (!is_cpu()) skip();

    enum { LENGTH = COUNT / 2 + 1, ALL = 2 * LENGTH };
    uint32_t *keys = random_words(ALL);
    uint32_t *places = scratch(ALL, sizeof *places);
    for (uint32_t i = 0; i < ALL; i++) places[i] = i;

    lw_array *x = keep(lw_reshape(vector_of(LW_UINT32, ALL, keys), SHAPE(2, LENGTH)));
    lw_array *y = keep(lw_reshape(vector_of(LW_UINT32, ALL, places), SHAPE(2, LENGTH)));
    lw_array *sorted_x = NULL;
    lw_array *sorted_y = NULL;
    assert_ok(lw_sort_by_key(x, 1, y, NULL, &sorted_x, &sorted_y));

    const uint32_t *sorted = elements_of(keep(sorted_x));
    const uint32_t *from = elements_of(keep(sorted_y));
    for (uint32_t i = 0; i < ALL; i++) {
        assert_true(from[i] / LENGTH == i / LENGTH && sorted[i] == keys[from[i]]);
        if (i % LENGTH == 0) continue;

        assert_true(sorted[i - 1] == sorted[i] ? from[i - 1] < from[i] : sorted[i - 1] < sorted[i]);
    }
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
