// What is settled at the call, before anything runs: result dtypes, and errors.
#include "tests/support/arrays.h"

static lw_array *one_of(lw_dtype dtype) {
    return keep(lw_empty(device, dtype, SHAPE(1)));
}

ARRAY_TEST(dtypes_promote_as_in_numpy) {
    static const struct {
        const char *formula;
        lw_dtype x, y, result;
    } rows[] = {
        {"x + y", LW_BOOL, LW_BOOL, LW_BOOL},
        {"x + y", LW_BOOL, LW_UINT16, LW_UINT16},
        {"x + y", LW_INT8, LW_UINT8, LW_INT16},
        {"x + y", LW_UINT32, LW_INT8, LW_INT64},
        {"x + y", LW_INT32, LW_UINT16, LW_INT32},
        {"x + y", LW_INT8, LW_UINT64, LW_FLOAT64},
        {"x + y", LW_INT16, LW_FLOAT32, LW_FLOAT32},
        {"x + y", LW_FLOAT32, LW_INT32, LW_FLOAT64},
        {"x + 1", LW_UINT8, LW_BOOL, LW_UINT8},
        {"x + 1", LW_BOOL, LW_BOOL, LW_INT64},
        {"x + 1.0", LW_INT8, LW_BOOL, LW_FLOAT64},
        {"x + 1e300", LW_FLOAT32, LW_BOOL, LW_FLOAT32},
        {"x + y[0]", LW_FLOAT32, LW_FLOAT64, LW_FLOAT64},
        {"x / y", LW_INT8, LW_INT8, LW_FLOAT64},
        {"x / 300", LW_UINT8, LW_BOOL, LW_FLOAT64},
        {"x // y", LW_BOOL, LW_BOOL, LW_INT8},
        {"sqrt(x)", LW_INT16, LW_BOOL, LW_FLOAT32},
        {"sqrt(x)", LW_INT32, LW_BOOL, LW_FLOAT64},
        {"floor(x)", LW_INT16, LW_BOOL, LW_INT16},
        {"x < y", LW_INT8, LW_FLOAT32, LW_BOOL},
        {"where(x, y, 1)", LW_FLOAT64, LW_INT8, LW_INT8},
        {"sum(x)", LW_BOOL, LW_BOOL, LW_INT64},
        {"cumsum(x)", LW_UINT8, LW_BOOL, LW_UINT64},
        {"prod(x)", LW_FLOAT32, LW_BOOL, LW_FLOAT32},
        {"max(x)", LW_INT8, LW_BOOL, LW_INT8},
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        lw_dtype got =
            lw_array_dtype(formula(rows[i].formula, one_of(rows[i].x), one_of(rows[i].y)));
        if (got != rows[i].result)
            fail_msg("row %zu, %s, gives %s", i, rows[i].formula, lw_dtype_name(got));
    }
    assert_int_equal(
        lw_result_type(ARRAYS(one_of(LW_INT16), one_of(LW_UINT16), one_of(LW_FLOAT32))),
        LW_FLOAT32);
}

ARRAY_TEST(wrong_shapes_are_named) {
    lw_array *x = counting(SHAPE(3, 4));
    assert_error(!lw_add(x, counting(SHAPE(5))), LW_ERROR_SHAPE,
                 "lw_add: shapes (3, 4) and (5,) do not broadcast: axis -1 has 4 against 5");
    assert_error(!lw_reshape(x, SHAPE(5, -1)), LW_ERROR_SHAPE,
                 "12 items of shape (3, 4) do not fill shape (5, -1)");
    assert_error(!lw_reshape(x, SHAPE(-1, -1)), LW_ERROR_SHAPE, "more than one -1");
    assert_error(!lw_broadcast_to(x, SHAPE(4)), LW_ERROR_SHAPE,
                 "(3, 4) does not broadcast to (4,)");
    assert_error(!lw_squeeze(x, AXES(1)), LW_ERROR_SHAPE, "axis 1 of shape (3, 4)");
    assert_error(lw_assign(counting(SHAPE(4)), x), LW_ERROR_SHAPE, "does not broadcast");
    assert_error(lw_array_read(x, scratch(1, 47), 47), LW_ERROR_ARGUMENT, "take 48 bytes, not 47");

    assert_error(!lw_empty(device, LW_INT8, SHAPE(2, -3)), LW_ERROR_SHAPE, "negative extent");
    assert_error(!lw_zeros(device, LW_INT8, SHAPE(INT64_MAX, 0, 2)), LW_ERROR_OVERFLOW,
                 "too large");
    assert_error(!lw_empty(device, LW_INT8, 33, scratch(33, 8)), LW_ERROR_SHAPE,
                 "0 to 32 dimensions");
    assert_error(!lw_empty(device, LW_INT8, SHAPE((int64_t)1 << 60)), LW_ERROR_MEMORY, "lw_empty");

    lw_array *tall = keep(lw_zeros(device, LW_INT8, SHAPE((int64_t)1 << 40, 1)));
    assert_error(!lw_add(tall, keep(lw_permute_dims(tall, ALL_AXES))), LW_ERROR_OVERFLOW,
                 "too large");
}

