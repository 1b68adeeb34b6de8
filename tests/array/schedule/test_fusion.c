// What the counters show of deferred evaluation: launches, new kernels and bytes allocated.
#include "tests/support/arrays.h"

#include <stdlib.h>

enum { COUNT = 1 << 17, BYTES = 4 * COUNT };

typedef struct cost {
    int64_t launches, kernels, bytes;
} cost;

static cost cost_so_far(void) {
    return (cost){counter("launches"), kernels_made(), counter("allocated_bytes")};
}

static cost cost_since(cost before) {
    cost now = cost_so_far();
    return (cost){now.launches - before.launches, now.kernels - before.kernels,
                  now.bytes - before.bytes};
}

static cost cost_of(int32_t count, lw_array *const *arrays) {
    cost before = cost_so_far();
    assert_ok(lw_evaluate(count, arrays));
    return cost_since(before);
}

static lw_array *filled(float number) {
    float *elements = scratch(COUNT, sizeof *elements);
    for (int i = 0; i < COUNT; i++) elements[i] = number;
    return vector_of(LW_FLOAT32, COUNT, elements);
}

// Scratch memory grows as tiles shrink, and the tiniest that tests force take an eighth.
static int64_t scratch_limit(void) {
    return has_tiny_tiles() ? BYTES / 4 : BYTES / 100;
}

ARRAY_TEST(nothing_runs_until_it_is_needed) {
    lw_array *x = filled(3);
    cost before = cost_so_far();
    lw_array *result = formula("sum(cumsum(x * x) + 1)", x, NULL);
    assert_true(plan_has(result, "call multiply"));
    assert_true(plan_has(result, "LW_KERNEL(pass"));

    cost spent = cost_since(before);
    assert_int_equal(spent.launches + spent.kernels + spent.bytes, 0);
}

ARRAY_TEST(distance_allocates_no_temporary) {
    lw_array *x = filled(3);
    lw_array *distance = formula("sum((x - y) * (x - y))", x, filled(1));

    assert_in_range(cost_of(1, &distance).bytes, 4, scratch_limit());
    assert_elements(distance, float, 4 * COUNT);
}

ARRAY_TEST(gated_cumsum_allocates_only_its_result) {
    lw_array *running = formula("cumsum(where(x > 0.5, x * y, 0)) * 0.5", filled(3), filled(2));

    assert_in_range(cost_of(1, &running).bytes, BYTES, BYTES + scratch_limit());
    assert_elements(formula("x[-1]", running, NULL), float, 3 * COUNT);
}

ARRAY_TEST(views_of_pending_arrays_fold_into_one_launch) {
    lw_array *x = counting(SHAPE(2, 3));
    lw_array *result = formula("((x + 1).T[::-1] * y).reshape(3, 1, 2)[1:, 0]", x, INT32S(1, 10));
    lw_array *copy = keep(lw_copy(result));

    assert_int_equal(cost_of(1, &copy).launches, 1);
    assert_elements(copy, int32_t, 2, 50, 1, 40);
}

ARRAY_TEST(a_reshape_that_strides_cannot_follow_is_cut) {
    lw_array *result =
        formula("(x + y).reshape(-1) * 2", counting(SHAPE(2, 3)), INT32S(10, 20, 30));

    assert_int_equal(cost_of(1, &result).launches, 2);
    assert_elements(result, int32_t, 20, 42, 64, 26, 48, 70);
}

ARRAY_TEST(short_rows_keep_their_totals_in_one_launch) {
    lw_array *x = counting(SHAPE(2, 4));
    lw_array *result =
        formula("x * sum(x - min(x, axis=1, keepdims=True), axis=1, keepdims=True)", x, NULL);

    assert_int_equal(cost_of(1, &result).launches, 1);
    assert_elements(result, int64_t, 0, 6, 12, 18, 24, 30, 36, 42);
}

