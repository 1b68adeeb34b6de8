// Reduces of whether elements are other than zero.
#include "array/ops/statistics/reduction.h"
#include "array/primitives/gather.h"
#include "core/base/error.h"

#include <lanewise/statistics.h>

static lw_array *reduce_truths(predefined which, lw_array *x, int32_t axis_count,
                               const int32_t *axes, const lw_reduce_options *options) {
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    return reduce_in(&asked, which, LW_BOOL, asked.elements);
}

lw_array *lw_any(lw_array *x, int32_t axis_count, const int32_t *axes,
                 const lw_reduce_options *options) {
    ENTER();
    return AS_ONE_CALL(reduce_truths(MAX, x, axis_count, axes, options));
}

lw_array *lw_all(lw_array *x, int32_t axis_count, const int32_t *axes,
                 const lw_reduce_options *options) {
    ENTER();
    return AS_ONE_CALL(reduce_truths(MIN, x, axis_count, axes, options));
}

lw_array *lw_count_nonzero(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    LW_AUTO(lw_array) *truths = converted(asked.elements, LW_BOOL);
    LW_AUTO(lw_array) *count = reduce_in(&asked, SUM, place_dtype(layout_size(&asked.row)), truths);
    return end_one_call(converted(count, LW_INT64));
}
