// The map primitive, and conversions, which are maps.
#ifndef LANEWISE_ARRAY_MAP_H
#define LANEWISE_ARRAY_MAP_H

#include "array/array.h"

// `function` of `arguments`, which have the types that it takes, as an array of `dtype`.
lw_array *map_exactly(lw_device *device, lw_function *function, lw_dtype dtype, int32_t count,
                      lw_array *const *arguments);

// A new array on `device` of x's items, cast to `dtype` and repeated to the shape of `like`.
lw_array *cast_like(lw_device *device, lw_array *x, lw_dtype dtype, const layout *like);

// x itself if it has `dtype`, and else its items cast to that. The caller releases the result.
lw_array *cast_if_needed(lw_device *device, lw_array *x, lw_dtype dtype);

// Refuses a conversion that nobody asked for if it would lower the kind. `role` names the taker.
lw_status check_conversion(const lw_array *x, lw_dtype dtype, const char *role);

#endif
