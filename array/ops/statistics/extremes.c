// Where the least and the greatest elements are. Elements become ranks, signed integers of which
// the highest wins, so one operator for each width serves all dtypes and both directions.
#include "array/ops/results.h"
#include "array/ops/statistics/reduction.h"
#include "array/primitives/fold.h"
#include "array/primitives/gather.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "extremes.text.h"
#include "float_rank.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/statistics.h>

static lw_array *float_ranks(lw_array *x, predefined which, lw_dtype rank) {
    LW_AUTO(lw_array) *wide = converted(x, computed_dtype(x->dtype));
    LW_AUTO(lw_array) *turned = which == MIN ? lw_negative(wide) : lw_array_retain(wide);
    return lw_map(RECIPE(float_rank_text, "rank_of", {"T", computed_dtype(x->dtype)}, {"R", rank}),
                  1, &turned);
}

// Flipping the top bit puts unsigned integers in signed order, and flipping all reverses it.
static lw_array *integer_ranks(lw_array *x, predefined which, lw_dtype rank) {
    int64_t top_bit = x->dtype == LW_UINT64 ? INT64_MIN : x->dtype == LW_UINT32 ? INT32_MIN : 0;
    LW_AUTO(lw_array) *flipped = lw_int(which == MIN ? ~top_bit : top_bit);
    LW_AUTO(lw_array) *wrapped = converted(x, rank);
    return lw_bitwise_xor(wrapped, flipped);
}

static lw_array *ranks_of(lw_array *x, predefined which) {
    const dtype_info *type = dtype_of(x->dtype);
    lw_dtype rank = type->size == sizeof(int64_t) ? LW_INT64 : LW_INT32;
    return type->kind == LW_KIND_FLOAT ? float_ranks(x, which, rank)
                                       : integer_ranks(x, which, rank);
}

// The fields have one type, which lets a CPU's compiler vectorise the struct.
static lw_dtype candidate_dtype(lw_dtype field) {
    return lw_dtype_struct("ranked_index", 2, (lw_field[]){{"rank", field}, {"index", field}});
}

// Its identity loses to every candidate: it has the lowest rank, at an index beyond all others.
static lw_operator *contest(lw_dtype field) {
    static const int32_t narrow[] = {INT32_MIN, INT32_MAX};
    static const int64_t wide[] = {INT64_MIN, INT64_MAX};

    return lw_operator_create(
        RECIPE(extremes_text, "winner", {"R", field}, {"candidate", candidate_dtype(field)}),
        field == LW_INT32 ? (const void *)narrow : wide, LW_COMMUTATIVE);
}

static lw_status check_has_extremes(const reduction *asked) {
    const lw_array *x = asked->elements;
    if (!x) return fail_earlier();
    if (is_complex(x->dtype))
        return FAIL(LW_ERROR_DTYPE, "%s has no order: take the real part or the absolute value",
                    dtype_of(x->dtype)->name);
    return layout_size(&asked->row) > 0 ? LW_OK : fail_without_elements(x);
}

// `which` is MIN or MAX.
static lw_array *index_of(const reduction *asked, predefined which) {
    TRY_NULL(check_has_extremes(asked));
    LW_AUTO(lw_array) *ranks = ranks_of(asked->elements, which);
    if (!ranks) return NULL;

    int64_t count = layout_size(&asked->row);
    lw_dtype field = ranks->dtype == LW_INT64 ? LW_INT64 : place_dtype(count);
    LW_AUTO(lw_array) *flat = lw_iota(ranks->device, field, count);
    LW_AUTO(lw_array) *indices = lw_reshape(flat, asked->row.ndim, asked->row.shape);
    LW_AUTO(lw_array) *candidates =
        lw_zip(candidate_dtype(field), 2, (lw_array *[]){ranks, indices});

    LW_AUTO(lw_operator) *op = contest(field);
    LW_AUTO(lw_array) *winners = reduce_as(asked, op, candidates);
    LW_AUTO(lw_array) *index = lw_array_field(winners, "index");
    return lw_astype(index, LW_INT64);
}

lw_array *lw_argmin(lw_array *x, int32_t axis_count, const int32_t *axes,
                    const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    return end_one_call(index_of(&asked, MIN));
}

lw_array *lw_argmax(lw_array *x, int32_t axis_count, const int32_t *axes,
                    const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    return end_one_call(index_of(&asked, MAX));
}

static lw_status extreme_and_index(predefined which, lw_array *x, int32_t axis_count,
                                   const int32_t *axes, const lw_reduce_options *options,
                                   lw_array **element, lw_array **index) {
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    LW_AUTO(lw_array) *indices = index_of(&asked, which);
    LW_AUTO(lw_array) *elements =
        indices ? reduce_in(&asked, which, asked.elements->dtype, asked.elements) : NULL;
    return end_with_tied_pair(elements, indices, element, index);
}

lw_status lw_min_and_index(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options, lw_array **item, lw_array **index) {
    ENTER();
    return extreme_and_index(MIN, x, axis_count, axes, options, item, index);
}

lw_status lw_max_and_index(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options, lw_array **item, lw_array **index) {
    ENTER();
    return extreme_and_index(MAX, x, axis_count, axes, options, item, index);
}
