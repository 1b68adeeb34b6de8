// What the routines refuse.
#include "tests/array/ops/numbers.h"

ARRAY_TEST(ranges_refuse_what_has_no_length) {
    assert_error(!lw_arange(device, LW_INFER, INT(0), INT(5), INT(0)), LW_ERROR_ARGUMENT,
                 "lw_arange: the step cannot be 0");
    assert_error(!lw_arange(device, LW_INFER, INT(0), FLOAT(NAN), INT(1)), LW_ERROR_ARGUMENT,
                 "must be finite");
    assert_error(!lw_arange(device, LW_INFER, INT32S(0), INT(5), INT(1)), LW_ERROR_ARGUMENT,
                 "the start must be a scalar");
    assert_error(!lw_arange(device, LW_INFER, INT(INT64_MIN), INT(INT64_MAX), INT(1)),
                 LW_ERROR_OVERFLOW, "too long");
    assert_error(!lw_arange(device, LW_INFER, INT(0), INT(1), FLOAT(1e-300)), LW_ERROR_OVERFLOW,
                 "too long");
    assert_error(!lw_linspace(device, LW_INFER, INT(0), INT(1), -1, true), LW_ERROR_SHAPE,
                 "negative");
}

ARRAY_TEST(ranges_refuse_dtypes_that_cannot_hold_them) {
    lw_array *complex = keep(lw_scalar(LW_COMPLEX64, (float[]){1, 1}));
    assert_error(!lw_arange(device, LW_INT8, INT(0), INT(129), INT(1)), LW_ERROR_OVERFLOW,
                 "128 does not fit int8");
    assert_error(!lw_arange(device, LW_UINT64, INT(1), INT(-2), INT(-1)), LW_ERROR_OVERFLOW,
                 "-1 does not fit uint64");
    assert_error(!lw_arange(device, LW_INT32, INT(0), INT(2), FLOAT(0.5)), LW_ERROR_DTYPE, "int32");
    assert_error(!lw_arange(device, LW_INFER, INT(0), complex, INT(1)), LW_ERROR_DTYPE, "real");
    assert_error(!lw_linspace(device, LW_BOOL, INT(0), INT(2), 3, true), LW_ERROR_DTYPE, "bool");
    assert_error(!lw_linspace(device, LW_FLOAT32, INT(0), complex, 3, true), LW_ERROR_DTYPE,
                 "are complex");
}

ARRAY_TEST(matrices_and_grids_need_their_dimensions) {
    lw_array *x = counting(SHAPE(2, 3));
    lw_array *grids[] = {x, x};
    assert_error(!lw_tril(INT32S(1), 0), LW_ERROR_SHAPE, "lw_tril: matrices have at least 2");
    assert_error(!lw_eye(device, LW_INT32, 2, -1, 0), LW_ERROR_SHAPE, "negative");
    assert_error(!lw_ones_like(INT(1), LW_INFER), LW_ERROR_ARGUMENT, "no device");
    assert_error(lw_meshgrid(ARRAYS(INT32S(1), x), LW_GRID_IJ, grids), LW_ERROR_SHAPE,
                 "array 1 has shape (2, 3)");
    assert_true(!grids[0] && !grids[1]);
    assert_error(lw_meshgrid(ARRAYS(INT32S(1)), 7, grids), LW_ERROR_ARGUMENT, "indexing 7");
}

ARRAY_TEST(parts_must_fit_together) {
    lw_array *x = counting(SHAPE(2, 3));
    lw_array *huge = keep(lw_broadcast_to(VECTOR(LW_INT8, int8_t, 1), SHAPE((int64_t)1 << 61)));
    lw_array *parts[3];

    assert_error(!lw_concat(0, NULL, 0), LW_ERROR_ARGUMENT, "no arrays");
    assert_error(!lw_concat(ARRAYS(x, x, counting(SHAPE(2, 2))), 0), LW_ERROR_SHAPE,
                 "arrays 0 and 2 have shapes (2, 3) and (2, 2)");
    assert_error(!lw_concat(ARRAYS(counting(0, NULL)), 0), LW_ERROR_INDEX, "0-d");
    assert_error(!lw_concat(ARRAYS(huge, huge, huge, huge), 0), LW_ERROR_OVERFLOW, "too long");
    assert_error(!lw_stack(ARRAYS(x, INT32S(1, 2, 3)), 0), LW_ERROR_SHAPE, "must agree");
    assert_error(!lw_stack(ARRAYS(x), 3), LW_ERROR_INDEX, "axis 3");
    assert_error(lw_unstack(x, 0, 3, parts), LW_ERROR_SHAPE, "gives 2 parts, not 3");
    assert_error(lw_broadcast_arrays(ARRAYS(x, INT32S(1, 2)), parts), LW_ERROR_SHAPE, "broadcast");
}

