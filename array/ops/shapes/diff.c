#include "array/axes.h"
#include "array/primitives/cast.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>

#include <inttypes.h>

// x between what the options put before it and after it.
static lw_array *extended(lw_array *x, int32_t axis, const lw_diff_options *options) {
    lw_array *given[3];
    int32_t count = 0;
    if (options->prepend || options->flags & LW_DIFF_PREPEND) given[count++] = options->prepend;
    given[count++] = x;
    if (options->append || options->flags & LW_DIFF_APPEND) given[count++] = options->append;
    if (count == 1) return lw_array_retain(x);

    lw_dtype dtype = lw_result_type(count, given);
    TRY_NULL(dtype_check(dtype));

    layout end = x->layout;
    end.shape[axis] = 1;
    lw_array *parts[3];
    for (int32_t i = 0; i < count; i++)
        parts[i] = given[i]->layout.ndim ? lw_array_retain(given[i])
                                         : cast_like(x->device, given[i], dtype, &end);

    lw_array *joined = lw_concat(count, parts, axis);
    for (int32_t i = 0; i < count; i++) lw_array_release(parts[i]);
    return joined;
}

static lw_array *differences(lw_array *x, int32_t axis) {
    LW_AUTO(lw_array) *later = lw_slice(x, axis, 1, INT64_MAX, 1);
    LW_AUTO(lw_array) *earlier = lw_slice(x, axis, 0, -1, 1);
    return x->dtype == LW_BOOL ? lw_not_equal(later, earlier) : lw_subtract(later, earlier);
}

static lw_array *diff(lw_array *x, int32_t axis, int64_t n, const lw_diff_options *options) {
    LW_AUTO(lw_array) *row = extended(x, axis, options);
    if (!row) return NULL;
    if (n == 0) return row == x ? lw_copy(x) : lw_array_retain(row);

    if (n >= row->layout.shape[axis]) {
        LW_AUTO(lw_array) *none = lw_slice(row, axis, 0, 0, 1);
        return none ? differences(none, axis) : NULL;
    }

    for (int64_t i = 0; row && i < n; i++) {
        LW_AUTO(lw_array) *longer = row;
        row = differences(longer, axis);
    }
    return lw_array_retain(row);
}

lw_array *lw_diff(lw_array *x, int32_t axis, int64_t n, const lw_diff_options *options) {
    ENTER();
    lw_diff_options own;
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    TRY_NULL(options_read(&own, sizeof own, options));
    TRY_NULL(check_axis(&axis, x->layout.ndim));

    if (n < 0) return FAIL_NULL(LW_ERROR_ARGUMENT, "n must be 0 or more, not %" PRId64, n);
    if (own.flags & ~(uint32_t)(LW_DIFF_PREPEND | LW_DIFF_APPEND))
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the flags 0x%x are not of LW_DIFF_*", own.flags);

    return AS_ONE_CALL(diff(x, axis, n, &own));
}
