// Products as generated kernels, with the backend's library masked.
#include "tests/array/ops/linalg/reference.h"

static int open_without_library(__attribute__((unused)) void **state) {
    reopen_with("max_product_extent=0");
    return 0;
}

ARRAY_TEST(a_product_is_one_deferred_pass_without_a_temporary) {
    lw_array *x = numbers(LW_FLOAT32, SHAPE(19, 23));
    lw_array *y = numbers(LW_FLOAT32, SHAPE(23, 17));

    int64_t launches = counter("launches");
    assert_shape(keep(lw_matmul(x, y, NULL)), 19, 17);
    assert_int_equal(counter("launches"), launches);

    cost paid = check_matmul(x, y);
    assert_int_equal(paid.library_products, 0);
    assert_in_range(paid.launches, 1, 2);
    assert_true(paid.allocated_bytes < (int64_t)sizeof(float) * 19 * 17 * 23 / 2);
}

ARRAY_TEST(batches_broadcast_over_any_view) {
    lw_array *x = numbers(LW_INT32, SHAPE(2, 1, 3, 5));
    lw_array *y = keep(lw_flip(transposed(numbers(LW_INT32, SHAPE(3, 4, 5))), AXES(0, 1)));
    assert_shape(keep(lw_matmul(x, y, NULL)), 2, 3, 3, 4);
    check_matmul(x, y);
}

ARRAY_TEST(the_result_lacks_the_axis_of_a_vector) {
    lw_array *matrix = counting(SHAPE(2, 3));
    lw_array *three = INT32S(1, 10, 100);

    lw_array *column = keep(lw_matmul(matrix, three, NULL));
    assert_shape(column, 2);
    assert_elements(column, int32_t, 210, 543);

    lw_array *row = keep(lw_matmul(INT32S(1, 10), matrix, NULL));
    assert_shape(row, 3);
    assert_elements(row, int32_t, 30, 41, 52);

    lw_array *inner = keep(lw_matmul(three, three, NULL));
    assert_int_equal(lw_array_ndim(inner), 0);
    assert_elements(inner, int32_t, 10101);
}

ARRAY_TEST(integers_wrap_in_the_promoted_type) {
    lw_array *x = keep(lw_reshape(VECTOR(LW_INT8, int8_t, 100, 100, -128, 1), SHAPE(2, 2)));
    lw_array *y = VECTOR(LW_UINT8, uint8_t, 200, 250);

    lw_array *product = keep(lw_matmul(x, y, NULL));
    assert_int_equal(lw_array_dtype(product), LW_INT16);
    assert_elements(product, int16_t, 45000 - 65536, -25350);
}

ARRAY_TEST(bools_combine_by_and_and_or) {
    lw_array *x = keep(lw_reshape(VECTOR(LW_BOOL, uint8_t, 1, 1, 1, 0, 0, 1), SHAPE(2, 3)));
    lw_array *product = keep(lw_matmul(x, VECTOR(LW_BOOL, uint8_t, 1, 1, 0), NULL));
    assert_int_equal(lw_array_dtype(product), LW_BOOL);
    assert_elements(product, uint8_t, 1, 0);
}

ARRAY_TEST(a_sum_of_no_products_is_zero) {
    lw_array *none = numbers(LW_FLOAT32, SHAPE(2, 0));
    assert_elements(keep(lw_matmul(none, transposed(none), NULL)), float, 0, 0, 0, 0);
    assert_elements(keep(lw_vecdot(none, none, -1)), float, 0, 0);
    assert_shape(keep(lw_matmul(transposed(none), numbers(LW_FLOAT32, SHAPE(4, 2, 3)), NULL)), 4, 0,
                 3);
}

ARRAY_TEST(vecdot_fuses_with_its_operands_and_broadcasts_the_other_axes) {
    lw_array *x = counting(SHAPE(3, 2));
    lw_array *y = keep(lw_negative(INT32S(1, 10, 100)));
    int64_t launches = counter("launches");

    lw_array *sums = keep(lw_vecdot(keep(lw_add(x, x)), y, 0));
    assert_shape(sums, 2);
    assert_elements(sums, int32_t, -840, -1062);
    assert_int_equal(counter("launches"), launches + 1);
}

ARRAY_TEST(tensordot_pairs_the_axes_in_the_order_given) {
    lw_array *x = numbers(LW_INT32, SHAPE(3, 4, 5));
    lw_array *y = numbers(LW_INT32, SHAPE(5, 2, 3));
    lw_array *product = keep(lw_tensordot(x, y, 2, (int32_t[]){-1, 0}, (int32_t[]){0, 2}, NULL));
    assert_shape(product, 4, 2);

    const int32_t(*left)[4][5] = elements_of(x);
    const int32_t(*right)[2][3] = elements_of(y);
    int32_t expected[4][2] = {0};
    for (int i = 0; i < 4 * 2; i++)
        for (int j = 0; j < 3 * 5; j++)
            expected[i / 2][i % 2] += left[j / 5][i / 2][j % 5] * right[j % 5][i % 2][j / 5];
    assert_elements_at(product, expected, sizeof expected);
}

ARRAY_TEST(tensordot_without_lists_sums_the_last_axes_with_the_first) {
    lw_array *x = counting(SHAPE(2, 2, 2));
    assert_elements(keep(lw_tensordot(x, counting(SHAPE(2, 2)), 2, NULL, NULL, NULL)), int32_t, 14,
                    38);

    lw_array *outer = keep(lw_tensordot(INT32S(1, 2), INT32S(3, 4, 5), 0, NULL, NULL, NULL));
    assert_shape(outer, 2, 3);
    assert_elements(outer, int32_t, 3, 4, 5, 6, 8, 10);
    assert_elements(keep(lw_tensordot(keep(lw_int(2)), INT32S(3, 4), 0, NULL, NULL, NULL)), int32_t,
                    6, 8);
}

int main(void) {
    return run_all_tests(open_without_library, close_device);
}
