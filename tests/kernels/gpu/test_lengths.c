// Flat maps, reduces and scans against plain loops, at lengths around every boundary: packs, warps,
// tiles, chunks and the levels of a chain's tree are all powers of two.
#include "tests/support/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Enough for three levels of a chain of the largest tiles, or for a split.
static int64_t longest(void) {
    return (int64_t)1 << (is_real_gpu() ? 26 : has_tiny_tiles() ? 14 : 20);
}

// Every length up to 70; then each power of two and the middle after it, and their neighbours.
static int64_t next_length(int64_t length) {
    if (length < 70) return length + 1;

    int64_t half = (int64_t)1 << (62 - __builtin_clzll((uint64_t)length));
    return length % half == 1 || length == 70 ? length - length % half + half - 1 : length + 1;
}

#define EACH_LENGTH(n) for (int64_t n = 1; n <= longest() + 1; n = next_length(n))

static const lw_reduce_options wrapping_reduce = {sizeof wrapping_reduce, .dtype = LW_UINT32};
static const lw_scan_options wrapping_scan = {sizeof wrapping_scan, .dtype = LW_UINT32};

ARRAY_TEST(a_map_writes_its_elements_and_no_others) {
    int64_t count = longest() / 16 + 2;
    uint32_t *words = random_words(count);
    uint32_t *expected = scratch(count, sizeof *expected);
    lw_array *x = vector_of(LW_UINT32, count, words);
    lw_array *out = vector_of(LW_UINT32, count, expected);

    for (int64_t n = 1; n < count; n = next_length(n)) {
        LW_AUTO(lw_array) *part = lw_slice(x, 0, 0, n, 1);
        LW_AUTO(lw_array) *squares = lw_multiply(part, part);
        LW_AUTO(lw_array) *region = lw_slice(out, 0, 0, n, 1);
        assert_ok(lw_assign(region, squares));

        for (int64_t i = 0; i < n; i++) expected[i] = words[i] * words[i];
        assert_elements_at(out, expected, (size_t)count * sizeof *expected);
    }
}

ARRAY_TEST(sums_lose_no_element) {
    uint32_t *sums = random_words(longest() + 1);
    lw_array *x = vector_of(LW_UINT32, longest() + 1, sums);
    for (int64_t i = 1; i <= longest(); i++) sums[i] += sums[i - 1];

    for (int64_t n = 1; n <= longest() + 1; n = n < 1025 ? n + 1 : next_length(n)) {
        LW_AUTO(lw_array) *part = lw_slice(x, 0, 0, n, 1);
        LW_AUTO(lw_array) *total = lw_sum(part, ALL_AXES, &wrapping_reduce);
        assert_elements(total, uint32_t, sums[n - 1]);
    }
    EACH_LENGTH(n) {
        LW_AUTO(lw_array) *part = lw_slice(x, 0, 0, n, 1);
        LW_AUTO(lw_array) *running = lw_cumulative_sum(part, 0, &wrapping_scan);
        assert_elements_at(running, sums, (size_t)n * sizeof *sums);
    }
}

ARRAY_TEST(an_operator_that_does_not_commute_sees_the_elements_in_order) {
    lw_operator *op = affine_operator();
    int64_t count = longest() / 2 + 1;
    affine *maps = (affine *)random_words(2 * count);
    lw_array *x = vector_of(affine_dtype(), count, maps);
    for (int64_t i = 1; i < count; i++) maps[i] = compose(maps[i - 1], maps[i]);

    for (int64_t n = 1; n <= count; n = next_length(n)) {
        LW_AUTO(lw_array) *part = lw_slice(x, 0, 0, n, 1);
        LW_AUTO(lw_array) *total = lw_reduce(op, part, ALL_AXES, NULL);
        LW_AUTO(lw_array) *running = lw_scan(op, part, 0, NULL);
        assert_elements(total, affine, maps[n - 1]);
        assert_elements_at(running, maps, (size_t)n * sizeof *maps);
    }
}

ARRAY_TEST(a_reverse_exclusive_scan_starts_from_its_carry) {
    lw_operator *op = affine_operator();
    int64_t count = longest() / 16 + 1;
    affine *maps = (affine *)random_words(2 * count);
    affine *expected = scratch(count, sizeof *expected);
    lw_array *x = vector_of(affine_dtype(), count, maps);
    lw_array *carry = keep(lw_index(x, 0, 0));
    uint32_t flags = LW_SCAN_REVERSE | LW_SCAN_EXCLUSIVE | LW_SCAN_CARRY;

    for (int64_t n = 1; n <= count; n = next_length(n)) {
        expected[n - 1] = maps[0];
        for (int64_t i = n - 1; i > 0; i--) expected[i - 1] = compose(expected[i], maps[i]);

        LW_AUTO(lw_array) *part = lw_slice(x, 0, 0, n, 1);
        LW_AUTO(lw_array) *running =
            lw_scan(op, part, 0, LW_OPTIONS(lw_scan_options, .flags = flags, .carry = carry));
        assert_elements_at(running, expected, (size_t)n * sizeof *expected);
    }
}

