#include "array/ops/sort/key_rows.h"

#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/view.h>

lw_array *to_rows(lw_array *x, int32_t axis) {
    LW_AUTO(lw_array) *swapped = lw_swapaxes(x, axis, -1);
    return array_packed(swapped);
}

lw_array *to_key_rows(lw_array *keys, int32_t axis) {
    LW_AUTO(lw_array) *plain = keys->dtype == LW_BOOL ? lw_copy(keys) : lw_array_retain(keys);
    return to_rows(plain, axis);
}

lw_status from_rows(lw_array *packed, int32_t axis, lw_array **out) {
    if (!out) return LW_OK;

    LW_AUTO(lw_array) *swapped = lw_swapaxes(packed, axis, -1);
    if (!swapped) return fail_earlier();

    *out = axis == packed->layout.ndim - 1 ? lw_array_retain(packed) : lw_copy(swapped);
    return *out ? LW_OK : fail_earlier();
}
