// Makes structs of an array's last axes, so that a function of elements can take a whole vector or
// matrix. Both directions fuse with the work on the other side.
#ifndef LANEWISE_ARRAY_PRIMITIVES_PACKING_H
#define LANEWISE_ARRAY_PRIMITIVES_PACKING_H

#include "array/array.h"

// The struct with `count` fields of `dtype`, from 1 to LW_MAX_ARITY of them.
lw_dtype packed_dtype(lw_dtype dtype, int32_t count);

// A deferred array without x's last `count` axes, each of which has become a packed_dtype.
lw_array *pack_axes(lw_array *x, int32_t count);

// The view that undoes it. x may be NULL after a failure in both.
lw_array *unpack_axes(lw_array *x, int32_t count);

#endif
