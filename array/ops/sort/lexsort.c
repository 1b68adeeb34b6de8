// An order by several keys: one stable sort for each, from the least significant on.
#include "array/array.h"
#include "array/axes.h"
#include "array/ops/operands.h"
#include "array/primitives/gather.h"
#include "core/base/error.h"

#include <lanewise/sort.h>

static lw_status check_keys(int32_t count, lw_array *const *keys, lw_device **device) {
    if (count == 0) return FAIL(LW_ERROR_ARGUMENT, "there are no keys to sort by");
    TRY(require_device(count, keys, device));

    for (int32_t i = 0; i < count; i++) {
        TRY(check_real(keys[i], "keys"));
        if (!layout_has_shape_of(&keys[i]->layout, &keys[0]->layout))
            return FAIL(LW_ERROR_SHAPE, "keys 0 and %d have shapes %s and %s, which must agree", i,
                        SHAPE_TEXT(&keys[0]->layout), SHAPE_TEXT(&keys[i]->layout));
    }
    return LW_OK;
}

static lw_array *refined(lw_array *order, lw_array *key, int32_t axis) {
    rows from = rows_along(key, axis);
    LW_AUTO(lw_array) *moved = gather(&from, order);

    lw_array *better;
    TRY_NULL(lw_sort_by_key(moved, axis, order, NULL, NULL, &better));
    return better;
}

lw_array *lw_lexsort(int32_t count, lw_array *const *keys, int32_t axis) {
    ENTER();
    lw_device *device;
    TRY_NULL(check_keys(count, keys, &device));
    if (keys[0]->layout.ndim == 0) return lw_zeros(device, LW_INT64, 0, NULL);
    TRY_NULL(check_axis(&axis, keys[0]->layout.ndim));

    lw_array *order = lw_argsort(keys[0], axis, NULL);
    for (int32_t i = 1; order && i < count; i++) {
        LW_AUTO(lw_array) *earlier = order;
        order = refined(earlier, keys[i], axis);
    }
    return order;
}
