#include "array/axes.h"
#include "array/primitives/fold.h"
#include "array/primitives/map.h"
#include "core/base/error.h"
#include "core/base/options.h"

#include <lanewise/elementwise.h>

// `needs_elements` refuses rows of none.
static lw_array *reduce_elements(const fold *work, axis_set folded,
                                 const lw_reduce_options *options, bool needs_elements) {
    lw_array *x = work->elements;
    int64_t length = layout_size_along(&x->layout, folded);
    layout result;
    layout_copy_without(&x->layout, folded, &result);
    if (options->keepdims) result = layout_with(&result, folded);

    if (length == 0) {
        if (needs_elements) return fail_without_elements(x), NULL;

        LW_AUTO(lw_array) *total = empty_total(work);
        return lw_full(x->device, x->dtype, result.ndim, result.shape, total);
    }
    if (length == 1) {
        LW_AUTO(lw_array) *only = lw_copy(x);
        return lw_reshape(only, result.ndim, result.shape);
    }

    operation is = {NODE_REDUCE, x->dtype, x->device, {.op = work->totals.op}, folded};
    return array_defer(&is, &x->layout, &result, 1, &x);
}

static lw_array *reduce(lw_operator *op, lw_array *x, int32_t axis_count, const int32_t *axes,
                        const lw_reduce_options *options, bool needs_elements) {
    axis_set folded;
    TRY_NULL(check_axes(axis_count, axes, x->layout.ndim, &folded));

    AUTO_FOLD(work);
    TRY_NULL(fold_begin(op, x, options->dtype, folded, &work));
    return fold_end(&work, reduce_elements(&work, folded, options, needs_elements));
}

lw_array *lw_reduce(lw_operator *op, lw_array *x, int32_t axis_count, const int32_t *axes,
                    const lw_reduce_options *options) {
    ENTER();
    lw_reduce_options own;
    if (!op || !x) return FAIL_EARLIER_NULL();
    TRY_NULL(options_read(&own, sizeof own, options));

    return AS_ONE_CALL(reduce(op, x, axis_count, axes, &own, false));
}

static lw_array *reduce_predefined(predefined which, lw_array *x, int32_t axis_count,
                                   const int32_t *axes, const lw_reduce_options *options) {
    lw_reduce_options own;
    if (!x) return FAIL_EARLIER_NULL();
    TRY_NULL(options_read(&own, sizeof own, options));

    LW_AUTO(lw_operator) *op = operator_for(which, x, own.dtype);
    return AS_ONE_CALL(reduce(op, x, axis_count, axes, &own, which == MIN || which == MAX));
}

lw_array *lw_sum(lw_array *x, int32_t axis_count, const int32_t *axes,
                 const lw_reduce_options *options) {
    ENTER();
    return reduce_predefined(SUM, x, axis_count, axes, options);
}

lw_array *lw_prod(lw_array *x, int32_t axis_count, const int32_t *axes,
                  const lw_reduce_options *options) {
    ENTER();
    return reduce_predefined(PROD, x, axis_count, axes, options);
}

lw_array *lw_min(lw_array *x, int32_t axis_count, const int32_t *axes,
                 const lw_reduce_options *options) {
    ENTER();
    return reduce_predefined(MIN, x, axis_count, axes, options);
}

lw_array *lw_max(lw_array *x, int32_t axis_count, const int32_t *axes,
                 const lw_reduce_options *options) {
    ENTER();
    return reduce_predefined(MAX, x, axis_count, axes, options);
}
