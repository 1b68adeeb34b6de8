// Views, and arrays with no elements or one.
#include "tests/support/arrays.h"

ARRAY_TEST(slices_follow_python) {
    lw_array *x = counting(SHAPE(6));
    assert_elements(keep(lw_slice(x, 0, 1, -1, 2)), int32_t, 1, 3);
    assert_elements(keep(lw_slice(x, -1, INT64_MAX, INT64_MIN, -2)), int32_t, 5, 3, 1);
    assert_elements(keep(lw_slice(x, 0, -100, 100, INT64_MAX)), int32_t, 0);
    assert_elements(keep(lw_slice(x, 0, 4, -100, INT64_MIN)), int32_t, 4);
    assert_elements(keep(lw_index(x, 0, -6)), int32_t, 0);
    assert_shape(keep(lw_slice(x, 0, 4, 2, 1)), 0);
    assert_shape(keep(lw_slice(x, 0, -100, INT64_MIN, -1)), 0);
}

ARRAY_TEST(strides_are_signed_bytes) {
    lw_array *flipped = keep(lw_flip(counting(SHAPE(2, 3)), ALL_AXES));
    lw_array *view = keep(lw_slice(flipped, 1, 0, INT64_MAX, 2));

    assert_elements(view, int32_t, 5, 3, 2, 0);
    assert_memory_equal(lw_array_strides(view), ((int64_t[]){-12, -8}), sizeof(int64_t[2]));
    assert_memory_equal(lw_array_strides(keep(lw_negative(view))), ((int64_t[]){8, 4}),
                        sizeof(int64_t[2]));
}

ARRAY_TEST(axes_are_permuted_added_and_removed) {
    lw_array *x = counting(SHAPE(2, 1, 3));
    assert_elements(keep(lw_permute_dims(x, AXES(-1, 0, 1))), int32_t, 0, 3, 1, 4, 2, 5);
    assert_shape(keep(lw_expand_dims(x, AXES(0, -1))), 1, 2, 1, 3, 1);
    assert_shape(keep(lw_squeeze(x, ALL_AXES)), 2, 3);
    assert_elements(keep(lw_broadcast_to(x, SHAPE(1, 2, 2, 3))), int32_t, 0, 1, 2, 0, 1, 2, 3, 4, 5,
                    3, 4, 5);
}

ARRAY_TEST(a_reshape_is_a_view_where_strides_allow) {
    lw_array *x = counting(SHAPE(2, 6));
    lw_array *split = keep(lw_reshape(keep(lw_slice(x, 1, 0, 4, 1)), SHAPE(2, -1, 2)));
    lw_array *merged = keep(lw_reshape(split, SHAPE(8)));

    assert_ok(lw_assign(x, keep(lw_negative(x))));
    assert_elements(split, int32_t, 0, -1, -2, -3, -6, -7, -8, -9);
    assert_elements(merged, int32_t, 0, 1, 2, 3, 6, 7, 8, 9);
}

ARRAY_TEST(a_reshape_that_may_not_copy_is_a_view_or_fails) {
    lw_array *x = counting(SHAPE(2, 3));
    lw_array *flat = keep(lw_reshape_view(x, SHAPE(-1)));
    assert_ok(lw_array_write(x, (int32_t[]){5, 4, 3, 2, 1, 0}, sizeof(int32_t[6])));

    assert_elements(flat, int32_t, 5, 4, 3, 2, 1, 0);
    assert_error(!lw_reshape_view(keep(lw_matrix_transpose(x)), SHAPE(6)), LW_ERROR_ARGUMENT,
                 "shape (3, 2) with strides (4, 12) has no view of shape (6,)");
}

ARRAY_TEST(axes_move_and_the_others_keep_their_order) {
    lw_array *x = counting(SHAPE(2, 3, 4, 5));
    lw_array *moved = keep(lw_moveaxis(x, AXES(0, -1), (int32_t[]){-2, 1}));

    assert_shape(moved, 3, 5, 2, 4);
    assert_memory_equal(lw_array_strides(moved), ((int64_t[]){80, 4, 240, 20}), sizeof(int64_t[4]));
    assert_shape(keep(lw_matrix_transpose(x)), 2, 3, 5, 4);
    assert_error(!lw_moveaxis(x, AXES(0, 1), (int32_t[]){2, -2}), LW_ERROR_ARGUMENT, "twice");
    assert_error(!lw_matrix_transpose(INT32S(1)), LW_ERROR_SHAPE, "at least 2 dimensions");
}

ARRAY_TEST(diagonals_run_through_each_matrix) {
    lw_array *x = counting(SHAPE(2, 2, 3));
    assert_elements(keep(lw_diagonal(x, 0)), int32_t, 0, 4, 6, 10);
    assert_elements(keep(lw_diagonal(x, 1)), int32_t, 1, 5, 7, 11);
    assert_elements(keep(lw_diagonal(x, 2)), int32_t, 2, 8);
    assert_elements(keep(lw_diagonal(x, -1)), int32_t, 3, 9);
    assert_shape(keep(lw_diagonal(x, -2)), 2, 0);
    assert_shape(keep(lw_diagonal(x, INT64_MIN)), 2, 0);
    assert_shape(keep(lw_diagonal(x, INT64_MAX)), 2, 0);
}

