// Programs that compute with arrays.
#include "tests/faults/programs.h"
#include "tests/faults/steps.h"

#include <string.h>

static void a_formula_fuses(void) {
    INPUT(x, 1, 2, 3, 4);
    INPUT(y, 4, 4, 1, 1);
    ARRAY(distance, eval("sum(where(x > 1, (x - y) * (x - y), 0), axis=0)", x, y));
    HOLDS(distance, int64_t, 17);

    REFUSED(!eval("x + (y", x, y), LW_ERROR_SYNTAX);
    REFUSED(!eval("x + y[1:]", x, y), LW_ERROR_SHAPE);
}

static void results_share_a_pass(void) {
    INPUT(x, 1, 2, 3, 4);
    ARRAY(squares, lw_multiply(x, x));
    ARRAY(greatest, lw_max(squares, ALL_AXES, NULL));

    char *plan = NULL;
    STEP((plan = lw_explain_source(ARRAYS(squares, greatest))) != NULL);
    EXPECT(strstr(plan, "LW_KERNEL"));
    lw_string_release(plan);

    HOLDS_INT32(squares, 1, 4, 9, 16);
    HOLDS_INT32(greatest, 16);
    DO(lw_evaluate(ARRAYS(squares, greatest)));
}

static void an_array_is_printed(void) {
    INPUT(x, 1, 20);

    char *shown = NULL;
    STEP((shown = lw_array_text(x, NULL)) != NULL);
    EXPECT(strcmp(shown, "[ 1, 20]") == 0);
    lw_string_release(shown);
}

static void a_struct_operator_folds(void) {
    const char *source = "affine compose(affine first, affine then) {\n"
                         "    affine both = {first.a * then.a, first.b * then.a + then.b};\n"
                         "    return both;\n"
                         "}\n";
    lw_dtype pair = LW_DTYPE_FAILED;
    STEP((pair = affine_dtype()) != LW_DTYPE_FAILED);
    MAKE(lw_function, function, lw_function_create("compose", source, 1, &pair));
    MAKE(lw_operator, op, lw_operator_create(function, &(affine){1, 0}, 0));
    ARRAY(maps, lw_from_host(device, pair, SHAPE(3), (affine[]){{2, 1}, {3, 0}, {1, 5}}));

    ARRAY(whole, lw_reduce(op, maps, ALL_AXES, NULL));
    ARRAY(running, lw_scan(op, maps, 0, NULL));
    HOLDS(whole, affine, {6, 8});
    HOLDS(running, affine, {2, 1}, {6, 3}, {6, 8});
}

static void a_long_row_is_scanned(void) {
    ARRAY(numbers, lw_iota(device, LW_INT64, 40000));
    ARRAY(running, lw_cumulative_sum(numbers, 0, NULL));
    ARRAY(last, lw_index(running, 0, -1));
    HOLDS(last, int64_t, 799980000);
}

static void segments_are_reduced(void) {
    INPUT(x, 1, 2, 3, 4);
    INPUT(offsets, 0, 1, 1, 4);
    MAKE(lw_operator, sum, lw_operator_find("sum", LW_INT32));
    ARRAY(totals, lw_reduce_by_offsets(sum, x, 0, offsets));
    HOLDS_INT32(totals, 1, 0, 9);
}

static void views_are_written(void) {
    INPUT(x, 1, 2, 3, 4, 5, 6);
    ARRAY(rows, lw_reshape(x, SHAPE(2, 3)));
    ARRAY(columns, lw_matrix_transpose(rows));
    ARRAY(column, lw_index(columns, 0, 1));
    ARRAY(before, lw_reshape(columns, SHAPE(6)));
    HOLDS_INT32(before, 1, 4, 2, 5, 3, 6);

    DO(lw_array_write(column, (int32_t[]){8, 9}, 8));
    HOLDS_INT32(x, 1, 8, 3, 4, 9, 6);
}

static void writes_overlap(void) {
    INPUT(x, 1, 2, 3, 4);
    ARRAY(head, lw_slice(x, 0, 0, 3, 1));
    ARRAY(tail, lw_slice(x, 0, 1, 4, 1));
    ARRAY(greatest, lw_max(x, ALL_AXES, NULL));
    HOLDS_INT32(greatest, 4);

    DO(lw_assign(tail, head));
    HOLDS_INT32(x, 1, 1, 2, 3);
}

static void arrays_are_swapped(void) {
    INPUT(x, 1, 2, 3);
    INPUT(y, 4, 5, 6);
    DO(lw_assign_all(2, (lw_array *[]){x, y}, (lw_array *[]){y, x}));
    HOLDS_INT32(x, 4, 5, 6);
    HOLDS_INT32(y, 1, 2, 3);
}

