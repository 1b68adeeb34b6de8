// Transforms of any length, as convolutions of an easier one.
#ifndef LANEWISE_ARRAY_OPS_FFT_BLUESTEIN_H
#define LANEWISE_ARRAY_OPS_FFT_BLUESTEIN_H

#include "array/array.h"

// The transform of a complex x, which has elements, along an axis. It is not scaled.
lw_array *bluestein(lw_array *x, int32_t axis, bool is_inverse);

#endif
