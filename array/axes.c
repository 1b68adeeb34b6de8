#include "array/axes.h"

#include "core/base/error.h"

#include <lanewise/view.h>

lw_status check_axis(int32_t *axis, int32_t ndim) {
    if (*axis < -ndim || *axis >= ndim)
        return FAIL(LW_ERROR_INDEX, "axis %d is out of range for a %d-d array", *axis, ndim);

    if (*axis < 0) *axis += ndim;
    return LW_OK;
}

lw_status check_axes(int32_t count, const int32_t *axes, int32_t ndim, axis_set *out) {
    if (count < LW_ALL_AXES) return FAIL(LW_ERROR_ARGUMENT, "the count of axes is %d", count);
    if (count > 0 && !axes) return FAIL(LW_ERROR_ARGUMENT, "the list of axes is NULL");

    *out = count == LW_ALL_AXES ? only_axis(ndim) - 1 : 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t axis = axes[i];
        TRY(check_axis(&axis, ndim));
        if (has_axis(*out, axis)) return FAIL(LW_ERROR_ARGUMENT, "axis %d is named twice", axis);

        *out |= only_axis(axis);
    }
    return LW_OK;
}
