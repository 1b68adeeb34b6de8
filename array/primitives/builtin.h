// The types that built-in functions take and give.
#ifndef LANEWISE_ARRAY_PRIMITIVES_BUILTIN_H
#define LANEWISE_ARRAY_PRIMITIVES_BUILTIN_H

#include "array/array.h"

// lw_map of a built-in function, whose arguments have been counted and are on `device`.
lw_array *map_builtin(lw_device *device, lw_function *function, lw_array *const *arguments);

#endif
