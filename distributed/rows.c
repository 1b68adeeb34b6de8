#include "rows.h"

#include <string.h>

// The product wraps only where another extent is 0.
int64_t row_elements(const lw_array *x) {
    uint64_t elements = 1;
    for (int32_t axis = 1; axis < lw_array_ndim(x); axis++) elements *= lw_array_shape(x)[axis];
    return (int64_t)elements;
}

lw_array *empty_rows(lw_array *x, lw_dtype dtype, int64_t count) {
    LW_AUTO(lw_device) *device = lw_array_device(x);
    if (!device) return NULL;

    int64_t shape[LW_MAX_DIMS];
    memcpy(shape, lw_array_shape(x), lw_array_ndim(x) * sizeof *shape);
    shape[0] = count;
    return lw_empty(device, dtype, lw_array_ndim(x), shape);
}

lw_array *runs_of(lw_array *x, int64_t first, int64_t count, int64_t length) {
    LW_AUTO(lw_array) *rows = rows_of(x, first, count * length);
    if (!rows) return NULL;

    int64_t shape[LW_MAX_DIMS + 1] = {count};
    memcpy(shape + 1, lw_array_shape(x), lw_array_ndim(x) * sizeof *shape);
    shape[1] = length;
    return lw_reshape_view(rows, lw_array_ndim(x) + 1, shape);
}