ARRAY_TEST(alignment_changes_no_bit_of_a_float_fold) {
    enum { COUNT = 9001 };
    float *elements = scratch(COUNT, sizeof *elements);
    uint32_t *words = random_words(COUNT);
    for (int i = 0; i < COUNT; i++) elements[i] = (float)words[i] * 0x1p-32F;

    lw_array *aligned = vector_of(LW_FLOAT32, COUNT, elements);
    float *total = elements_of(formula("sum(x)", aligned, NULL));
    float *running = elements_of(formula("cumsum(x)", aligned, NULL));

    lw_array *room = keep(lw_empty(device, LW_FLOAT32, SHAPE(COUNT + 4)));
    for (int shift = 1; shift <= 4; shift++) {
        lw_array *shifted = keep(lw_slice(room, 0, shift, shift + COUNT, 1));
        assert_ok(lw_array_write(shifted, elements, sizeof(float[COUNT])));
        assert_elements(formula("sum(x)", shifted, NULL), float, *total);
        assert_elements_at(formula("cumsum(x)", shifted, NULL), running, sizeof(float[COUNT]));
    }
}

ARRAY_TEST(bytes_move_rightly_at_every_offset) {
    enum { COUNT = 9000 };
    uint8_t *bytes = (uint8_t *)random_words(COUNT / 4);
    uint8_t *expected = scratch(COUNT, 1);
    lw_array *x = vector_of(LW_UINT8, COUNT, bytes);
    lw_array *out = vector_of(LW_UINT8, COUNT, expected);

    for (int from = 0; from <= 16; from++) {
        int to = from * 5 % 16;
        lw_array *doubled =
            formula("x + x", keep(lw_slice(x, 0, from, from + COUNT - 20, 1)), NULL);
        assert_ok(lw_assign(keep(lw_slice(out, 0, to, to + COUNT - 20, 1)), doubled));

        for (int i = 0; i < COUNT - 20; i++) expected[to + i] = (uint8_t)(2 * bytes[from + i]);
        assert_elements_at(out, expected, COUNT);
    }
}

ARRAY_TEST(long_float32_sums_stay_accurate_and_repeat_their_bits) {
    int64_t count = longest() - 3;
    lw_array *tenths = keep(lw_full(device, LW_FLOAT32, 1, &count, keep(lw_float(0.1))));
    assert_ok(lw_evaluate(1, &tenths));

    float *total = elements_of(formula("sum(x)", tenths, NULL));
    float *running = elements_of(formula("cumsum(x)", tenths, NULL));
    assert_true(fabs(*total / (0.1 * (double)count) - 1) < 1e-5);
    for (int64_t i = 0; i < count; i++)
        assert_true(fabs(running[i] / (0.1 * (double)(i + 1)) - 1) < 1e-5);

    for (int run = 0; run < 5; run++) {
        LW_AUTO(lw_array) *again = lw_cumulative_sum(tenths, 0, NULL);
        assert_elements_at(again, running, (size_t)count * sizeof *running);
    }
}

ARRAY_TEST(an_operator_meets_only_elements_and_its_identity) {
    enum { COUNT = 5003 };
    const char *source = "int32_t least(int32_t a, int32_t b) {\n"
                         "    bool is_known = (a == 3 || a == 9) && (b == 3 || b == 9);\n"
                         "    return !is_known ? -1 : a < b ? a : b;\n"
                         "}\n";
    LW_AUTO(lw_function) *least = lw_function_create("least", source, 0, NULL);
    LW_AUTO(lw_operator) *op = lw_operator_create(least, &(int32_t){9}, LW_COMMUTATIVE);
    lw_array *threes = formula("(x * 0 + 3)", counting(SHAPE(COUNT + 99)), NULL);
    assert_ok(lw_evaluate(1, &threes));
    assert_ok(lw_assign(keep(lw_slice(threes, 0, COUNT, INT64_MAX, 1)), keep(lw_int(7))));

    lw_array *part = keep(lw_slice(threes, 0, 0, COUNT, 1));
    assert_elements(keep(lw_reduce(op, part, ALL_AXES, NULL)), int32_t, 3);
    assert_elements_at(keep(lw_scan(op, part, 0, NULL)), elements_of(part), sizeof(int32_t[COUNT]));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
