// The routines of vendors' libraries on arrays: see lw_routine_kind in driver.h. In both calls,
// the `size` and the `count` of `wanted` are not read, and `batch` is the shape of the leading
// axes.
#ifndef LANEWISE_ARRAY_OPS_LIBRARY_ROUTINE_H
#define LANEWISE_ARRAY_OPS_LIBRARY_ROUTINE_H

#include "array/array.h"

#include <lanewise/driver.h>

// Whether the device's own library takes the routine. False where there is nothing to compute.
lw_status library_takes(lw_device *device, const lw_driver_routine *wanted, const layout *batch,
                        bool *is_taken);

// Runs a routine at its call, on the host if the device does not take it. It is recorded as one
// call, and its results carry the faults of its inputs.
//
// `inputs` has an array for each operand that is read, in order. Each is cast to the operand's
// dtype, broadcast to the batch and packed, and none is changed. `results` receives a new array in
// C order for each operand that holds a result, or NULLs. All have the axes of the batch and then
// those of an item, so a matrix is transposed. If an input is empty, the results are zeros.
lw_status library_routine(lw_device *device, const lw_driver_routine *wanted, const layout *batch,
                          lw_array *const *inputs, lw_array **results);

#endif
