// Evenly spaced floats.
#ifndef LANEWISE_ARRAY_OPS_CREATE_RAMP_H
#define LANEWISE_ARRAY_OPS_CREATE_RAMP_H

#include "array/array.h"

// Element i is start + i * step, and all are finite.
typedef struct ramp {
    double start, step;
    int64_t count;
} ramp;

// The elements in the widest float type that the device has. Each has float64's precision before it
// is rounded to that.
lw_array *ramp_elements(lw_device *device, const ramp *line);

// The 1-d `elements`, with `number` in place of the one at `index`.
lw_array *with_element(lw_array *elements, int64_t index, double number);

#endif
