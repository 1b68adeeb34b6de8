#include "array/ops/statistics/reduction.h"

#include "array/axes.h"
#include "array/primitives/cast.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>

static lw_array *check_reduction(lw_array *x, const lw_reduce_options *options, reduction *asked) {
    lw_reduce_options own;
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    TRY_NULL(options_read(&own, sizeof own, options));
    TRY_NULL(check_axes(asked->axis_count, asked->axes, x->layout.ndim, &asked->reduced));
    if (dtype_of(x->dtype)->kind == LW_KIND_STRUCT)
        return FAIL_NULL(LW_ERROR_DTYPE, "the items must be numbers: take a field of the struct %s",
                         dtype_of(x->dtype)->name);

    asked->keeps_dims = own.keepdims;
    asked->row = x->layout;
    for (int32_t axis = 0; axis < x->layout.ndim; axis++)
        if (!has_axis(asked->reduced, axis)) asked->row.shape[axis] = 1;

    if (own.dtype == LW_INFER) return lw_array_retain(x);

    TRY_NULL(dtype_check(own.dtype));
    return converted(x, own.dtype);
}

reduction reduction_of(lw_array *x, int32_t axis_count, const int32_t *axes,
                       const lw_reduce_options *options) {
    reduction asked = {.axis_count = axis_count, .axes = axes};
    asked.elements = check_reduction(x, options, &asked);
    return asked;
}

reduction reduction_of_numbers(lw_array *x, double filling, int32_t axis_count, const int32_t *axes,
                               const lw_reduce_options *options) {
    LW_AUTO(lw_array) *filled = nans_replaced(x, filling);
    reduction asked = reduction_of(filled, axis_count, axes, options);
    if (!asked.elements || !can_be_nan(x->dtype)) return asked;

    asked.is_number = lw_equal(x, x);
    if (asked.is_number) return asked;

    reduction_cleanup(&asked);
    return (reduction){0};
}

void reduction_cleanup(reduction *asked) {
    lw_array_release(asked->is_number);
    lw_array_release(asked->elements);
}

lw_array *reduce_as(const reduction *asked, lw_operator *op, lw_array *mapped) {
    return lw_reduce(op, mapped, asked->axis_count, asked->axes,
                     LW_OPTIONS(lw_reduce_options, .keepdims = asked->keeps_dims));
}

lw_array *reduce_in(const reduction *asked, predefined which, lw_dtype dtype, lw_array *mapped) {
    LW_AUTO(lw_array) *cast = converted(mapped, dtype);
    LW_AUTO(lw_operator) *op = operator_predefined(which, dtype);
    return reduce_as(asked, op, cast);
}

lw_dtype real_result(const reduction *asked) {
    const lw_array *x = asked->elements;
    if (!x) return fail_earlier(), LW_DTYPE_FAILED;

    lw_dtype part = part_dtype(x->dtype);
    if (dtype_of(part)->kind == LW_KIND_FLOAT) return part;
    if (device_capabilities(x->device)->float64) return LW_FLOAT64;

    (void)FAIL(LW_ERROR_UNSUPPORTED,
               "%s has no float64, which the result for %s is: ask for the dtype float32",
               lw_device_name(x->device), dtype_of(x->dtype)->name);
    return LW_DTYPE_FAILED;
}

bool can_be_nan(lw_dtype dtype) {
    return dtype_of(part_dtype(dtype))->kind == LW_KIND_FLOAT;
}

lw_array *nans_replaced(lw_array *x, double filling) {
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    if (!can_be_nan(x->dtype)) return lw_array_retain(x);

    LW_AUTO(lw_array) *is_number = lw_equal(x, x);
    LW_AUTO(lw_array) *scalar = lw_float(filling);
    return lw_where(is_number, x, scalar);
}

lw_array *converted(lw_array *x, lw_dtype dtype) {
    return x ? cast_if_needed(x->device, x, dtype) : FAIL_EARLIER_NULL();
}
