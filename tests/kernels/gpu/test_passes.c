// Passes that are small, long, in place, or have barriers.
#include "tests/kernels/gpu/passes.h"

#include "core/device/device.h"
#include "kernels/gpu/tuning.h"

enum { ALL = 3 };

static int32_t *counting_from(int32_t first, int64_t count) {
    int32_t *elements = host_elements(count, LW_INT32);
    for (int32_t i = 0; i < count; i++) elements[i] = first + i;
    return elements;
}

static value load_new(pass *p, int64_t padding, const int32_t *elements, operand *source) {
    *source = new_operand(p, ALL, LW_INT32, padding, elements);
    return pass_load(p, source);
}

static operand store_new(pass *p, axis_set axes, value stored) {
    operand to = new_operand(p, axes, LW_INT32, 0, NULL);
    pass_store(p, &to, stored);
    return to;
}

static lw_operator *sum(void) {
    return operator_predefined(SUM, LW_INT32);
}

// Small passes

static void need_small_tiles(void) {
    tuning tuned;
    assert_ok(tuning_for(device_capabilities(device), &tuned));
    skip_unless(property("gpu") ? tuned.small_elements > 0 : !has_tiny_tiles(),
                "In tiny tiles no pass is small.");
}

PASS_TEST(a_map_of_any_small_length_and_offset_is_one_kernel) {
    need_small_tiles();
    int64_t before = kernels_made();
    for (int64_t length = 2; length <= 2000; length += 1 + length / 4) {
        pass *p = pass_over(1, &length, 0);
        operand source;
        value x = load_new(p, length % 5, counting_from(0, length), &source);
        operand result = store_new(p, ALL, call_binary(p, BUILTIN_subtract, x, int32_scalar(p, 7)));

        assert_true(try_pass(p));
        assert_memory_equal(operand_elements(p, ALL, &result), counting_from(-7, length),
                            (size_t)length * sizeof(int32_t));
    }
    assert_int_equal(kernels_made() - before, 1);
}

PASS_TEST(such_a_reduce_is_one_launch_of_at_most_two_kernels) {
    need_small_tiles();
    int64_t before = kernels_made();
    for (int64_t length = 2; length <= 2000; length += 1 + length / 4) {
        pass *p = pass_over(1, &length, 1);
        p->order = (fold_order){true, sizeof(double), {1}};
        double *ones = host_elements(length, LW_FLOAT64);
        for (int64_t i = 0; i < length; i++) ones[i] = 1;
        operand source = new_operand(p, ALL, LW_FLOAT64, length % 5, ones);
        operand total = new_operand(p, 0, LW_FLOAT64, 0, NULL);
        pass_store(p, &total,
                   pass_reduce(p, operator_predefined(SUM, LW_FLOAT64), pass_load(p, &source)));

        int64_t launches = counter("launches");
        assert_true(try_pass(p));
        assert_int_equal(counter("launches") - launches, 1);
        assert_true(*(double *)operand_elements(p, 0, &total) == (double)length);
    }
    assert_in_range(kernels_made() - before, 1, 2);
}

PASS_TEST(the_row_sums_of_a_growing_square_take_a_few_kernels) {
    need_small_tiles();
    int64_t before = kernels_made();
    for (int64_t side = 2; side <= 180; side += 1 + side / 8) {
        pass *p = pass_over(2, (int64_t[]){side, side}, 2);
        operand source;
        value x = load_new(p, 1 + side % 3, counting_from(0, side * side), &source);
        operand totals = store_new(p, 1, pass_reduce(p, sum(), x));

        assert_true(try_pass(p));
        const int32_t *found = operand_elements(p, 1, &totals);
        for (int64_t row = 0; row < side; row++)
            assert_int_equal(found[row], row * side * side + side * (side - 1) / 2);
    }
    assert_in_range(kernels_made() - before, 1, 3);
}

// Long passes

