// Products through the backend's library, and the same products without it.
#include "tests/array/ops/linalg/reference.h"

#include <math.h>
#include <string.h>

// A test on a device that is opened with these LANEWISE_CAPABILITIES.
#define PRODUCT_CASE(id, name, setting)                                                            \
    REGISTER_TEST(id, name, #name " " setting, open_with_setting, release_kept, setting)
#define PRODUCT_TEST_WITH(name, setting) PRODUCT_CASE(name, name, setting) TEST_FUNCTION(name)
#define PRODUCT_TEST(name) PRODUCT_TEST_WITH(name, "")
#define TEST_BOTH_WAYS(name)                                                                       \
    PRODUCT_CASE(name, name, "")                                                                   \
    PRODUCT_CASE(name##_again, name, "max_product_extent=0") TEST_FUNCTION(name)

static int open_with_setting(void **state) {
    reopen_with(*state);
    return 0;
}

static lw_array *floats(int32_t ndim, const int64_t *shape) {
    return numbers(LW_FLOAT32, ndim, shape);
}

static lw_array *filled(lw_dtype dtype, double value, int32_t ndim, const int64_t *shape) {
    lw_array *made = keep(lw_full(device, dtype, ndim, shape, keep(lw_float(value))));
    assert_ok(lw_evaluate(1, &made));
    return made;
}

PRODUCT_TEST(transposed_and_strided_matrices_are_not_copied) {
    need_library();
    lw_array *wide = floats(SHAPE(41, 50));
    lw_array *part = keep(lw_slice(keep(lw_slice(wide, 0, 1, 39, 2)), 1, 3, 22, 1));
    lw_array *views[] = {floats(SHAPE(19, 19)), transposed(floats(SHAPE(19, 19))), part,
                         transposed(part)};

    for (size_t i = 0; i < COUNT_OF(views) * COUNT_OF(views); i++)
        assert_direct(views[i / COUNT_OF(views)], views[i % COUNT_OF(views)], 1);
    assert_direct(wide, floats(SHAPE(50, 7)), 1);
    assert_direct(transposed(wide), transposed(floats(SHAPE(7, 41))), 1);
}

PRODUCT_TEST(vectors_of_any_step_are_not_copied) {
    need_library();
    if (strncmp(lw_device_name(device), "opencl", 6) == 0) {
        print_message("CLBlast is not given vectors\n");
        skip();
    }

    lw_array *vectors[] = {floats(SHAPE(5)), keep(lw_index(floats(SHAPE(5, 3)), 1, 1))};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        assert_direct(floats(SHAPE(7, 5)), vectors[i], 1);
        assert_direct(transposed(floats(SHAPE(5, 7))), vectors[i], 1);
        assert_direct(vectors[i], floats(SHAPE(3, 5, 7)), 1);
        assert_direct(vectors[i], transposed(floats(SHAPE(7, 5))), 1);
    }
}

PRODUCT_TEST(batches_take_one_call_for_all_that_one_stride_reaches) {
    need_library();
    assert_direct(floats(SHAPE(2, 3, 4, 5)), floats(SHAPE(2, 3, 5, 6)), 1);
    assert_direct(floats(SHAPE(2, 3, 4, 5)), floats(SHAPE(5, 6)), 1);
    assert_direct(floats(SHAPE(7, 1, 5)), floats(SHAPE(5, 6)), 1);
    assert_direct(transposed(floats(SHAPE(3, 5, 4))), floats(SHAPE(1, 1, 5, 6)), 1);
    assert_direct(floats(SHAPE(4, 5)), floats(SHAPE(2, 3, 5, 6)), 1);
    assert_direct(keep(lw_broadcast_to(floats(SHAPE(4, 5)), SHAPE(3, 4, 5))), floats(SHAPE(5, 6)),
                  1);
    assert_direct(floats(SHAPE(2, 3, 4, 5)), floats(SHAPE(2, 1, 5, 6)), 1);
    assert_direct(floats(SHAPE(7, 1, 4, 5)), floats(SHAPE(2, 5, 6)), 2);

    lw_array *heads = keep(lw_permute_dims(floats(SHAPE(2, 4, 3, 5)), AXES(0, 2, 1, 3)));
    assert_direct(heads, transposed(heads), 2);
}

PRODUCT_TEST(large_batches_and_matrices_are_right) {
    need_library();
    assert_direct(floats(SHAPE(70000, 2, 2)), floats(SHAPE(70000, 2, 2)), 1);
    assert_direct(floats(SHAPE(128, 256)), floats(SHAPE(3, 256, 128)), 1);
}

PRODUCT_TEST(other_views_are_packed_once_for_a_whole_batch) {
    need_library();
    lw_array *square = floats(SHAPE(8, 8));
    lw_array *views[] = {
        keep(lw_flip(square, AXES(0))),
        keep(lw_slice(floats(SHAPE(8, 16)), 1, 0, 16, 2)),
        keep(lw_broadcast_to(floats(SHAPE(8)), SHAPE(8, 8))),
        keep(lw_broadcast_to(keep(lw_scalar(LW_FLOAT32, &(float){2})), SHAPE(8, 8))),
        keep(lw_negative(square)),
    };
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        cost paid = check_matmul(keep(lw_broadcast_to(views[i], SHAPE(5, 8, 8))), square);
        assert_int_equal(paid.library_products, 1);
        assert_int_equal(paid.launches, 1);
        assert_int_equal(paid.allocated_bytes, (5 + 1) * sizeof(float[8][8]));
    }
    check_matmul(square, keep(lw_flip(floats(SHAPE(3, 8, 8)), AXES(0))));
}

