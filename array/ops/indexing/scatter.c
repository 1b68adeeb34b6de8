// Values can meet only along the axes on which the rows' starts stay put. Where their order cannot
// show, they are written as they come. Otherwise those axes are merged into one, along which the
// values are numbered, or sorted by their places.
#include "array/ops/indexing/scatter.h"

#include "array/primitives/destination.h"
#include "array/primitives/map.h"
#include "array/primitives/segment.h"
#include "array/primitives/write.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/sort.h>

enum {
    KNOWN_FLAGS = LW_SCATTER_MASK | LW_SCATTER_COMBINE | LW_SCATTER_UNORDERED,

    // Finding the last value for each place takes a word for each element of a row. That is allowed
    // up to this many words, or this many for each value. Beyond both, a sort needs less memory.
    FREE_CLAIMS = 1 << 24,
    CLAIMS_PER_VALUE = 16,
};

lw_status check_scatter(lw_array *destination, lw_array *values, const lw_scatter_options *given,
                        lw_scatter_options *own) {
    TRY(check_operands(2, (lw_array *[]){destination, values}, &(lw_device *){NULL}));
    TRY(options_read(own, sizeof *own, given));
    if (own->flags & ~(uint32_t)KNOWN_FLAGS)
        return FAIL(LW_ERROR_ARGUMENT, "the flags 0x%x are not all LW_SCATTER_ flags", own->flags);

    if ((own->flags & LW_SCATTER_MASK && !own->mask) ||
        (own->flags & LW_SCATTER_COMBINE && !own->op))
        return fail_earlier();

    TRY(check_writable(destination));
    TRY(check_conversion(values, destination->dtype, "the destination"));
    if (own->op && own->op->dtype != destination->dtype)
        return FAIL(LW_ERROR_DTYPE, "the operator's type is %s, and the destination's is %s",
                    dtype_of(own->op->dtype)->name, dtype_of(destination->dtype)->name);
    return LW_OK;
}

// NULL values or places are a failure that is passed on.
static lw_status write_one(const rows *to, lw_array *places, lw_array *values, lw_operator *op) {
    if (!places || !values) return fail_earlier();

    return write_all(1, &(array_write){*to, values, places, op});
}

static bool order_cannot_show(const lw_operator *op) {
    predefined which = predefined_of(op);
    return which == MIN || which == MAX || (which != PREDEFINED_COUNT && is_integer(op->dtype));
}

// A device may store any other element in several parts, which could then be of different values.
static bool is_stored_at_once(lw_dtype dtype) {
    return dtype_of(dtype)->kind != LW_KIND_STRUCT && dtype_of(dtype)->kind != LW_KIND_COMPLEX;
}

// The elements at `places`, as partial results. Where there is none it gives the identity, which a
// user's operator is sure to take.
static lw_array *old_elements(const rows *from, lw_array *places, const accumulator *totals) {
    const lw_operator *op = totals->op;
    LW_AUTO(lw_array) *elements = gather(from, places);
    if (op->is_predefined || totals->scale)
        return accumulator_enter(totals, from->array->device, elements);

    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *length = lw_int(from->length);
    LW_AUTO(lw_array) *is_after_start = lw_greater_equal(places, zero);
    LW_AUTO(lw_array) *is_before_end = lw_less(places, length);
    LW_AUTO(lw_array) *is_inside = lw_logical_and(is_after_start, is_before_end);
    LW_AUTO(lw_array) *identity = lw_scalar(op->dtype, op->identity);
    return lw_where(is_inside, elements, identity);
}

// Combines partial results into the elements at `places`, of which no two in a row are the same.
static lw_status write_combined(const rows *to, lw_array *places, lw_array *partial,
                                const accumulator *totals) {
    if (!places || !partial) return fail_earlier();

    lw_device *device = to->array->device;
    lw_operator *op = totals->op;
    LW_AUTO(lw_array) *elements = old_elements(to, places, totals);
    if (!elements) return fail_earlier();

    LW_AUTO(lw_array) *combined =
        map_exactly(device, op->combine, op->dtype, 2, (lw_array *[]){elements, partial});
    LW_AUTO(lw_array) *results = accumulator_leave(totals, device, combined);
    return write_one(to, places, results, NULL);
}

// A write in which no two places of a row are the same. `op` may be NULL.
static lw_status write_distinct(const rows *to, lw_array *places, lw_array *values,
                                lw_operator *op) {
    return op ? write_combined(to, places, values, &(accumulator){op, op->dtype})
              : write_one(to, places, values, NULL);
}