PASS_TEST(five_hundred_operations_and_their_sum_are_one_pass) {
    enum { LENGTH = 40000, STEPS = 500 };
    pass *p = pass_over(1, (int64_t[]){LENGTH}, 1);
    operand source;
    value x = load_new(p, 0, counting_from(0, LENGTH), &source);
    for (int32_t i = 0; i < STEPS; i++)
        x = call_binary(p, BUILTIN_add, x, int32_scalar(p, i % 3 - 1));
    operand result = store_new(p, ALL, x);
    operand total = store_new(p, 0, pass_reduce(p, sum(), x));

    assert_true(try_pass(p));
    assert_memory_equal(operand_elements(p, ALL, &result), counting_from(-1, LENGTH),
                        sizeof(int32_t[LENGTH]));
    assert_int_equal(*(int32_t *)operand_elements(p, 0, &total), LENGTH / 2 * (LENGTH - 3));
}

// In place

PASS_TEST(a_load_after_a_fold_sees_the_elements_that_a_store_before_it_replaces) {
    for (int64_t length = 13; length < 200000; length *= 97) {
        pass *p = pass_over(1, &length, 1);
        operand own;
        value old = load_new(p, 0, counting_from(5, length), &own);
        value one =
            call_binary(p, BUILTIN_minimum, load_new(p, 0, counting_from(1, length), &(operand){0}),
                        int32_scalar(p, 1));
        pass_store(p, &own, one);
        value count = pass_scan(p, sum(), false, 1, &one);
        operand result = store_new(p, ALL, call_binary(p, BUILTIN_subtract, old, count));

        assert_true(try_pass(p));
        const int32_t *differences = operand_elements(p, ALL, &result);
        const int32_t *replaced = operand_elements(p, ALL, &own);
        for (int64_t i = 0; i < length; i++) assert_true(differences[i] == 4 && replaced[i] == 1);
    }
}

PASS_TEST(all_lanes_of_a_row_see_its_old_value) {
    enum { ROWS = 5, COLUMNS = 30 };
    const int64_t shape[] = {ROWS, COLUMNS};
    pass *p = pass_over(2, shape, 2);
    operand source;
    value x = load_new(p, 0, counting_from(0, (int64_t)ROWS * COLUMNS), &source);
    operand own = new_operand(p, 1, LW_INT32, 0, counting_from(100, ROWS));
    value least = pass_reduce(p, operator_predefined(MIN, LW_INT32), x);
    value updated = call_binary(p, BUILTIN_add, pass_load(p, &own), least);
    pass_store(p, &own, updated);
    operand result = store_new(p, ALL, call_binary(p, BUILTIN_subtract, x, updated));

    assert_true(try_pass(p));
    const int32_t *found = operand_elements(p, ALL, &result);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        assert_true(found[i] == i % COLUMNS - 100 - i / COLUMNS);
}

// It would never end for one of its own results.
PASS_TEST(a_function_meets_no_element_that_it_has_written) {
    LW_AUTO(lw_function) *descend = lw_function_create(
        "descend",
        "int descend(int x) { int steps = 0; for (; x != 1; x /= 2) steps++; return -steps; }", 0,
        NULL);
    const int64_t shape[] = {3, 37};
    pass *p = pass_over(2, shape, 0);
    operand own;
    value x = load_new(p, 1, counting_from(128, shape[0] * shape[1]), &own);
    pass_store(p, &own, pass_call(p, descend, LW_INT32, 1, &x));

    assert_true(try_pass(p));
    const int32_t *found = operand_elements(pass_over(2, shape, 0), ALL, &own);
    for (int64_t i = 0; i < shape[0] * shape[1]; i++) assert_true(found[i] == -7);
}

PASS_TEST(a_transposed_view_is_updated_in_place) {
    enum { SIDE = 203 };
    const int64_t shape[] = {SIDE, SIDE};
    pass *p = pass_over(2, shape, 0);
    operand plain = new_operand(p, ALL, LW_INT32, 0, counting_from(0, (int64_t)SIDE * SIDE));
    operand own = plain;
    own.strides[0] = plain.strides[1];
    own.strides[1] = plain.strides[0];
    value other = load_new(p, 1, counting_from(0, (int64_t)SIDE * SIDE), &(operand){0});
    pass_store(p, &own, call_binary(p, BUILTIN_add, pass_load(p, &own), other));

    assert_true(try_pass(p));
    const int32_t *found = operand_elements(pass_over(2, shape, 0), ALL, &plain);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_int_equal(found[i], i + i % SIDE * SIDE + i / SIDE);
}

