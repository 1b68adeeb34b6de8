#include "array/axes.h"
#include "array/fold.h"
#include "array/map.h"
#include "core/error.h"
#include "core/options.h"

#include <lanewise/elementwise.h>

enum {
    KNOWN_FLAGS = LW_SCAN_EXCLUSIVE | LW_SCAN_REVERSE | LW_SCAN_INCLUDE_INITIAL | LW_SCAN_CARRY
};

// What each row starts from, with the shape of the items but for an extent of 1 along `axis`.
static lw_array *row_starts(const lw_operator *op, lw_array *items, int32_t axis,
                            const lw_scan_options *options) {
    LW_AUTO(lw_array) *given = options->flags & LW_SCAN_CARRY
                                   ? lw_array_retain(options->carry)
                                   : lw_scalar(op->dtype, op->empty_total);
    lw_device *device;
    TRY_NULL(check_operands(2, (lw_array *[]){items, given}, &device));
    TRY_NULL(check_conversion(given, op->dtype, "the carry"));

    layout rows = layout_without(&items->layout, only_axis(axis));
    LW_AUTO(lw_array) *converted = cast_if_needed(device, given, op->dtype);
    LW_AUTO(lw_array) *repeated = lw_broadcast_to(converted, rows.ndim, rows.shape);
    return lw_expand_dims(repeated, 1, &axis);
}

// `starts` is NULL for an inclusive scan from the identity.
static lw_array *scan_from(const operation *is, lw_array *items, int32_t axis, lw_array *starts) {
    lw_array *inputs[] = {items, starts};
    if (items->layout.shape[axis] != 1)
        return array_defer(is, &items->layout, &items->layout, starts ? 2 : 1, inputs);

    if (!starts) return lw_copy(items);
    if (is->exclusive) return cast_like(is->device, starts, is->dtype, &items->layout);
    return map_exactly(is->device, is->calls.op->combine, is->dtype, 2,
                       (lw_array *[]){starts, items});
}

// The starts, and beside them the inclusive scan, which is evaluated straight into its place.
static lw_array *scan_with_initial(const operation *is, lw_array *items, int32_t axis,
                                   lw_array *starts) {
    layout longer = items->layout;
    longer.shape[axis]++;

    LW_AUTO(lw_array) *result = lw_empty(is->device, is->dtype, longer.ndim, longer.shape);
    LW_AUTO(lw_array) *first =
        is->reverse ? lw_slice(result, axis, -1, INT64_MAX, 1) : lw_slice(result, axis, 0, 1, 1);
    LW_AUTO(lw_array) *rest =
        is->reverse ? lw_slice(result, axis, 0, -1, 1) : lw_slice(result, axis, 1, INT64_MAX, 1);
    LW_AUTO(lw_array) *totals = scan_from(is, items, axis, starts);
    TRY_NULL(lw_assign(rest, totals));
    TRY_NULL(lw_assign(first, starts));
    return lw_array_retain(result);
}

static lw_array *scan(lw_operator *op, lw_array *x, int32_t axis, const lw_scan_options *options) {
    LW_AUTO(lw_array) *items = items_for(op, x, options->dtype);
    if (!items) return NULL;

    uint32_t flags = options->flags;
    TRY_NULL(check_axis(&axis, x->layout.ndim));
    if (flags & ~(uint32_t)KNOWN_FLAGS)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the flags 0x%x are not all LW_SCAN_ flags", flags);

    operation is = {NODE_SCAN,  op->dtype,       x->device,
                    {.op = op}, only_axis(axis), .reverse = flags & LW_SCAN_REVERSE};
    if (!(flags & ~(uint32_t)LW_SCAN_REVERSE)) return scan_from(&is, items, axis, NULL);

    LW_AUTO(lw_array) *starts = row_starts(op, items, axis, options);
    if (!starts) return NULL;
    if (flags & LW_SCAN_INCLUDE_INITIAL) return scan_with_initial(&is, items, axis, starts);

    is.exclusive = flags & LW_SCAN_EXCLUSIVE;
    return scan_from(&is, items, axis, starts);
}

lw_array *lw_scan(lw_operator *op, lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    lw_scan_options own;
    if (!op || !x) return FAIL_EARLIER_NULL();
    TRY_NULL(options_read(&own, sizeof own, options));

    return AS_ONE_CALL(scan(op, x, axis, &own));
}

static lw_array *scan_predefined(predefined which, lw_array *x, int32_t axis,
                                 const lw_scan_options *options) {
    lw_scan_options own;
    if (!x) return FAIL_EARLIER_NULL();
    TRY_NULL(options_read(&own, sizeof own, options));

    LW_AUTO(lw_operator) *op = operator_for(which, x, own.dtype);
    return AS_ONE_CALL(scan(op, x, axis, &own));
}

lw_array *lw_cumulative_sum(lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    return scan_predefined(SUM, x, axis, options);
}

lw_array *lw_cumulative_prod(lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    return scan_predefined(PROD, x, axis, options);
}
