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
    check(cumsum, (layout){1003, 37, 1}, "turned loops");
    check(cumsum, (layout){1, 50021, 3}, "turned loops");
}

TIER_TEST(results_that_lie_the_other_way_are_collected) {
    check(cumsum, (layout){301, 211, 1, TRANSPOSED}, "collected");
    check(sum, (layout){301, 3, 211, TRANSPOSED}, "collected");
}

TIER_TEST(operands_that_are_not_read_in_order_are_prefetched) {
    check(cumsum, (layout){37, 41, 43, TRANSPOSED}, "prefetched");
    check(sum, (layout){1, 67, 2003}, "prefetched");
}

TIER_TEST(a_transpose_of_a_few_rows_is_one_turned_loop) {
    enum { ROWS = 3, COLUMNS = 20011 };
    const uint32_t *words = random_words(ROWS * COLUMNS);
    lw_array *x = keep(lw_from_host(device, LW_UINT32, SHAPE(ROWS, COLUMNS), words));
    lw_array *negated = keep(lw_negative(keep(lw_permute_dims(x, ALL_AXES))));

    uint32_t *expected = scratch(ROWS * COLUMNS, sizeof *expected);
    for (int i = 0; i < ROWS * COLUMNS; i++) expected[i] = -words[i % ROWS * COLUMNS + i / ROWS];
    assert_true(plan_has(negated, "turned loops"));
    assert_elements_at(negated, expected, sizeof *expected * ROWS * COLUMNS);
}

int main(void) {
    add_settings("LANEWISE_CPU_TUNING", "cached_bytes=1024");

    return run_all_tests(NULL, NULL);
}
