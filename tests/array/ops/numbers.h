// Short ways to write scalars and to compare floats.
#ifndef LANEWISE_TESTS_ARRAY_OPS_NUMBERS_H
#define LANEWISE_TESTS_ARRAY_OPS_NUMBERS_H

#include "tests/support/arrays.h"

#include <math.h>

#define INT(number) keep(lw_int(number))
#define FLOAT(number) keep(lw_float(number))
#define INT64S(...) VECTOR(LW_INT64, int64_t, __VA_ARGS__)

// Within a relative tolerance, which a NaN never is.
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *file,
                              int line) {
    if (fabs(actual - expected) <= tolerance * fabs(expected)) return;

    print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
    _fail(file, line);
}

static inline float first_float(lw_array *x) {
    assert_int_equal(lw_array_dtype(x), LW_FLOAT32);
    return *(const float *)elements_of(x);
}

#endif