static void a_long_expression_is_cut(void) {
    INPUT(x, 1, 2);
    ARRAY(total, lw_array_retain(x));
    for (int i = 0; i < 70; i++) {
        ARRAY(next, lw_add(total, x));
        lw_array_release(total);
        total = lw_array_retain(next);
    }
    HOLDS_INT32(total, 71, 142);
}

static void gathers_carry_their_faults(void) {
    INPUT(x, 10, 20, 30);
    INPUT(right, 2, 0, -2);
    INPUT(wrong, 2, 3, 0);
    ARRAY(taken, lw_take(x, 0, right));
    ARRAY(beyond, lw_take(x, 0, wrong));
    HOLDS_INT32(taken, 30, 10, 20);
    IS_FAULTY(beyond);

    DO(lw_evaluate(1, &beyond));
    ARRAY(later, lw_add(beyond, x));
    IS_FAULTY(later);
}

// Unless it is read, an array gathers one check from each write, and they must be merged.
static void faults_pile_up_in_a_destination(void) {
    INPUT(x, 10, 20, 30);
    INPUT(right, 2, 0);
    INPUT(wrong, 2, 3);
    INPUT(destination, 30, 10, 0);
    ARRAY(part, lw_slice(destination, 0, 0, 2, 1));

    for (int i = 0; i < 16; i++) {
        ARRAY(taken, lw_take(x, 0, i == 13 ? wrong : right));
        DO(lw_assign(part, taken));
        if (i == 13) IS_FAULTY(destination);
    }

    DO(lw_array_write(destination, (int32_t[]){1, 2, 3}, 12));
    HOLDS_INT32(destination, 1, 2, 3);
}

static void a_scatter_adds(void) {
    INPUT(bins, 1, 1, 1);
    INPUT(places, 2, 0, 2);
    INPUT(values, 10, 20, 30);
    MAKE(lw_operator, sum, lw_operator_find("sum", LW_INT32));
    DO(lw_scatter(bins, 0, places, values,
                  LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_COMBINE, .op = sum)));
    HOLDS_INT32(bins, 21, 1, 41);
}

static void the_last_value_of_a_scatter_wins(void) {
    INPUT(x, 1, 1, 1);
    INPUT(places, 2, 0, 2);
    INPUT(values, 10, 20, 30);
    DO(lw_scatter(x, 0, places, values, NULL));
    HOLDS_INT32(x, 20, 1, 30);
}

static void a_mask_filters(void) {
    INPUT(x, 5, -1, 7, -2);
    ARRAY(mask, eval("x > 0", x, NULL));
    LW_AUTO(lw_array) *count = NULL;
    ARRAY(kept, lw_filter(x, 0, mask, LW_FIT, &count));
    HOLDS_INT32(kept, 5, 7);
    HOLDS(count, int64_t, 2);
}

static void keys_are_sorted(void) {
    INPUT(keys, 3, -1, 2, -1);
    INPUT(values, 0, 1, 2, 3);
    LW_AUTO(lw_array) *sorted_keys = NULL;
    LW_AUTO(lw_array) *sorted_values = NULL;
    DO(lw_sort_by_key(keys, 0, values, NULL, &sorted_keys, &sorted_values));
    HOLDS_INT32(sorted_keys, -1, -1, 2, 3);
    HOLDS_INT32(sorted_values, 1, 3, 2, 0);
}

static void a_long_row_is_sorted(void) {
    ARRAY(numbers, lw_iota(device, LW_UINT16, 20000));
    ARRAY(sorted, lw_sort(numbers, 0, LW_OPTIONS(lw_sort_options, .descending = 1)));
    ARRAY(first, lw_slice(sorted, 0, 0, 2, 1));
    HOLDS(first, uint16_t, 19999, 19998);
}

static void a_long_row_is_selected_from(void) {
    ARRAY(numbers, lw_iota(device, LW_UINT16, 40000));
    LW_AUTO(lw_array) *best = NULL;
    LW_AUTO(lw_array) *indices = NULL;
    DO(lw_top_k(numbers, 0, 2, NULL, &best, &indices));
    HOLDS(best, uint16_t, 39999, 39998);
    HOLDS(indices, int64_t, 39999, 39998);
}

static void a_median_skips_nans(void) {
    INPUT(x, 4, -1, 9, 1);
    ARRAY(middle, eval("nanmedian(sqrt(float32(x)))", x, NULL));
    HOLDS(middle, float, 2);
}

