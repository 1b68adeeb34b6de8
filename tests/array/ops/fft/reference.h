// Transforms by their definition, to check the library's against.
#ifndef LANEWISE_TESTS_FFT_REFERENCE_H
#define LANEWISE_TESTS_FFT_REFERENCE_H

#include "tests/support/arrays.h"

typedef enum kind { FORWARD, INVERSE, FROM_REAL, TO_REAL, KIND_COUNT } kind;

// An array of numbers between -1 and 1, which is real for FROM_REAL. `dtype` is a complex type.
lw_array *noise(kind which, lw_dtype dtype, int32_t ndim, const int64_t *shape);

// Transforms x without scaling, checks the result, and gives it. The axes are not negative. For
// TO_REAL, `length` is that along the last of them.
lw_array *checked_transform(kind which, lw_array *x, int32_t rank, const int32_t *axes,
                            int64_t length);

// The same for noise whose signal has this shape.
void check_signal(kind which, lw_dtype dtype, int32_t ndim, const int64_t *shape, int32_t rank,
                  const int32_t *axes);

#endif
