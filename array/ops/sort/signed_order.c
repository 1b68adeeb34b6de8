#include "array/ops/sort/signed_order.h"

#include "array/primitives/cast.h"
#include "array/recipe.h"
#include "core/types/dtype.h"
#include "float_rank.text.h"

#include <lanewise/elementwise.h>

static lw_array *float_ranks(lw_array *x, predefined which, lw_dtype rank) {
    LW_AUTO(lw_array) *wide = cast_if_needed(x->device, x, computed_dtype(x->dtype));
    LW_AUTO(lw_array) *turned = which == MIN ? lw_negative(wide) : lw_array_retain(wide);
    return lw_map(RECIPE(float_rank_text, "rank_of", {"T", computed_dtype(x->dtype)}, {"R", rank}),
                  1, &turned);
}

// Flipping the top bit puts unsigned integers in signed order, and flipping all reverses it.
static lw_array *integer_ranks(lw_array *x, predefined which, lw_dtype rank) {
    int64_t top_bit = x->dtype == LW_UINT64 ? INT64_MIN : x->dtype == LW_UINT32 ? INT32_MIN : 0;
    LW_AUTO(lw_array) *flipped = lw_int(which == MIN ? ~top_bit : top_bit);
    LW_AUTO(lw_array) *wrapped = cast_if_needed(x->device, x, rank);
    return lw_bitwise_xor(wrapped, flipped);
}

lw_array *signed_order_of(lw_array *x, predefined which) {
    const dtype_info *type = dtype_of(x->dtype);
    lw_dtype rank = type->size == sizeof(int64_t) ? LW_INT64 : LW_INT32;
    return type->kind == LW_KIND_FLOAT ? float_ranks(x, which, rank)
                                       : integer_ranks(x, which, rank);
}