// A scatter whose values can meet along one axis only. The values have its whole shape, and the
// places as many dimensions and the whole extent of that axis.
typedef struct lined_up {
    rows to;
    int32_t axis;
    lw_array *places, *values;
} lined_up;

static void lined_up_cleanup(lined_up *line) {
    lw_array_release(line->places);
    lw_array_release(line->values);
}

// x with the `meeting` axes of `shape` at their whole extents, and merged where the first one was.
static lw_array *merge_axes(lw_array *x, const layout *shape, axis_set meeting) {
    LW_AUTO(lw_array) *padded = padded_with_axes(x, shape->ndim - x->layout.ndim, 0);
    if (!padded) return NULL;

    int32_t first = __builtin_ctzll(meeting);
    layout widened = padded->layout;
    layout merged = layout_without(&widened, meeting & ~only_axis(first));
    int32_t order[LW_MAX_DIMS];
    int32_t ordered = 0;

    merged.shape[first] = 1;
    for (; ordered < first; ordered++) order[ordered] = ordered;
    for (int32_t axis = first; axis < shape->ndim; axis++) {
        if (!has_axis(meeting, axis)) continue;

        widened.shape[axis] = shape->shape[axis];
        merged.shape[first] *= shape->shape[axis];
        order[ordered++] = axis;
    }
    for (int32_t axis = first; axis < shape->ndim; axis++)
        if (!has_axis(meeting, axis)) order[ordered++] = axis;

    LW_AUTO(lw_array) *repeated = lw_broadcast_to(padded, widened.ndim, widened.shape);
    LW_AUTO(lw_array) *adjacent = lw_permute_dims(repeated, shape->ndim, order);
    return lw_reshape(adjacent, merged.ndim, merged.shape);
}

static lw_status line_up(const selection *to, lw_array *values, axis_set meeting, lined_up *out) {
    lw_array *destination = to->rows.array;
    out->axis = __builtin_ctzll(meeting);
    out->to = to->rows;
    out->to.starts = layout_without(&to->rows.starts, meeting & ~only_axis(out->axis));

    LW_AUTO(lw_array) *whole =
        values->device ? lw_array_retain(values)
                       : cast_like(destination->device, values, values->dtype, &to->shape);
    if (!whole) return fail_earlier();

    out->values = merge_axes(whole, &to->shape, meeting);
    out->places = merge_axes(to->places, &to->shape, meeting);
    return out->places && out->values ? LW_OK : fail_earlier();
}

// Each value claims its place with its number, and is written if no greater number has done so.
// Only the claims at the places are ever touched, so a long row costs no time.
static lw_status write_last_claims(const lined_up *line, lw_operator *max) {
    lw_device *device = line->to.array->device;
    layout shape = line->places->layout;
    shape.shape[line->axis] = line->to.length;

    LW_AUTO(lw_array) *claims = lw_empty(device, max->dtype, shape.ndim, shape.shape);
    LW_AUTO(lw_array) *numbers = places_along(device, &line->places->layout, line->axis);
    LW_AUTO(lw_array) *least = lw_int(0);
    if (!claims) return fail_earlier();

    rows claim_rows = rows_along(claims, line->axis);
    TRY(write_one(&claim_rows, line->places, least, NULL));
    TRY(write_one(&claim_rows, line->places, numbers, max));

    LW_AUTO(lw_array) *winners = gather(&claim_rows, line->places);
    LW_AUTO(lw_array) *has_won = lw_equal(winners, numbers);
    LW_AUTO(lw_array) *places = places_where(has_won, line->places);
    return write_one(&line->to, places, line->values, NULL);
}

// The places as unsigned keys, in which all that lie outside of the row are its length.
static lw_array *keys_of(const lined_up *line) {
    bool is_wide = line->to.length > INT32_MAX;
    bool are_wide = is_wide || line->places->dtype == LW_INT64;

    LW_AUTO(lw_array) *length = lw_int(line->to.length);
    LW_AUTO(lw_array) *wrapped = lw_astype(line->places, are_wide ? LW_UINT64 : LW_UINT32);
    LW_AUTO(lw_array) *bounded = lw_minimum(wrapped, length);
    return lw_astype(bounded, is_wide ? LW_UINT64 : LW_UINT32);
}

