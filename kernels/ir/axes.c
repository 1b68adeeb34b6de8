#include "kernels/ir/axes.h"

#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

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

static void turn_round(pass *p, int32_t axis) {
    for (operand *each = p->operands; each < p->operands + p->operand_count; each++) {
        each->offset += each->strides[axis] * (p->shape[axis] - 1);
        each->strides[axis] = -each->strides[axis];
    }
}

static void undo_reversal(pass *p) {
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (has_axis(p->folded, axis)) turn_round(p, axis);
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

// The rows of a reduce can come in any order, and so its largest operand is read forwards.
static void turn_rows_forwards(pass *p) {
    if (find_opcode(p, OP_REDUCE) < 0 || find_opcode(p, OP_SCATTER) >= 0) return;

    const operand *leader = leading_operand(p);
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (!has_axis(p->folded, axis) && leader->strides[axis] < 0) turn_round(p, axis);
}

// How far apart the elements of an axis lie. Where they do not move counts as farthest.
static int64_t distance(const int64_t *strides, int32_t axis) {
    return strides[axis] ? llabs(strides[axis]) : INT64_MAX;
}

int32_t closest_axis(const pass *p, const int64_t *strides, axis_set axes) {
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
static roles apply(pass *p, const ordering *order) {
    roles out = {.extents = {1, 1, 1}, .is_unsorted = order->is_unsorted};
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

roles arrange_axes(pass *p) {
    if (p->reversed) undo_reversal(p);
    turn_rows_forwards(p);

    ordering order = order_axes(p);
    return apply(p, &order);
}

roles regroup_axes(pass *p, int32_t count, const axis_group *groups) {
    ordering order = {0};
    for (int32_t i = 0; i < count; i++) add_role(&order, groups[i].role, groups[i].axes, NULL);
    return apply(p, &order);
}

fold_order order_of_totals(const pass *whole) {
    fold_order out = {whole->order.is_fixed, whole->order.widest, .is_of_totals = true};
    for (int32_t axis = 0; axis < whole->ndim; axis++) out.distances[axis] = whole->ndim - axis;
    return out;
}

int32_t crossing_axis_of(const pass *p, const operand *of) {
    int32_t last = p->ndim - 1;
    int32_t closest = closest_axis(p, of->strides, only_axis(p->ndim) - 1);
    return !of->is_index && closest != last && of->strides[last] != 0 ? closest : -1;
}

int32_t crossing_axis(const pass *p) {
    int32_t found = -1;
    for (int32_t i = 0; i < p->operand_count && found < 0; i++)
        found = crossing_axis_of(p, &p->operands[i]);
    return found;
}

bool is_flat(const pass *p, const operand *of, int32_t first) {
    for (int32_t axis = first + 1; axis < p->ndim; axis++)
        if (of->strides[axis - 1] != of->strides[axis] * p->shape[axis]) return false;
    return true;
}

int64_t elements_spanned(const pass *p, const operand *of) {
    int64_t size = dtype_of(of->dtype)->size;
    int64_t all_steps = of->row.step;
    for (int32_t axis = 0; axis < p->ndim; axis++) all_steps |= of->strides[axis];
    if (all_steps < 0 || all_steps % size != 0) return INT64_MAX;

    return operand_span(p, of) / size + 1;
}