ARRAY_TEST(folds_over_different_axes_take_a_launch_each) {
    lw_array *x = counting(SHAPE(3, 3));
    lw_array *result =
        formula("cumsum(cumsum(x, axis=0, dtype=int32), axis=1, dtype=int32)", x, NULL);

    assert_int_equal(cost_of(1, &result).launches, 2);
    assert_elements(result, int32_t, 0, 1, 3, 3, 8, 15, 9, 21, 36);
}

// The window has as many elements as there are totals, but takes one twice and leaves the last out.
ARRAY_TEST(totals_are_kept_only_if_the_pass_computes_each) {
    enum { ROW = 256 };
    lw_array *totals = formula("max(x, axis=1)", counting(SHAPE(4, ROW)), NULL);
    lw_array *repeated = keep(lw_broadcast_to(totals, SHAPE(3, 4)));
    lw_array *window = formula("x.reshape(-1)[:10].reshape(2, 5)[:, :2]", repeated, NULL);

    assert_elements(window, int32_t, ROW - 1, 2 * ROW - 1, 2 * ROW - 1, 3 * ROW - 1);
    assert_elements(totals, int32_t, ROW - 1, 2 * ROW - 1, 3 * ROW - 1, 4 * ROW - 1);
}

ARRAY_TEST(arrays_evaluated_together_share_a_pass) {
    lw_array *x = INT32S(1, 2, 3);
    lw_array *moved = formula("x + 10", x, NULL);
    lw_array *rest = formula("x - 1", x, NULL);
    lw_array *norm = formula("sum(x * x)", rest, NULL);

    assert_int_equal(cost_of(ARRAYS(moved, rest, norm, moved)).launches, 1);
    assert_elements(moved, int32_t, 11, 12, 13);
    assert_elements(rest, int32_t, 0, 1, 2);
    assert_elements(norm, int64_t, 5);
    assert_int_equal(cost_of(ARRAYS(moved, rest, norm)).launches, 0);
}

ARRAY_TEST(what_a_second_evaluation_reaches_is_stored) {
    lw_array *shared = formula("x * x", filled(3), NULL);

    assert_int_equal(cost_of(ARRAYS(formula("x + 1", shared, NULL))).launches, 1);
    assert_int_equal(cost_of(ARRAYS(formula("x + 2", shared, NULL))).launches, 1);
    assert_int_equal(cost_of(1, &shared).launches, 0);
}

ARRAY_TEST(new_scalars_and_lengths_need_no_new_kernel) {
    lw_array *x = filled(3);
    cost_of(ARRAYS(formula("x * 2 + 2", x, NULL)));

    lw_array *other = formula("x[:70001] * 0.25 + 7", x, NULL);
    assert_int_equal(cost_of(1, &other).kernels, 0);
    assert_elements(formula("x[1000]", other, NULL), float, 7.75F);
}

ARRAY_TEST(a_steady_loop_stops_making_kernels) {
    lw_array *step = INT32S(1, 2);
    lw_array *total = lw_array_retain(step);
    cost warm = {0};

    for (int round = 1; round < 20000; round++) {
        lw_array *next = lw_add(total, step);
        lw_array_release(total);
        total = next;
        if (round == 3000) warm = cost_so_far();
    }

    assert_int_equal(cost_since(warm).kernels, 0);
    assert_in_range(cost_since(warm).launches, 1, 20000 / 256);
    assert_elements(keep(total), int32_t, 20000, 40000);
}

ARRAY_TEST(shared_parts_count_once_towards_the_size_of_a_pass) {
    lw_array *power = VECTOR(LW_UINT32, uint32_t, 1, 3);
    cost before = cost_so_far();
    uint32_t expected = 3;
    for (int i = 0; i < 20; i++) {
        power = keep(lw_multiply(power, power));
        expected *= expected;
    }

    assert_elements(power, uint32_t, 1, expected);
    assert_int_equal(cost_since(before).launches, 1);
}

