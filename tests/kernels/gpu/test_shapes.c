// Folds along the middle axis of outer x along x inner, against plain loops. The shapes put the
// row's bits at each level of the tile, and end in the middle of a tile in each role.
#include "tests/support/arrays.h"

typedef struct box {
    int64_t outer, along, inner;
} box;

static const box small_boxes[] = {
    {131, 4, 1},  // Rows within a pack.
    {37, 13, 1},  // Odd rows across lanes.
    {5, 100, 1},  // Rows across a lane's packs.
    {3, 9000, 1}, // Rows of several tiles.
    {1, 2777, 3}, // Tall and odd.
    {2, 300, 44}, // Columns.
    {3, 2, 520},  // Wide.
};

// What only the tuned tiles of a GPU tell apart.
static const box large_boxes[] = {
    {1, 9, 400003}, {700, 5, 456},   {1000, 2, 1},    {99, 500, 1},    {33, 1025, 1},
    {7, 4096, 1},   {700, 16384, 1}, {90, 100001, 1}, {1, 70001, 2},   {1, 3000001, 4},
    {9, 7, 5},      {2, 1031, 257},  {1, 3001, 4096}, {1, 40000, 260},
};

static void check_box(box size) {
    int64_t count = size.outer * size.along * size.inner;
    int64_t rows = size.outer * size.inner;
    affine *maps = (affine *)random_words(2 * count);
    uint32_t *sums = random_words(count);
    lw_array *x =
        keep(lw_from_host(device, affine_dtype(), SHAPE(size.outer, size.along, size.inner), maps));
    lw_array *words =
        keep(lw_from_host(device, LW_UINT32, SHAPE(size.outer, size.along, size.inner), sums));

    affine *totals = scratch(rows, sizeof *totals);
    uint32_t *total_sums = scratch(rows, sizeof *total_sums);
    for (int64_t i = 0; i < count; i++) {
        int64_t row = i / size.inner / size.along * size.inner + i % size.inner;
        bool is_first = i / size.inner % size.along == 0;
        totals[row] = maps[i] = is_first ? maps[i] : compose(totals[row], maps[i]);
        total_sums[row] = sums[i] = total_sums[row] + sums[i];
    }

    print_message("%ld x %ld x %ld\n", (long)size.outer, (long)size.along, (long)size.inner);
    lw_operator *op = affine_operator();
    assert_elements_at(keep(lw_reduce(op, x, AXES(1), NULL)), totals,
                       (size_t)rows * sizeof *totals);
    assert_elements_at(keep(lw_scan(op, x, 1, NULL)), maps, (size_t)count * sizeof *maps);
    assert_elements_at(formula("sum(x, axis=1, dtype=uint32)", words, NULL), total_sums,
                       (size_t)rows * sizeof *sums);
    if (is_real_gpu())
        assert_elements_at(formula("cumsum(x, axis=1, dtype=uint32)", words, NULL), sums,
                           (size_t)count * sizeof *sums);

    release_kept(NULL);
}

ARRAY_TEST(rows_and_columns_fold_at_every_level_of_a_tile) {
    for (size_t i = 0; i < COUNT_OF(small_boxes); i++) check_box(small_boxes[i]);
}

ARRAY_TEST(rows_and_columns_fold_in_the_tiles_of_a_gpu) {
    skip_unless(is_real_gpu(), "This takes a GPU's own tiles.");

    for (size_t i = 0; i < COUNT_OF(large_boxes); i++) check_box(large_boxes[i]);
}

// Five axes, of which no two can merge.
static lw_array *scattered_view(void) {
    int64_t count = (int64_t)4 * 6 * 5 * 8 * 7;
    lw_array *x = vector_of(affine_dtype(), count, random_words(2 * count));
    return formula(
        "permute_dims(reshape(x, (4, 6, 5, 8, 7))[1:, ::-1, 1:, ::2, :5], (2, 0, 4, 1, 3))", x,
        NULL);
}

ARRAY_TEST(several_axes_of_any_view_reduce_in_c_order) {
    lw_array *view = scattered_view();
    assert_shape(view, 4, 3, 5, 6, 4);
    affine(*elements)[3][5][6][4] = elements_of(view);

    affine expected[4][5][4];
    for (int a = 0; a < 4; a++)
        for (int c = 0; c < 5; c++)
            for (int e = 0; e < 4; e++) {
                expected[a][c][e] = (affine){1, 0};
                for (int i = 0; i < 3 * 6; i++)
                    expected[a][c][e] = compose(expected[a][c][e], elements[a][i / 6][c][i % 6][e]);
            }

    assert_elements_at(keep(lw_reduce(affine_operator(), view, AXES(3, 1), NULL)), expected,
                       sizeof expected);
}

