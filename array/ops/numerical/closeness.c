// Comparisons within a tolerance.
#include "array/ops/operands.h"
#include "array/promote.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/numerical.h>
#include <lanewise/statistics.h>

static lw_array *is_within(lw_array *a, lw_array *b, lw_array *rtol, lw_array *atol) {
    LW_AUTO(lw_array) *difference = lw_subtract(a, b);
    LW_AUTO(lw_array) *distance = lw_abs(difference);
    LW_AUTO(lw_array) *size = lw_abs(b);
    LW_AUTO(lw_array) *share = lw_multiply(rtol, size);
    LW_AUTO(lw_array) *tolerance = lw_add(atol, share);

    LW_AUTO(lw_array) *is_near = lw_less_equal(distance, tolerance);
    LW_AUTO(lw_array) *is_finite = lw_isfinite(b);
    return lw_logical_and(is_near, is_finite);
}

static lw_array *is_same(lw_array *a, lw_array *b, bool equal_nan) {
    LW_AUTO(lw_array) *is_equal = lw_equal(a, b);
    if (!equal_nan) return lw_array_retain(is_equal);

    LW_AUTO(lw_array) *a_is_nan = lw_isnan(a);
    LW_AUTO(lw_array) *b_is_nan = lw_isnan(b);
    LW_AUTO(lw_array) *are_nan = lw_logical_and(a_is_nan, b_is_nan);
    return lw_logical_or(is_equal, are_nan);
}

static lw_array *isclose(lw_array *a, lw_array *b, lw_array *rtol, lw_array *atol, bool equal_nan) {
    lw_device *device;
    lw_dtype common;
    TRY_NULL(check_numbers(LW_ARRAYS(a, b, rtol, atol), &device, &common));
    TRY_NULL(promote(LW_ARRAYS(a, b), &common));
    TRY_NULL(check_real(rtol, "the tolerances"));
    TRY_NULL(check_real(atol, "the tolerances"));

    // Integers become floats, whose difference cannot wrap.
    if (keeps_kind(common, LW_INT64) || common == LW_FLOAT64) common = widest_float(device);

    LW_AUTO(lw_array) *first = on_device_as(device, a, common);
    LW_AUTO(lw_array) *second = on_device_as(device, b, common);
    LW_AUTO(lw_array) *within = is_within(first, second, rtol, atol);
    LW_AUTO(lw_array) *same = is_same(first, second, equal_nan);
    return lw_logical_or(within, same);
}

lw_array *lw_isclose(lw_array *a, lw_array *b, lw_array *rtol, lw_array *atol, int32_t equal_nan) {
    ENTER();
    return AS_ONE_CALL(isclose(a, b, rtol, atol, equal_nan));
}

static lw_array *allclose(lw_array *a, lw_array *b, lw_array *rtol, lw_array *atol,
                          bool equal_nan) {
    LW_AUTO(lw_array) *each = isclose(a, b, rtol, atol, equal_nan);
    return lw_all(each, LW_ALL_AXES, NULL, NULL);
}

lw_array *lw_allclose(lw_array *a, lw_array *b, lw_array *rtol, lw_array *atol, int32_t equal_nan) {
    ENTER();
    return AS_ONE_CALL(allclose(a, b, rtol, atol, equal_nan));
}
