#include "array/array.h"
#include "array/axes.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/linalg.h>
#include <lanewise/shape.h>

static lw_status split_components(lw_array *x, int32_t axis, lw_array **components) {
    TRY(check_axis(&axis, x->layout.ndim));
    if (x->layout.shape[axis] != 3)
        return FAIL(LW_ERROR_SHAPE, "axis %d of shape %s must have 3 elements", axis,
                    SHAPE_TEXT(&x->layout));

    return lw_unstack(x, axis, 3, components);
}

static lw_array *component_of(lw_array *const *a, lw_array *const *b, int i) {
    LW_AUTO(lw_array) *forward = lw_multiply(a[(i + 1) % 3], b[(i + 2) % 3]);
    LW_AUTO(lw_array) *backward = lw_multiply(a[(i + 2) % 3], b[(i + 1) % 3]);
    return lw_subtract(forward, backward);
}

static lw_array *cross(lw_array *x1, lw_array *x2, int32_t axis) {
    TRY_NULL(require_device(2, (lw_array *[]){x1, x2}, &(lw_device *){NULL}));

    lw_array *a[3] = {NULL}, *b[3] = {NULL}, *crossed[3] = {NULL}, *made = NULL;
    if (split_components(x1, axis, a) == LW_OK && split_components(x2, axis, b) == LW_OK) {
        for (int i = 0; i < 3; i++) crossed[i] = component_of(a, b, i);
        made = lw_stack(3, crossed, axis);
    }

    for (int i = 0; i < 3; i++) {
        lw_array_release(a[i]);
        lw_array_release(b[i]);
        lw_array_release(crossed[i]);
    }
    return made;
}

lw_array *lw_cross(lw_array *x1, lw_array *x2, int32_t axis) {
    ENTER();
    return AS_ONE_CALL(cross(x1, x2, axis));
}
