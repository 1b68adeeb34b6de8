// Stores that go past the caches, a whole line at a time, wherever their rows start and end.
// test_past_cache.c has them at their real size.
#include "tests/kernels/cpu/tiers.h"

#include <string.h>

// So many elements get a kernel that sends its lines straight: see kernels/cpu/device/straight.h.
enum { ROWS = 21, PITCH = 1111, WIDTH = 901, ROOM = ROWS * PITCH };

static lw_array *columns_from(lw_array *x, int64_t first) {
    return keep(lw_slice(x, 1, first, first + WIDTH, 1));
}

// Gives the elements of `room`, with `rows` in its columns from `first` on.
static char *with_rows(lw_array *room, int64_t first, const void *rows) {
    int64_t size = lw_dtype_size(lw_array_dtype(room));
    char *elements = elements_of(room);
    for (int64_t row = 0; row < ROWS; row++)
        memcpy(elements + (row * PITCH + first) * size, (const char *)rows + row * WIDTH * size,
               (size_t)(WIDTH * size));
    return elements;
}

TIER_TEST(even_these_small_results_go_past_the_caches) {
    lw_array *x = random_array(LW_UINT8, SHAPE(ROWS, PITCH));
    assert_true(plan_has(keep(lw_negative(columns_from(x, 1))), "past the caches"));
}

TIER_TEST(rows_of_each_element_size_are_written_at_odd_offsets_and_no_further) {
    static const lw_dtype dtypes[] = {LW_UINT8, LW_UINT16, LW_UINT32, LW_UINT64, LW_COMPLEX128};
    for (size_t k = 0; k < COUNT_OF(dtypes); k++) {
        for (int64_t first = 0; first < 200; first = 3 * first + 1) {
            lw_array *x = random_array(dtypes[k], SHAPE(ROWS, WIDTH));
            lw_array *room = random_array(dtypes[k], SHAPE(ROWS, PITCH));
            const char *expected = with_rows(room, first, elements_of(x));

            assert_ok(lw_assign(columns_from(room, first), x));
            assert_elements_at(room, expected, ROOM * (size_t)lw_dtype_size(dtypes[k]));
        }
    }
}

TIER_TEST(two_results_of_one_pass_start_at_different_places_in_a_line) {
    lw_array *x = random_array(LW_UINT8, SHAPE(ROWS, WIDTH));
    lw_array *narrow = random_array(LW_UINT8, SHAPE(ROWS, PITCH));
    lw_array *wide = random_array(LW_UINT64, SHAPE(ROWS, PITCH));

    const uint8_t *bytes = elements_of(x);
    uint64_t *widened = scratch((int64_t)ROWS * WIDTH, sizeof *widened);
    for (int i = 0; i < ROWS * WIDTH; i++) widened[i] = bytes[i];
    const char *expected[] = {with_rows(narrow, 37, bytes), with_rows(wide, 3, widened)};

    assert_ok(lw_assign_all(ARRAYS(columns_from(narrow, 37), columns_from(wide, 3)),
                            (lw_array *[]){x, x}));
    assert_elements_at(narrow, expected[0], ROOM);
    assert_elements_at(wide, expected[1], ROOM * sizeof *widened);
}

TIER_TEST(running_sums_are_written_at_an_odd_offset) {
    lw_array *x = random_array(LW_UINT64, SHAPE(ROWS, WIDTH));
    lw_array *room = random_array(LW_UINT64, SHAPE(ROWS, PITCH));

    uint64_t *sums = elements_of(x);
    for (int i = 0; i < ROWS * WIDTH; i++) sums[i] += i % WIDTH ? sums[i - 1] : 0;
    const char *expected = with_rows(room, 5, sums);

    LW_AUTO(lw_array) *running = lw_cumulative_sum(x, 1, NULL);
    assert_ok(lw_assign(columns_from(room, 5), running));
    assert_elements_at(room, expected, ROOM * sizeof *sums);
}

// The rows start at every offset in a cache line, and a column is longer than one piece.
TIER_TEST(so_are_the_running_sums_of_columns) {
    lw_array *x = random_array(LW_UINT32, SHAPE(ROWS, WIDTH));
    uint32_t *sums = elements_of(x);
    for (int i = WIDTH; i < ROWS * WIDTH; i++) sums[i] += sums[i - WIDTH];

    LW_AUTO(lw_operator) *sum = lw_operator_find("sum", LW_UINT32);
    lw_array *running = keep(lw_scan(sum, x, 0, NULL));
    assert_true(plan_has(running, "direct loops") && plan_has(running, "past the caches"));
    assert_elements_at(running, sums, sizeof(uint32_t[ROWS][WIDTH]));

    lw_array *room = random_array(LW_UINT32, SHAPE(ROWS, PITCH));
    const char *expected = with_rows(room, 5, sums);
    assert_ok(lw_assign(columns_from(room, 5), keep(lw_scan(sum, x, 0, NULL))));
    assert_elements_at(room, expected, ROOM * sizeof *sums);
}

// Each eighth row starts on a line, and the last segment of every row ends within a piece.
TIER_TEST(running_sums_of_long_rows_are_written_wherever_those_start) {
    enum { LENGTH = 2050, COUNT = ROWS * LENGTH };
    lw_array *x = random_array(LW_UINT32, SHAPE(ROWS, LENGTH));

    uint32_t *sums = elements_of(x);
    for (int i = 0; i < COUNT; i++) sums[i] += i % LENGTH ? sums[i - 1] : 0;
    LW_AUTO(lw_operator) *sum = lw_operator_find("sum", LW_UINT32);
    assert_elements_at(keep(lw_scan(sum, x, 1, NULL)), sums, COUNT * sizeof *sums);
}

int main(void) {
    add_settings("LANEWISE_CPU_TUNING", "cached_bytes=1024");

    return run_all_tests(NULL, NULL);
}
