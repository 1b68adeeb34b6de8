#include "kernels/gpu/space.h"

#include <stdlib.h>
#include <string.h>

// A shorter row would leave much of its last tile empty.
enum { SHORTEST_CROSSED_ROW = 256 };

// The axes of a pass in a new order, each with its role.
typedef struct ordering {
    int32_t count;
    int32_t axes[LW_MAX_DIMS];
    role roles[LW_MAX_DIMS];
    bool is_unsorted;
} ordering;

static int64_t starts_span(const pass *p, const operand *of) {
    int64_t span = 0;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        span += llabs(of->strides[axis]) * (p->shape[axis] - 1);
    return span;
}

int64_t operand_span(const pass *p, const operand *of) {
    return starts_span(p, of) + (of->row.length ? llabs(of->row.step) * (of->row.length - 1) : 0);
}

static void undo_reversal(pass *p) {
    for (int32_t axis = 0; axis < p->ndim; axis++) {
        if (!has_axis(p->folded, axis)) continue;

        for (operand *each = p->operands; each < p->operands + p->operand_count; each++) {
            each->offset += each->strides[axis] * (p->shape[axis] - 1);
            each->strides[axis] = -each->strides[axis];
        }
    }
    p->reversed = false;
}

// The operand that spans the most memory. Among equals, a written one: scattered writes cost more.
static const operand *leading_operand(const pass *p) {
    const operand *leader = p->operands;
    int64_t widest = -1;
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++) {
        int64_t span = each->is_index ? 0 : starts_span(p, each);
        if (span > widest || (span == widest && each->written)) {
            leader = each;
            widest = span;
        }
    }
    return leader;
}

// How far apart the elements of an axis lie. Where they do not move counts as farthest.
static int64_t distance(const int64_t *strides, int32_t axis) {
    return strides[axis] ? llabs(strides[axis]) : INT64_MAX;
}

// The one of `axes` along which the elements lie closest, or -1 if there is none.
static int32_t closest_axis(const pass *p, const int64_t *strides, axis_set axes) {
    int32_t closest = -1;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (has_axis(axes, axis) &&
            (closest < 0 || distance(strides, axis) <= distance(strides, closest)))
            closest = axis;
    return closest;
}

// Appends `axes`: farthest apart by the strides `leader` first or, without those, in the order that
// they have.
static void add_role(ordering *order, role given, axis_set axes, const int64_t *leader) {
    int32_t first = order->count;
    for (int32_t axis = 0; axes >> axis; axis++) {
        if (!has_axis(axes, axis)) continue;

        int32_t at = order->count++;
        for (;
             leader && at > first && distance(leader, order->axes[at - 1]) < distance(leader, axis);
             at--)
            order->axes[at] = order->axes[at - 1];
        order->axes[at] = axis;
        order->roles[order->count - 1] = given;
    }
}

static bool is_sorted(axis_set axes, const int64_t *leader) {
    int64_t before = INT64_MAX;
    for (int32_t axis = 0; axes >> axis; axis++) {
        if (!has_axis(axes, axis)) continue;
        if (distance(leader, axis) > before) return false;

        before = distance(leader, axis);
    }
    return true;
}

static ordering order_axes(const pass *p) {
    axis_set axes = 0;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (p->shape[axis] > 1) axes |= only_axis(axis);

    const int64_t *leader = p->order.is_fixed ? p->order.distances : leading_operand(p)->strides;
    axis_set along = p->folded ? p->folded & axes : axes;
    int32_t closest = closest_axis(p, leader, along);

    axis_set inner = 0;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (has_axis(axes & ~along, axis) && distance(leader, axis) < distance(leader, closest))
            inner |= only_axis(axis);

    ordering order = {.is_unsorted = !is_sorted(along, leader) && !folds_commute(p)};
    add_role(&order, OUTER, axes & ~along & ~inner, leader);
    add_role(&order, ALONG, along, order.is_unsorted ? NULL : leader);
    add_role(&order, INNER, inner, leader);
    return order;
}

static bool can_merge(const pass *p, int32_t earlier, int32_t later) {
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (each->strides[earlier] != each->strides[later] * p->shape[later]) return false;
    return true;
}

// Leaves the strides of `count` axes, in the order given.
static void pick_strides(const pass *p, int32_t count, const int32_t *axes, int64_t *strides) {
    int64_t picked[LW_MAX_DIMS];
    for (int32_t i = 0; i < count; i++) picked[i] = strides[axes[i]];
    for (int32_t i = 0; i < p->ndim; i++) strides[i] = i < count ? picked[i] : 0;
}