static void distinct_numbers_are_counted(void) {
    INPUT(x, 7, 3, 7, 7);
    LW_AUTO(lw_array) *values = NULL;
    LW_AUTO(lw_array) *counts = NULL;
    DO(lw_unique(x, LW_FIT, &values, NULL, NULL, &counts, NULL));
    HOLDS_INT32(values, 3, 7);
    HOLDS(counts, int64_t, 1, 3);
}

static void matrices_are_multiplied(void) {
    ARRAY(x, lw_from_host(device, LW_FLOAT32, SHAPE(2, 2), (float[]){1, 2, 3, 4}));
    HOLDS(x, float, 1, 2, 3, 4);
    ARRAY(square, lw_matmul(x, x, NULL));
    HOLDS(square, float, 7, 10, 15, 22);
}

static void arrays_are_stacked(void) {
    INPUT(x, 1, 2);
    ARRAY(rows, lw_vstack(ARRAYS(x, x)));
    ARRAY(row, lw_hstack(ARRAYS(x, x)));
    HOLDS_INT32(rows, 1, 2, 1, 2);
    HOLDS_INT32(row, 1, 2, 1, 2);
}

static void nonzero_elements_are_found(void) {
    INPUT(x, 5, 0, 7);
    LW_AUTO(lw_array) *kept_count = NULL, *row_count = NULL, *index_count = NULL;
    ARRAY(kept, lw_compress(x, LW_FLATTENED, x, 2, &kept_count));
    ARRAY(rows, lw_argwhere(x, 2, &row_count));
    ARRAY(indices, lw_flatnonzero(x, 2, &index_count));
    HOLDS_INT32(kept, 5, 7);
    HOLDS(rows, int64_t, 0, 2);
    HOLDS(indices, int64_t, 0, 2);
    HOLDS(index_count, int64_t, 2);
}

static void points_are_binned(void) {
    INPUT(x, 0, 1, 3);
    INPUT(given, 0, 2, 4);
    lw_axis_bins bins[] = {{.edges = given}, {.edges = given}};
    LW_AUTO(lw_array) *counts = NULL;
    lw_array *edges[2];
    DO(lw_histogram2d(x, x, bins, NULL, &counts, edges));
    lw_array_release(edges[0]);
    lw_array_release(edges[1]);
    HOLDS(counts, int64_t, 2, 0, 0, 1);
}

// These two only make their graphs, as each kernel costs a compile.
static void routines_are_deferred(void) {
    static const char *const formulas[] = {
        "mean(x) + count_nonzero(x) + any(x)",
        "roll(x, 1) + arange(4) + linspace(0, 1, 4)",
        "tril(eye(4)) @ x",
        "searchsorted(x, x)[None, ::-1].T",
        "trace(outer(x, x) + swapaxes(identity(4), 0, 1))",
        "dot(x, x) + inner(ravel(x), flatten(x))",
    };
    INPUT(x, 1, 2, 3, 4);
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        ARRAY(pending, eval(formulas[i], x, NULL));
    }
}

static void statistics_are_deferred(void) {
    INPUT(x, 1, 2, 3, 4);
    ARRAY(pending, eval("var(x) + argmax(x)", x, NULL));
    EXPECT(lw_array_ndim(pending) == 0);
}

const program array_programs[] = {
    PROGRAM(a_formula_fuses),
    PROGRAM(results_share_a_pass),
    PROGRAM(an_array_is_printed),
    PROGRAM(a_struct_operator_folds),
    PROGRAM(a_long_row_is_scanned, .is_slow = true),
    PROGRAM(segments_are_reduced, .is_slow = true),
    PROGRAM(views_are_written),
    PROGRAM(writes_overlap),
    PROGRAM(arrays_are_swapped),
    PROGRAM(a_long_expression_is_cut, .is_slow = true),
    PROGRAM(gathers_carry_their_faults),
    PROGRAM(faults_pile_up_in_a_destination, .is_slow = true),
    PROGRAM(a_scatter_adds),
    PROGRAM(the_last_value_of_a_scatter_wins, .is_slow = true),
    PROGRAM(a_mask_filters),
    PROGRAM(keys_are_sorted),
    PROGRAM(a_long_row_is_sorted),
    PROGRAM(a_long_row_is_selected_from),
    PROGRAM(a_median_skips_nans, .is_slow = true),
    PROGRAM(distinct_numbers_are_counted, .is_slow = true),
    PROGRAM(matrices_are_multiplied),
    {"matrices_are_multiplied_without_a_library", matrices_are_multiplied, .is_bare = true},
    PROGRAM(arrays_are_stacked),
    PROGRAM(nonzero_elements_are_found, .is_slow = true),
    PROGRAM(points_are_binned, .is_slow = true),
    PROGRAM(routines_are_deferred),
    PROGRAM(statistics_are_deferred, .has_first_uses = true),
    {0},
};
