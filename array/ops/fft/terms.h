// Small steps that the ways to compute a transform share. Each passes on the failure of a NULL x.
#ifndef LANEWISE_ARRAY_OPS_FFT_TERMS_H
#define LANEWISE_ARRAY_OPS_FFT_TERMS_H

#include "array/array.h"

// x, cut short or padded with zeros to `length` along `axis`.
lw_array *resized_along(lw_array *x, int32_t axis, int64_t length);

// x times a real number. The parts of a complex number are multiplied apart, so that an infinite
// one leaves the other alone. For a factor of 1 it is x itself.
lw_array *scaled_by(lw_array *x, double factor);

#endif
