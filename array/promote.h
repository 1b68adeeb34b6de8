// Which dtype mixed operands meet in, by the rules of NumPy 2, and the values of weak scalars.
#ifndef LANEWISE_ARRAY_PROMOTE_H
#define LANEWISE_ARRAY_PROMOTE_H

#include "array/array.h"
#include "core/types/dtype.h"

// These fail for structs, unless all are the same one.
lw_status check_common_type(lw_dtype a, lw_dtype b);
lw_status promote(int32_t count, lw_array *const *arrays, lw_dtype *out);

// The type in which two number types meet.
lw_dtype promote_pair(lw_dtype a, lw_dtype b);

// The smallest float type that NumPy computes a function of such numbers in. A float or complex
// type is its own.
lw_dtype float_for(lw_dtype number);

// The smallest complex type whose parts hold that float.
lw_dtype complex_for(lw_dtype number);

// Whether both are numbers, and `to` is not of a lower kind: bool, integer, float, then complex.
bool keeps_kind(lw_dtype from, lw_dtype to);

// Whether a weak integer or bool lies in the range of the integer type `dtype`.
bool weak_fits(const lw_array *weak, lw_dtype dtype);

// A weak scalar's value as a scalar of a number type that it can be cast to. An integer that does
// not fit is an error.
lw_array *weak_as(const lw_array *weak, lw_dtype dtype);

#endif
