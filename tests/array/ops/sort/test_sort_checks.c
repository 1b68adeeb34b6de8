// What sorts refuse, and what they do with no elements.
#include "tests/support/arrays.h"

ARRAY_TEST(empty_arrays_keep_their_shape) {
    lw_array *x = keep(lw_empty(device, LW_FLOAT32, SHAPE(3, 0)));
    lw_array *structs = keep(lw_empty(device, affine_dtype(), SHAPE(3, 0)));
    int64_t launches = counter("launches");

    for (int32_t axis = 0; axis < 2; axis++) {
        assert_shape(keep(lw_sort(x, axis, NULL)), 3, 0);
        assert_int_equal(lw_array_dtype(keep(lw_argsort(x, axis, NULL))), LW_INT64);

        lw_array *values;
        assert_ok(lw_sort_by_key(x, axis, structs, NULL, NULL, &values));
        assert_shape(keep(values), 3, 0);
    }
    assert_int_equal(counter("launches"), launches);
}

ARRAY_TEST(the_axis_must_exist) {
    assert_error(!lw_sort(INT32S(1, 2), 1, NULL), LW_ERROR_INDEX, "axis 1");
    assert_error(!lw_argsort(keep(lw_index(INT32S(1), 0, 0)), -1, NULL), LW_ERROR_INDEX, "axis -1");
}

ARRAY_TEST(keys_must_have_an_order) {
    assert_error(!lw_sort(keep(lw_empty(device, LW_COMPLEX64, SHAPE(2))), 0, NULL), LW_ERROR_DTYPE,
                 "complex64 have no order");
    assert_error(!lw_sort(keep(lw_empty(device, affine_dtype(), SHAPE(2))), 0, NULL),
                 LW_ERROR_DTYPE, "lw_sort_by_key");
}

ARRAY_TEST(bits_must_lie_within_unsigned_keys) {
    lw_sort_options options = {sizeof options, .bit_count = 4};
    assert_error(!lw_sort(INT32S(1), 0, &options), LW_ERROR_DTYPE, "unsigned keys, not int32");

    const int32_t ranges[][2] = {{-1, 1}, {8, 0}, {0, -1}, {4, 5}, {1, INT32_MAX}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        options = (lw_sort_options){sizeof options, 0, ranges[i][0], ranges[i][1]};
        assert_error(!lw_sort(VECTOR(LW_UINT8, uint8_t, 1), 0, &options), LW_ERROR_ARGUMENT,
                     "8 bits of uint8");
    }
}

ARRAY_TEST(values_must_broadcast_to_the_keys) {
    lw_array *keys = INT32S(1, 2), *sorted = keys;
    assert_error(lw_sort_by_key(keys, 0, INT32S(1, 2, 3), NULL, &sorted, NULL), LW_ERROR_SHAPE,
                 "(3,)");
    assert_null(sorted);
}

ARRAY_TEST(a_null_array_keeps_the_earlier_error) {
    assert_error(!lw_sort(lw_index(INT32S(1), 5, 0), 0, NULL), LW_ERROR_INDEX, "lw_index");
    assert_error(lw_sort_by_key(INT32S(1), 0, NULL, NULL, NULL, NULL), LW_ERROR_INDEX, "lw_index");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
