#include "tests/array/ops/indexing/shorthand.h"

static lw_array *matrix(void) {
    return counting(SHAPE(2, 3));
}

ARRAY_TEST(indices_must_be_integers_that_can_fit) {
    assert_error(!lw_take(matrix(), 0, FLOAT32S(0)), LW_ERROR_DTYPE, "integers, not float32");
    assert_error(!lw_take(matrix(), 0, BOOLS(1)), LW_ERROR_DTYPE, "integers, not bool");
    assert_error(!lw_take(matrix(), 2, INT32S(0)), LW_ERROR_INDEX, "axis 2");
    assert_error(!lw_take(ZEROS(LW_INT32, 0, 3), 0, INT32S(0)), LW_ERROR_INDEX, "extent 0");
    assert_error(!lw_take_along_axis(matrix(), 0, INT32S(0)), LW_ERROR_SHAPE, "as many dimensions");
    assert_error(!lw_take_along_axis(matrix(), 0, counting(SHAPE(1, 2))), LW_ERROR_SHAPE,
                 "do not broadcast");
}

ARRAY_TEST(indices_that_broadcast_beyond_any_size_are_refused) {
    const int64_t vast = ((int64_t)1 << 40) + 1;
    lw_subscript both[] = {
        {LW_SUBSCRIPT_ARRAY, .array = keep(lw_broadcast_to(INT32S(0), SHAPE(vast, 1)))},
        {LW_SUBSCRIPT_ARRAY, .array = keep(lw_broadcast_to(INT32S(0), SHAPE(1, vast)))},
    };
    assert_error(!lw_get(ZEROS(LW_INT32, 0, 0), 2, both), LW_ERROR_OVERFLOW, "too large");
}

ARRAY_TEST(a_scatter_checks_its_operands_and_options) {
    lw_array *index = INT32S(0);
    lw_array *one = keep(lw_int(1));
    lw_array *repeated = keep(lw_broadcast_to(index, SHAPE(3)));
    assert_error(lw_scatter(repeated, 0, index, one, NULL), LW_ERROR_ARGUMENT, "read-only");
    assert_error(lw_scatter(matrix(), 0, index, FLOAT32S(1), NULL), LW_ERROR_DTYPE, "astype");
    assert_error(lw_scatter(matrix(), 0, index, INT32S(1, 2), NULL), LW_ERROR_SHAPE, "(1, 3)");

    LW_AUTO(lw_operator) *sum = lw_operator_find("sum", LW_INT64);
    assert_error(lw_scatter(matrix(), 0, index, one, COMBINING(sum)), LW_ERROR_DTYPE, "int64");

    lw_scatter_options options = {sizeof options, .flags = 8};
    assert_error(lw_scatter(matrix(), 0, index, one, &options), LW_ERROR_ARGUMENT, "0x8");
    options = (lw_scatter_options){sizeof options, LW_SCATTER_MASK, index};
    assert_error(lw_scatter(matrix(), 0, index, one, &options), LW_ERROR_DTYPE, "must be bool");
    options.mask = BOOLS(1, 0);
    assert_error(lw_scatter(matrix(), 0, index, one, &options), LW_ERROR_SHAPE, "(1, 3)");
}

ARRAY_TEST(subscripts_must_fit_the_array) {
    lw_array *x = matrix();
    assert_error(!lw_get(x, AT(ALL, ALL, INDEX(0))), LW_ERROR_INDEX, "for 3 axes");
    assert_error(!lw_get(x, AT(ELLIPSIS, ELLIPSIS)), LW_ERROR_INDEX, "only one");
    assert_error(!lw_get(x, AT(NEW_AXIS, ALL, INDEX(3))), LW_ERROR_INDEX, "axis 1 of shape (2, 3)");
    assert_error(!lw_get(x, AT(SLICE(0, 1, 0))), LW_ERROR_ARGUMENT, "step");
    assert_error(!lw_get(x, AT(BY(BOOLS(1, 0, 1)))), LW_ERROR_INDEX, "mask of shape (3,)");
    assert_error(!lw_get(x, AT(BY(INT32S(0, 1)), BY(INT32S(0, 1, 2)))), LW_ERROR_INDEX,
                 "do not broadcast");
    assert_error(!lw_get(x, 1, &(lw_subscript){9}), LW_ERROR_ARGUMENT, "kind 9");
    assert_error(!lw_get(x, 1, NULL), LW_ERROR_ARGUMENT, "NULL");
}

ARRAY_TEST(subscripts_cannot_make_too_many_dimensions) {
    lw_subscript many[LW_MAX_DIMS];
    int64_t ones[LW_MAX_DIMS];
    for (int i = 0; i < LW_MAX_DIMS; i++) many[i] = NEW_AXIS, ones[i] = 1;

    lw_array *indices = keep(lw_reshape(INT32S(0), LW_MAX_DIMS, ones));
    assert_error(!lw_get(matrix(), LW_MAX_DIMS, many), LW_ERROR_SHAPE, "more than 32");
    assert_error(!lw_take(matrix(), 0, indices), LW_ERROR_SHAPE, "33 dimensions");
}

ARRAY_TEST(a_selection_checks_its_mask_and_then_gives_no_count) {
    lw_array *count = matrix();
    assert_error(!lw_filter(matrix(), 0, BOOLS(1, 0, 1), LW_FIT, &count), LW_ERROR_SHAPE, "(3,)");
    assert_null(count);
    assert_error(!lw_partition_by_mask(matrix(), 0, INT32S(1, 0), NULL), LW_ERROR_DTYPE,
                 "must be bool");
    assert_error(!lw_nonzero(keep(lw_index(INT32S(1), 0, 0)), 1, NULL), LW_ERROR_SHAPE, "0-d");
}

ARRAY_TEST(a_null_handle_keeps_the_earlier_error) {
    lw_array *x = matrix();
    assert_null(lw_index(x, 0, 77));
    assert_error(!lw_take(x, 0, NULL), LW_ERROR_INDEX, "77");
    assert_error(!lw_get(x, AT(BY(NULL))), LW_ERROR_INDEX, "77");
    assert_error(lw_set(x, 0, NULL, x, COMBINING(NULL)), LW_ERROR_INDEX, "77");
    assert_error(!lw_partition_by_mask(x, 0, NULL, NULL), LW_ERROR_INDEX, "77");
    assert_error(!lw_nonzero(NULL, LW_FIT, NULL), LW_ERROR_INDEX, "77");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
