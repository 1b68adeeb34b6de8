// A float fold with a fixed order gives the same bits whatever else its pass holds.
#include "tests/kernels/gpu/passes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ALL = 0xf, MOST_AXES = 4 };

typedef struct fold_case {
    int64_t ndim;
    int64_t shape[MOST_AXES];
    axis_set folded;
    bool scans;
} fold_case;

// What a pass holds beside the load, the fold and the store.
enum {
    ALONE = 0,
    PADDED = 1,     // No axes of the operands merge, and none is aligned.
    CROWDED = 2,    // A wider source, a further store and, beside a reduce, an exact one.
    WHOLE_ROWS = 4, // Each element reads the greatest of its row.
    UNFIXED = 8,
};

static pass *pass_of(const fold_case *asked) {
    return pass_over((int32_t)asked->ndim, asked->shape, asked->folded);
}

static axis_set result_axes(const fold_case *asked) {
    return asked->scans ? ALL : ALL & ~asked->folded;
}

static int64_t count_of_axes(const fold_case *asked, axis_set axes) {
    int64_t count = 1;
    for (int32_t axis = 0; axis < asked->ndim; axis++)
        if (has_axis(axes, axis)) count *= asked->shape[axis];
    return count;
}

static void fix_order(pass *p) {
    p->order = (fold_order){.is_fixed = true, .widest = sizeof(float)};
    for (int32_t axis = 0; axis < p->ndim; axis++) p->order.distances[axis] = p->ndim - axis;
}

static value load_elements(pass *p, int64_t count, int company) {
    const float *elements = uneven_floats(count);
    if (!(company & CROWDED)) {
        operand source = new_operand(p, ALL, LW_FLOAT32, company & PADDED, elements);
        return pass_load(p, &source);
    }

    double *wide = host_elements(count, LW_FLOAT64);
    for (int64_t i = 0; i < count; i++) wide[i] = elements[i];
    operand source = new_operand(p, ALL, LW_FLOAT64, company & PADDED, wide);
    value loaded = pass_load(p, &source);
    return pass_call(p, builtin_function(BUILTIN_copy), LW_FLOAT32, 1, &loaded);
}

static operand store_new(pass *p, axis_set axes, int company, value stored) {
    operand to = new_operand(p, axes, LW_FLOAT32, company & PADDED, NULL);
    pass_store(p, &to, stored);
    return to;
}

// The result of the fold, or NULL if such a pass cannot run.
static float *fold_in(const fold_case *asked, lw_operator *op, int company) {
    pass *p = pass_of(asked);
    if (!(company & UNFIXED)) fix_order(p);

    int64_t count = count_of_axes(asked, ALL);
    value x = load_elements(p, count, company);
    value folded = asked->scans ? pass_scan(p, op, false, 1, &x) : pass_reduce(p, op, x);
    operand result = store_new(p, result_axes(asked), company, folded);

    lw_operator *max = operator_predefined(MAX, LW_FLOAT32);
    operand copy = company & CROWDED ? store_new(p, ALL, company, x) : (operand){0};
    if (company & CROWDED && !asked->scans)
        store_new(p, result_axes(asked), company, pass_reduce(p, max, x));
    if (company & WHOLE_ROWS)
        store_new(p, ALL, company, call_binary(p, BUILTIN_subtract, x, pass_reduce(p, max, x)));
    if (!try_pass(p)) return NULL;

    if (company & CROWDED)
        assert_memory_equal(operand_elements(pass_of(asked), ALL, &copy), uneven_floats(count),
                            (size_t)count * sizeof(float));
    return operand_elements(pass_of(asked), result_axes(asked), &result);
}

// The number of the row that an element is in.
static int64_t row_of(const fold_case *asked, int64_t element) {
    int64_t row = 0;
    int64_t rows = 1;
    for (int32_t axis = (int32_t)asked->ndim - 1; axis >= 0; element /= asked->shape[axis--]) {
        if (has_axis(asked->folded, axis)) continue;

        row += element % asked->shape[axis] * rows;
        rows *= asked->shape[axis];
    }
    return row;
}