ARRAY_TEST(pending_folds_are_seen_rightly_through_any_view) {
    lw_array *x = counting(SHAPE(3, 3));
    assert_elements(formula("cumsum(x, axis=1)[:, ::-1] + 0", x, NULL), int64_t, 3, 1, 0, 12, 7, 3,
                    21, 13, 6);
    assert_elements(formula("cumsum(x, axis=1).T[1:] + 0", x, NULL), int64_t, 1, 7, 13, 3, 12, 21);
    assert_elements(formula("cumsum(x, axis=1).reshape(-1)[::4] + 0", x, NULL), int64_t, 0, 7, 21);
    assert_elements(formula("cumsum(x, axis=0)[:, 1] + 0", x, NULL), int64_t, 1, 5, 12);
    assert_elements(formula("sum(x, axis=1)[::-2] + 0", x, NULL), int64_t, 21, 3);
    assert_elements(formula("x - sum(x, axis=0)[:, None]", x, NULL), int64_t, -9, -8, -7, -9, -8,
                    -7, -9, -8, -7);
    assert_elements(formula("max(cumsum(x[:, ::-1], axis=1) * (2 - x), axis=1)", x, NULL), int64_t,
                    4, -5, -32);
}

ARRAY_TEST(a_read_only_view_sees_writes_and_makes_none) {
    lw_array *x = counting(SHAPE(3));
    lw_array *view = keep(lw_flip(keep(lw_read_only(x)), ALL_AXES));
    assert_int_equal(lw_array_writable(x), 1);
    assert_int_equal(lw_array_writable(view), 0);
    assert_error(lw_assign(view, x) != LW_OK, LW_ERROR_ARGUMENT, "read-only");

    assert_ok(lw_array_write(x, (int32_t[]){4, 5, 6}, sizeof(int32_t[3])));
    assert_elements(view, int32_t, 6, 5, 4);
}

ARRAY_TEST(empty_arrays_launch_nothing) {
    lw_array *none = keep(lw_zeros(device, LW_INT32, SHAPE(3, 0)));
    int64_t before = counter("launches");

    lw_array *results[] = {formula("x.T + y", none, INT32S(1, 2, 3)),
                           formula("cumsum(x, axis=1)", none, NULL),
                           formula("max(x, axis=0)", none, NULL)};
    assert_ok(lw_evaluate(COUNT_OF(results), results));
    assert_ok(lw_assign(none, keep(lw_int(1))));
    assert_ok(lw_array_read(results[0], NULL, 0));

    assert_int_equal(counter("launches"), before);
    assert_shape(results[0], 0, 3);
    assert_shape(results[1], 3, 0);
    assert_shape(results[2], 0);
}

ARRAY_TEST(no_elements_reduce_to_the_identity) {
    lw_array *none = keep(lw_zeros(device, LW_INT32, SHAPE(3, 0)));
    assert_elements(formula("sum(x, axis=1)", none, NULL), int64_t, 0, 0, 0);
    assert_elements(formula("prod(x)", none, NULL), int64_t, 1);
    assert_elements(formula("sum(x, dtype=float32)", none, NULL), float, 0.0F);
    assert_error(!lw_max(none, AXES(1), NULL), LW_ERROR_SHAPE, "shape (3, 0) has no items");
}

ARRAY_TEST(rows_of_one_element_fold) {
    lw_array *column = keep(lw_reshape(INT32S(4, 5), SHAPE(2, 1)));
    assert_elements(formula("max(x, axis=1)", column, NULL), int32_t, 4, 5);
    assert_elements(formula("sum(x[0, 0])", column, NULL), int64_t, 4);
    assert_elements(formula("cumsum(x, axis=1)", column, NULL), int64_t, 4, 5);

    lw_scan_options options = {sizeof options, LW_SCAN_CARRY, INT32S(10, 20)};
    assert_elements(keep(lw_cumulative_sum(column, 1, &options)), int64_t, 14, 25);
    options.flags |= LW_SCAN_EXCLUSIVE;
    assert_elements(keep(lw_cumulative_sum(column, 1, &options)), int64_t, 10, 20);
}

ARRAY_TEST(scalars_need_no_device) {
    lw_array *pair = keep(lw_scalar(affine_dtype(), &(affine){3, 4}));
    assert_elements(keep(lw_broadcast_to(keep(lw_array_field(pair, "b")), SHAPE(2))), uint32_t, 4,
                    4);
    assert_elements(keep(lw_full(device, LW_INFER, SHAPE(2), pair)), affine, {3, 4}, {3, 4});
    assert_elements(keep(lw_where(INT32S(0, 1), pair, VECTOR(affine_dtype(), affine, {1, 2}))),
                    affine, {1, 2}, {3, 4});
}

ARRAY_TEST(all_thirty_two_dimensions_work) {
    int64_t shape[LW_MAX_DIMS];
    for (int axis = 0; axis < LW_MAX_DIMS; axis++) shape[axis] = axis % 3 ? 1 : 2;

    int32_t *elements = elements_of(keep(lw_permute_dims(counting(LW_MAX_DIMS, shape), ALL_AXES)));
    for (int i = 0; i < 1 << 11; i++) {
        int mirrored = 0;
        for (int bit = 0; bit < 11; bit++) mirrored |= (i >> bit & 1) << (10 - bit);
        assert_int_equal(elements[i], mirrored);
    }
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
