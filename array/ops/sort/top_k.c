// Top-k and partitions.
//
// For a few elements of a long row, the row is cut into runs, and one reduce finds the best element
// of each. The k best elements lie within the k best runs: each element of any other run loses to
// the best of all those. So the input is read once, and the selects see very little of it.
#include "array/axes.h"
#include "array/ops/sort/ranks.h"
#include "array/ops/sort/signed_order.h"
#include "array/primitives/gather.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/types/dtype.h"
#include "kernels/ir/sizes.h"

#include <lanewise/elementwise.h>
#include <lanewise/fold.h>
#include <lanewise/shape.h>
#include <lanewise/sort.h>

#include <inttypes.h>
#include <math.h>

enum {
    SHORTEST_RUN = 32,
    LONGEST_RUN = 4096,
    LEAST_NARROWED = 1 << 17, // In fewer elements, the further launches cost more than they save.
};

// The runs' best elements are about as many as the elements of k runs. It is 0 if runs do not pay.
static int64_t run_length_for(const lw_array *x, int32_t axis, int64_t k) {
    if (k == 0 || layout_size(&x->layout) < LEAST_NARROWED || x->layout.ndim == LW_MAX_DIMS)
        return 0;

    double balanced = sqrt((double)x->layout.shape[axis] / (double)k);
    int64_t length = least(power_below((int64_t)balanced), LONGEST_RUN);
    return length < SHORTEST_RUN ? 0 : length;
}

// The whole runs along `axis`, which becomes two axes.
static lw_array *as_runs(lw_array *x, int32_t axis, int64_t run_length) {
    layout runs = x->layout;
    for (int32_t i = runs.ndim++; i > axis; i--) runs.shape[i] = runs.shape[i - 1];
    runs.shape[axis] /= run_length;
    runs.shape[axis + 1] = run_length;

    LW_AUTO(lw_array) *whole = lw_slice(x, axis, 0, runs.shape[axis] * run_length, 1);
    return lw_reshape(whole, runs.ndim, runs.shape);
}

// Numbers that order as the runs' best elements do. A NaN would win lw_min, where it must lose.
static lw_array *best_of_runs(lw_array *x, ranking asked, int64_t run_length) {
    int32_t within = asked.axis + 1;
    LW_AUTO(lw_array) *runs = as_runs(x, asked.axis, run_length);
    if (!runs) return NULL;
    if (asked.is_descending) return lw_max(runs, 1, &within, NULL);

    bool has_nans = dtype_of(x->dtype)->kind == LW_KIND_FLOAT;
    LW_AUTO(lw_array) *numbers = has_nans ? signed_order_of(runs, MAX) : lw_array_retain(runs);
    return lw_min(numbers, 1, &within, NULL);
}

// The indices of the elements of the `chosen` runs, in order.
static lw_array *indices_in_runs(lw_array *chosen, int32_t axis, int64_t run_length) {
    layout all = chosen->layout;
    all.shape[axis] *= run_length;

    LW_AUTO(lw_array) *length = lw_int(run_length);
    LW_AUTO(lw_array) *numbers = lw_expand_dims(chosen, 1, &(int32_t){axis + 1});
    LW_AUTO(lw_array) *starts = lw_multiply(numbers, length);
    LW_AUTO(lw_array) *steps = lw_iota(chosen->device, LW_INT64, run_length);
    LW_AUTO(lw_array) *offsets = steps ? laid_along(steps, all.ndim + 1, axis + 1) : NULL;
    LW_AUTO(lw_array) *indices = lw_add(starts, offsets);
    return lw_reshape(indices, all.ndim, all.shape);
}

// The indices of the best runs' elements, and of those after the last whole run, in order.
static lw_array *find_candidates(lw_array *x, ranking asked, int64_t run_length) {
    LW_AUTO(lw_array) *bests = best_of_runs(x, asked, run_length);
    LW_AUTO(lw_array) *chosen = NULL;
    TRY_NULL(select_by_rank(bests, asked, NULL, &chosen));

    LW_AUTO(lw_array) *in_runs = indices_in_runs(chosen, asked.axis, run_length);
    int64_t length = x->layout.shape[asked.axis], left_over = length % run_length;
    if (left_over == 0) return lw_array_retain(in_runs);

    layout rest = x->layout;
    rest.shape[asked.axis] = left_over;
    LW_AUTO(lw_array) *all = lw_iota(x->device, LW_INT64, length);
    LW_AUTO(lw_array) *last = lw_slice(all, 0, -left_over, length, 1);
    LW_AUTO(lw_array) *along = last ? laid_along(last, rest.ndim, asked.axis) : NULL;
    LW_AUTO(lw_array) *in_rest = lw_broadcast_to(along, rest.ndim, rest.shape);
    return lw_concat(2, (lw_array *[]){in_runs, in_rest}, asked.axis);
}