ARRAY_TEST(wrong_axes_are_named) {
    lw_array *x = counting(SHAPE(3, 4));
    assert_error(!lw_sum(x, AXES(2), NULL), LW_ERROR_INDEX,
                 "axis 2 is out of range for a 2-d array");
    assert_error(!lw_cumulative_sum(x, -3, NULL), LW_ERROR_INDEX, "axis -3");
    assert_error(!lw_max(x, AXES(1, -1), NULL), LW_ERROR_ARGUMENT, "axis 1 is named twice");
    assert_error(!lw_permute_dims(x, AXES(0)), LW_ERROR_ARGUMENT, "needs 2 axes");
    assert_error(!lw_index(x, 0, 3), LW_ERROR_INDEX, "index 3 is out of range");
    assert_error(!lw_slice(x, 0, 0, 1, 0), LW_ERROR_ARGUMENT, "step");
    assert_error(!lw_flip(x, 1, NULL), LW_ERROR_ARGUMENT, "NULL");
}

ARRAY_TEST(wrong_dtypes_are_named) {
    lw_array *floats = one_of(LW_FLOAT32);
    lw_array *maps = one_of(affine_dtype());
    assert_error(!lw_bitwise_and(floats, floats), LW_ERROR_DTYPE,
                 "bitwise_and is not defined for float32");
    assert_error(!lw_negative(one_of(LW_BOOL)), LW_ERROR_DTYPE, "not defined for bool");
    assert_error(!lw_add(maps, maps), LW_ERROR_DTYPE, "not defined for affine");
    assert_error(!lw_add(maps, floats), LW_ERROR_DTYPE, "affine and float32 have no common type");
    assert_error(!lw_where(maps, floats, floats), LW_ERROR_DTYPE, "affine cannot be cast to bool");
    assert_error(!lw_sum(maps, ALL_AXES, NULL), LW_ERROR_DTYPE, "take a field");
    assert_error(!lw_scan(affine_operator(), floats, 0, NULL), LW_ERROR_DTYPE,
                 "takes affine, not float32");
    assert_error(!lw_array_field(maps, "c"), LW_ERROR_DTYPE, "affine has no field \"c\"");
    assert_error(!lw_astype(floats, 40), LW_ERROR_DTYPE, "40");
    assert_error(lw_assign(one_of(LW_INT32), floats), LW_ERROR_DTYPE, "cast it with astype");
    assert_error(!lw_add(one_of(LW_UINT8), keep(lw_int(-1))), LW_ERROR_OVERFLOW,
                 "-1 does not fit uint8");
    assert_error(!lw_add(one_of(LW_INT64), keep(lw_uint(UINT64_MAX))), LW_ERROR_OVERFLOW,
                 "does not fit int64");
}

ARRAY_TEST(wrong_operators_and_options_are_refused) {
    LW_AUTO(lw_function) *less =
        lw_function_create("less", "bool less(float a, float b) { return a < b; }", 0, NULL);
    lw_array *x = one_of(LW_FLOAT32);

    assert_error(!lw_operator_create(less, &(float){0}, 0), LW_ERROR_DTYPE,
                 "two items of the type that it returns");
    assert_error(!lw_operator_find("mean", LW_INT8), LW_ERROR_ARGUMENT,
                 "there are sum, prod, min and max");
    assert_error(!lw_map(less, 1, &x), LW_ERROR_ARGUMENT, "less takes 2 arguments, not 1");
    assert_error(!lw_cumulative_sum(x, 0, LW_OPTIONS(lw_scan_options, .flags = 1U << 30)),
                 LW_ERROR_ARGUMENT, "flags");
}

ARRAY_TEST(scalars_and_broadcast_views_are_read_only) {
    lw_array *one = keep(lw_int(1));
    lw_array *repeated = keep(lw_broadcast_to(counting(SHAPE(3)), SHAPE(2, 3)));

    assert_error(lw_assign(keep(lw_index(repeated, 0, 0)), one), LW_ERROR_ARGUMENT,
                 "a broadcast view is read-only");
    assert_error(lw_assign(one, one), LW_ERROR_ARGUMENT, "a scalar is read-only");
    assert_error(!lw_add(one, one), LW_ERROR_ARGUMENT, "no device to run on");
}

ARRAY_TEST(a_chain_of_calls_keeps_its_first_error) {
    lw_array *x = counting(SHAPE(3));
    lw_array *failed = lw_sum(lw_exp(lw_add(x, lw_flip(x, AXES(7)))), ALL_AXES, NULL);

    assert_made(keep(lw_add(x, x)));
    assert_error(lw_evaluate(1, &failed), LW_ERROR_INDEX, "lw_flip: axis 7");
    assert_error(lw_array_ndim(failed) == -1, LW_ERROR_INDEX, "lw_flip: axis 7");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
