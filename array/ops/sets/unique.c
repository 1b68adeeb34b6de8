#include "array/ops/capacity.h"
#include "array/ops/sets/lookup.h"
#include "array/primitives/segment.h"
#include "array/primitives/write.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/sets.h>

enum { VALUES, INDICES, INVERSE, COUNTS, COUNT, OUTPUT_COUNT };

// Whether each sorted number is the first of its kind.
static lw_array *first_of_runs(lw_array *sorted) {
    LW_AUTO(lw_array) *changes = key_changes(sorted, 0, false);
    LW_AUTO(lw_array) *is_nan = lw_isnan(sorted);
    return lw_logical_or(changes, is_nan);
}

// Each sorted element's run, written to where `order` says that the element came from.
static lw_array *runs_of_elements(lw_array *is_first, lw_array *order, const layout *like) {
    lw_dtype dtype = place_dtype(layout_size(like));
    LW_AUTO(lw_array) *one = lw_int(1);
    LW_AUTO(lw_array) *ranks =
        lw_cumulative_sum(is_first, 0, LW_OPTIONS(lw_scan_options, .dtype = dtype));
    LW_AUTO(lw_array) *runs = lw_subtract(ranks, one);
    LW_AUTO(lw_array) *flat = lw_empty(is_first->device, LW_INT64, 1, is_first->layout.shape);
    if (!runs || !flat) return NULL;

    TRY_NULL(write_all(1, &(array_write){rows_along(flat, 0), runs, order}));
    return lw_reshape(flat, like->ndim, like->shape);
}

static lw_array *lengths_of_runs(lw_array *is_first, int64_t capacity) {
    lw_dtype dtype = place_dtype(is_first->layout.shape[0]);
    LW_AUTO(lw_operator) *sum = operator_predefined(SUM, dtype);
    LW_AUTO(lw_array) *one = lw_int(1);
    LW_AUTO(lw_array) *ones = lw_full(is_first->device, dtype, 1, is_first->layout.shape, one);
    LW_AUTO(lw_array) *lengths = lw_reduce_by_flags(sum, ones, 0, is_first, capacity, NULL);
    return lw_astype(lengths, LW_INT64);
}

static lw_status unique(lw_array *x, int64_t capacity, lw_array **const *outputs) {
    TRY(require_device(1, &x, &(lw_device *){NULL}));
    TRY(compared_dtype(x, x, &(lw_dtype){0}));

    LW_AUTO(lw_array) *sorted = NULL;
    LW_AUTO(lw_array) *order = NULL;
    TRY(sort_flat(x, &sorted, outputs[INDICES] || outputs[INVERSE] ? &order : NULL));

    LW_AUTO(lw_array) *is_first = first_of_runs(sorted);
    LW_AUTO(lw_array) *indices = outputs[INDICES] ? lw_astype(order, LW_INT64) : NULL;
    if (!is_first || (outputs[INDICES] && !indices)) return fail_earlier();
    TRY(keep_marked(is_first, NULL, 0, capacity, indices ? 2 : 1, (lw_array *[]){sorted, indices},
                    outputs, outputs[COUNT]));

    if (outputs[INVERSE]) {
        *outputs[INVERSE] = runs_of_elements(is_first, order, &x->layout);
        if (!*outputs[INVERSE]) return fail_earlier();
    }
    if (outputs[COUNTS]) {
        int64_t known = outputs[VALUES] ? lw_array_size(*outputs[VALUES]) : capacity;
        *outputs[COUNTS] = lengths_of_runs(is_first, known);
        if (!*outputs[COUNTS]) return fail_earlier();
    }
    return LW_OK;
}

lw_status lw_unique(lw_array *x, int64_t capacity, lw_array **values, lw_array **indices,
                    lw_array **inverse, lw_array **counts, lw_array **count) {
    ENTER();
    lw_array **const outputs[OUTPUT_COUNT] = {values, indices, inverse, counts, count};
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (outputs[i]) *outputs[i] = NULL;

    lw_status status = unique(x, capacity, outputs);
    for (int i = 0; status != LW_OK && i < OUTPUT_COUNT; i++) {
        if (!outputs[i]) continue;

        lw_array_release(*outputs[i]);
        *outputs[i] = NULL;
    }
    return status;
}
