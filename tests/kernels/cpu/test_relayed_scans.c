// Scans of a few long rows, which threads take in turn, against plain loops.
#include "tests/kernels/cpu/tiers.h"

#include <string.h>

typedef struct box {
    int64_t outer, along, inner;
} box;

static const box flat = {1, 150001, 1}, few_rows = {2, 100003, 1}, few_columns = {1, 70001, 3};

// Sums are the maps that only shift, so one reference serves for them too.
typedef struct scan_case {
    box size;
    uint32_t flags;
    const affine *maps, *carries;
    const uint8_t *starts; // Along the axis.
} scan_case;

static int64_t result_length(const scan_case *asked) {
    return asked->size.along + !!(asked->flags & LW_SCAN_INCLUDE_INITIAL);
}

static void scan_row(const scan_case *asked, int64_t outer, int64_t inner, affine *results) {
    const box size = asked->size;
    const affine *in = asked->maps + outer * size.along * size.inner + inner;
    affine *out = results + outer * result_length(asked) * size.inner + inner;
    bool is_reversed = asked->flags & LW_SCAN_REVERSE;
    bool is_exclusive = asked->flags & (LW_SCAN_EXCLUSIVE | LW_SCAN_INCLUDE_INITIAL);

    affine total = {1, 0};
    if (asked->flags & LW_SCAN_CARRY) total = asked->carries[outer * size.inner + inner];
    for (int64_t k = 0; k < result_length(asked); k++) {
        int64_t from = is_reversed ? size.along - 1 - k : k;
        int64_t to = is_reversed ? result_length(asked) - 1 - k : k;
        if (asked->flags & LW_SCAN_BY_FLAGS && asked->starts[from + is_reversed])
            total = (affine){1, 0};

        affine before = total;
        if (k < size.along) total = compose(total, in[from * size.inner]);
        out[to * size.inner] = is_exclusive ? before : total;
    }
}

static const affine *random_maps(lw_dtype dtype, int64_t count) {
    affine *maps = (affine *)random_words(2 * count);
    if (dtype == affine_dtype()) return maps;

    for (int64_t i = 0; i < count; i++) maps[i].a = 1;
    return maps;
}

// Some segments span several tiles, and others a few elements.
static const uint8_t *random_starts(int64_t length) {
    const uint32_t *words = random_words(length);
    uint8_t *starts = scratch(length + 1, 1);
    for (int64_t i = 0; i < length; i++) starts[i] = i % 60000 > 59000 && words[i] % 50 == 1;
    return starts;
}

// For an integer type, the low bytes of each shift.
static const void *as_elements(lw_dtype dtype, const affine *maps, int64_t count) {
    if (dtype == affine_dtype()) return maps;

    size_t size = (size_t)lw_dtype_size(dtype);
    char *elements = scratch(count, size);
    for (int64_t i = 0; i < count; i++) memcpy(elements + (size_t)i * size, &maps[i].b, size);
    return elements;
}

static lw_array *scanned(lw_dtype dtype, const scan_case *asked) {
    const box size = asked->size;
    int64_t rows = size.outer * size.inner;
    lw_array *x = keep(lw_from_host(device, dtype, SHAPE(size.outer, size.along, size.inner),
                                    as_elements(dtype, asked->maps, rows * size.along)));

    lw_scan_options options = {sizeof options, asked->flags};
    if (asked->flags & LW_SCAN_CARRY)
        options.carry = keep(lw_from_host(device, dtype, SHAPE(size.outer, size.inner),
                                          as_elements(dtype, asked->carries, rows)));
    if (asked->flags & LW_SCAN_BY_FLAGS)
        options.segments = vector_of(LW_BOOL, size.along, asked->starts);

    lw_operator *op = dtype == affine_dtype() ? affine_operator() : keep_operator("sum", dtype);
    return keep(lw_scan(op, x, 1, &options));
}

