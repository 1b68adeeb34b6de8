// Which dtype mixed operands meet in, by the rules of NumPy 2, and the values of weak scalars.
#ifndef LANEWISE_ARRAY_TYPES_PROMOTE_H
#define LANEWISE_ARRAY_TYPES_PROMOTE_H

#include "array/array.h"

// Fails for structs, unless all are the same one.
lw_status promote(int32_t count, lw_array *const *arrays, lw_dtype *out);

// The smallest float type that NumPy computes a function of such numbers in.
lw_dtype float_for(lw_dtype number);

// Whether both are numbers, and `to` is not of a lower kind: bool, then integer, then float.
bool keeps_kind(lw_dtype from, lw_dtype to);

// Whether a weak integer or bool lies in the range of the integer type `dtype`.
bool weak_fits(const lw_array *weak, lw_dtype dtype);

// A weak scalar's value as a scalar of any number type. An integer that does not fit is an error.
lw_array *weak_as(const lw_array *weak, lw_dtype dtype);

static inline bool is_integer(lw_dtype dtype) {
    return dtype >= LW_INT8 && dtype <= LW_UINT64;
}

#endif