// Values that are large, or whose rows share their places, are not moved: they are read in the
// order that sorts the places.
static lw_status sort_by_places(const lined_up *line, lw_array **keys, lw_array **values) {
    const lw_sort_options *bits =
        LW_OPTIONS(lw_sort_options, .bit_count = 64 - __builtin_clzll((uint64_t)line->to.length));
    LW_AUTO(lw_array) *unsorted = keys_of(line);
    if (is_stored_at_once(line->values->dtype) &&
        layout_size(&line->places->layout) == layout_size(&line->values->layout))
        return lw_sort_by_key(unsorted, line->axis, line->values, bits, keys, values);

    LW_AUTO(lw_array) *order = NULL;
    LW_AUTO(lw_array) *numbers =
        places_along(line->to.array->device, &line->places->layout, line->axis);
    TRY(lw_sort_by_key(unsorted, line->axis, numbers, bits, keys, &order));

    rows value_rows = rows_along(line->values, line->axis);
    *values = gather(&value_rows, order);
    return *values ? LW_OK : fail_earlier();
}

// After a stable sort, the last value of each run of equal places writes for the whole run.
static lw_status write_sorted(const lined_up *line, lw_operator *op) {
    LW_AUTO(lw_array) *keys = NULL;
    LW_AUTO(lw_array) *values = NULL;
    TRY(sort_by_places(line, &keys, &values));

    LW_AUTO(lw_array) *is_last = key_changes(keys, line->axis, true);
    LW_AUTO(lw_array) *sorted = lw_astype(keys, place_dtype(line->to.length));
    LW_AUTO(lw_array) *places = places_where(is_last, sorted);
    if (!op) return write_one(&line->to, places, values, NULL);

    AUTO_FOLD(work);
    TRY(fold_begin(op, values, LW_INFER, only_axis(line->axis), &work));
    LW_AUTO(lw_array) *runs =
        lw_scan(work.totals.op, work.elements, line->axis,
                LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_BY_KEYS, .segments = keys));
    return write_combined(&line->to, places, runs, &work.totals);
}

static lw_status write_last(const lined_up *line) {
    int64_t value_count = line->places->layout.shape[line->axis];
    int64_t row_count = layout_size(&line->places->layout) / value_count;
    bool claims_fit = line->to.length <= FREE_CLAIMS / row_count ||
                      line->to.length / CLAIMS_PER_VALUE <= value_count;

    LW_AUTO(lw_operator) *max = operator_predefined(MAX, place_dtype(value_count));
    if (!max) return fail_earlier();

    return claims_fit && can_combine_atomically(line->to.array->device, max)
               ? write_last_claims(line, max)
               : write_sorted(line, NULL);
}

// One thread of a CPU adds faster than all of them sort. A float64 has the digits for a long run.
static bool is_added_in_turn(const lw_array *destination, const lw_operator *op) {
    return predefined_of(op) == SUM && op->dtype == LW_FLOAT64 &&
           !device_capabilities(destination->device)->gpu;
}

// See pass_scatter.
static lw_status add_in_turn(const lined_up *line, const lw_operator *sum) {
    LW_AUTO(lw_operator) *in_turn = operator_create(sum->combine, sum->dtype, sum->identity, false);
    return in_turn ? write_one(&line->to, line->places, line->values, in_turn) : lw_error_status();
}

lw_status scatter(const selection *to, lw_array *values, const lw_scatter_options *options) {
    lw_array *destination = to->rows.array;
    LW_AUTO(lw_array) *converted = cast_if_needed(destination->device, values, destination->dtype);
    LW_AUTO(lw_array) *whole = lw_broadcast_to(converted, to->shape.ndim, to->shape.shape);
    if (!whole) return fail_earlier();
    if (layout_size(&to->shape) == 0) return LW_OK;

    lw_operator *op = options->op;
    axis_set meeting = layout_single_axes(&to->rows.starts) & ~layout_single_axes(&to->shape);
    if (!meeting) return write_distinct(&to->rows, to->places, whole, op);

    // In some orders, a product of floats would leave the range on its way.
    bool is_unordered = options->flags & LW_SCATTER_UNORDERED && !(op && is_float_product(op));
    bool values_differ = meeting & ~layout_repeats(&whole->layout);
    bool any_order_serves =
        op ? (is_unordered || order_cannot_show(op)) &&
                 can_combine_atomically(destination->device, op)
           : !values_differ || (is_unordered && is_stored_at_once(destination->dtype));
    if (any_order_serves) return write_one(&to->rows, to->places, whole, op);

    __attribute__((cleanup(lined_up_cleanup))) lined_up line = {0};
    TRY(line_up(to, whole, meeting, &line));
    if (!op) return write_last(&line);

    return is_added_in_turn(destination, op) ? add_in_turn(&line, op) : write_sorted(&line, op);
}
