// Arrays of one value.
#include "array/array.h"
#include "core/base/error.h"

#include <lanewise/create.h>

lw_array *lw_ones(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    ENTER();
    TRY_NULL(check_new_array(device, dtype, ndim, shape, &(layout){0}));

    LW_AUTO(lw_array) *one = lw_int(1);
    return lw_full(device, dtype, ndim, shape, one);
}

// Checks the array that a new one is to be like, and fills in the dtype.
static lw_status check_model(lw_array *x, lw_dtype *dtype) {
    TRY(require_device(1, &x, &(lw_device *){NULL}));
    if (*dtype == LW_INFER) *dtype = x->dtype;
    return LW_OK;
}

lw_array *lw_empty_like(lw_array *x, lw_dtype dtype) {
    ENTER();
    TRY_NULL(check_model(x, &dtype));
    return lw_empty(x->device, dtype, x->layout.ndim, x->layout.shape);
}

lw_array *lw_zeros_like(lw_array *x, lw_dtype dtype) {
    ENTER();
    TRY_NULL(check_model(x, &dtype));
    return lw_zeros(x->device, dtype, x->layout.ndim, x->layout.shape);
}

lw_array *lw_ones_like(lw_array *x, lw_dtype dtype) {
    ENTER();
    TRY_NULL(check_model(x, &dtype));
    return lw_ones(x->device, dtype, x->layout.ndim, x->layout.shape);
}

lw_array *lw_full_like(lw_array *x, lw_dtype dtype, lw_array *filling) {
    ENTER();
    TRY_NULL(check_model(x, &dtype));
    return lw_full(x->device, dtype, x->layout.ndim, x->layout.shape, filling);
}
