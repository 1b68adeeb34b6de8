// A view may have another dtype than the value that it sees. Mostly it then takes one part of each
// element: a field, or half of a complex number. Any other view reads the value's bytes anew, which
// a kernel can only do in memory.
#ifndef LANEWISE_ARRAY_PLAN_PARTS_H
#define LANEWISE_ARRAY_PLAN_PARTS_H

#include "kernels/ir/layout.h"

// Whether a view of `dtype` takes elements of `whole` as they are, or the same part of each.
bool takes_parts(const layout *view, lw_dtype dtype, lw_dtype whole);

#endif
