// Checks the axes that callers name, of which negative ones count from the last.
#ifndef LANEWISE_ARRAY_AXES_H
#define LANEWISE_ARRAY_AXES_H

#include "kernels/ir/layout.h"

// Makes `*axis` one of 0 to ndim - 1.
lw_status check_axis(int32_t *axis, int32_t ndim);

// `count` may be LW_ALL_AXES. No axis may be named twice.
lw_status check_axes(int32_t count, const int32_t *axes, int32_t ndim, axis_set *out);

#endif
