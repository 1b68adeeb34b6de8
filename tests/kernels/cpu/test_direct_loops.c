// The loops that only large compiled passes have: see kernels/cpu/device/direct.h and traffic.h.
// Floats must get the interpreter's bits, and integers those of a plain loop.
#include "tests/kernels/cpu/tiers.h"

typedef enum view { PLAIN, TRANSPOSED, FLIPPED } view;

// The middle axis is folded.
typedef struct layout {
    int64_t outer, along, inner;
    view view;
} layout;

static int64_t elements_in(layout is) {
    return is.outer * is.along * is.inner;
}

static lw_array *array_in(layout is, lw_dtype dtype, const void *elements) {
    if (is.view == TRANSPOSED) {
        lw_array *x =
            keep(lw_from_host(device, dtype, SHAPE(is.inner, is.along, is.outer), elements));
        return keep(lw_permute_dims(x, ALL_AXES));
    }

    lw_array *x = keep(lw_from_host(device, dtype, SHAPE(is.outer, is.along, is.inner), elements));
    return is.view == FLIPPED ? keep(lw_flip(x, AXES(1, 2))) : x;
}

static lw_array *random_floats(layout is) {
    return array_in(is, LW_FLOAT32, random_fractions(elements_in(is)));
}

static void check_integers(layout is, const char *fold) {
    lw_array *x = array_in(is, LW_UINT64, random_words(2 * elements_in(is)));
    uint64_t *running = elements_of(x);
    uint64_t *totals = scratch(is.outer * is.inner, sizeof *totals);
    for (int64_t i = 0; i < elements_in(is); i++)
        running[i] = totals[i / is.inner / is.along * is.inner + i % is.inner] += running[i];

    lw_array *found = formula(fold, x, NULL);
    const uint64_t *expected = lw_array_ndim(found) == 3 ? running : totals;
    assert_elements_at(found, expected, (size_t)lw_array_size(found) * sizeof *expected);
}

// A plan says `words` of the float32 or the uint64 fold, so that the layout is known to test them.
static void check(const char *fold, layout is, const char *words) {
    lw_array *floats = formula(fold, random_floats(is), NULL);
    lw_array *wide =
        formula(fold, array_in(is, LW_UINT64, random_words(2 * elements_in(is))), NULL);
    if (!plan_has(floats, words) && !plan_has(wide, words))
        fail_msg("%s of %d x %d x %d is not \"%s\"", fold, (int)is.outer, (int)is.along,
                 (int)is.inner, words);

    agreed_elements(floats);
    check_integers(is, fold);
    release_kept(NULL);
}

static const char sum[] = "sum(x, axis=1)", cumsum[] = "cumsum(x, axis=1)";

// The lengths leave every part of a lap, a piece and a segment over.

TIER_TEST(long_rows_are_reduced_straight_from_memory) {
    static const int64_t lengths[] = {127, 1024, 1025, 1087, 70001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        check(sum, (layout){1 + 20000 / lengths[i], lengths[i], 1}, "direct loops");
    check(sum, (layout){7, 3001, 1, FLIPPED}, "direct loops");
}

// The last chunk has an even or an odd number of segments, and then some elements or none.
TIER_TEST(the_halves_of_a_very_long_row_are_reduced_side_by_side) {
    static const int64_t lengths[] = {8192, 9216, 9280, 10301, 32768 + 1024, 3 * 32768 + 2049};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) check(sum, (layout){3, lengths[i], 1}, "paired");
    check(sum, (layout){2, 40003, 1, FLIPPED}, "paired");
}

TIER_TEST(each_half_has_its_own_indices_and_the_values_of_its_row) {
    enum { ROWS = 4, LENGTH = 20480 };
    static const int64_t firsts[ROWS] = {3, LENGTH / 2 - 1, LENGTH / 2 + 1029, LENGTH - 2};
    float *peaks = random_fractions((int64_t)ROWS * LENGTH);
    for (int64_t row = 0; row < ROWS; row++)
        peaks[row * LENGTH + firsts[row]] = peaks[row * LENGTH + LENGTH - 1] = 2;

    lw_array *x = array_in((layout){ROWS, LENGTH, 1}, LW_FLOAT32, peaks);
    lw_array *found = formula("argmax(x, axis=1)", x, NULL);
    assert_true(plan_has(found, "paired"));
    assert_elements_at(found, firsts, sizeof firsts);

    found = formula("sum(x * y, axis=1)", x, random_floats((layout){ROWS, 1, 1}));
    assert_true(plan_has(found, "paired"));
    agreed_elements(found);
}

TIER_TEST(a_long_row_is_reduced_straight_from_an_elementary_function) {
    static const int64_t lengths[] = {1024, 1089, 4160, 70001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        lw_array *x = random_floats((layout){1 + 20000 / lengths[i], lengths[i], 1});
        lw_array *found = formula("sum(exp(x), axis=1)", x, NULL);
        assert_true(plan_has(found, "direct loops"));
        agreed_elements(found);
    }
}