static void check_scan(lw_dtype dtype, box size, uint32_t flags) {
    int64_t rows = size.outer * size.inner;
    const scan_case asked = {size, flags, random_maps(dtype, rows * size.along),
                             random_maps(dtype, rows), random_starts(size.along)};

    int64_t count = rows * result_length(&asked);
    affine *expected = scratch(count, sizeof *expected);
    for (int64_t row = 0; row < rows; row++)
        scan_row(&asked, row / size.inner, row % size.inner, expected);

    lw_array *result = scanned(dtype, &asked);
    assert_int_equal(plan_has(result, "relayed chunks"), has_threads());
    assert_elements_at(result, as_elements(dtype, expected, count),
                       (size_t)(count * lw_dtype_size(dtype)));
    release_kept(NULL);
}

static void check_each_box(uint32_t flags) {
    check_scan(LW_UINT32, flat, flags);
    check_scan(LW_UINT32, few_rows, flags);
    check_scan(LW_UINT32, few_columns, flags);
}

TIER_TEST(one_row_and_a_few_rows_or_columns_are_relayed) {
    check_each_box(0);
}

// Many columns make the segments short, so that these scans have several levels of totals.
TIER_TEST(each_level_comes_from_the_tile_that_last_changed_it) {
    check_scan(LW_UINT32, (box){1, 16 * 4096 + 4099, 33}, 0);
    check_scan(LW_UINT16, (box){1, 16 * 256 + 515, 127}, LW_SCAN_EXCLUSIVE | LW_SCAN_CARRY);
}

TIER_TEST(an_exclusive_scan_starts_each_tile_with_the_total_before) {
    check_each_box(LW_SCAN_EXCLUSIVE);
}

TIER_TEST(a_reversed_scan_is_relayed_from_the_end) {
    check_scan(LW_UINT32, flat, LW_SCAN_REVERSE);
    check_scan(LW_UINT32, few_columns, LW_SCAN_REVERSE | LW_SCAN_EXCLUSIVE);
}

TIER_TEST(an_initial_value_enters_each_row_once) {
    check_each_box(LW_SCAN_CARRY);
    check_scan(LW_UINT32, flat, LW_SCAN_CARRY | LW_SCAN_INCLUDE_INITIAL);
}

TIER_TEST(segments_end_within_a_tile_or_span_several) {
    check_scan(LW_UINT32, flat, LW_SCAN_BY_FLAGS);
    check_scan(LW_UINT32, few_columns, LW_SCAN_BY_FLAGS | LW_SCAN_EXCLUSIVE | LW_SCAN_CARRY);
    check_scan(LW_UINT32, few_rows, LW_SCAN_BY_FLAGS | LW_SCAN_REVERSE);
}

// Totals are relayed in words of four bytes, which these do not fill.
TIER_TEST(elements_of_one_and_two_bytes_are_relayed) {
    check_scan(LW_UINT8, flat, 0);
    check_scan(LW_UINT8, few_columns, LW_SCAN_EXCLUSIVE | LW_SCAN_CARRY);
    check_scan(LW_UINT16, few_columns, 0);
}

TIER_TEST(structs_that_do_not_commute_are_relayed_in_order) {
    check_scan(affine_dtype(), flat, LW_SCAN_CARRY);
    check_scan(affine_dtype(), few_columns, LW_SCAN_REVERSE | LW_SCAN_EXCLUSIVE);
}

TIER_TEST(two_scans_of_each_other_run_in_place) {
    lw_array *x = random_array(LW_UINT32, SHAPE(flat.along));
    uint32_t *expected = elements_of(x);
    for (int round = 0; round < 2; round++)
        for (int64_t i = 1; i < flat.along; i++) expected[i] += expected[i - 1];

    LW_AUTO(lw_array) *twice = lw_eval(device, "cumsum(cumsum(x, dtype=uint32), dtype=uint32)", 1,
                                       (const char *[]){"x"}, &x);
    assert_ok(lw_assign(x, twice));
    assert_elements_at(x, expected, (size_t)flat.along * sizeof *expected);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
