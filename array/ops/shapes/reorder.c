// Flattening an array, and swapping its axes.
#include "array/array.h"
#include "array/axes.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/view.h>

lw_array *lw_ravel(lw_array *x) {
    ENTER();
    return lw_reshape(x, 1, &(int64_t){lw_array_size(x)});
}

lw_array *lw_flatten(lw_array *x) {
    ENTER();
    LW_AUTO(lw_array) *copy = lw_copy(x);
    return lw_ravel(copy);
}

lw_array *lw_swapaxes(lw_array *x, int32_t axis1, int32_t axis2) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();
    TRY_NULL(check_axis(&axis1, x->layout.ndim));
    TRY_NULL(check_axis(&axis2, x->layout.ndim));

    return lw_moveaxis(x, axis1 == axis2 ? 1 : 2, (int32_t[]){axis1, axis2},
                       (int32_t[]){axis2, axis1});
}
