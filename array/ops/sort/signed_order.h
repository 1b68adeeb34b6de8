// The order of real numbers, as that of signed integers.
#ifndef LANEWISE_ARRAY_OPS_SORT_SIGNED_ORDER_H
#define LANEWISE_ARRAY_OPS_SORT_SIGNED_ORDER_H

#include "array/array.h"

// int32 or int64 that rise with the elements for MAX, and fall with them for MIN. The two zeros are
// equal, and so are all NaNs, which are the highest either way.
lw_array *signed_order_of(lw_array *x, predefined which);

#endif