ARRAY_TEST(fields_of_a_pending_struct_fuse) {
    lw_dtype point =
        lw_dtype_struct("point", 2, (lw_field[]){{"id", LW_INT16}, {"at", LW_INT32, 2}});
    const char *source =
        "point place(int32_t i) { point p = {(int16_t)-i, {i, i * i}}; return p; }";
    LW_AUTO(lw_function) *place = lw_function_create("place", source, 1, &point);
    lw_array *points = keep(lw_map(place, ARRAYS(INT32S(2, 3))));

    lw_array *mixed = formula("x['at'][:, 1] + x['id']", points, NULL);
    assert_int_equal(cost_of(1, &mixed).launches, 1);
    assert_elements(mixed, int32_t, 2, 6);
    assert_elements(formula("x['at'] + 1", keep(lw_map(place, ARRAYS(INT32S(4, 5)))), NULL),
                    int32_t, 5, 17, 6, 26);
}

ARRAY_TEST(a_range_and_a_zip_read_no_memory) {
    lw_array *numbers = keep(lw_iota(device, LW_UINT32, 6));
    lw_array *crossed = formula("x.T[::-1]", keep(lw_reshape(numbers, SHAPE(2, 3))), NULL);
    lw_array *pairs = keep(lw_zip(affine_dtype(), ARRAYS(crossed, keep(lw_int(9)))));

    assert_false(plan_has(pairs, "uint32 load"));
    assert_elements(pairs, affine, {2, 9}, {5, 9}, {1, 9}, {4, 9}, {0, 9}, {3, 9});
    assert_error(!lw_zip(affine_dtype(), ARRAYS(numbers)), LW_ERROR_ARGUMENT, "2 fields, not 1");
    assert_error(!lw_zip(LW_INT8, ARRAYS(numbers)), LW_ERROR_DTYPE, "no struct");
}

// Each way takes more operands or instructions than its weight suggests.
ARRAY_TEST(many_light_arrays_together_do_not_overfill_a_pass) {
    enum { ARRAY_COUNT = 60, LONG_ROW = 1 << 22 };
    lw_array *ranges[ARRAY_COUNT], *totals[ARRAY_COUNT], *unrolled[ARRAY_COUNT];
    const char *const folds[] = {"sum(x)", "min(x)", "max(x)"};
    lw_array *row = keep(lw_empty(device, LW_FLOAT32, SHAPE(LONG_ROW + ARRAY_COUNT)));

    for (int i = 0; i < ARRAY_COUNT; i++) {
        lw_array *repeated = keep(lw_broadcast_to(counting(SHAPE(5)), SHAPE(16, 5)));
        ranges[i] = keep(lw_iota(device, LW_INT64, 5));
        totals[i] = formula(folds[i % 3], keep(lw_slice(row, 0, i / 3, i / 3 + LONG_ROW, 1)), NULL);
        unrolled[i] = formula(i ? "max(x, axis=0)" : "cumsum(x[0])", repeated, NULL);
    }

    lw_array **lists[] = {ranges, totals, unrolled};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        char *plan = lw_explain(ARRAY_COUNT, lists[i]);
        assert_made(plan);
        lw_string_release(plan);
    }
    assert_ok(lw_evaluate(ARRAY_COUNT, ranges));
    for (int i = 0; i < ARRAY_COUNT; i++) assert_elements(ranges[i], int64_t, 0, 1, 2, 3, 4);
}

ARRAY_TEST(a_first_pass_lets_the_next_evaluation_fuse_the_same_operand) {
    lw_array *squares = keep(lw_square(counting(SHAPE(1000))));
    assert_ok(lw_evaluate_first_pass(ARRAYS(keep(lw_max(squares, ALL_AXES, NULL)))));

    int64_t launches = counter("launches");
    assert_elements(keep(lw_min(squares, ALL_AXES, NULL)), int32_t, 0);
    int64_t fused = counter("launches") - launches;
    assert_true(plan_has(squares, "square"));

    assert_elements(keep(lw_min(squares, ALL_AXES, NULL)), int32_t, 0);
    assert_int_equal(counter("launches") - launches, 2 * fused);
    assert_int_equal(cost_of(1, &squares).launches, 0);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
