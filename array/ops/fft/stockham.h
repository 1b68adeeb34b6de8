// Fourier transforms that are made of maps, for any backend and without a library.
#ifndef LANEWISE_ARRAY_OPS_FFT_STOCKHAM_H
#define LANEWISE_ARRAY_OPS_FFT_STOCKHAM_H

#include "array/ops/fft/transform.h"

// The deferred transform of x, which has elements, and the extents and the type that the plan
// reads.
lw_array *transform_by_maps(lw_array *x, const transform *plan);

#endif
