// The kernels that transforms are made of, in few enough cases for a device that compiles slowly.
#include "tests/array/ops/fft/reference.h"

#include <stdlib.h>

ARRAY_TEST(steps_of_each_radix_are_right) {
    check_signal(FORWARD, LW_COMPLEX64, SHAPE(2, 120, 3), AXES(1));
}

ARRAY_TEST(a_convolution_is_right) {
    check_signal(TO_REAL, property("float64") ? LW_COMPLEX128 : LW_COMPLEX64, SHAPE(67), AXES(0));
}

int main(void) {
    setenv("LANEWISE_FFT_LIBRARY", "0", 1);
    return run_all_tests(open_device, close_device);
}
