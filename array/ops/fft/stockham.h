// Fourier transforms that are made of maps, for any backend and without a library.
#ifndef LANEWISE_ARRAY_OPS_FFT_STOCKHAM_H
#define LANEWISE_ARRAY_OPS_FFT_STOCKHAM_H

#include "array/array.h"

// exp(-2 pi i k / n) for each k of `powers`, which are below n; or else the conjugates.
lw_array *roots_of_unity(lw_array *powers, int64_t n, lw_dtype dtype, bool are_conjugate);

bool has_small_factors(int64_t length);

// The deferred transform of a complex x, which has elements, along an axis whose extent has small
// factors and is above 1. It is not scaled.
lw_array *stockham(lw_array *x, int32_t axis, bool is_inverse);

#endif
