// Writes whose values are computed from the destination's own elements.
#ifndef LANEWISE_ARRAY_PRIMITIVES_UPDATE_H
#define LANEWISE_ARRAY_PRIMITIVES_UPDATE_H

#include "array/array.h"

// Assigns `function` of `arguments`, among which is `destination`, to that. No other thread's write
// comes between the read and the write.
lw_status update(lw_array *destination, lw_function *function, int32_t count,
                 lw_array *const *arguments);

#endif
