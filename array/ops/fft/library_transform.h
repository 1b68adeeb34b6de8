// Fourier transforms by the backend's library.
#ifndef LANEWISE_ARRAY_OPS_FFT_LIBRARY_TRANSFORM_H
#define LANEWISE_ARRAY_OPS_FFT_LIBRARY_TRANSFORM_H

#include "array/ops/fft/transform.h"

// As transform_by_maps, which this leaves only what the library does not take.
lw_array *transform_by_best_means(lw_array *x, const transform *plan);

#endif