PRODUCT_TEST(every_float_type_goes_to_the_library) {
    need_library();
    for (lw_dtype dtype = LW_FLOAT16; dtype <= LW_COMPLEX128; dtype++) {
        lw_array *x = numbers(dtype, SHAPE(2, 5, 9));
        assert_int_equal(check_matmul(x, transposed(x)).library_products, 1);
        assert_int_equal(check_matmul(x, numbers(dtype, SHAPE(9, 3))).library_products, 1);
    }
}

TEST_BOTH_WAYS(every_float_type_multiplies_matrices_and_vectors) {
    for (lw_dtype dtype = LW_FLOAT16; dtype <= LW_COMPLEX128; dtype++) {
        lw_array *x = numbers(dtype, SHAPE(5, 9));
        assert_int_equal(lw_array_dtype(keep(lw_matmul(x, transposed(x), NULL))), dtype);
        check_matmul(x, numbers(dtype, SHAPE(9, 3)));
        check_matmul(x, numbers(dtype, SHAPE(9)));
    }
}

TEST_BOTH_WAYS(mixed_types_are_promoted) {
    lw_array *x = numbers(LW_INT32, SHAPE(4, 5));
    lw_array *y = floats(SHAPE(5, 3));
    assert_int_equal(lw_array_dtype(keep(lw_matmul(x, y, NULL))), LW_FLOAT64);
    check_matmul(x, y);
    check_matmul(numbers(LW_COMPLEX64, SHAPE(4, 5)), y);
}

// In float16, each product would be infinite, and a running sum of ones would stop at 2048.
TEST_BOTH_WAYS(sixteen_bit_floats_are_multiplied_and_summed_in_float32) {
    lw_array *large = keep(lw_astype(FLOAT32S(300, 301, 300, 301), LW_FLOAT16));
    lw_array *signs = keep(lw_astype(FLOAT32S(-300, -300, 300, 300), LW_FLOAT16));
    lw_array *product = keep(lw_matmul(keep(lw_reshape(large, SHAPE(2, 2))),
                                       keep(lw_reshape(signs, SHAPE(2, 2))), NULL));
    assert_elements(product, uint16_t, 0x5cb0, 0x5cb0, 0x5cb0, 0x5cb0);

    for (lw_dtype dtype = LW_FLOAT16; dtype <= LW_BFLOAT16; dtype++) {
        lw_array *ones = filled(dtype, 1, SHAPE(2, 12288));
        check_matmul(ones, transposed(ones));
    }
}

PRODUCT_TEST(float32_keeps_all_its_bits_unless_tf32_is_allowed) {
    lw_array *x = filled(LW_FLOAT32, 1 + 0x1p-14, SHAPE(256, 256));
    lw_array *ones = filled(LW_FLOAT32, 1, SHAPE(256, 256));
    const float *exact = elements_of(keep(lw_matmul(x, ones, NULL)));
    const float *fast =
        elements_of(keep(lw_matmul(x, ones, LW_OPTIONS(lw_matmul_options, .allow_tf32 = 1))));

    for (int i = 0; i < 256 * 256; i++) {
        assert_true(exact[i] == 256 + 0x1p-6F);
        assert_true(fast[i] == exact[i] || fast[i] == 256);
    }
}

PRODUCT_TEST(what_the_results_memory_held_before_does_not_matter) {
    lw_array *x = floats(SHAPE(64, 64));
    lw_array *others[] = {floats(SHAPE(64, 64)), floats(SHAPE(64, 1))};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        lw_array *nans =
            lw_full(device, LW_FLOAT32, 2, lw_array_shape(others[i]), keep(lw_float((double)NAN)));
        assert_ok(lw_evaluate(1, &nans));
        lw_array_release(nans);
        check_matmul(x, others[i]);
    }
}

