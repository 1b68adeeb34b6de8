// The expected values are NumPy's.
#include "tests/array/ops/indexing/shorthand.h"

static lw_array *cube(void) {
    return counting(SHAPE(2, 3, 4));
}

ARRAY_TEST(subscripts_without_arrays_give_a_view) {
    lw_array *x = cube();
    lw_array *part = keep(lw_get(x, AT(INDEX(-1), NEW_AXIS, ELLIPSIS, SLICE(-1, INT64_MIN, -2))));
    assert_shape(part, 1, 3, 2);
    assert_elements(part, int32_t, 15, 13, 19, 17, 23, 21);

    assert_ok(lw_set(part, AT(ALL, INDEX(0)), INT32S(-1, -2), NULL));
    assert_elements(keep(lw_get(x, AT(INDEX(1), INDEX(0)))), int32_t, 12, -2, 14, -1);
}

ARRAY_TEST(an_element_is_a_read_only_value) {
    lw_array *x = cube();
    lw_array *element = keep(lw_get_element(x, 3, (int64_t[]){1, -1, 2}));
    assert_ok(lw_assign(x, keep(lw_int(0))));
    assert_elements(element, int32_t, 22);
    assert_error(lw_assign(element, keep(lw_int(0))), LW_ERROR_ARGUMENT, "read-only");

    assert_error(!lw_get_element(x, 2, (int64_t[]){0, 0}), LW_ERROR_INDEX, "3 indices, not 2");
    assert_error(!lw_get_element(x, 3, (int64_t[]){0, 3, 0}), LW_ERROR_INDEX, "index 3");
}

ARRAY_TEST(the_axes_of_neighbouring_arrays_stay_where_they_are) {
    lw_array *got =
        keep(lw_get(cube(), AT(ALL, BY(SHAPED(INT32S(2, 0), 2, 1)), BY(INT32S(1, -1)))));
    assert_shape(got, 2, 2, 2);
    assert_elements(got, int32_t, 9, 11, 1, 3, 21, 23, 13, 15);
}

ARRAY_TEST(the_axes_of_separated_arrays_and_integers_come_first) {
    lw_array *got = keep(lw_get(cube(), AT(INDEX(1), ALL, BY(INT32S(3, 0)))));
    assert_shape(got, 2, 3);
    assert_elements(got, int32_t, 15, 19, 23, 12, 16, 20);

    lw_array *three = INT32S(0, 1, 2);
    assert_shape(keep(lw_get(cube(), AT(ALL, BY(three), ELLIPSIS, BY(three)))), 3, 2);
}

ARRAY_TEST(several_arrays_read_a_reversed_view_in_one_pass) {
    lw_array *x = keep(lw_get(cube(), AT(SLICE(-1, INT64_MIN, -1), ALL, SLICE(3, 0, -2))));
    lw_array *first = INT32S(0, 1, 1);
    lw_array *last = INT32S(1, 0, 1);
    int64_t before = counter("launches");
    assert_elements(keep(lw_get(x, AT(BY(first), INDEX(2), BY(last)))), int32_t, 21, 11, 9);
    assert_int_equal(counter("launches") - before, 1);
}

ARRAY_TEST(each_array_is_checked_against_its_own_axis) {
    lw_array *got = keep(lw_get(counting(SHAPE(3, 4)), AT(BY(INT32S(0, 0)), BY(INT32S(1, 4)))));
    assert_error(is_unreadable(got), LW_ERROR_INDEX, "out of range");
}

ARRAY_TEST(a_mask_merges_the_axes_that_it_covers) {
    lw_array *got = keep(lw_get(cube(), AT(BY(SHAPED(BOOLS(0, 1, 0, 0, 0, 1), 2, 3)))));
    assert_shape(got, 2, 4);
    assert_elements(got, int32_t, 4, 5, 6, 7, 20, 21, 22, 23);

    lw_array *x = cube();
    assert_elements(keep(lw_get(x, AT(BY(formula("x % 7 == 0", x, NULL))))), int32_t, 0, 7, 14, 21);
}

