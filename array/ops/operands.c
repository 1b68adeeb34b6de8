#include "array/ops/operands.h"

#include "array/primitives/cast.h"
#include "array/primitives/gather.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/device/device.h"

#include <lanewise/elementwise.h>

#include <inttypes.h>

lw_status check_flagged_arrays(uint32_t flags, int32_t count, lw_array *const *arrays) {
    if (flags >> count)
        return FAIL(LW_ERROR_ARGUMENT, "the flags 0x%x are not all of this call", flags);

    for (int32_t i = 0; i < count; i++)
        if (flags >> i & 1 && !arrays[i]) return fail_earlier();
    return LW_OK;
}

lw_status check_numbers(int32_t count, lw_array *const *arrays, lw_device **device,
                        lw_dtype *dtype) {
    TRY(require_device(count, arrays, device));

    for (int32_t i = 0; i < count; i++) {
        const dtype_info *type = dtype_of(arrays[i]->dtype);
        if (type->kind == LW_KIND_STRUCT)
            return FAIL(LW_ERROR_DTYPE, "the struct %s is no number: take a field", type->name);
    }
    return promote(count, arrays, dtype);
}

lw_status check_real(const lw_array *x, const char *role) {
    if (keeps_kind(x->dtype, LW_FLOAT64)) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "%s must be real numbers, not %s", role, dtype_of(x->dtype)->name);
}

lw_status check_vector(const lw_array *x, const char *role, int64_t length) {
    if (x->layout.ndim == 1 && x->layout.shape[0] == length) return LW_OK;

    return FAIL(LW_ERROR_SHAPE, "%s must have shape (%" PRId64 ",), not %s", role, length,
                SHAPE_TEXT(&x->layout));
}

lw_status check_weights(const lw_array *weights, int64_t count) {
    TRY(check_real(weights, "the weights"));
    return check_vector(weights, "the weights", count);
}

lw_array *checked_weights(lw_device *device, lw_array *weights, int64_t count, lw_dtype dtype) {
    TRY_NULL(check_weights(weights, count));

    LW_AUTO(lw_array) *floats = on_device_as(device, weights, dtype);
    LW_AUTO(lw_array) *is_finite = lw_isfinite(floats);
    LW_AUTO(lw_array) *has_right_sign = with_integer(lw_greater_equal, floats, 0);
    LW_AUTO(lw_array) *is_right = lw_logical_and(is_finite, has_right_sign);
    return insist(floats, is_right, FAULT_WEIGHTS);
}

lw_dtype widest_float(const lw_device *device) {
    return device_capabilities(device)->float64 ? LW_FLOAT64 : LW_FLOAT32;
}

lw_array *on_device_as(lw_device *device, lw_array *x, lw_dtype dtype) {
    if (!x) return FAIL_EARLIER_NULL();
    if (x->device && !lw_device_equal(x->device, device))
        return FAIL_NULL(LW_ERROR_ARGUMENT,
                         "the arrays are on %s and %s: move one with lw_to_device",
                         lw_device_name(device), lw_device_name(x->device));

    return x->device ? cast_if_needed(device, x, dtype) : cast_like(device, x, dtype, &x->layout);
}

lw_array *with_integer(lw_array *(*function)(lw_array *, lw_array *), lw_array *x, int64_t number) {
    LW_AUTO(lw_array) *scalar = lw_int(number);
    return function(x, scalar);
}

lw_array *with_float(lw_array *(*function)(lw_array *, lw_array *), lw_array *x, double number) {
    LW_AUTO(lw_array) *scalar = lw_float(number);
    return function(x, scalar);
}