TIER_TEST(a_row_that_is_reloaded_has_its_old_elements_even_if_it_is_overwritten) {
    const layout is = {9, 4099, 1};
    lw_array *x = random_floats(is);
    const char *softmax = "exp(x - max(x, axis=1, keepdims=True)) / sum(x, axis=1, keepdims=True)";
    const float *apart = agreed_elements(formula(softmax, x, NULL));

    assert_ok(lw_assign(x, formula(softmax, x, NULL)));
    assert_elements_at(x, apart, (size_t)elements_in(is) * sizeof *apart);
}

TIER_TEST(so_are_columns) {
    check(sum, (layout){1, 10007, 3}, "direct loops");
    check(sum, (layout){3, 77, 301}, "direct loops");
    check(sum, (layout){2, 9001, 5, FLIPPED}, "direct loops");
}

TIER_TEST(short_rows_are_reduced_one_after_another) {
    check(sum, (layout){3001, 13, 1}, "turned loops");
    check(sum, (layout){1003, 31, 1}, "turned loops");
}

TIER_TEST(rows_and_columns_are_scanned_straight_from_memory) {
    check(cumsum, (layout){17, 2063, 1}, "direct loops");
    check(cumsum, (layout){1, 100003, 1}, "direct loops");
    check(cumsum, (layout){3, 77, 301}, "direct loops");
    check(cumsum, (layout){1, 1009, 67, FLIPPED}, "direct loops");
}

TIER_TEST(short_rows_and_few_columns_are_scanned_one_after_another) {
    check(cumsum, (layout){9001, 3, 1}, "turned loops");
    check(cumsum, (layout){1003, 29, 1}, "turned loops");
    check(cumsum, (layout){1, 50021, 3}, "turned loops");
}

TIER_TEST(few_columns_on_two_axes_take_an_operand_that_is_broadcast_along_either) {
    enum { LENGTH = 9001, LAYERS = 2, WIDTH = 3, ROWS = LAYERS * WIDTH };
    lw_array *x = random_array(LW_UINT64, SHAPE(LENGTH, LAYERS, WIDTH));
    lw_array *factors[] = {random_array(LW_UINT64, SHAPE(LENGTH, 1, WIDTH)),
                           random_array(LW_UINT64, SHAPE(LENGTH, LAYERS, 1))};

    for (size_t k = 0; k < COUNT_OF(factors); k++) {
        uint64_t *running = elements_of(formula("x * y", x, factors[k]));
        for (int i = ROWS; i < LENGTH * ROWS; i++) running[i] += running[i - ROWS];

        lw_array *found = formula("cumsum(x * y, axis=0)", x, factors[k]);
        assert_true(plan_has(found, "turned loops") && plan_has(found, "staged"));
        assert_elements_at(found, running, sizeof(uint64_t[LENGTH][ROWS]));
    }
}

TIER_TEST(short_layers_are_started_and_ended_in_one_loop) {
    lw_array *x = random_array(LW_UINT64, SHAPE(3, 3001, 2));
    lw_array *flipped = keep(lw_flip(x, AXES(2)));

    uint64_t *running = elements_of(flipped);
    const size_t layer = 3001 * 2;
    for (size_t i = layer; i < 3 * layer; i++) running[i] += running[i - layer];
    assert_elements_at(formula("cumsum(x, axis=0)", flipped, NULL), running, 3 * layer * 8);
    assert_elements_at(formula("sum(x, axis=0)", flipped, NULL), running + 2 * layer, layer * 8);
}

TIER_TEST(results_that_lie_the_other_way_are_staged) {
    check(cumsum, (layout){301, 211, 1, TRANSPOSED}, "staged");
    check(sum, (layout){301, 3, 211, TRANSPOSED}, "staged");
}

TIER_TEST(operands_that_are_not_read_in_order_are_prefetched) {
    check(cumsum, (layout){150, 5, 143, TRANSPOSED}, "prefetched");
    check(sum, (layout){1, 67, 2003}, "prefetched");
}

TIER_TEST(layers_that_share_their_lines_are_transposed_together) {
    check(cumsum, (layout){100, 19, 70, TRANSPOSED}, "staged");
    check(cumsum, (layout){37, 2, 1021, TRANSPOSED}, "staged");
}

TIER_TEST(such_layers_keep_their_elements_for_a_later_stage) {
    const layout is = {25, 187, 8, TRANSPOSED};
    lw_array *x = random_floats(is);
    agreed_elements(formula("2 * x / sum(2 * x, axis=1, keepdims=True)", x, NULL));
    agreed_elements(formula("x - max(x, axis=0, keepdims=True)", x, NULL));
}

// The same elements, with the last two axes swapped in memory.
static lw_array *with_rows_together(lw_array *x) {
    lw_array *swapped = keep(lw_permute_dims(x, AXES(0, 2, 1)));
    lw_array *stored = keep(
        lw_from_host(device, lw_array_dtype(x), 3, lw_array_shape(swapped), elements_of(swapped)));
    return keep(lw_permute_dims(stored, AXES(0, 2, 1)));
}