ARRAY_TEST(a_mask_of_the_whole_shape_needs_no_temporary) {
    enum { SIDE = 512 };
    lw_array *x = counting(SHAPE(SIDE, SIDE));
    lw_array *mask = formula("x % 100000 == 0", x, NULL);
    lw_array *doubled = keep(lw_add(x, x));
    int64_t before = counter("allocated_bytes");
    lw_array *got = keep(lw_get(doubled, AT(BY(mask))));

    // There is room for all the elements, but neither for the mask nor for its running sum.
    assert_true(counter("allocated_bytes") - before < 5 * SIDE * SIDE);
    assert_elements(got, int32_t, 0, 200000, 400000);
}

ARRAY_TEST(a_mask_of_no_dimensions_adds_an_axis) {
    assert_shape(keep(lw_get(INT32S(1, 2), AT(BY(keep(lw_bool(1)))))), 1, 2);
    assert_shape(keep(lw_get(INT32S(1, 2), AT(ALL, BY(keep(lw_bool(0)))))), 2, 0);
}

ARRAY_TEST(a_mask_beside_indices_stands_for_its_true_places) {
    lw_array *mask = SHAPED(BOOLS(0, 1, 0, 0, 0, 1), 2, 3);
    assert_elements(keep(lw_get(cube(), AT(BY(mask), BY(INT32S(3, 0))))), int32_t, 7, 20);
}

ARRAY_TEST(one_value_is_written_through_a_mask_in_one_pass) {
    lw_array *x = counting(SHAPE(2, 3));
    lw_array *mask = SHAPED(BOOLS(0, 1, 0, 1, 0, 1), 2, 3);
    int64_t before = flushed_counter("launches");
    assert_ok(lw_set(x, AT(BY(mask)), keep(lw_int(-1)), NULL));
    assert_int_equal(flushed_counter("launches") - before, 1);
    assert_elements(x, int32_t, 0, -1, 2, -1, 4, -1);

    assert_ok(lw_set(x, AT(BY(BOOLS(0, 1))), SHAPED(INT32S(7, 8, 9), 1, 1, 3), NULL));
    assert_elements(x, int32_t, 0, -1, 2, 7, 8, 9);
}

ARRAY_TEST(values_are_dealt_out_to_the_elements_that_a_mask_chooses) {
    lw_array *x = counting(SHAPE(2, 3));
    assert_ok(lw_set(x, AT(BY(formula("x % 2 == 1", x, NULL))), INT32S(7, 8, 9), NULL));
    assert_elements(x, int32_t, 0, 7, 2, 8, 4, 9);
}

ARRAY_TEST(the_last_value_wins_over_several_arrays) {
    lw_array *x = ZEROS(LW_INT32, 2, 2);
    lw_array *rows = SHAPED(INT32S(1, 0, 1), 3, 1);
    assert_ok(lw_set(x, AT(BY(rows), BY(INT32S(0, 1, 0))), counting(SHAPE(3, 3)), NULL));
    assert_elements(x, int32_t, 5, 4, 8, 7);
}

ARRAY_TEST(an_operator_and_a_mask_apply_to_any_subscripts) {
    LW_AUTO(lw_operator) *sum = lw_operator_find("sum", LW_INT32);
    const lw_scatter_options *options =
        LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_COMBINE | LW_SCATTER_MASK,
                   .mask = BOOLS(1, 0, 1), .op = sum);
    lw_array *x = counting(SHAPE(2, 3));
    lw_array *ten = keep(lw_int(10));

    assert_ok(lw_set(x, AT(INDEX(0)), ten, options));
    assert_elements(x, int32_t, 10, 1, 12, 3, 4, 5);
    assert_ok(lw_set(x, AT(BY(BOOLS(0, 1))), ten, options));
    assert_elements(x, int32_t, 10, 1, 12, 13, 4, 15);
    assert_ok(lw_set(x, AT(BY(INT32S(1, 1, 1)), BY(INT32S(1, 0, 1))), ten, options));
    assert_elements(x, int32_t, 10, 1, 12, 13, 24, 15);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
