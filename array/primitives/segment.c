#include "array/primitives/segment.h"

#include "array/primitives/write.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>

lw_array *neighbours(lw_array *x, int32_t axis, bool looks_ahead) {
    if (!x) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_array) *own = places_along(x->device, &x->layout, axis);
    LW_AUTO(lw_array) *step = lw_int(looks_ahead ? 1 : -1);
    LW_AUTO(lw_array) *places = lw_add(own, step);
    rows along = rows_along(x, axis);
    return gather(&along, places);
}

lw_array *with_edge(lw_array *marks, int32_t axis, bool at_end, bool to) {
    LW_AUTO(lw_array) *taken = marks;
    if (!taken) return NULL;

    LW_AUTO(lw_array) *places = places_along(taken->device, &taken->layout, axis);
    LW_AUTO(lw_array) *edge = lw_int(at_end ? taken->layout.shape[axis] - 1 : 0);
    LW_AUTO(lw_array) *changes = (to ? lw_equal : lw_not_equal)(places, edge);
    return (to ? lw_logical_or : lw_logical_and)(taken, changes);
}

lw_array *differs_from_neighbour(lw_array *keys, int32_t axis, bool looks_ahead) {
    LW_AUTO(lw_array) *others = neighbours(keys, axis, looks_ahead);
    return lw_map(builtin_function(BUILTIN_differs), 2, (lw_array *[]){keys, others});
}

lw_array *key_changes(lw_array *keys, int32_t axis, bool looks_ahead) {
    return with_edge(differs_from_neighbour(keys, axis, looks_ahead), axis, looks_ahead, true);
}

lw_array *checked_offsets(lw_array *offsets, int64_t length) {
    if (!is_integer(offsets->dtype))
        return FAIL_NULL(LW_ERROR_DTYPE, "offsets are integers, not %s",
                         dtype_of(offsets->dtype)->name);
    if (offsets->layout.ndim != 1)
        return FAIL_NULL(LW_ERROR_SHAPE, "offsets are 1-d, not of shape %s",
                         SHAPE_TEXT(&offsets->layout));

    LW_AUTO(lw_array) *wide = lw_astype(offsets, LW_INT64);
    LW_AUTO(lw_array) *before = neighbours(offsets, 0, false);
    LW_AUTO(lw_array) *end = lw_int(length);
    LW_AUTO(lw_array) *rises = lw_less_equal(before, offsets);
    LW_AUTO(lw_array) *is_within = lw_less_equal(offsets, end);
    LW_AUTO(lw_array) *is_right = lw_logical_and(rises, is_within);
    return insist(wide, is_right, FAULT_OFFSETS);
}

lw_array *flags_at(lw_array *offsets, int64_t length) {
    if (!offsets) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_array) *flags = lw_zeros(offsets->device, LW_BOOL, 1, &length);
    LW_AUTO(lw_array) *yes = lw_bool(true);
    if (!flags) return NULL;

    TRY_NULL(write_all(1, &(array_write){rows_along(flags, 0), yes, offsets}));
    return lw_array_retain(flags);
}

lw_status check_flags(const lw_array *flags) {
    if (flags->dtype == LW_BOOL) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "flags are bools, not %s", dtype_of(flags->dtype)->name);
}

lw_status check_keys(const lw_array *keys) {
    if (dtype_of(keys->dtype)->kind != LW_KIND_STRUCT) return LW_OK;

    return FAIL(LW_ERROR_DTYPE,
                "keys are numbers, not the struct %s: compare neighbours, and give flags",
                dtype_of(keys->dtype)->name);
}

lw_status fold_lift(const fold *plain, int32_t axis, lw_array *heads, fold *out) {
    lw_dtype counted = place_dtype(plain->elements->layout.shape[axis]);
    lw_operator *op = heads ? operator_lift(plain->totals.op, counted) : NULL;
    if (!op) return fail_earlier();

    out->totals = (accumulator){op, op->dtype};
    out->elements = lw_zip(op->dtype, 2, (lw_array *[]){plain->elements, heads});
    return out->elements ? LW_OK : fail_earlier();
}
