// What the CUDA backend asks of cuBLAS, as the mock sees it. Kernels do nothing here.
#include "tests/array/ops/linalg/reference.h"
#include "tests/backends/mock/mock_cublas.h"
#include "tests/backends/mock/mock_cuda.h"

#include <cuda.h>
#include <pthread.h>

static int tear_down(void **state) {
    close_device(state);
    return mock_cublas.handles == 0 && mock.live_objects == 0 && !mock_current_context() ? 0 : -1;
}

ARRAY_TEST(matrices_vectors_and_batches_of_each_type_are_right) {
    for (lw_dtype dtype = LW_FLOAT32; dtype <= LW_COMPLEX128; dtype++) {
        assert_direct(numbers(dtype, SHAPE(2, 3)), numbers(dtype, SHAPE(3, 5)), 1);
        assert_direct(numbers(dtype, SHAPE(2, 3)), numbers(dtype, SHAPE(3)), 1);
        assert_direct(numbers(dtype, SHAPE(3)), numbers(dtype, SHAPE(4, 3, 5)), 1);
        assert_direct(numbers(dtype, SHAPE(7, 1, 2, 3)), numbers(dtype, SHAPE(4, 3, 5)), 4);
    }
}

ARRAY_TEST(transposed_and_strided_views_are_right) {
    lw_array *x = keep(lw_reshape(FLOAT32S(0, 1, 2, 3, 0, 4, 5, 6), SHAPE(2, 4)));
    lw_array *part = keep(lw_slice(x, 1, 1, 4, 1));
    lw_array *y = keep(lw_reshape(FLOAT32S(1, 10, 100, 1000), SHAPE(2, 2)));

    assert_elements(keep(lw_matmul(transposed(part), y, NULL)), float, 401, 4010, 502, 5020, 603,
                    6030);
    assert_elements(keep(lw_matmul(transposed(y), part, NULL)), float, 401, 502, 603, 4010, 5020,
                    6030);
    assert_elements(keep(lw_matmul(part, transposed(part), NULL)), float, 14, 32, 32, 77);
}

ARRAY_TEST(sums_are_never_narrow_and_tf32_is_used_only_if_allowed) {
    static const struct {
        lw_dtype dtype;
        int element_type, exact, fast;
    } types[] = {
        {LW_FLOAT16, CUDA_R_16F, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F},
        {LW_BFLOAT16, CUDA_R_16BF, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F},
        {LW_FLOAT32, CUDA_R_32F, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
        {LW_FLOAT64, CUDA_R_64F, CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F},
        {LW_COMPLEX64, CUDA_C_32F, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
        {LW_COMPLEX128, CUDA_C_64F, CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        lw_array *x = numbers(types[i].dtype, SHAPE(2, 2));
        keep(lw_matmul(x, x, NULL));
        assert_int_equal(mock_cublas.element_type, types[i].element_type);
        assert_int_equal(mock_cublas.compute_type, types[i].exact);
        assert_int_equal(mock_cublas.math_mode, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);

        keep(lw_matmul(x, x, LW_OPTIONS(lw_matmul_options, .allow_tf32 = 1)));
        assert_int_equal(mock_cublas.compute_type, types[i].fast);
    }
}

static void multiply_on(lw_stream *stream, lw_array *x) {
    LW_AUTO(lw_array) *moved = lw_array_with_stream(x, stream);
    LW_AUTO(lw_array) *product = lw_matmul(moved, x, NULL);
    assert_made(product);

    void *native = NULL;
    assert_ok(lw_stream_native(stream, &native));
    assert_ptr_equal(mock_cublas.stream, native);
}

ARRAY_TEST(each_stream_has_a_handle_which_a_later_stream_inherits) {
    lw_array *x = numbers(LW_FLOAT32, SHAPE(2, 2));
    LW_AUTO(lw_stream) *own = lw_device_stream(device);
    multiply_on(own, x);
    assert_int_equal(mock_cublas.handles, 1);

    void *natives[] = {CU_STREAM_LEGACY, CU_STREAM_PER_THREAD};
    for (size_t i = 0; i < COUNT_OF(natives); i++) {
        LW_AUTO(lw_stream) *borrowed = lw_stream_from_native(device, natives[i]);
        multiply_on(borrowed, x);
        multiply_on(own, x);
        assert_int_equal(mock_cublas.handles, 2);
    }
}

ARRAY_TEST(a_product_follows_the_writes_of_other_streams_and_precedes_their_later_ones) {
    lw_array *x = numbers(LW_FLOAT32, SHAPE(2, 2));
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    lw_array *moved = keep(lw_array_with_stream(x, other));

    mock.failing_code = CUDA_ERROR_ILLEGAL_ADDRESS;
    mock.failing_call = "cuStreamWaitEvent";
    assert_error(!lw_matmul(moved, moved, NULL), LW_ERROR_DRIVER, "cuStreamWaitEvent");

    mock.failing_call = NULL;
    keep(lw_matmul(moved, moved, NULL));

    mock.failing_call = "cuStreamWaitEvent";
    assert_error(lw_array_write(x, (float[4]){0}, sizeof(float[4])), LW_ERROR_DRIVER,
                 "cuStreamWaitEvent");
    mock.failing_call = NULL;
}

static void *multiply_often(void *x) {
    for (int i = 0; i < 200; i++) {
        LW_AUTO(lw_array) *product = lw_matmul(x, x, NULL);
        if (!product) return NULL;
    }
    return x;
}

ARRAY_TEST(threads_take_turns_with_a_streams_handle) {
    lw_array *x = numbers(LW_FLOAT32, SHAPE(24, 24));
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, multiply_often, x), 0);

    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *outcome = NULL;
        pthread_join(threads[i], &outcome);
        assert_ptr_equal(outcome, x);
    }
    assert_int_equal(mock_cublas.overlaps, 0);
}

ARRAY_TEST(a_failure_is_named_but_a_refusal_leads_to_a_kernel) {
    lw_array *x = numbers(LW_FLOAT32, SHAPE(2, 2));
    int64_t products = counter("library_products");
    int64_t launches = counter("launches");

    mock_cublas.failure = CUBLAS_STATUS_EXECUTION_FAILED;
    assert_error(!lw_matmul(x, x, NULL), LW_ERROR_DRIVER,
                 "cublasGemmEx failed with CUBLAS_STATUS_EXECUTION_FAILED (13)");

    mock_cublas.failure = CUBLAS_STATUS_NOT_SUPPORTED;
    assert_ok(lw_evaluate(ARRAYS(keep(lw_matmul(x, x, NULL)))));
    assert_int_equal(counter("library_products"), products);
    assert_int_equal(counter("launches"), launches + 1);
    mock_cublas.failure = CUBLAS_STATUS_SUCCESS;
}

int main(void) {
    add_settings("LANEWISE_TUNING", "fused_products=0");
    return run_all_tests(open_device, tear_down);
}
