// The totals of segments: a scan that starts afresh at each head, and is kept at each end.
#include "array/axes.h"
#include "array/ops/capacity.h"
#include "array/primitives/gather.h"
#include "array/primitives/segment.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>

#include <inttypes.h>

// Along an axis of the elements, with bools that are true at each segment's first and last.
typedef struct segments {
    fold work;
    int32_t axis;
    lw_array *heads, *ends;
} segments;

static void segments_free(segments *in) {
    fold_free(&in->work);
    lw_array_release(in->heads);
    lw_array_release(in->ends);
}

#define AUTO_SEGMENTS(name) __attribute__((cleanup(segments_free))) segments name = {0}

static int64_t length_of(const segments *in) {
    return in->work.elements->layout.shape[in->axis];
}

static lw_status begin(lw_operator *op, lw_array *x, int32_t axis, lw_array *marks, segments *out) {
    lw_device *device;
    TRY(check_operands(2, (lw_array *[]){x, marks}, &device));
    TRY(require_device(1, &marks, &device));
    TRY(check_axis(&axis, x->layout.ndim));

    out->axis = axis;
    return fold_begin(op, x, LW_INFER, only_axis(axis), &out->work);
}

static lw_status check_line(const segments *in, const lw_array *marks, const char *what) {
    if (marks->layout.ndim == 1 && marks->layout.shape[0] == length_of(in)) return LW_OK;

    return FAIL(LW_ERROR_SHAPE,
                "an axis of %" PRId64 " items needs 1-d %s of that length, not shape %s",
                length_of(in), what, SHAPE_TEXT(&marks->layout));
}

static void mark_by_flags(segments *in, lw_array *flags) {
    in->heads = with_edge(lw_array_retain(flags), 0, false, true);
    in->ends = with_edge(neighbours(flags, 0, true), 0, true, true);
}

// The scan of a flat array counts its heads as it goes, which saves a second one for the ranks.
static lw_status keep_ends(const segments *in, lw_array *keys, int64_t capacity,
                           lw_array **const *keys_and_totals, lw_array **count) {
    if (!in->ends) return fail_earlier();

    bool is_flat = in->work.elements->layout.ndim == 1;
    LW_AUTO(lw_array) *heads = laid_along(in->heads, in->work.elements->layout.ndim, in->axis);
    AUTO_FOLD(lifted);
    TRY(fold_lift(&in->work, in->axis, heads, &lifted));

    LW_AUTO(lw_array) *pairs = lw_scan(lifted.totals.op, lifted.elements, in->axis, NULL);
    LW_AUTO(lw_array) *totals = fold_end(&in->work, lw_array_field(pairs, "value"));
    LW_AUTO(lw_array) *ranks = lw_array_field(pairs, "heads");
    if (!totals || !ranks) return fail_earlier();

    return keep_marked(in->ends, is_flat ? ranks : NULL, in->axis, capacity, 2,
                       (lw_array *[]){keys, totals}, keys_and_totals, count);
}

static lw_status reduce_by_key(lw_operator *op, lw_array *x, int32_t axis, lw_array *keys,
                               int64_t capacity, lw_array **const *keys_and_totals,
                               lw_array **count) {
    AUTO_SEGMENTS(runs);
    TRY(begin(op, x, axis, keys, &runs));
    TRY(check_keys(keys));
    TRY(check_line(&runs, keys, "keys"));

    runs.heads = key_changes(keys, 0, false);
    runs.ends = key_changes(keys, 0, true);
    return keep_ends(&runs, keys, capacity, keys_and_totals, count);
}

lw_status lw_reduce_by_key(lw_operator *op, lw_array *x, int32_t axis, lw_array *keys,
                           int64_t capacity, lw_array **run_keys, lw_array **totals,
                           lw_array **count) {
    ENTER();
    if (run_keys) *run_keys = NULL;
    if (totals) *totals = NULL;
    if (count) *count = NULL;

    defer_foreign_reads();
    lw_status status =
        reduce_by_key(op, x, axis, keys, capacity, (lw_array * *[]){run_keys, totals}, count);
    resume_foreign_reads();
    return status;
}

static lw_array *totals_by_flags(segments *in, lw_array *flags, int64_t capacity,
                                 lw_array **count) {
    lw_array *totals;
    mark_by_flags(in, flags);
    TRY_NULL(keep_ends(in, NULL, capacity, (lw_array * *[]){NULL, &totals}, count));
    return totals;
}

static lw_array *reduce_by_flags(lw_operator *op, lw_array *x, int32_t axis, lw_array *flags,
                                 int64_t capacity, lw_array **count) {
    AUTO_SEGMENTS(marked);
    TRY_NULL(begin(op, x, axis, flags, &marked));
    TRY_NULL(check_flags(flags));
    TRY_NULL(check_line(&marked, flags, "flags"));
    return totals_by_flags(&marked, flags, capacity, count);
}

lw_array *lw_reduce_by_flags(lw_operator *op, lw_array *x, int32_t axis, lw_array *flags,
                             int64_t capacity, lw_array **count) {
    ENTER();
    if (count) *count = NULL;
    return AS_ONE_CALL(reduce_by_flags(op, x, axis, flags, capacity, count));
}

// `totals` has those of the segments that have elements, after that of any elements before the
// first.
static lw_array *spread_totals(const segments *in, lw_array *totals, lw_array *offsets) {
    LW_AUTO(lw_array) *starts = lw_slice(offsets, 0, 0, -1, 1);
    LW_AUTO(lw_array) *stops = lw_slice(offsets, 0, 1, INT64_MAX, 1);
    LW_AUTO(lw_array) *has_elements = lw_less(starts, stops);
    LW_AUTO(lw_array) *first = lw_index(offsets, 0, 0);
    LW_AUTO(lw_array) *skipped = lw_sign(first);
    LW_AUTO(lw_array) *ranks = lw_cumulative_sum(
        has_elements, 0,
        LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_EXCLUSIVE | LW_SCAN_CARRY, .carry = skipped));

    rows along = rows_along(totals, in->axis);
    LW_AUTO(lw_array) *places = laid_along(ranks, totals->layout.ndim, in->axis);
    LW_AUTO(lw_array) *is_used = laid_along(has_elements, totals->layout.ndim, in->axis);
    LW_AUTO(lw_array) *found = gather(&along, places);
    LW_AUTO(lw_array) *nothing = fold_end(&in->work, empty_total(&in->work));
    return lw_where(is_used, found, nothing);
}

static lw_array *reduce_by_offsets(lw_operator *op, lw_array *x, int32_t axis, lw_array *given) {
    AUTO_SEGMENTS(marked);
    TRY_NULL(begin(op, x, axis, given, &marked));

    LW_AUTO(lw_array) *offsets = checked_offsets(given, length_of(&marked));
    if (!offsets) return NULL;
    if (offsets->layout.shape[0] == 0)
        return FAIL_NULL(LW_ERROR_SHAPE, "there are no offsets: n segments need n + 1 of them");

    LW_AUTO(lw_array) *flags = flags_at(offsets, length_of(&marked));
    LW_AUTO(lw_array) *totals = totals_by_flags(&marked, flags, offsets->layout.shape[0], NULL);
    return totals ? spread_totals(&marked, totals, offsets) : NULL;
}

lw_array *lw_reduce_by_offsets(lw_operator *op, lw_array *x, int32_t axis, lw_array *offsets) {
    ENTER();
    return AS_ONE_CALL(reduce_by_offsets(op, x, axis, offsets));
}
