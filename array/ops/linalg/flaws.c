#include "array/ops/linalg/flaws.h"

#include "array/ops/linalg/library_factors.h"
#include "array/ops/linalg/operands.h"
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "entries.text.h"
#include "flaws.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/statistics.h>

lw_function *recipe_of_entries(const char *source, const char *name, lw_dtype dtype,
                               const alias *more) {
    alias all[MAX_ALIASES] = {{"T", dtype}, {"R", part_dtype(dtype)}};
    for (int i = 0; more && more[i].name; i++) all[2 + i] = more[i];
    return recipe_after(entries_text, source, name, all);
}

static lw_array *places_in(lw_device *device, const layout *batch, int32_t own_ndim) {
    if (batch->ndim == 0) return lw_int(-1);

    LW_AUTO(lw_array) *line = lw_iota(device, LW_INT64, layout_size(batch));
    LW_AUTO(lw_array) *places = lw_reshape(line, batch->ndim, batch->shape);
    return with_last_axes(places, own_ndim);
}

// A function can raise a fault only through an array that it takes whole. It never reads this one.
lw_array *map_reporting(lw_function *function, const layout *batch, int32_t own_ndim, int32_t count,
                        lw_array *const *arguments) {
    lw_device *device;
    TRY_NULL(require_device(count, arguments, &device));

    LW_AUTO(lw_array) *places = places_in(device, batch, own_ndim);
    LW_AUTO(lw_array) *alarm = lw_empty(device, LW_UINT8, 0, NULL);
    lw_array *all[LW_MAX_ARITY];
    for (int32_t i = 0; i < count; i++) all[i] = arguments[i];
    all[count] = places;
    all[count + 1] = alarm;
    return lw_map(function, count + 2, all);
}

static lw_array *flaw_where(lw_array *condition, flaw found, lw_array *otherwise) {
    LW_AUTO(lw_array) *code = lw_int(found);
    return lw_where(condition, code, otherwise);
}

static lw_array *are_not_finite(lw_array *matrices) {
    LW_AUTO(lw_array) *entries = lw_isfinite(matrices);
    LW_AUTO(lw_array) *all = lw_all(entries, 2, (int32_t[]){-2, -1}, NULL);
    return lw_logical_not(all);
}

lw_array *flaws_of(lw_array *info, flaw meaning, lw_array *matrices) {
    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *has_failed = lw_not_equal(info, zero);
    LW_AUTO(lw_array) *failures = flaw_where(has_failed, meaning, info);

    LW_AUTO(lw_array) *mark = lw_int(INFO_NOT_FINITE);
    LW_AUTO(lw_array) *is_not_finite = matrices ? are_not_finite(matrices) : lw_equal(info, mark);
    return flaw_where(is_not_finite, FLAW_NOT_FINITE, failures);
}

lw_array *unless_flawed(lw_array *result, int32_t own_ndim, lw_array *flaws) {
    if (!result || !flaws) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_array) *spread = with_last_axes(flaws, own_ndim);
    return map_reporting(recipe_of_entries(flaws_text, "unless_flawed", result->dtype, NULL),
                         &flaws->layout, own_ndim, 2, (lw_array *[]){result, spread});
}
