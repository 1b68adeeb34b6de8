// What the CUDA backend asks of cuFFT, as the mock sees it. Kernels do nothing here.
#include "tests/array/ops/fft/reference.h"
#include "tests/backends/mock/mock_cuda.h"
#include "tests/backends/mock/mock_cufft.h"

static int tear_down(void **state) {
    close_device(state);
    return mock_cufft.live_plans == 0 && mock.live_objects == 0 && !mock_current_context() ? 0 : -1;
}

ARRAY_TEST(batches_of_each_rank_and_precision_are_right) {
    for (lw_dtype dtype = LW_COMPLEX64; dtype <= LW_COMPLEX128; dtype++) {
        for (kind which = FORWARD; which <= FROM_REAL; which++) {
            check_signal(which, dtype, SHAPE(3, 2, 7), AXES(2));
            check_signal(which, dtype, SHAPE(2, 3, 4), AXES(1, 2));
            check_signal(which, dtype, SHAPE(2, 4, 3, 5), AXES(1, 2, 3));
        }
    }
}

ARRAY_TEST(an_inverse_real_transform_overwrites_a_copy) {
    for (lw_dtype dtype = LW_COMPLEX64; dtype <= LW_COMPLEX128; dtype++) {
        lw_array *x = noise(TO_REAL, dtype, SHAPE(2, 3, 4));
        const void *before = elements_of(x);
        keep(lw_irfftn(x, AXES(1, 2), NULL, LW_FFT_BACKWARD));

        assert_int_equal(mock_cufft.type, dtype == LW_COMPLEX64 ? CUFFT_C2R : CUFFT_Z2D);
        assert_int_equal(mock_cufft.signal_size, 3 * 6);
        assert_int_equal(mock_cufft.count, 2);
        assert_elements_at(x, before, 24 * (size_t)lw_dtype_size(dtype));
    }
}

ARRAY_TEST(a_plan_is_made_once_and_runs_on_the_stream_of_the_array) {
    LW_AUTO(lw_stream) *stream = lw_stream_create(device);
    lw_array *x = keep(lw_array_with_stream(noise(FORWARD, LW_COMPLEX64, SHAPE(11)), stream));

    int plans = mock_cufft.plans, runs = mock_cufft.runs;
    for (int i = 0; i < 3; i++) keep(lw_fft(x, LW_FFT_WHOLE, 0, LW_FFT_BACKWARD));
    assert_int_equal(mock_cufft.plans, plans + 1);
    assert_int_equal(mock_cufft.runs, runs + 3);

    void *native = NULL;
    assert_ok(lw_stream_native(stream, &native));
    assert_ptr_equal(mock_cufft.stream, native);
}

ARRAY_TEST(a_size_that_it_refuses_is_left_to_maps_which_compile) {
    int runs = mock_cufft.runs;
    mock_cufft.planning = CUFFT_INVALID_SIZE;
    for (lw_dtype dtype = LW_COMPLEX64; dtype <= LW_COMPLEX128; dtype++) {
        lw_array *x = noise(FORWARD, dtype, SHAPE(6));
        assert_ok(lw_evaluate(ARRAYS(keep(lw_fft(x, LW_FFT_WHOLE, 0, LW_FFT_BACKWARD)))));
    }
    mock_cufft.planning = CUFFT_SUCCESS;
    assert_int_equal(mock_cufft.runs, runs);
}

ARRAY_TEST(other_failures_name_the_call) {
    lw_array *x = noise(FORWARD, LW_COMPLEX64, SHAPE(13));
    mock_cufft.planning = CUFFT_ALLOC_FAILED;
    assert_error(!lw_fft(x, LW_FFT_WHOLE, 0, 0), LW_ERROR_MEMORY, "cufftMakePlanMany64");
    mock_cufft.planning = CUFFT_SUCCESS;

    mock_cufft.running = CUFFT_EXEC_FAILED;
    assert_error(!lw_fft(x, LW_FFT_WHOLE, 0, 0), LW_ERROR_DRIVER, "cufftExecC2C");
    mock_cufft.running = CUFFT_SUCCESS;
}

int main(void) {
    return run_all_tests(open_device, tear_down);
}
