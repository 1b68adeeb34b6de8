// Arrays whose elements cannot be counted in 31 or 32 bits.
#include "tests/support/arrays.h"

static const int64_t two_31 = (int64_t)1 << 31;
static const int64_t two_32 = (int64_t)1 << 32;

static void need_room(int64_t bytes) {
    bool has_tiny_tiles = property("gpu") && !is_real_gpu();
    if (has_tiny_tiles || property("max_buffer_bytes") < bytes ||
        property("memory_bytes") < 3 * bytes)
        skip();
}

static void need_large_gpu(void) {
    if (!is_real_gpu()) skip();
    need_room(2 * two_32);
}

// Zeros, but for ones at the given places.
static lw_array *ones_at(int64_t length, int32_t count, const int64_t *places) {
    lw_array *x = keep(lw_zeros(device, LW_UINT8, 1, &length));
    for (int32_t i = 0; i < count; i++)
        assert_ok(lw_array_write(keep(lw_index(x, 0, places[i])), &(uint8_t){1}, 1));
    return x;
}

ARRAY_TEST(argmax_finds_an_element_beyond_31_bits) {
    need_room(two_31 + 8);
    lw_array *x = ones_at(two_31 + 8, LIST(int64_t, two_31 + 5));
    assert_elements(keep(lw_argmax(x, ALL_AXES, NULL)), int64_t, 2147483653);
}

// Element i is i modulo 251, so a position that wraps at 32 bits gives another.
static lw_array *residues(int64_t length) {
    lw_array *x = keep(
        lw_astype(formula("x % 251", keep(lw_iota(device, LW_INT64, length)), NULL), LW_UINT8));
    assert_ok(lw_evaluate(ARRAYS(x)));
    return x;
}

static int64_t sum_of_residues(int64_t count) {
    int64_t rest = count % 251;
    return count / 251 * (250 * 251 / 2) + rest * (rest - 1) / 2;
}

static lw_array *tail_of(lw_array *stored, int64_t count) {
    assert_ok(lw_evaluate(ARRAYS(stored)));
    return keep(lw_slice(stored, 0, -count, INT64_MAX, 1));
}

ARRAY_TEST(a_map_and_a_reduce_reach_beyond_32_bits) {
    need_large_gpu();
    int64_t length = two_32 + 1001;
    lw_array *x = residues(length);

    assert_elements(tail_of(formula("x + 1", x, NULL), 2), uint8_t,
                    (uint8_t)((length - 2) % 251 + 1), (uint8_t)((length - 1) % 251 + 1));
    assert_elements(keep(lw_sum(x, ALL_AXES, NULL)), uint64_t, (uint64_t)sum_of_residues(length));
}

ARRAY_TEST(a_scan_reaches_beyond_32_bits) {
    need_large_gpu();
    int64_t length = two_32 + 1001;
    lw_array *x = residues(length);

    // The exact totals are scanned, and only their residues are stored.
    lw_array *totals = keep(lw_astype(formula("cumsum(x) % 241", x, NULL), LW_UINT8));
    assert_ok(lw_evaluate(ARRAYS(totals)));
    const int64_t places[] = {0, two_31 - 1, two_31, two_32 - 1, two_32, length - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_elements(keep(lw_index(totals, 0, places[i])), uint8_t,
                        (uint8_t)(sum_of_residues(places[i] + 1) % 241));
}

ARRAY_TEST(a_filter_keeps_more_elements_than_32_bits_count) {
    need_large_gpu();
    int64_t length = 251 * (two_32 / 250 + 7);
    lw_array *x = residues(length);

    lw_array *kept = keep(lw_filter(x, 0, formula("x != 0", x, NULL), LW_FIT, NULL));
    assert_shape(kept, length / 251 * 250);
    assert_elements(tail_of(kept, 3), uint8_t, 248, 249, 250);

    lw_array *numbers = keep(lw_iota(device, LW_INT64, length / 251 * 250));
    assert_elements(formula("sum(x != y % 250 + 1)", kept, numbers), int64_t, 0);
}

ARRAY_TEST(places_reach_beyond_32_bits) {
    need_large_gpu();
    int64_t length = two_32 + 9;
    lw_array *x = ones_at(length, LIST(int64_t, 3, two_31, two_32 + 4));

    lw_array *found = keep(
        lw_filter(keep(lw_iota(device, LW_INT64, length)), 0, formula("x != 0", x, NULL), 4, NULL));
    assert_elements(found, int64_t, 3, two_31, two_32 + 4, 0);
    assert_elements(keep(lw_take(x, 0, found)), uint8_t, 1, 1, 1, 0);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
