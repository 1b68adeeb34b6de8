#include "array/ops/random/draw.h"

#include "array/primitives/cast.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/base/options.h"

#include "draw_integers.text.h"

#include <lanewise/view.h>

enum { COMMON_PARAMETERS = 4 };

lw_array *draw(const random_request *r, lw_function *recipe, int32_t count,
               lw_array *const *others) {
    layout where;
    lw_random_options own;
    if (!recipe) return NULL;
    TRY_NULL(check_new_array(r->device, r->dtype, r->ndim, r->shape, &where));
    TRY_NULL(options_read(&own, sizeof own, r->options));

    LW_AUTO(lw_array) *flat = lw_iota(r->device, LW_INT64, layout_size(&where));
    LW_AUTO(lw_array) *indices = lw_reshape(flat, r->ndim, r->shape);
    LW_AUTO(lw_array) *first = lw_scalar(LW_UINT64, &own.first_item);
    LW_AUTO(lw_array) *seed = lw_scalar(LW_UINT64, &r->seed);
    LW_AUTO(lw_array) *sequence = lw_scalar(LW_UINT64, &own.sequence);

    lw_array *arguments[LW_MAX_ARITY] = {indices, first, seed, sequence};
    for (int32_t i = 0; i < count; i++) arguments[COMMON_PARAMETERS + i] = others[i];

    LW_AUTO(lw_array) *drawn = lw_map(recipe, COMMON_PARAMETERS + count, arguments);
    return drawn ? cast_if_needed(r->device, drawn, r->dtype) : NULL;
}

lw_array *draw_bits(const random_request *r) {
    const char *name = r->dtype == LW_UINT64 ? "wide_bits" : "narrow_bits";
    return draw(r, RECIPE(draw_integers_text, name, {0}), 0, NULL);
}

lw_array *draw_integers(const random_request *r, lw_array *low, lw_array *span) {
    return draw(r, RECIPE(draw_integers_text, "integer", {0}), LW_ARRAYS(low, span));
}