ARRAY_TEST(any_view_scans_from_a_carry_for_each_row) {
    lw_array *view = scattered_view();
    affine(*elements)[6][4] = elements_of(view);

    affine expected[4 * 3 * 5][6][4];
    for (int outer = 0; outer < 4 * 3 * 5; outer++)
        for (int inner = 0; inner < 4; inner++) {
            affine total = elements[outer][5][inner];
            for (int i = 0; i < 6; i++)
                expected[outer][i][inner] = total = compose(total, elements[outer][i][inner]);
        }

    lw_scan_options options = {sizeof options, LW_SCAN_CARRY, keep(lw_index(view, 3, -1))};
    assert_elements_at(keep(lw_scan(affine_operator(), view, -2, &options)), expected,
                       sizeof expected);
}

ARRAY_TEST(a_map_transposes_and_broadcasts) {
    enum { ROWS = 71 };

    for (int columns = 131; columns <= 132; columns++) {
        int32_t *elements = elements_of(
            formula("x.T + y", counting(SHAPE(columns, ROWS)), counting(SHAPE(columns))));
        for (int i = 0; i < ROWS * columns; i++)
            assert_int_equal(elements[i], i % columns * ROWS + i / columns + i % columns);
    }
}

ARRAY_TEST(a_map_runs_across_odd_rows) {
    enum { ROWS = 1001, COLUMNS = 7 };
    lw_array *x = counting(SHAPE(ROWS, COLUMNS));

    int32_t *elements = elements_of(formula("x[:, ::-1] - y[:, 0:1]", x, x));
    for (int i = 0; i < ROWS * COLUMNS; i++)
        assert_int_equal(elements[i], COLUMNS - 1 - i % COLUMNS);
}

ARRAY_TEST(a_short_reduce_joins_the_fold_that_reads_it) {
    enum { POINTS = 3001, CENTRES = 5 };
    lw_array *points = formula("x // 3 % 5 * 3 + x % 3", counting(SHAPE(POINTS, 1, 3)), NULL);
    assert_ok(lw_evaluate(ARRAYS(points)));
    lw_array *differences = keep(lw_subtract(points, counting(SHAPE(CENTRES, 3))));
    lw_array *nearest =
        formula("argmin(sum(x * x, axis=2, dtype=int32), axis=1)", differences, NULL);

    assert_false(plan_has(nearest, "int32 reduce"));
    int64_t *found = elements_of(nearest);
    for (int i = 0; i < POINTS; i++) assert_int_equal(found[i], i % CENTRES);
}

// With tiny tiles, such a row is one tile of several rounds, which is not chained.
ARRAY_TEST(elements_meet_their_running_totals) {
    enum { ROWS = 9, LENGTH = 192 };
    uint32_t *words = random_words((int64_t)ROWS * LENGTH);
    lw_array *x = keep(lw_from_host(device, LW_UINT32, SHAPE(ROWS, LENGTH), words));
    uint32_t *elements =
        elements_of(formula("x ^ cumsum(x > 2**31, axis=1, dtype=uint32)", x, NULL));

    uint32_t count = 0;
    for (int i = 0; i < ROWS * LENGTH; i++) {
        count = (i % LENGTH ? count : 0) + (words[i] > 1U << 31);
        assert_int_equal(elements[i], words[i] ^ count);
    }
}

ARRAY_TEST(totals_come_back_over_their_rows) {
    static const box sizes[] = {{9, 12, 1}, {1, 6, 10}, {2, 70000, 1}};

    for (const box *size = sizes; size < sizes + COUNT_OF(sizes); size++) {
        lw_array *x = counting(SHAPE(size->outer, size->along, size->inner));
        lw_array *below = formula("max(x, axis=1, keepdims=True) - x", x, NULL);
        int32_t *elements =
            elements_of(formula("x - 3 * max(x, axis=1, keepdims=True)", below, NULL));

        for (int64_t i = 0; i < lw_array_size(x); i++) {
            int64_t steps_to_end = size->along - 1 - i / size->inner % size->along;
            assert_int_equal(elements[i], (steps_to_end - 3 * (size->along - 1)) * size->inner);
        }
    }
}

ARRAY_TEST(elements_of_odd_sizes_scan) {
    enum { COUNT = 5000, WIDTH = 3 };
    const char *source = "bytes add(bytes a, bytes b) {\n"
                         "    for (int i = 0; i < 3; i++) a.at[i] += b.at[i];\n"
                         "    return a;\n"
                         "}\n";
    lw_dtype dtype = lw_dtype_struct("bytes", 1, &(lw_field){"at", LW_UINT8, WIDTH});
    LW_AUTO(lw_function) *add = lw_function_create("add", source, 1, &dtype);
    LW_AUTO(lw_operator) *op = lw_operator_create(add, (uint8_t[WIDTH]){0}, 0);

    uint8_t *bytes = (uint8_t *)random_words(COUNT);
    lw_array *x = vector_of(dtype, COUNT, bytes);
    for (int i = WIDTH; i < COUNT * WIDTH; i++) bytes[i] += bytes[i - WIDTH];
    assert_elements_at(keep(lw_scan(op, x, 0, NULL)), bytes, sizeof(uint8_t[COUNT][WIDTH]));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
