// What the transforms refuse.
#include "tests/support/arrays.h"

ARRAY_TEST(a_length_is_at_least_one) {
    lw_array *x = counting(SHAPE(1, 0));
    assert_error(!lw_fft(x, 0, 0, 0), LW_ERROR_ARGUMENT, "axis 0 must be at least 1, not 0");
    assert_error(!lw_ifft(x, -2, 0, 0), LW_ERROR_ARGUMENT, "at least 1, not -2");
    assert_error(!lw_rfft(x, LW_FFT_WHOLE, 1, 0), LW_ERROR_ARGUMENT, "axis 1 has extent 0");
    assert_error(!lw_irfft(x, LW_FFT_WHOLE, 0, 0), LW_ERROR_ARGUMENT, "give a length");
}

ARRAY_TEST(a_length_that_no_array_can_have_is_refused) {
    lw_array *x = counting(SHAPE(2, 2));
    assert_error(!lw_fft(x, INT64_MAX, 0, 0), LW_ERROR_OVERFLOW, "lw_fft");
    assert_error(!lw_irfft(x, INT64_MAX, 0, 0), LW_ERROR_OVERFLOW, "lw_irfft");
}

ARRAY_TEST(axes_exist_and_differ) {
    lw_array *x = counting(SHAPE(2, 3));
    assert_error(!lw_fft(x, LW_FFT_WHOLE, 2, 0), LW_ERROR_INDEX, "axis 2");
    assert_error(!lw_hfft(counting(0, NULL), 4, -1, 0), LW_ERROR_INDEX, "0-d");
    assert_error(!lw_fftn(x, AXES(1, -1), NULL, 0), LW_ERROR_ARGUMENT, "named twice");
    assert_error(!lw_fftn(x, 1, NULL, NULL, 0), LW_ERROR_ARGUMENT, "NULL");
    assert_error(!lw_rfftn(x, 0, NULL, NULL, 0), LW_ERROR_ARGUMENT, "at least one axis");
    assert_error(!lw_fftshift(x, AXES(-3)), LW_ERROR_INDEX, "axis -3");
}

ARRAY_TEST(dtypes_and_norms_are_checked) {
    lw_array *terms = keep(lw_zeros(device, LW_COMPLEX64, SHAPE(4)));
    lw_array *structs = keep(lw_empty(device, affine_dtype(), SHAPE(4)));
    assert_error(!lw_rfft(terms, 4, 0, 0), LW_ERROR_DTYPE, "real, not complex64");
    assert_error(!lw_ihfft(terms, 4, 0, 0), LW_ERROR_DTYPE, "real, not complex64");
    assert_error(!lw_fft(structs, 4, 0, 0), LW_ERROR_DTYPE, "take a field");
    assert_error(!lw_fft(terms, 4, 0, 3), LW_ERROR_ARGUMENT, "the norm 3");
}

ARRAY_TEST(frequencies_need_samples_a_spacing_and_floats) {
    assert_error(!lw_fftfreq(device, LW_INFER, 0, 1), LW_ERROR_ARGUMENT, "1 sample, not 0");
    assert_error(!lw_rfftfreq(device, LW_INFER, 4, 0), LW_ERROR_ARGUMENT, "spacing");
    assert_error(!lw_fftfreq(device, LW_INT32, 4, 1), LW_ERROR_DTYPE, "not int32");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