static lw_array *taken(lw_array *x, int32_t axis, lw_array *indices) {
    if (!indices) return FAIL_EARLIER_NULL();

    rows from = rows_along(x, axis);
    return gather(&from, indices);
}

// In the order that they have in x. `indices` may be NULL.
static lw_status find_best(lw_array *x, ranking asked, lw_array **elements, lw_array **indices) {
    int64_t run_length = run_length_for(x, asked.axis, asked.rank + 1);
    if (run_length == 0) return select_by_rank(x, asked, elements, indices);

    LW_AUTO(lw_array) *candidates = find_candidates(x, asked, run_length);
    LW_AUTO(lw_array) *their_elements = taken(x, asked.axis, candidates);
    LW_AUTO(lw_array) *winners = NULL;
    TRY(select_by_rank(their_elements, asked, elements, indices ? &winners : NULL));
    if (!indices) return LW_OK;

    *indices = taken(candidates, asked.axis, winners);
    return lw_evaluate(1, indices);
}

static lw_status find_best_in_order(lw_array *x, ranking asked, lw_array **elements,
                                    lw_array **indices) {
    LW_AUTO(lw_array) *best = NULL;
    LW_AUTO(lw_array) *places = NULL;
    TRY(find_best(x, asked, &best, indices ? &places : NULL));

    lw_sort_options order = {sizeof order, .descending = asked.is_descending};
    if (indices) return lw_sort_by_key(best, asked.axis, places, &order, elements, indices);

    *elements = lw_sort(best, asked.axis, &order);
    return *elements ? LW_OK : fail_earlier();
}

static lw_status top_k(lw_array *x, int32_t axis, int64_t k, const lw_top_k_options *options,
                       lw_array **elements, lw_array **indices) {
    lw_top_k_options own;
    TRY(check_ordered(x));
    TRY(options_read(&own, sizeof own, options));
    TRY(check_axis(&axis, x->layout.ndim));
    if (k < 0 || k > x->layout.shape[axis])
        return FAIL(LW_ERROR_ARGUMENT,
                    "k is %" PRId64 ", but must be from 0 to the %" PRId64
                    " elements along axis %d",
                    k, x->layout.shape[axis], axis);

    ranking asked = {SELECT_FIRST, axis, k - 1, .is_descending = !own.smallest};
    return (own.unsorted ? find_best : find_best_in_order)(x, asked, elements, indices);
}

lw_status lw_top_k(lw_array *x, int32_t axis, int64_t k, const lw_top_k_options *options,
                   lw_array **elements, lw_array **indices) {
    ENTER();
    LW_AUTO(lw_array) *best = NULL;
    LW_AUTO(lw_array) *places = NULL;
    lw_status status = top_k(x, axis, k, options, &best, indices ? &places : NULL);

    if (elements) *elements = status == LW_OK ? lw_array_retain(best) : NULL;
    if (indices) *indices = status == LW_OK ? lw_array_retain(places) : NULL;
    return status;
}

// Finds the one rank that all of `kth` name, or else -1.
static lw_status check_kth(int32_t count, const int64_t *kth, int64_t length, int64_t *rank) {
    if (count < 1) return FAIL(LW_ERROR_ARGUMENT, "kth is empty: give at least one index");
    if (!kth) return FAIL(LW_ERROR_ARGUMENT, "kth is NULL");

    for (int32_t i = 0; i < count; i++) {
        if (length > 0 && (kth[i] < -length || kth[i] >= length))
            return FAIL(LW_ERROR_ARGUMENT,
                        "kth %" PRId64 " is out of range for an axis of %" PRId64 " elements",
                        kth[i], length);

        int64_t own = kth[i] < 0 ? kth[i] + length : kth[i];
        *rank = i == 0 || own == *rank ? own : -1;
    }
    return LW_OK;
}

static lw_array *partition(lw_array *x, int32_t axis, int32_t count, const int64_t *kth,
                           bool gives_indices) {
    TRY_NULL(check_ordered(x));
    TRY_NULL(check_axis(&axis, x->layout.ndim));

    ranking asked = {SELECT_PARTITION, axis};
    TRY_NULL(check_kth(count, kth, x->layout.shape[axis], &asked.rank));
    if (asked.rank < 0) return (gives_indices ? lw_argsort : lw_sort)(x, axis, NULL);

    LW_AUTO(lw_array) *result = NULL;
    TRY_NULL(
        select_by_rank(x, asked, gives_indices ? NULL : &result, gives_indices ? &result : NULL));
    return lw_array_retain(result);
}

lw_array *lw_partition(lw_array *x, int32_t axis, int32_t count, const int64_t *kth) {
    ENTER();
    return partition(x, axis, count, kth, false);
}

lw_array *lw_argpartition(lw_array *x, int32_t axis, int32_t count, const int64_t *kth) {
    ENTER();
    return partition(x, axis, count, kth, true);
}