// Barriers

static void need_barriers(void) {
    skip_unless(property("gpu"), "Only a GPU's passes have barriers.");
}

// The elements of `array` from `first` on, as a row of `length`.
static operand row_from(const operand *array, int64_t first, int64_t length) {
    return (operand){array->slot,
                     array->skew,
                     NO_USE,
                     LW_INT32,
                     .row = {sizeof(int32_t), length},
                     .offset = array->offset + first * (int64_t)sizeof(int32_t)};
}

// Each step is b[:n] = a[1:n + 1] + a[:n], and then a[1:n + 1] = b[:n], with one element fewer.
static void assert_steps_follow_each_other(int64_t length) {
    enum { STEPS = 5 };
    pass *p = pass_over(1, &length, 0);
    int32_t *expected = counting_from(1, length);
    operand a = new_operand(p, ALL, LW_INT32, 0, expected);
    operand b = new_operand(p, ALL, LW_INT32, 0, NULL);
    value index = pass_index(p, &(operand){NO_SLOT, 0, NO_USE, LW_INT32, .strides = {1}});

    for (int64_t n = length - 1; n >= length - STEPS; n--) {
        operand rows[] = {row_from(&a, 0, n), row_from(&a, 1, n), row_from(&b, 0, n)};
        value lower = pass_gather(p, &rows[0], index);
        value upper = pass_gather(p, &rows[1], index);
        pass_scatter(p, &rows[2], NULL, call_binary(p, BUILTIN_add, lower, upper), index);
        pass_barrier(p);
        pass_scatter(p, &rows[1], NULL, pass_gather(p, &rows[2], index), index);
        pass_barrier(p);

        for (int64_t i = n; i > 0; i--) expected[i] += expected[i - 1];
    }

    int64_t launches = counter("launches");
    assert_true(try_pass(p));
    assert_int_equal(counter("launches") - launches, 1);
    assert_memory_equal(operand_elements(p, ALL, &a), expected, (size_t)length * sizeof *expected);
}

PASS_TEST(statements_of_different_lengths_see_each_others_writes) {
    need_barriers();
    assert_steps_follow_each_other(7);
    assert_steps_follow_each_other(300);
    assert_steps_follow_each_other(MAX_GROUP_ELEMENTS);
}

PASS_TEST(a_load_is_repeated_after_a_barrier) {
    need_barriers();
    enum { LENGTH = 1000 };
    pass *p = pass_over(1, (int64_t[]){LENGTH}, 0);
    operand own = new_operand(p, ALL, LW_INT32, 0, counting_from(0, LENGTH));
    value three = int32_scalar(p, 3);
    for (int i = 0; i < 2; i++) {
        pass_store(p, &own, call_binary(p, BUILTIN_add, pass_load(p, &own), three));
        pass_barrier(p);
    }

    operand flipped = own;
    flipped.offset = sizeof(int32_t[LENGTH - 1]);
    flipped.strides[0] = -own.strides[0];
    operand result = store_new(p, ALL, pass_load(p, &flipped));

    assert_true(try_pass(p));
    const int32_t *found = operand_elements(p, ALL, &result);
    for (int i = 0; i < LENGTH; i++) assert_int_equal(found[i], LENGTH - 1 - i + 6);
}

// A CPU's group is one thread.
PASS_TEST(a_pass_that_no_group_holds_has_no_barriers) {
    pass *p = pass_over(1, (int64_t[]){property("gpu") ? MAX_GROUP_ELEMENTS + 1 : 2}, 0);
    store_new(p, ALL, int32_scalar(p, 1));
    pass_barrier(p);
    store_new(p, ALL, int32_scalar(p, 2));
    assert_false(try_pass(p));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
