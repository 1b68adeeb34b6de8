// Reads and writes at indices along one axis.
#include "array/axes.h"
#include "array/ops/indexing/scatter.h"
#include "core/base/error.h"

// select_along, or its like for indices that all rows share.
typedef lw_status selector(lw_array *x, int32_t axis, lw_array *indices, lw_array *mask,
                           selection *out);

static lw_status select_shared(lw_array *x, int32_t axis, lw_array *indices, lw_array *mask,
                               selection *out) {
    return select_at(x, axis, 1, &indices, mask, out);
}

static lw_array *take(selector *select, lw_array *x, int32_t axis, lw_array *indices) {
    if (!x || !indices) return FAIL_EARLIER_NULL();
    TRY_NULL(check_axis(&axis, x->layout.ndim));

    AUTO_SELECTION(chosen);
    TRY_NULL(select(x, axis, indices, NULL, &chosen));
    return gather(&chosen.rows, chosen.places);
}

lw_array *lw_take(lw_array *x, int32_t axis, lw_array *indices) {
    ENTER();
    return AS_ONE_CALL(take(select_shared, x, axis, indices));
}

lw_array *lw_take_along_axis(lw_array *x, int32_t axis, lw_array *indices) {
    ENTER();
    return AS_ONE_CALL(take(select_along, x, axis, indices));
}

static lw_status put(selector *select, lw_array *destination, int32_t axis, lw_array *indices,
                     lw_array *values, const lw_scatter_options *options) {
    lw_scatter_options own;
    if (!indices) return fail_earlier();
    TRY(check_scatter(destination, values, options, &own));
    TRY(check_axis(&axis, destination->layout.ndim));

    AUTO_SELECTION(chosen);
    defer_foreign_reads();
    lw_status status = select(destination, axis, indices, own.mask, &chosen);
    if (status == LW_OK) status = scatter(&chosen, values, &own);
    resume_foreign_reads();
    return status;
}

lw_status lw_scatter(lw_array *destination, int32_t axis, lw_array *indices, lw_array *values,
                     const lw_scatter_options *options) {
    ENTER();
    return put(select_shared, destination, axis, indices, values, options);
}

lw_status lw_scatter_along_axis(lw_array *destination, int32_t axis, lw_array *indices,
                                lw_array *values, const lw_scatter_options *options) {
    ENTER();
    return put(select_along, destination, axis, indices, values, options);
}