TEST_BOTH_WAYS(a_product_gives_the_same_bits_on_each_of_several_busy_streams) {
    lw_array *x = keep(lw_divide(floats(SHAPE(32, 8192)), keep(lw_float(7))));
    lw_array *y = keep(lw_divide(floats(SHAPE(8192, 32)), keep(lw_float(11))));
    const float *first = elements_of(keep(lw_matmul(x, y, NULL)));

    lw_array *again[3];
    for (size_t i = 0; i < COUNT_OF(again); i++) {
        LW_AUTO(lw_stream) *stream = lw_stream_create(device);
        again[i] = keep(lw_matmul(keep(lw_array_with_stream(x, stream)), y, NULL));
    }
    assert_ok(lw_assign(y, keep(lw_float(0))));
    for (size_t i = 0; i < COUNT_OF(again); i++)
        assert_elements_at(again[i], first, sizeof(float[32][32]));
}

PRODUCT_TEST(a_heavy_pending_operand_does_not_make_all_the_products_be_stored) {
    lw_array *y = numbers(LW_INT32, SHAPE(32, 32));
    for (int steps = 58; steps < 64; steps++) {
        lw_array *x = y;
        for (int i = 0; i < steps; i++) x = keep(lw_negative(x));
        assert_true(check_matmul(x, y).allocated_bytes < (int64_t)sizeof(int32_t[32][32][16]));
    }
}

PRODUCT_TEST(large_integer_products_are_right_in_either_order_of_the_right_operand) {
    for (int64_t depth = 20; depth <= 60; depth += 40) {
        lw_array *x = numbers(LW_INT32, SHAPE(45, depth));
        check_matmul(x, numbers(LW_INT32, SHAPE(2, depth, 37)));
        check_matmul(x, transposed(numbers(LW_INT32, SHAPE(2, 37, depth))));
    }
}

PRODUCT_TEST_WITH(sizes_beyond_the_librarys_limit_are_split_or_packed_or_generated,
                  "max_product_extent=8") {
    need_library();
    assert_direct(floats(SHAPE(20, 2, 3)), floats(SHAPE(20, 3, 2)), 3);
    assert_direct(floats(SHAPE(5, 4, 3)), floats(SHAPE(3, 2)), 1);

    lw_array *far_apart = keep(lw_slice(floats(SHAPE(4, 9)), 1, 0, 3, 1));
    assert_int_equal(check_matmul(far_apart, floats(SHAPE(3, 2))).library_products, 1);
    assert_int_equal(check_matmul(floats(SHAPE(2, 9)), floats(SHAPE(9, 2))).library_products, 0);
}

PRODUCT_TEST_WITH(memory_that_is_not_aligned_to_its_elements_is_not_given_to_the_library,
                  "allocation_offset=8") {
    lw_array *x = numbers(LW_COMPLEX128, SHAPE(3, 3));
    assert_int_equal(check_matmul(x, x).library_products, 0);
    check_matmul(floats(SHAPE(3, 4)), floats(SHAPE(4, 5)));
}

PRODUCT_TEST(tensordot_over_neighbouring_axes_is_one_product_without_a_copy) {
    need_library();
    lw_array *x = floats(SHAPE(3, 4, 5));
    lw_array *y = floats(SHAPE(3, 4, 2, 3));
    int64_t launches = counter("launches");

    lw_array *product = keep(lw_tensordot(x, y, 2, (int32_t[]){0, 1}, (int32_t[]){0, 1}, NULL));
    assert_shape(product, 5, 2, 3);
    assert_int_equal(counter("library_products"), 1);
    assert_int_equal(counter("launches"), launches);

    lw_array *left = transposed(keep(lw_reshape(x, SHAPE(12, 5))));
    lw_array *right = keep(lw_reshape(y, SHAPE(12, 6)));
    check_matmul(left, right);
    assert_elements_at(product, elements_of(keep(lw_matmul(left, right, NULL))),
                       sizeof(float[5][6]));
}

PRODUCT_TEST(vecdot_conjugates_its_first_operand_and_matmul_does_not) {
    lw_array *x = vector_of(LW_COMPLEX64, 2, (float[]){1, 2, 3, -1});
    lw_array *y = vector_of(LW_COMPLEX64, 2, (float[]){2, 1, 0, 4});
    assert_elements(keep(lw_vecdot(x, y, -1)), float, 0, 9);
    assert_elements(keep(lw_matmul(x, y, NULL)), float, 4, 17);
}

TEST_BOTH_WAYS(operands_may_have_the_most_dimensions) {
    int64_t shape[LW_MAX_DIMS];
    for (int axis = 0; axis < LW_MAX_DIMS; axis++)
        shape[axis] = axis % 10 == 0 || axis == 31 ? 2 : 1;

    lw_array *x = floats(LW_MAX_DIMS, shape);
    assert_int_equal(lw_array_ndim(keep(lw_matmul(x, x, NULL))), LW_MAX_DIMS);
    check_matmul(x, x);
}

int main(void) {
    add_settings("LANEWISE_TUNING", "fused_products=0");
    return run_all_tests(NULL, close_device);
}
