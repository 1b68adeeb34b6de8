#include "array/axes.h"
#include "array/primitives/gather.h"
#include "array/primitives/map.h"
#include "array/primitives/segment.h"
#include "core/base/error.h"
#include "core/base/options.h"

#include <lanewise/elementwise.h>

enum {
    SEGMENT_FLAGS = LW_SCAN_BY_FLAGS | LW_SCAN_BY_KEYS | LW_SCAN_BY_OFFSETS,
    START_FLAGS = LW_SCAN_EXCLUSIVE | LW_SCAN_INCLUDE_INITIAL | LW_SCAN_CARRY,
    KNOWN_FLAGS = SEGMENT_FLAGS | START_FLAGS | LW_SCAN_REVERSE,
};

// A scan whose arguments have been checked.
typedef struct scan_task {
    const fold *work;
    int32_t axis;
    uint32_t flags;

    // What each row starts from, with an extent of 1 along the axis. NULL without START_FLAGS.
    lw_array *starts;
    lw_array **total; // NULL if it is not wanted.
} scan_task;

static lw_array *carried_in(const fold *work, lw_array *carry) {
    lw_device *device;
    TRY_NULL(check_operands(2, (lw_array *[]){work->elements, carry}, &device));
    TRY_NULL(check_conversion(carry, work->totals.result, "the carry"));
    return accumulator_enter(&work->totals, device, carry);
}

static lw_array *row_starts(const fold *work, int32_t axis, const lw_scan_options *options) {
    LW_AUTO(lw_array) *start =
        options->flags & LW_SCAN_CARRY ? carried_in(work, options->carry) : empty_total(work);

    layout kept = layout_without(&work->elements->layout, only_axis(axis));
    LW_AUTO(lw_array) *repeated = lw_broadcast_to(start, kept.ndim, kept.shape);
    return lw_expand_dims(repeated, 1, &axis);
}

static lw_array *after_starts(const scan_task *task, lw_array *elements) {
    if (!elements || !task->starts) return elements ? lw_copy(elements) : NULL;

    return map_exactly(elements->device, task->work->totals.op->combine, elements->dtype, 2,
                       (lw_array *[]){task->starts, elements});
}

static lw_array *running_totals(const scan_task *task, bool exclusive) {
    lw_array *elements = task->work->elements;
    operation is = {NODE_SCAN,
                    elements->dtype,
                    elements->device,
                    {.op = task->work->totals.op},
                    only_axis(task->axis),
                    exclusive,
                    task->flags & LW_SCAN_REVERSE};
    if (elements->layout.shape[task->axis] != 1)
        return array_defer(&is, &elements->layout, &elements->layout, task->starts ? 2 : 1,
                           (lw_array *[]){elements, task->starts});

    return exclusive ? cast_like(is.device, task->starts, is.dtype, &elements->layout)
                     : after_starts(task, elements);
}

// A reduce of its own, so that the scan need not be stored for it.
static lw_array *row_totals(const scan_task *task) {
    LW_AUTO(lw_array) *in_order =
        lw_flip(task->work->elements, task->flags & LW_SCAN_REVERSE ? 1 : 0, &task->axis);
    LW_AUTO(lw_array) *totals = lw_reduce(task->work->totals.op, in_order, 1, &task->axis,
                                          LW_OPTIONS(lw_reduce_options, .keepdims = 1));
    LW_AUTO(lw_array) *continued = after_starts(task, totals);
    return lw_squeeze(continued, 1, &task->axis);
}

// The starts, and beside them the inclusive scan, which is evaluated straight into the result.
static lw_array *scan_with_initial(const scan_task *task) {
    int32_t axis = task->axis;
    bool reverse = task->flags & LW_SCAN_REVERSE;
    layout longer = task->work->elements->layout;
    longer.shape[axis]++;

    LW_AUTO(lw_array) *result = lw_empty(task->work->elements->device, task->work->totals.result,
                                         longer.ndim, longer.shape);
    LW_AUTO(lw_array) *first =
        reverse ? lw_slice(result, axis, -1, INT64_MAX, 1) : lw_slice(result, axis, 0, 1, 1);
    LW_AUTO(lw_array) *rest =
        reverse ? lw_slice(result, axis, 0, -1, 1) : lw_slice(result, axis, 1, INT64_MAX, 1);
    LW_AUTO(lw_array) *totals = fold_end(task->work, running_totals(task, false));
    LW_AUTO(lw_array) *starts = fold_end(task->work, lw_array_retain(task->starts));
    TRY_NULL(lw_assign_all(2, (lw_array *[]){rest, first}, (lw_array *[]){totals, starts}));
    return lw_array_retain(result);
}

