// Transforms that are large enough for the OpenCL backend to give them to VkFFT.
#include "tests/array/ops/fft/reference.h"

#include <math.h>

ARRAY_TEST(no_maps_are_used) {
    lw_array *x = noise(FORWARD, LW_COMPLEX64, SHAPE(257, 64));
    assert_false(plan_has(keep(lw_fft(x, LW_FFT_WHOLE, 1, LW_FFT_BACKWARD)), "combine_terms"));
}

ARRAY_TEST(a_batch_of_each_kind_is_right_at_any_offset) {
    for (kind which = 0; which < KIND_COUNT; which++) {
        lw_array *x = noise(which, LW_COMPLEX64, SHAPE(259, which == TO_REAL ? 33 : 64));
        checked_transform(which, formula("x[:-2]", x, NULL), AXES(1), 64);
        checked_transform(which, formula("x[2:]", x, NULL), AXES(1), 64);
    }
}

ARRAY_TEST(several_axes_of_odd_lengths_are_right) {
    check_signal(TO_REAL, LW_COMPLEX128, SHAPE(15, 26, 45), AXES(0, 1, 2));
}

ARRAY_TEST(a_nan_stays_in_its_own_real_signal) {
    lw_array *x = noise(FROM_REAL, LW_COMPLEX64, SHAPE(257, 64));
    assert_ok(lw_assign(keep(lw_index(x, 0, 0)), keep(lw_float(NAN))));
    assert_elements(formula("all(isfinite(fft.rfft(x)[1:]))", x, NULL), bool, true);
}

// It does not fit local memory, and so takes the workspace.
ARRAY_TEST(a_long_real_signal_comes_back) {
    lw_array *x = noise(FROM_REAL, LW_COMPLEX64, SHAPE(1 << 21));
    assert_elements(formula("max(abs(fft.irfft(fft.rfft(x)) - x)) < 1e-5", x, NULL), bool, true);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