// Rewrites the pass in this order, with neighbours merged wherever all operands agree.
static space apply(pass *p, const ordering *order) {
    space out = {.extents = {1, 1, 1}, .is_unsorted = order->is_unsorted};
    int64_t shape[LW_MAX_DIMS] = {1};
    int32_t sources[LW_MAX_DIMS] = {0};
    int32_t ndim = 0;

    for (int32_t i = 0; i < order->count; i++) {
        int32_t axis = order->axes[i];
        role own = order->roles[i];
        if (i == 0 || own != order->roles[i - 1] || !can_merge(p, order->axes[i - 1], axis)) {
            shape[ndim++] = 1;
            out.axes[own]++;
        }
        shape[ndim - 1] *= p->shape[axis];
        sources[ndim - 1] = axis;
        out.extents[own] *= p->shape[axis];
    }

    for (operand *each = p->operands; each < p->operands + p->operand_count; each++)
        pick_strides(p, ndim, sources, each->strides);
    if (p->order.is_fixed) pick_strides(p, ndim, sources, p->order.distances);

    if (ndim == 0) out.axes[ALONG] = ndim = 1;
    p->ndim = ndim;
    memcpy(p->shape, shape, (size_t)ndim * sizeof *shape);
    if (p->folded)
        p->folded = only_axis(out.axes[OUTER] + out.axes[ALONG]) - only_axis(out.axes[OUTER]);
    return out;
}

// The axis along which an operand lies closer than along the last, though it moves there too; or
// -1.
static int32_t crossing_axis_of(const pass *p, const operand *of) {
    int32_t last = p->ndim - 1;
    int32_t closest = closest_axis(p, of->strides, only_axis(p->ndim) - 1);
    return !of->is_index && closest != last && of->strides[last] != 0 ? closest : -1;
}

static int32_t crossing_axis(const pass *p) {
    int32_t found = -1;
    for (int32_t i = 0; i < p->operand_count && found < 0; i++)
        found = crossing_axis_of(p, &p->operands[i]);
    return found;
}

bool is_crossed(const pass *p, const space *in, const operand *of) {
    return in->is_crossed && crossing_axis_of(p, of) == in->axes[OUTER] - 1;
}

// Leaves a map as `along` only the last axes that it takes to make `wanted` elements, and makes
// `next` the last axis of `outer`.
static space split_off_rows(pass *p, int32_t next, int64_t wanted) {
    int32_t first = p->ndim - 1;
    for (int64_t elements = p->shape[first]; elements < wanted && first - 1 > next;)
        elements *= p->shape[--first];

    ordering order = {0};
    add_role(&order, OUTER, only_axis(first) - 1 - only_axis(next), NULL);
    add_role(&order, OUTER, only_axis(next), NULL);
    add_role(&order, ALONG, only_axis(p->ndim) - only_axis(first), NULL);
    return apply(p, &order);
}

static bool has_few_elements(const space *in, const tuning *tuned) {
    return space_elements(in) <= (int64_t)tuned->small_elements;
}

static space with_size_class(space in, const tuning *tuned) {
    in.is_tiny =
        has_few_elements(&in, tuned) && space_elements(&in) <= (int64_t)tuned->tiny_elements;
    in.is_small = in.is_tiny || (has_few_elements(&in, tuned) && !is_one_row(&in));
    return in;
}

// With `whole_rows`, a map leaves its last axis alone in `along` if it is that long. A small one
// fits the cache, and so needs no tile that transposes.
static space arrange_map(pass *p, space merged, const tuning *tuned) {
    int64_t whole_rows = (int64_t)tuned->whole_rows;
    int32_t crossing = has_few_elements(&merged, tuned) ? -1 : crossing_axis(p);
    if (crossing >= 0) {
        space out = split_off_rows(p, crossing, whole_rows ? 1 : SHORTEST_CROSSED_ROW);
        out.is_crossed = true;
        return out;
    }

    bool has_long_rows = whole_rows && p->shape[p->ndim - 1] >= whole_rows;
    return has_long_rows ? split_off_rows(p, p->ndim - 2, 1) : merged;
}

space space_arrange(pass *p, const tuning *tuned) {
    if (p->reversed) undo_reversal(p);

    ordering order = order_axes(p);
    space out = apply(p, &order);
    if (!p->folded && p->ndim > 1) out = arrange_map(p, out, tuned);
    return with_size_class(out, tuned);
}

fold_order order_of_totals(const pass *whole) {
    fold_order out = {whole->order.is_fixed, whole->order.widest, .is_of_totals = true};
    for (int32_t axis = 0; axis < whole->ndim; axis++) out.distances[axis] = whole->ndim - axis;
    return out;
}

space space_of_totals(const space *whole, int64_t chunks, const tuning *tuned) {
    space out = *whole;
    out.extents[ALONG] = chunks;
    out.is_unsorted = false;
    return with_size_class(out, tuned);
}

space space_give_rows_to_lanes(pass *p, const space *arranged) {
    ordering order = {.is_unsorted = arranged->is_unsorted};
    add_role(&order, ALONG, p->folded, NULL);
    add_role(&order, INNER, only_axis(p->ndim) - 1 - p->folded, NULL);

    space out = apply(p, &order);
    out.has_lane_rows = true;
    return out;
}

bool has_crossed_rows(const pass *p) {
    int32_t crossing = crossing_axis(p);
    return crossing >= 0 && has_axis(p->folded, crossing);
}

bool is_flat(const pass *p, const operand *of, int32_t first) {
    for (int32_t axis = first + 1; axis < p->ndim; axis++)
        if (of->strides[axis - 1] != of->strides[axis] * p->shape[axis]) return false;
    return true;
}
