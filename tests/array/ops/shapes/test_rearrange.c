// Joining, splitting, repeating and shifting.
#include "tests/array/ops/numbers.h"

ARRAY_TEST(parts_of_any_layout_are_joined_and_promoted) {
    lw_array *x = counting(SHAPE(2, 2));
    lw_array *turned = keep(lw_matrix_transpose(x));
    lw_array *none = counting(SHAPE(2, 0));
    lw_array *bytes = keep(lw_reshape(VECTOR(LW_INT8, int8_t, -1, -2), SHAPE(2, 1)));

    assert_elements(keep(lw_concat(ARRAYS(bytes, none, turned), -1)), int32_t, -1, 0, 2, -2, 1, 3);
    assert_elements(keep(lw_concat(ARRAYS(x, turned), 0)), int32_t, 0, 1, 2, 3, 0, 2, 1, 3);
    assert_elements(keep(lw_concat(ARRAYS(turned, INT(9), none, INT32S(7)), LW_FLATTENED)), int32_t,
                    0, 2, 1, 3, 9, 7);
    assert_shape(keep(lw_concat(ARRAYS(none, none), 0)), 4, 0);
}

ARRAY_TEST(pending_parts_are_computed_into_their_places) {
    lw_array *x = counting(SHAPE(1 << 16));
    int64_t launches = flushed_counter("launches");
    int64_t allocated = flushed_counter("allocated_bytes");
    lw_array *joined = keep(lw_concat(ARRAYS(keep(lw_negative(x)), keep(lw_add(x, x))), 0));

    assert_ok(lw_evaluate(1, &joined));
    assert_int_equal(flushed_counter("launches") - launches, 1);
    assert_true(flushed_counter("allocated_bytes") - allocated < 9 << 16);
    const int32_t *elements = elements_of(joined);
    for (int32_t i = 0; i < 1 << 16; i++) {
        assert_int_equal(elements[i], -i);
        assert_int_equal(elements[i + (1 << 16)], 2 * i);
    }
}

ARRAY_TEST(thousands_of_parts_are_split_and_stacked_without_further_copies) {
    enum { PARTS = 5000 };
    lw_array *x = counting(SHAPE(PARTS, 3));
    lw_array **parts = scratch(PARTS, sizeof(lw_array *));
    assert_ok(lw_unstack(x, 0, PARTS, parts));
    for (int i = 0; i < PARTS; i++) keep(parts[i]);

    int64_t allocated = counter("allocated_bytes");
    int64_t launches = counter("launches");
    const int32_t *elements = elements_of(keep(lw_stack(PARTS, parts, -1)));
    assert_true(counter("launches") - launches <= PARTS);
    assert_true(counter("allocated_bytes") - allocated < 2 * (int64_t)sizeof(int32_t[PARTS][3]));
    for (int i = 0; i < 3 * PARTS; i++) assert_int_equal(elements[i], i % PARTS * 3 + i / PARTS);
}

ARRAY_TEST(a_single_part_is_copied) {
    lw_array *x = INT32S(1, 2);
    lw_array *results[] = {
        keep(lw_concat(1, &x, 0)),    keep(lw_stack(1, &x, 0)),
        keep(lw_tile(x, 0, NULL)),    keep(lw_repeat(x, 0, INT(1), LW_FIT, NULL)),
        keep(lw_diff(x, 0, 0, NULL)), keep(lw_roll(x, AXES(0), (int64_t[]){2})),
    };
    assert_ok(lw_array_write(x, (int32_t[]){0, 0}, sizeof(int32_t[2])));
    for (size_t i = 0; i < COUNT_OF(results); i++) assert_elements(results[i], int32_t, 1, 2);
}

ARRAY_TEST(tiles_pad_the_shorter_of_shape_and_list) {
    lw_array *x = counting(SHAPE(2, 2));
    assert_elements(keep(lw_tile(x, SHAPE(2))), int32_t, 0, 1, 0, 1, 2, 3, 2, 3);
    assert_shape(keep(lw_tile(x, SHAPE(3, 0, 2))), 3, 0, 4);

    lw_array *tiled = keep(lw_tile(keep(lw_flip(INT32S(1, 2), ALL_AXES)), SHAPE(2, 2)));
    assert_shape(tiled, 2, 4);
    assert_elements(tiled, int32_t, 2, 1, 2, 1, 2, 1, 2, 1);
}

ARRAY_TEST(a_repeat_by_a_number_is_one_deferred_copy) {
    lw_array *x = counting(SHAPE(2, 2));
    int64_t launches = counter("launches");
    lw_array *count;
    lw_array *repeated = keep(lw_repeat(x, 0, INT(2), LW_FIT, &count));
    assert_int_equal(counter("launches"), launches);

    assert_elements(repeated, int32_t, 0, 1, 0, 1, 2, 3, 2, 3);
    assert_int_equal(counter("launches"), launches + 1);
    assert_elements(keep(count), int64_t, 4);
    assert_elements(
        keep(lw_repeat(keep(lw_matrix_transpose(x)), LW_FLATTENED, INT(2), LW_FIT, NULL)), int32_t,
        0, 0, 2, 2, 1, 1, 3, 3);
}

ARRAY_TEST(counts_repeat_along_any_axis) {
    lw_array *x = counting(SHAPE(2, 3));
    assert_elements(keep(lw_repeat(x, 1, INT32S(0, 2, 1), LW_FIT, NULL)), int32_t, 1, 1, 2, 4, 4,
                    5);
    assert_elements(keep(lw_repeat(x, 0, INT32S(0, 2), LW_FIT, NULL)), int32_t, 3, 4, 5, 3, 4, 5);
    assert_shape(keep(lw_repeat(x, 1, INT32S(3), LW_FIT, NULL)), 2, 9);
    assert_shape(keep(lw_repeat(x, 1, INT32S(0, 0, 0), LW_FIT, NULL)), 2, 0);
    assert_shape(keep(lw_repeat(counting(SHAPE(0, 3)), 0, INT32S(2), LW_FIT, NULL)), 0, 3);
}