static void assert_sums(const fold_case *asked, const float *result) {
    int64_t count = count_of_axes(asked, ALL);
    int64_t rows = count_of_axes(asked, ALL & ~asked->folded);
    const float *elements = uneven_floats(count);
    double *totals = host_elements(rows, LW_FLOAT64);

    for (int64_t i = 0; i < count; i++) {
        double total = totals[row_of(asked, i)] += elements[i];
        if (asked->scans) assert_true(fabs(result[i] - total) < 1e-3);
    }
    for (int64_t row = 0; row < rows && !asked->scans; row++)
        assert_true(fabs(result[row] - totals[row]) < 1e-3);
}

static bool have_same_bits(const fold_case *asked, const float *a, const float *b) {
    return memcmp(a, b, (size_t)count_of_axes(asked, result_axes(asked)) * sizeof *a) == 0;
}

// Gives whether the rows could also be whole.
static bool assert_one_tree(const fold_case *asked, lw_operator *op) {
    const float *alone = fold_in(asked, op, ALONE);
    assert_non_null(alone);
    assert_sums(asked, alone);

    const float *crowded = fold_in(asked, op, PADDED | CROWDED);
    assert_non_null(crowded);
    assert_true(have_same_bits(asked, alone, crowded));

    const float *whole = fold_in(asked, op, PADDED | WHOLE_ROWS);
    if (whole) assert_true(have_same_bits(asked, alone, whole));
    release_passes(NULL);
    return whole;
}

static void assert_one_tree_each(size_t count, const fold_case *cases) {
    for (size_t i = 0; i < count; i++)
        assert_one_tree(&cases[i], operator_predefined(SUM, LW_FLOAT32));
}

// A sum that does not say that it commutes.
static lw_operator *ordered_sum(void) {
    LW_AUTO(lw_function) *add =
        lw_function_create("add", "float add(float a, float b) { return a + b; }", 0, NULL);
    return lw_operator_create(add, &(float){0}, 0);
}

PASS_TEST(without_a_fixed_order_the_company_shows_on_a_gpu_alone) {
    const fold_case asked = {2, {300, 333}, 3};
    lw_operator *sum = operator_predefined(SUM, LW_FLOAT32);
    bool shows = !have_same_bits(&asked, fold_in(&asked, sum, UNFIXED),
                                 fold_in(&asked, sum, UNFIXED | PADDED | CROWDED));
    assert_int_equal(shows, property("gpu"));
}

PASS_TEST(a_reduce_keeps_its_tree) {
    static const fold_case cases[] = {
        {2, {7, 9}, 3},      {2, {300, 333}, 3},      {3, {40, 6, 166}, 6},    {3, {700, 6, 10}, 1},
        {3, {100, 7, 5}, 1}, {4, {5, 9, 30, 30}, 10}, {4, {64, 5, 10, 22}, 2},
    };
    assert_one_tree_each(COUNT_OF(cases), cases);
}

PASS_TEST(a_scan_keeps_its_tree) {
    static const fold_case cases[] = {
        {1, {100003}, 1, true},
        {3, {6, 7, 1000}, 4, true},
        {3, {100, 18, 22}, 1, true},
        {2, {3, 29}, 2, true},
    };
    assert_one_tree_each(COUNT_OF(cases), cases);
}

PASS_TEST(an_operator_that_does_not_commute_keeps_its_tree) {
    LW_AUTO(lw_operator) *op = ordered_sum();
    assert_one_tree(&(fold_case){3, {40, 6, 166}, 6}, op);
    assert_one_tree(&(fold_case){3, {100, 18, 22}, 1}, op);
}

PASS_TEST(rows_of_softmax_are_whole) {
    const fold_case rows = {2, {20, has_tiny_tiles() ? 30 : 2000}, 2};
    assert_true(assert_one_tree(&rows, operator_predefined(SUM, LW_FLOAT32)));
}

PASS_TEST(so_are_many_short_rows_side_by_side) {
    const fold_case rows = {3, {8, 3, has_tiny_tiles() ? 1000 : 40000}, 2};
    bool are_whole = assert_one_tree(&rows, operator_predefined(SUM, LW_FLOAT32));
    if (!has_tiny_tiles()) assert_true(are_whole);
}