static lw_array *scan_rows(const scan_task *task) {
    if (task->total && !(*task->total = fold_end(task->work, row_totals(task)))) return NULL;
    if (task->flags & LW_SCAN_INCLUDE_INITIAL) return scan_with_initial(task);

    return fold_end(task->work, running_totals(task, task->flags & LW_SCAN_EXCLUSIVE));
}

// Flags or keys, with the dimensions of the elements and all of the axis.
static lw_array *marks_along(const scan_task *task, lw_array *given) {
    const layout *elements = &task->work->elements->layout;
    LW_AUTO(lw_array) *marks = given->layout.ndim == 1
                                   ? laid_along(given, elements->ndim, task->axis)
                                   : lw_array_retain(given);
    if (!marks) return NULL;

    bool fits = marks->layout.ndim == elements->ndim;
    for (int32_t axis = 0; fits && axis < elements->ndim; axis++)
        fits = marks->layout.shape[axis] == elements->shape[axis] ||
               (axis != task->axis && marks->layout.shape[axis] == 1);
    if (fits) return lw_array_retain(marks);

    return FAIL_NULL(LW_ERROR_SHAPE, "segments of shape %s do not lie along axis %d of shape %s",
                     SHAPE_TEXT(&given->layout), task->axis, SHAPE_TEXT(elements));
}

static lw_array *heads_by_flags(const scan_task *task, lw_array *flags) {
    if (!flags) return FAIL_EARLIER_NULL();
    TRY_NULL(check_flags(flags));

    LW_AUTO(lw_array) *marks = marks_along(task, flags);
    return task->flags & LW_SCAN_REVERSE ? neighbours(marks, task->axis, true)
                                         : lw_array_retain(marks);
}

// True at the element of each segment that the scan meets first.
static lw_array *heads_of(const scan_task *task, lw_array *segments) {
    lw_device *device;
    TRY_NULL(check_operands(2, (lw_array *[]){task->work->elements, segments}, &device));
    TRY_NULL(require_device(1, &segments, &device));
    if (task->flags & LW_SCAN_BY_FLAGS) return heads_by_flags(task, segments);

    if (task->flags & LW_SCAN_BY_OFFSETS) {
        int64_t length = task->work->elements->layout.shape[task->axis];
        LW_AUTO(lw_array) *offsets = checked_offsets(segments, length);
        LW_AUTO(lw_array) *flags = flags_at(offsets, length);
        return heads_by_flags(task, flags);
    }

    bool reverse = task->flags & LW_SCAN_REVERSE;
    TRY_NULL(check_keys(segments));
    LW_AUTO(lw_array) *keys = marks_along(task, segments);
    lw_array *changes = differs_from_neighbour(keys, task->axis, reverse);
    return task->flags & LW_SCAN_CARRY ? with_edge(changes, task->axis, reverse, false) : changes;
}

static lw_array *values_of(lw_array *pairs) {
    LW_AUTO(lw_array) *field = lw_array_field(pairs, "value");
    return lw_copy(field);
}

static lw_array *scan_segments(const scan_task *task, lw_array *segments) {
    LW_AUTO(lw_array) *heads = heads_of(task, segments);
    AUTO_FOLD(lifted);
    TRY_NULL(fold_lift(task->work, task->axis, heads, &lifted));

    LW_AUTO(lw_array) *no = lw_zeros(heads->device, LW_BOOL, 0, NULL);
    LW_AUTO(lw_array) *starts =
        task->starts ? lw_zip(lifted.totals.op->dtype, 2, (lw_array *[]){task->starts, no}) : NULL;
    if (task->starts && !starts) return NULL;

    LW_AUTO(lw_array) *last = NULL;
    LW_AUTO(lw_array) *pairs = scan_rows(
        &(scan_task){&lifted, task->axis, task->flags, starts, task->total ? &last : NULL});
    if (task->total && !(*task->total = fold_end(task->work, values_of(last)))) return NULL;
    if (!(task->flags & LW_SCAN_EXCLUSIVE)) return fold_end(task->work, values_of(pairs));

    LW_AUTO(lw_array) *before = lw_array_field(pairs, "value");
    LW_AUTO(lw_array) *nothing = empty_total(task->work);
    return fold_end(task->work, lw_where(heads, nothing, before));
}

