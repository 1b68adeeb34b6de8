// Keeping the items that a mask chooses.
#ifndef LANEWISE_SELECT_H
#define LANEWISE_SELECT_H

#include <lanewise/fold.h>

// The items of x along `axis` for which `mask`, a 1-d bool array as long as that axis, is true.
// fold.h says what `capacity` and `count` are.
LW_API lw_array *lw_filter(lw_array *x, int32_t axis, lw_array *mask, int64_t capacity,
                           lw_array **count);

#endif
