// The predefined folds without the NaNs, which are replaced by the operator's identity.
#include "array/ops/statistics/reduction.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/statistics.h>

#include <math.h>

typedef lw_array *reducer(lw_array *x, int32_t axis_count, const int32_t *axes,
                          const lw_reduce_options *options);
typedef lw_array *scanner(lw_array *x, int32_t axis, const lw_scan_options *options);

static lw_array *reduce_numbers(reducer *reduce, double identity, lw_array *x, int32_t axis_count,
                                const int32_t *axes, const lw_reduce_options *options) {
    LW_AUTO(lw_array) *numbers = nans_replaced(x, identity);
    return reduce(numbers, axis_count, axes, options);
}

lw_array *lw_nansum(lw_array *x, int32_t axis_count, const int32_t *axes,
                    const lw_reduce_options *options) {
    ENTER();
    return AS_ONE_CALL(reduce_numbers(lw_sum, 0, x, axis_count, axes, options));
}

lw_array *lw_nanprod(lw_array *x, int32_t axis_count, const int32_t *axes,
                     const lw_reduce_options *options) {
    ENTER();
    return AS_ONE_CALL(reduce_numbers(lw_prod, 1, x, axis_count, axes, options));
}

static lw_array *scan_numbers(scanner *scan, double identity, lw_array *x, int32_t axis,
                              const lw_scan_options *options) {
    LW_AUTO(lw_array) *numbers = nans_replaced(x, identity);
    return scan(numbers, axis, options);
}

lw_array *lw_nancumsum(lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    return AS_ONE_CALL(scan_numbers(lw_cumulative_sum, 0, x, axis, options));
}

lw_array *lw_nancumprod(lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    return AS_ONE_CALL(scan_numbers(lw_cumulative_prod, 1, x, axis, options));
}

static lw_array *extreme_number(reducer *reduce, double identity, lw_array *x, int32_t axis_count,
                                const int32_t *axes, const lw_reduce_options *options) {
    AUTO_REDUCTION asked = reduction_of_numbers(x, identity, axis_count, axes, options);
    LW_AUTO(lw_array) *extreme = reduce(asked.elements, axis_count, axes, options);
    if (!extreme || !asked.is_number) return lw_array_retain(extreme);

    LW_AUTO(lw_array) *has_numbers = reduce_in(&asked, MAX, LW_BOOL, asked.is_number);
    LW_AUTO(lw_array) *nan = lw_float(NAN);
    return lw_where(has_numbers, extreme, nan);
}

lw_array *lw_nanmin(lw_array *x, int32_t axis_count, const int32_t *axes,
                    const lw_reduce_options *options) {
    ENTER();
    return AS_ONE_CALL(extreme_number(lw_min, INFINITY, x, axis_count, axes, options));
}

lw_array *lw_nanmax(lw_array *x, int32_t axis_count, const int32_t *axes,
                    const lw_reduce_options *options) {
    ENTER();
    return AS_ONE_CALL(extreme_number(lw_max, -INFINITY, x, axis_count, axes, options));
}