static lw_status check_scan_flags(uint32_t flags) {
    uint32_t segmented = flags & SEGMENT_FLAGS;
    if (flags & ~(uint32_t)KNOWN_FLAGS)
        return FAIL(LW_ERROR_ARGUMENT, "the flags 0x%x are not all LW_SCAN_ flags", flags);
    if (segmented & (segmented - 1))
        return FAIL(LW_ERROR_ARGUMENT,
                    "segments are given by flags, keys or offsets, not by two of them");
    if (segmented && flags & LW_SCAN_INCLUDE_INITIAL)
        return FAIL(LW_ERROR_ARGUMENT, "a scan of segments cannot include an initial value");
    return LW_OK;
}

static lw_array *scan_deferred(lw_operator *op, lw_array *x, int32_t axis,
                               const lw_scan_options *options, lw_array **total) {
    TRY_NULL(check_axis(&axis, x->layout.ndim));
    TRY_NULL(check_scan_flags(options->flags));

    AUTO_FOLD(work);
    TRY_NULL(fold_begin(op, x, options->dtype, only_axis(axis), &work));

    bool has_starts = options->flags & START_FLAGS;
    LW_AUTO(lw_array) *starts = has_starts ? row_starts(&work, axis, options) : NULL;
    if (has_starts && !starts) return NULL;

    scan_task task = {&work, axis, options->flags, starts, options->total ? total : NULL};
    return options->flags & SEGMENT_FLAGS ? scan_segments(&task, options->segments)
                                          : scan_rows(&task);
}

static lw_array *scan(lw_operator *op, lw_array *x, int32_t axis, const lw_scan_options *options) {
    LW_AUTO(lw_array) *total = NULL;
    LW_AUTO(lw_array) *result = AS_ONE_CALL(scan_deferred(op, x, axis, options, &total));
    if (!result || !options->total) return lw_array_retain(result);

    *options->total = AS_ONE_CALL(lw_array_retain(total));
    return *options->total ? lw_array_retain(result) : NULL;
}

static lw_status read_scan_options(const lw_scan_options *given, lw_scan_options *own) {
    TRY(options_read(own, sizeof *own, given));
    if (own->total) *own->total = NULL;
    if (own->carry) own->flags |= LW_SCAN_CARRY;
    if (!own->segments || own->flags & SEGMENT_FLAGS) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT, "the segments need a flag that says what they are: "
                                   "LW_SCAN_BY_FLAGS, LW_SCAN_BY_KEYS or LW_SCAN_BY_OFFSETS");
}

lw_array *lw_scan(lw_operator *op, lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    lw_scan_options own;
    TRY_NULL(read_scan_options(options, &own));
    if (!op || !x) return FAIL_EARLIER_NULL();

    return scan(op, x, axis, &own);
}

static lw_array *scan_predefined(predefined which, lw_array *x, int32_t axis,
                                 const lw_scan_options *options) {
    lw_scan_options own;
    TRY_NULL(read_scan_options(options, &own));
    if (!x) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_operator) *op = operator_for(which, x, own.dtype);
    return scan(op, x, axis, &own);
}

lw_array *lw_cumulative_sum(lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    return scan_predefined(SUM, x, axis, options);
}

lw_array *lw_cumulative_prod(lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    return scan_predefined(PROD, x, axis, options);
}

lw_array *lw_cumulative_min(lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    return scan_predefined(MIN, x, axis, options);
}

lw_array *lw_cumulative_max(lw_array *x, int32_t axis, const lw_scan_options *options) {
    ENTER();
    return scan_predefined(MAX, x, axis, options);
}
