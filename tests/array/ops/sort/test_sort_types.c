// Sorts of every dtype, and of views.
#include "tests/array/ops/sort/sort_reference.h"

#include <math.h>

// One for each method: compared rows, ranked rows, and long ones.
static const int64_t lengths[] = {19, 777, 40001};

ARRAY_TEST(every_real_dtype_sorts_both_ways) {
    for (lw_dtype dtype = LW_BOOL; dtype <= LW_FLOAT64; dtype++) {
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            lw_array *keys = random_elements(dtype, 3, lengths[i]);
            check_sort(keys, NULL);
            check_sort(keys, &descending);
            check_argsort(keys, i % 2 ? NULL : &descending);
        }
        release_kept(NULL);
    }
}

ARRAY_TEST(nan_sorts_last_whatever_its_sign) {
    lw_array *x = FLOAT32S(4, -NAN, -INFINITY, NAN, 1, INFINITY);
    assert_elements(keep(lw_sort(x, 0, NULL)), float, -INFINITY, 1, 4, INFINITY, -NAN, NAN);
    assert_elements(keep(lw_argsort(x, 0, NULL)), int64_t, 2, 4, 0, 5, 1, 3);
    assert_elements(keep(lw_argsort(x, 0, &descending)), int64_t, 1, 3, 5, 0, 4, 2);
}

ARRAY_TEST(equal_floats_keep_their_order_and_their_bits) {
    lw_array *x = VECTOR(LW_FLOAT32, uint32_t, 0x7fffffff, 0, 0xffc00123, 0x80000000, 0x7f800001, 0,
                         0x80000001);
    assert_elements(keep(lw_sort(x, 0, NULL)), uint32_t, 0x80000001, 0, 0x80000000, 0, 0x7fffffff,
                    0xffc00123, 0x7f800001);
    assert_elements(keep(lw_sort(x, 0, &descending)), uint32_t, 0x7fffffff, 0xffc00123, 0x7f800001,
                    0, 0x80000000, 0, 0x80000001);
}

ARRAY_TEST(descending_is_no_reversed_result) {
    assert_elements(keep(lw_argsort(INT32S(1, 2, 1, 2), 0, &descending)), int64_t, 1, 3, 0, 2);
}

ARRAY_TEST(a_range_of_bits_may_lie_high_in_a_wide_key) {
    const lw_sort_options options = {sizeof options, .first_bit = 29, .bit_count = 34};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        check_argsort(random_elements(LW_UINT64, 2, lengths[i]), &options);
}

static lw_array *random_bytes(lw_dtype dtype, int64_t rows, int64_t length) {
    uint32_t *words = random_words(rows * length * lw_dtype_size(dtype) / 4 + 1);
    return keep(lw_from_host(device, dtype, SHAPE(rows, length), words));
}

ARRAY_TEST(values_of_any_dtype_follow_their_keys) {
    const lw_dtype dtypes[] = {LW_INT8,      LW_FLOAT16,    LW_INT32,      LW_FLOAT64,
                               LW_COMPLEX64, LW_COMPLEX128, affine_dtype()};
    for (size_t d = 0; d < COUNT_OF(dtypes); d++) {
        for (size_t i = 0; i < COUNT_OF(lengths); i++)
            check_sort_by_key(random_elements(LW_UINT16, 2, lengths[i]),
                              random_bytes(dtypes[d], 2, lengths[i]), NULL);
    }
}

ARRAY_TEST(values_broadcast_and_either_output_may_be_left_out) {
    lw_array *keys = keep(lw_reshape(INT32S(3, 1, 2, 5, 6, 4), SHAPE(2, 3)));
    lw_array *sorted;
    assert_ok(lw_sort_by_key(keys, 1, INT32S(10, 20, 30), NULL, NULL, &sorted));
    assert_elements(keep(sorted), int32_t, 20, 30, 10, 30, 10, 20);
    assert_ok(lw_sort_by_key(keys, 1, keep(lw_int(7)), NULL, NULL, &sorted));
    assert_elements(keep(sorted), int64_t, 7, 7, 7, 7, 7, 7);
    assert_ok(lw_sort_by_key(keys, 1, keys, NULL, &sorted, NULL));
    assert_elements(keep(sorted), int32_t, 1, 2, 3, 4, 5, 6);
}

ARRAY_TEST(any_axis_sorts_into_a_contiguous_result) {
    lw_array *x = keep(lw_reshape(INT32S(7, 0, 3, 5, 1, 6, 2, 4), SHAPE(2, 2, 2)));
    lw_array *sorted = keep(lw_sort(x, 0, NULL));
    assert_elements(sorted, int32_t, 1, 0, 2, 4, 7, 6, 3, 5);
    assert_memory_equal(lw_array_strides(sorted), lw_array_strides(x), sizeof(int64_t[3]));
    assert_elements(keep(lw_argsort(x, -2, NULL)), int64_t, 1, 0, 0, 1, 0, 1, 1, 0);

    lw_array *keys = keep(lw_reshape(INT32S(3, 1, 2, 5, 1, 4), SHAPE(3, 2)));
    lw_array *values = VECTOR(affine_dtype(), affine, {0, 1}, {2, 3}, {4, 5});
    assert_ok(lw_sort_by_key(keys, 0, keep(lw_reshape(values, SHAPE(3, 1))), NULL, NULL, &sorted));
    assert_shape(keep(sorted), 3, 2);
    assert_elements(sorted, affine, {4, 5}, {0, 1}, {2, 3}, {4, 5}, {0, 1}, {2, 3});
}

ARRAY_TEST(views_and_pending_arrays_sort) {
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        lw_array *x = random_elements(LW_UINT16, 3, lengths[i]);
        lw_array *row = keep(lw_slice(x, 0, 1, 2, 1));
        check_sort(row, NULL);
        check_sort(keep(lw_slice(x, 1, INT64_MAX, INT64_MIN, -2)), NULL);
        check_sort(keep(lw_broadcast_to(row, SHAPE(2, lengths[i]))), NULL);
        check_sort(keep(lw_multiply(x, x)), NULL);
        check_sort_by_key(row, keep(lw_slice(x, 0, 2, 3, 1)), NULL);
    }
}

ARRAY_TEST(the_result_is_a_new_array_that_later_writes_leave_alone) {
    lw_array *x = INT32S(2, 1);
    lw_array *sorted = keep(lw_sort(x, 0, NULL));
    assert_elements(x, int32_t, 2, 1);
    assert_ok(lw_assign(x, keep(lw_int(9))));
    assert_elements(sorted, int32_t, 1, 2);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
