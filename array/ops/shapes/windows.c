// Sliding windows, which are a view whose new axes have the strides of old ones.
#include "array/array.h"
#include "array/axes.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/view.h>

#include <inttypes.h>

static lw_status add_window(layout *windows, int32_t axis, int64_t length) {
    if (windows->ndim == LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "an array has at most %d dimensions, and each window adds one",
                    LW_MAX_DIMS);
    if (length < 0 || length > windows->shape[axis])
        return FAIL(LW_ERROR_SHAPE,
                    "a window along axis %d has 0 to %" PRId64 " elements, not %" PRId64, axis,
                    windows->shape[axis], length);

    windows->shape[axis] -= length - 1;
    windows->shape[windows->ndim] = length;
    windows->strides[windows->ndim++] = windows->strides[axis];
    return LW_OK;
}

lw_array *lw_sliding_window_view(lw_array *x, int32_t axis_count, const int32_t *axes,
                                 const int64_t *window_shape) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();
    if (axis_count < LW_ALL_AXES)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the count of axes is %d", axis_count);

    int32_t count = axis_count == LW_ALL_AXES ? x->layout.ndim : axis_count;
    if ((axis_count > 0 && !axes) || (count > 0 && !window_shape))
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the list of axes or the window's shape is NULL");

    layout windows = x->layout;
    for (int32_t i = 0; i < count; i++) {
        int32_t axis = axis_count == LW_ALL_AXES ? i : axes[i];
        TRY_NULL(check_axis(&axis, x->layout.ndim));
        TRY_NULL(add_window(&windows, axis, window_shape[i]));
    }
    TRY_NULL(
        layout_contiguous(windows.ndim, windows.shape, dtype_of(x->dtype)->size, &(layout){0}));

    lw_array *made = array_view(x, &windows);
    if (made) made->read_only_as = "a view of sliding windows";
    return made;
}
