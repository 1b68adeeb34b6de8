#include "array/ops/sort/ranks.h"

#include "array/ops/sort/key_rows.h"
#include "array/primitives/gather.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/sort.h>
#include <lanewise/view.h>

// One sort is quicker than more searches than these, and than any in rows as short as these.
enum { MOST_SEARCHES = 6, SHORT_ROW = 32 };

typedef struct select_settings {
    ranking asked;
    bool gives_elements, gives_indices;
} select_settings;

lw_status check_ordered(lw_array *x) {
    TRY(require_device(1, &x, &(lw_device *){NULL}));

    const dtype_info *type = dtype_of(x->dtype);
    if (type->kind != LW_KIND_COMPLEX && type->kind != LW_KIND_STRUCT) return LW_OK;
    return FAIL(LW_ERROR_DTYPE, "%s has no order: take a real part or a field of it", type->name);
}

static lw_status select_in_rows(const ranking *asked, lw_array *const *sources,
                                const layout *result, lw_array *elements, lw_array *indices) {
    if (layout_size(result) == 0) return LW_OK;

    const lw_array *keys = sources[0];
    int32_t last = result->ndim - 1;
    select_task task = {
        .goal = asked->goal,
        .rows = layout_size(result) / result->shape[last],
        .length = keys->layout.shape[last],
        .key_dtype = keys->dtype,
        .is_descending = asked->is_descending,
        .rank = asked->rank,
        .width = result->shape[last],
        .keys = elements_of(keys),
        .ranks = elements_of(sources[1]),
        .chosen_keys = elements_of(elements),
        .chosen_places = elements_of(indices),
    };
    return radix_select(keys->device, &task);
}

// Its inputs are the keys, and any ranks.
static lw_status run_select(const routine_call *call) {
    const select_settings *settings = call->settings;
    const ranking *asked = &settings->asked;
    bool has_ranks = asked->goal == SELECT_RANKS;

    LW_AUTO(lw_array) *keys = to_key_rows(call->inputs[0], asked->axis);
    LW_AUTO(lw_array) *ranks = keys && has_ranks ? array_packed(call->inputs[1]) : NULL;
    if (!keys || (has_ranks && !ranks)) return fail_earlier();

    lw_array *sources[] = {keys, ranks};
    layout result = has_ranks ? ranks->layout : keys->layout;
    if (asked->goal == SELECT_FIRST) result.shape[result.ndim - 1] = asked->rank + 1;

    LW_AUTO(lw_array) *elements = NULL;
    LW_AUTO(lw_array) *indices = NULL;
    if (settings->gives_elements)
        elements = array_computed_from(keys->device, keys->dtype, &result, 1 + has_ranks, sources);
    if (settings->gives_indices)
        indices = array_computed_from(keys->device, LW_INT64, &result, 1, sources);
    if ((settings->gives_elements && !elements) || (settings->gives_indices && !indices))
        return fail_earlier();

    TRY(select_in_rows(asked, sources, &result, elements, indices));
    TRY(from_rows(elements, asked->axis, elements ? &call->outputs[0] : NULL));
    return from_rows(indices, asked->axis, indices ? &call->outputs[1] : NULL);
}

static lw_status call_select(lw_array *x, lw_array *ranks, ranking asked, lw_array **elements,
                             lw_array **indices) {
    static const routine by_radix = {run_select};
    select_settings settings = {asked, elements, indices};
    lw_array *outputs[2] = {0};
    lw_status status = call_routine(&(routine_call){
        &by_radix, x->device, &settings, sizeof settings, 2, 2, (lw_array *[]){x, ranks}, outputs});

    if (elements) *elements = outputs[0];
    if (indices) *indices = outputs[1];
    return status;
}

lw_status select_by_rank(lw_array *x, ranking asked, lw_array **elements, lw_array **indices) {
    return x ? call_select(x, NULL, asked, elements, indices) : fail_earlier();
}

static lw_array *by_sorting(lw_array *matrix, lw_array *ranks) {
    LW_AUTO(lw_array) *sorted = lw_sort(matrix, 1, NULL);
    if (!sorted) return NULL;

    rows from = rows_along(sorted, 1);
    return gather(&from, ranks);
}

static lw_array *by_searching(lw_array *matrix, lw_array *ranks) {
    int64_t shape[] = {matrix->layout.shape[0], ranks->layout.shape[1]};
    LW_AUTO(lw_array) *all_ranks = lw_broadcast_to(ranks, 2, shape);
    if (!all_ranks) return NULL;

    LW_AUTO(lw_array) *found = NULL;
    TRY_NULL(call_select(matrix, all_ranks, (ranking){SELECT_RANKS, .axis = 1}, &found, NULL));
    return lw_array_retain(found);
}

lw_array *elements_of_ranks(lw_array *matrix, lw_array *ranks) {
    if (!matrix || !ranks) return FAIL_EARLIER_NULL();

    bool sorts = matrix->layout.shape[1] <= SHORT_ROW || ranks->layout.shape[1] > MOST_SEARCHES;
    LW_AUTO(lw_array) *found = sorts ? by_sorting(matrix, ranks) : by_searching(matrix, ranks);
    if (dtype_of(matrix->dtype)->kind != LW_KIND_FLOAT) return lw_array_retain(found);

    // Which of the zeros has been found depends on the device, and this makes both positive.
    LW_AUTO(lw_array) *zero = lw_int(0);
    return lw_add(found, zero);
}