ARRAY_TEST(a_capacity_drops_or_pads) {
    lw_array *x = INT32S(7, 8, 9);
    lw_array *count;
    assert_elements(keep(lw_repeat(x, 0, INT32S(2, 1, 0), 5, &count)), int32_t, 7, 7, 8, 0, 0);
    assert_elements(keep(count), int64_t, 3);
    assert_elements(keep(lw_repeat(x, 0, INT(2), 5, &count)), int32_t, 7, 7, 8, 8, 9);
    assert_elements(keep(count), int64_t, 6);
    assert_elements(keep(lw_repeat(counting(SHAPE(0)), 0, INT32S(1), 2, NULL)), int32_t, 0, 0);
}

ARRAY_TEST(counts_that_are_negative_or_too_large_are_reported) {
    lw_array *x = INT32S(7, 8, 9);
    lw_array *count = x;
    assert_error(!lw_repeat(x, 0, INT32S(2, -1, 1), LW_FIT, &count), LW_ERROR_INDEX, "negative");
    assert_null(count);

    lw_array *bounded = keep(lw_repeat(x, 0, INT32S(2, -1, 1), 5, NULL));
    assert_error(lw_array_read(bounded, (int32_t[5]){0}, sizeof(int32_t[5])), LW_ERROR_INDEX,
                 "negative");
    assert_error(!lw_repeat(x, 0, INT64S(INT64_MAX, INT64_MAX, 3), LW_FIT, NULL), LW_ERROR_OVERFLOW,
                 "too large");
}

ARRAY_TEST(rolls_wrap_and_add_up) {
    lw_array *x = counting(SHAPE(2, 3));
    assert_elements(keep(lw_roll(x, AXES(1), (int64_t[]){INT64_MIN})), int32_t, 2, 0, 1, 5, 3, 4);
    assert_elements(keep(lw_roll(x, AXES(1, -1), (int64_t[]){4, 1})), int32_t, 1, 2, 0, 4, 5, 3);
    assert_elements(keep(lw_roll(x, ALL_AXES, (int64_t[]){1})), int32_t, 5, 0, 1, 2, 3, 4);
    assert_elements(keep(lw_roll(keep(lw_flip(x, AXES(1))), AXES(0, 1), (int64_t[]){1, 1})),
                    int32_t, 3, 5, 4, 0, 2, 1);
    assert_shape(keep(lw_roll(counting(SHAPE(0, 3)), AXES(0, 1), (int64_t[]){1, 1})), 0, 3);
    assert_elements(keep(lw_roll(counting(0, NULL), ALL_AXES, (int64_t[]){1})), int32_t, 0);
}

ARRAY_TEST(a_roll_fuses_with_what_reads_it) {
    lw_array *x = counting(SHAPE(2, 3));
    int64_t launches = counter("launches");
    lw_array *rolled = keep(lw_roll(x, AXES(0, 1), (int64_t[]){1, 1}));

    assert_elements(keep(lw_subtract(rolled, x)), int32_t, 5, 2, 2, -1, -4, -4);
    assert_int_equal(counter("launches"), launches + 1);
}

ARRAY_TEST(differences_shorten_the_axis) {
    lw_array *squares = INT32S(0, 1, 4, 9, 16);
    assert_elements(keep(lw_diff(squares, 0, 1, NULL)), int32_t, 1, 3, 5, 7);
    assert_elements(keep(lw_diff(squares, 0, 2, NULL)), int32_t, 2, 2, 2);
    assert_shape(keep(lw_diff(squares, 0, INT64_MAX, NULL)), 0);
    assert_elements(keep(lw_diff(VECTOR(LW_BOOL, uint8_t, 1, 0, 0), 0, 1, NULL)), uint8_t, 1, 0);
}

ARRAY_TEST(differences_take_in_what_is_put_before_and_after) {
    const lw_diff_options *ends =
        LW_OPTIONS(lw_diff_options, .flags = LW_DIFF_PREPEND | LW_DIFF_APPEND, .prepend = INT(10),
                   .append = counting(SHAPE(2, 1)));
    assert_elements(keep(lw_diff(counting(SHAPE(2, 2)), 1, 1, ends)), int32_t, -10, 1, -1, -8, 1,
                    -2);
}

ARRAY_TEST(arrays_and_shapes_broadcast_together) {
    lw_array *views[2];
    assert_ok(lw_broadcast_arrays(ARRAYS(counting(SHAPE(2, 1)), FLOAT32S(1, 2, 3)), views));
    assert_shape(keep(views[1]), 2, 3);
    assert_elements(keep(views[0]), int32_t, 0, 0, 0, 1, 1, 1);

    int32_t ndim;
    int64_t shape[3];
    const int64_t *shapes[] = {(int64_t[]){4, 1}, NULL, (int64_t[]){5, 1, 0}};
    assert_ok(lw_broadcast_shapes(AXES(2, 0, 3), shapes, &ndim, shape));
    assert_int_equal(ndim, 3);
    assert_memory_equal(shape, ((int64_t[]){5, 4, 0}), sizeof shape);
    assert_ok(lw_broadcast_shapes(0, NULL, NULL, &ndim, NULL));
    assert_int_equal(ndim, 0);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
