// Checks and conversions that the routines over numbers share.
#ifndef LANEWISE_ARRAY_OPS_OPERANDS_H
#define LANEWISE_ARRAY_OPS_OPERANDS_H

#include "array/array.h"

// For the arrays of an option struct, of which number i has flag 1 << i. Fails for any other flag,
// and for a flag whose array is NULL.
lw_status check_flagged_arrays(uint32_t flags, int32_t count, lw_array *const *arrays);

// require_device for arrays of numbers, which also finds the dtype that they meet in.
lw_status check_numbers(int32_t count, lw_array *const *arrays, lw_device **device,
                        lw_dtype *dtype);

// Fails unless x is of bools, integers or real floats. `role` names it in the message.
lw_status check_real(const lw_array *x, const char *role);

// Fails unless x is 1-d with `length` elements.
lw_status check_vector(const lw_array *x, const char *role, int64_t length);

// Fails unless the weights are `count` real numbers.
lw_status check_weights(const lw_array *weights, int64_t count);

// The same, and gives them as floats of `dtype`. If one is negative or not finite, each read of
// what is computed from them fails.
lw_array *checked_weights(lw_device *device, lw_array *weights, int64_t count, lw_dtype dtype);

// float64, or float32 on a device without it.
lw_dtype widest_float(const lw_device *device);

// cast_if_needed, which also gives a scalar the device. It refuses an x on another, and passes on
// the failure of a NULL one.
lw_array *on_device_as(lw_device *device, lw_array *x, lw_dtype dtype);

// A function of two arrays, such as lw_add, for x and a weak number.
lw_array *with_integer(lw_array *(*function)(lw_array *, lw_array *), lw_array *x, int64_t number);
lw_array *with_float(lw_array *(*function)(lw_array *, lw_array *), lw_array *x, double number);

#endif
