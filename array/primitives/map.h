// The map primitive.
#ifndef LANEWISE_ARRAY_PRIMITIVES_MAP_H
#define LANEWISE_ARRAY_PRIMITIVES_MAP_H

#include "array/primitives/cast.h"

// lw_map within a public call, for as many arguments as the function takes.
lw_array *map_any(lw_function *function, lw_array *const *arguments);

// `function` of `arguments`, which have the types that it takes, as an array of `dtype`.
lw_array *map_exactly(lw_device *device, lw_function *function, lw_dtype dtype, int32_t count,
                      lw_array *const *arguments);

// The types that a call takes and gives.
typedef struct call_types {
    lw_dtype result;
    lw_dtype parameters[LW_MAX_ARITY];
} call_types;

// The same for arguments that have yet to be converted.
lw_array *map_converted(lw_device *device, lw_function *function, const call_types *types,
                        lw_array *const *arguments);

#endif
