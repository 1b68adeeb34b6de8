// Where the least and the greatest elements are. Elements become ranks, signed integers of which
// the highest wins, so one operator for each width serves all dtypes and both directions.
#include "array/ops/results.h"
#include "array/ops/sort/signed_order.h"
#include "array/ops/statistics/reduction.h"
#include "array/primitives/fold.h"
#include "array/primitives/gather.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "extremes.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/statistics.h>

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

// An element that is left out gets a rank below that of any float.
static lw_array *ranks_in(const reduction *asked, predefined which) {
    LW_AUTO(lw_array) *ranks = signed_order_of(asked->elements, which);
    if (!ranks || !asked->is_number) return lw_array_retain(ranks);

    LW_AUTO(lw_array) *lowest = lw_int(ranks->dtype == LW_INT64 ? INT64_MIN : INT32_MIN);
    return lw_where(asked->is_number, ranks, lowest);
}

// `which` is MIN or MAX.
static lw_array *index_of(const reduction *asked, predefined which) {
    TRY_NULL(check_has_extremes(asked));
    LW_AUTO(lw_array) *ranks = ranks_in(asked, which);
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

static lw_array *index_of_number(const reduction *asked, predefined which) {
    LW_AUTO(lw_array) *index = index_of(asked, which);
    if (!index || !asked->is_number) return lw_array_retain(index);

    LW_AUTO(lw_array) *has_numbers = reduce_in(asked, MAX, LW_BOOL, asked->is_number);
    return insist(index, has_numbers, FAULT_ALL_NAN);
}

lw_array *lw_nanargmin(lw_array *x, int32_t axis_count, const int32_t *axes,
                       const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of_numbers(x, 0, axis_count, axes, options);
    return end_one_call(index_of_number(&asked, MIN));
}

lw_array *lw_nanargmax(lw_array *x, int32_t axis_count, const int32_t *axes,
                       const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of_numbers(x, 0, axis_count, axes, options);
    return end_one_call(index_of_number(&asked, MAX));
}