TIER_TEST(their_tile_narrows_to_one_row_if_that_is_all_that_fits) {
    lw_array *x = with_rows_together(random_floats((layout){3, 30000, 4}));
    lw_array *y = keep(lw_permute_dims(random_floats((layout){30000, 4, 3}), AXES(2, 0, 1)));
    agreed_elements(formula("x * y / sum(x * y, axis=1, keepdims=True)", x, y));
}

TIER_TEST(their_results_may_each_fill_a_cache_line) {
    enum { WORDS = 8 };
    static const char source[] = "line spread(uint64_t x, uint64_t y) {\n"
                                 "    line all;\n"
                                 "    for (int i = 0; i < 8; i++) all.at[i] = x + y;\n"
                                 "    return all;\n"
                                 "}\n"
                                 "line add(line a, line b) {\n"
                                 "    for (int i = 0; i < 8; i++) a.at[i] += b.at[i];\n"
                                 "    return a;\n"
                                 "}\n";
    need_compiler();
    const lw_dtype line = lw_dtype_struct("line", 1, &(lw_field){"at", LW_UINT64, WORDS});
    LW_AUTO(lw_function) *spread = lw_function_create("spread", source, 1, &line);
    LW_AUTO(lw_function) *add = lw_function_create("add", source, 1, &line);
    LW_AUTO(lw_operator) *op = lw_operator_create(add, (uint64_t[WORDS]){0}, 0);

    const layout is = {40, 30, 50, TRANSPOSED};
    lw_array *x = with_rows_together(random_array(LW_UINT64, SHAPE(40, 30, 50)));
    lw_array *y = array_in(is, LW_UINT64, random_words(2 * elements_in(is)));
    lw_array *room = with_rows_together(random_array(line, SHAPE(40, 30, 50)));
    assert_ok(lw_assign(room, keep(lw_scan(op, keep(lw_map(spread, ARRAYS(x, y))), 1, NULL))));

    const uint64_t *found = elements_of(room);
    const uint64_t *expected = elements_of(formula("cumsum(x + y, axis=1)", x, y));
    for (int64_t i = 0; i < elements_in(is) * WORDS; i++)
        assert_int_equal(found[i], expected[i / WORDS]);
}

// The sum has long laps, as its elements come from no memory, and the rooms make its box one loop.
TIER_TEST(wide_results_beside_a_reduce_do_not_overrun_their_outboxes) {
    enum { ROWS = 60, LENGTH = 1024, RESULTS = 3 };
    static const char *const widened[RESULTS] = {
        "astype(x + 0, complex128)", "astype(x + 1, complex128)", "astype(x + 2, complex128)"};
    lw_array *x =
        formula("astype(reshape(arange(1024 * 60), (1024, 60)), float32).T", INT32S(0), NULL);
    lw_array *results[RESULTS + 1] = {[RESULTS] = formula(sum, x, NULL)}, *sources[RESULTS];
    for (int k = 0; k < RESULTS; k++) {
        lw_array *room = keep(lw_empty(device, LW_COMPLEX128, SHAPE(LENGTH, ROWS)));
        results[k] = keep(lw_permute_dims(room, ALL_AXES));
        sources[k] = formula(widened[k], x, NULL);
    }
    assert_ok(lw_assign_all(RESULTS, results, sources));
    assert_ok(lw_evaluate(RESULTS + 1, results));

    for (int k = 0; k < RESULTS; k++) {
        const double *found = elements_of(keep(lw_permute_dims(results[k], ALL_AXES)));
        for (int64_t i = 0; i < (int64_t)ROWS * LENGTH; i++)
            assert_true(found[2 * i] == (double)(i + k) && found[2 * i + 1] == 0);
    }
}

static void check_transpose(int64_t outer, int64_t middle, int64_t inner, const char *words) {
    const layout is = {outer, middle, inner, TRANSPOSED};
    const uint32_t *stored = random_words(elements_in(is));
    lw_array *negated = keep(lw_negative(array_in(is, LW_UINT32, stored)));

    uint32_t *expected = scratch(elements_in(is), sizeof *expected);
    for (int64_t i = 0; i < elements_in(is); i++)
        expected[i] =
            -stored[(i % inner * middle + i / inner % middle) * outer + i / inner / middle];
    assert_true(plan_has(negated, words));
    assert_elements_at(negated, expected, (size_t)elements_in(is) * sizeof *expected);
}

TIER_TEST(a_short_axis_is_transposed_with_its_neighbour) {
    check_transpose(301, 67, 3, "staged");
    check_transpose(155, 21, 18, "staged");
    check_transpose(3, 67, 301, "staged");
}

TIER_TEST(a_transpose_of_a_few_rows_is_one_turned_loop) {
    check_transpose(20011, 1, 3, "turned loops");
}

int main(void) {
    add_settings("LANEWISE_CPU_TUNING", "cached_bytes=1024");

    return run_all_tests(NULL, NULL);
}
