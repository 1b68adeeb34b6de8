#include "array/primitives/fold.h"

#include "array/primitives/map.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

lw_operator *operator_for(predefined which, const lw_array *x, lw_dtype asked) {
    if (asked != LW_INFER) return operator_predefined(which, asked);
    if (which == MIN || which == MAX) return operator_predefined(which, x->dtype);

    switch (dtype_of(x->dtype)->kind) {
    case LW_KIND_BOOL:
    case LW_KIND_SIGNED: return operator_predefined(which, LW_INT64);
    case LW_KIND_UNSIGNED: return operator_predefined(which, LW_UINT64);
    default: return operator_predefined(which, x->dtype);
    }
}

static lw_array *elements_for(const lw_operator *op, lw_array *x, lw_dtype asked) {
    lw_device *device;
    if (!op) return FAIL_EARLIER_NULL();
    TRY_NULL(require_device(1, &x, &device));

    TRY_NULL(asked == LW_INFER ? check_conversion(x, op->dtype, "the operator")
                               : dtype_check(asked));
    if (asked != LW_INFER && asked != op->dtype)
        return FAIL_NULL(LW_ERROR_DTYPE, "the operator's type is %s, not %s",
                         dtype_of(op->dtype)->name, dtype_of(asked)->name);

    return cast_if_needed(device, x, op->dtype);
}

lw_status fold_begin(lw_operator *op, lw_array *x, lw_dtype asked, axis_set folded, fold *out) {
    LW_AUTO(lw_array) *elements = elements_for(op, x, asked);
    if (!elements) return fail_earlier();

    TRY(accumulator_for(op, layout_size_along(&x->layout, folded), &out->totals));
    out->elements = accumulator_enter(&out->totals, x->device, elements);
    return out->elements ? LW_OK : fail_earlier();
}

lw_array *fold_end(const fold *work, lw_array *totals) {
    LW_AUTO(lw_array) *taken = totals;
    return accumulator_leave(&work->totals, work->elements->device, taken);
}

lw_status fail_without_elements(const lw_array *x) {
    return FAIL(LW_ERROR_SHAPE,
                "shape %s has no items along the reduced axes, so there is no least or greatest",
                SHAPE_TEXT(&x->layout));
}

void fold_free(fold *work) {
    accumulator_free(&work->totals);
    lw_array_release(work->elements);
}