PASS_TEST(rows_that_no_tile_holds_cannot_be_whole) {
    const fold_case rows = {1, {100003}, 1};
    assert_null(fold_in(&rows, operator_predefined(SUM, LW_FLOAT32), WHOLE_ROWS));
}

PASS_TEST(the_order_outranks_the_operands) {
    const fold_case asked = {2, {190, 190}, 3};
    lw_operator *sum = operator_predefined(SUM, LW_FLOAT32);
    const float *elements = uneven_floats((int64_t)190 * 190);
    float *transposed = host_elements((int64_t)190 * 190, LW_FLOAT32);
    for (int i = 0; i < 190 * 190; i++) transposed[i % 190 * 190 + i / 190] = elements[i];

    pass *p = pass_of(&asked);
    fix_order(p);
    operand source = new_operand(p, ALL, LW_FLOAT32, 0, transposed);
    source.strides[1] = source.strides[0];
    source.strides[0] = sizeof(float);
    operand total = store_new(p, 0, ALONE, pass_reduce(p, sum, pass_load(p, &source)));
    assert_true(try_pass(p));
    assert_true(
        have_same_bits(&asked, operand_elements(p, 0, &total), fold_in(&asked, sum, ALONE)));
}

PASS_TEST(folds_that_want_their_axes_in_different_orders_cannot_share_a_pass) {
    LW_AUTO(lw_operator) *ordered = ordered_sum();
    pass *p = pass_of(&(fold_case){2, {30, 30}, 3});
    p->order = (fold_order){true, sizeof(float), {1, 30}};

    value x = load_elements(p, 900, ALONE);
    store_new(p, 0, ALONE, pass_reduce(p, ordered, x));
    store_new(p, 0, ALONE, pass_reduce(p, operator_predefined(SUM, LW_FLOAT32), x));
    assert_false(try_pass(p));
}

PASS_TEST(far_wider_elements_fit_a_cpus_loops_for_floats_but_no_gpus_tile) {
    lw_dtype wide = lw_dtype_struct("wide", 1, (lw_field[]){{"at", LW_FLOAT32, 256}});
    const fold_case asked = {1, {100}, 1};
    lw_operator *sum = operator_predefined(SUM, LW_FLOAT32);
    pass *p = pass_of(&asked);
    fix_order(p);

    operand own = new_operand(p, ALL, wide, 0, NULL);
    operand copy = new_operand(p, ALL, wide, 0, NULL);
    pass_store(p, &copy, pass_load(p, &own));
    operand total = store_new(p, 0, ALONE, pass_reduce(p, sum, load_elements(p, 100, ALONE)));
    assert_int_equal(try_pass(p), !property("gpu"));
    if (property("gpu")) return;

    assert_true(
        have_same_bits(&asked, operand_elements(p, 0, &total), fold_in(&asked, sum, ALONE)));
}

PASS_TEST(two_sums_share_a_pass_and_keep_their_trees) {
    const fold_case asked = {1, {100003}, 1};
    lw_operator *sum = operator_predefined(SUM, LW_FLOAT32);
    pass *p = pass_of(&asked);
    fix_order(p);

    value x = load_elements(p, asked.shape[0], ALONE);
    store_new(p, 0, ALONE, pass_reduce(p, sum, call_binary(p, BUILTIN_multiply, x, x)));
    operand total = store_new(p, 0, ALONE, pass_reduce(p, sum, x));
    assert_true(try_pass(p));
    assert_true(
        have_same_bits(&asked, operand_elements(p, 0, &total), fold_in(&asked, sum, ALONE)));
}

PASS_TEST(the_greatest_of_several_nans_does_not_show_their_order) {
    lw_operator *max = operator_predefined(MAX, LW_FLOAT32);
    assert_true(max->is_exact);

    pass *p = pass_over(2, (int64_t[]){2, 2}, 2);
    operand source = new_operand(p, ALL, LW_FLOAT32, 0, (float[]){NAN, -NAN, -NAN, NAN});
    operand greatest = store_new(p, 1, ALONE, pass_reduce(p, max, pass_load(p, &source)));
    assert_true(try_pass(p));

    const float *both = operand_elements(p, 1, &greatest);
    assert_true(isnan(both[0]));
    assert_memory_equal(&both[0], &both[1], sizeof(float));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
