// Fourier transforms by the backend's library.
#ifndef LANEWISE_ARRAY_OPS_FFT_LIBRARY_TRANSFORM_H
#define LANEWISE_ARRAY_OPS_FFT_LIBRARY_TRANSFORM_H

#include "array/ops/fft/transform.h"

enum { HIGHEST_LIBRARY_RANK = 3 };

// transform_of for a plan of no more axes than that. Leaves `*out` alone if no library takes it.
lw_status library_transform(lw_array *x, const transform *plan, lw_array **out);

#endif
