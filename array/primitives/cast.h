// Conversions between dtypes, which are maps.
#ifndef LANEWISE_ARRAY_PRIMITIVES_CAST_H
#define LANEWISE_ARRAY_PRIMITIVES_CAST_H

#include "array/array.h"

// Whether the two are one type, or structs that differ only in their names, at any depth.
bool are_alike(lw_dtype a, lw_dtype b);

// A new array on `device` of x's elements, cast to `dtype` and repeated to the shape of `like`.
lw_array *cast_like(lw_device *device, lw_array *x, lw_dtype dtype, const layout *like);

// x itself if it has `dtype`, and else its elements cast to that. The caller releases the result.
lw_array *cast_if_needed(lw_device *device, lw_array *x, lw_dtype dtype);

// Refuses a conversion that nobody asked for if it would lower the kind. `role` names the taker.
lw_status check_conversion(const lw_array *x, lw_dtype dtype, const char *role);

#endif