ARRAY_TEST(repeats_are_integers_that_are_not_negative) {
    lw_array *x = INT32S(1, 2, 3);
    assert_error(!lw_tile(x, SHAPE(-1)), LW_ERROR_ARGUMENT, "-1 times");
    assert_error(!lw_tile(x, SHAPE(INT64_MAX)), LW_ERROR_OVERFLOW, "too many");
    assert_error(!lw_repeat(x, 0, INT(-2), 4, NULL), LW_ERROR_ARGUMENT, "-2 times");
    assert_error(!lw_repeat(x, 0, FLOAT(2), LW_FIT, NULL), LW_ERROR_DTYPE, "integers");
    assert_error(!lw_repeat(x, 0, INT32S(1, 2), LW_FIT, NULL), LW_ERROR_SHAPE, "not shape (2,)");
    assert_error(!lw_repeat(x, 0, INT(2), -2, NULL), LW_ERROR_ARGUMENT, "capacity -2");
}

ARRAY_TEST(shifts_and_differences_check_their_arguments) {
    lw_array *x = INT32S(1, 2, 3);
    assert_error(!lw_roll(x, AXES(1), (int64_t[]){1}), LW_ERROR_INDEX, "axis 1");
    assert_error(!lw_roll(x, ALL_AXES, NULL), LW_ERROR_ARGUMENT, "NULL");
    assert_error(!lw_diff(x, 0, -1, NULL), LW_ERROR_ARGUMENT, "not -1");
    assert_error(!lw_diff(x, 0, 1, LW_OPTIONS(lw_diff_options, .flags = 4)), LW_ERROR_ARGUMENT,
                 "flags 0x4");
}

ARRAY_TEST(statistics_take_numbers_and_extremes_real_ones) {
    lw_array *structs = keep(lw_empty(device, affine_dtype(), SHAPE(2)));
    lw_array *complex = keep(lw_empty(device, LW_COMPLEX64, SHAPE(2)));
    lw_array *element = structs;
    lw_array *index = structs;

    assert_error(!lw_mean(structs, ALL_AXES, NULL), LW_ERROR_DTYPE, "lw_mean: the items must be");
    assert_error(!lw_any(structs, ALL_AXES, NULL), LW_ERROR_DTYPE, "take a field");
    assert_error(!lw_var(complex, AXES(0, 0), 0, NULL), LW_ERROR_ARGUMENT, "named twice");
    assert_error(lw_max_and_index(complex, ALL_AXES, NULL, &element, &index), LW_ERROR_DTYPE,
                 "complex64 has no order");
    assert_true(!element && !index);
}

ARRAY_TEST(a_null_array_keeps_the_earlier_error) {
    lw_array *x = INT32S(1, 2);
    lw_array *none = lw_index(x, 0, 99);
    lw_array *results[2];
    const bool failures[] = {
        !lw_zeros_like(none, LW_INFER),
        !lw_arange(device, LW_INFER, INT(0), none, INT(1)),
        !lw_linspace(device, LW_INFER, none, INT(1), 2, true),
        !lw_triu(none, 0),
        !lw_diagonal(none, 0),
        lw_meshgrid(ARRAYS(x, none), LW_GRID_XY, results),
        !lw_concat(ARRAYS(x, none), 0),
        lw_unstack(none, 0, 2, results),
        !lw_tile(none, SHAPE(2)),
        !lw_repeat(x, 0, none, LW_FIT, results),
        !lw_roll(none, ALL_AXES, (int64_t[]){1}),
        !lw_diff(x, 0, 1, LW_OPTIONS(lw_diff_options, .flags = LW_DIFF_APPEND)),
        !lw_std(none, ALL_AXES, 0, NULL),
        lw_mean_and_var(none, ALL_AXES, 0, NULL, &results[0], &results[1]),
        lw_min_and_index(none, ALL_AXES, NULL, &results[0], &results[1]),
        !lw_count_nonzero(none, ALL_AXES, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(failures); i++)
        assert_error(failures[i], LW_ERROR_INDEX, "index 99");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
