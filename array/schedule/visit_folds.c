// Reduces and scans, which choose the rows of the pass or must fit them.
#include "array/schedule/visit.h"

#include "array/schedule/traversal.h"

#include <stdlib.h>

// The totals of rows this long cost nothing to keep, and much to compute again.
enum { SHORTEST_KEPT_ROW = 256 };

enum { LONGEST_UNROLLED_ROW = 16 };

static void note_fold(fusion *f, node *n) {
    if (!f->first_fold) f->first_fold = node_retain_locked(n);
}

// Makes `row` the rows of the pass, for a reduce whose results are seen through `elements`.
OWN_FRAME static bool choose_rows(fusion *f, const node *n, const layout *elements,
                                  const layout *row) {
    pass *p = f->pass;
    axis_set repeated = layout_repeats(elements);

    if (!p->folded && !repeated) {
        if (f->scatters || p->ndim + row->ndim > LW_MAX_DIMS) return false;

        for (int32_t axis = 0; axis < row->ndim; axis++) {
            p->folded |= only_axis(p->ndim);
            p->shape[p->ndim++] = row->shape[axis];
        }
        axis_set lowest = n->is.folded & -n->is.folded;
        f->rows_are_last = n->is.folded + lowest == only_axis(n->ndim);
        return true;
    }

    layout repeats = layout_without(elements, ~repeated);
    if (!has_shape(&repeats, row->ndim, row->shape)) return false;
    if (p->folded && (p->folded != repeated || (p->reversed && !n->is.calls.op->commutes)))
        return false;

    p->folded = repeated;
    return true;
}

// Sets weight aside for all but the first of the elements that a reduce would be unrolled over.
static bool can_unroll(fusion *f, node *n, const layout *elements, const layout *row) {
    int64_t length = layout_size(row);
    if (length > LONGEST_UNROLLED_ROW || layout_repeats(elements)) return false;

    int32_t more = (int32_t)(length - 1) * (1 + exact_weight_locked(n->inputs->node));
    if (!has_room(f, f->weight + more)) return false;

    f->weight += more;
    return true;
}

// The operator is called on one slice of the row after another, which makes the reduce a map.
static bool visit_unrolled(fusion *f, node *n, layout *slice, const layout *row, value *out) {
    const input *in = n->inputs;
    int64_t first = slice->offset;
    for (int64_t i = 0; i < layout_size(row); i++) {
        slice->offset = first + layout_offset_of(row, i) - row->offset;

        value both[2] = {i ? *out : 0};
        if (!visit_view(f, in->node, in->dtype, slice, &both[1])) return false;
        *out = i ? pass_call(f->pass, n->is.calls.op->combine, n->is.dtype, 2, both) : both[1];
    }
    f->used_weight += (int32_t)layout_size(row) - 1;
    return true;
}

// Finds the row of a reduce, and where the pass sees each row start.
OWN_FRAME static bool look_at_rows(const fusion *f, const node *n, layout *elements, layout *row,
                                   layout *starts) {
    layout base;
    layout_of_input(n->inputs, &base);
    layout kept = layout_without(&base, n->is.folded);
    *row = layout_without(&base, ~n->is.folded | layout_single_axes(&base));
    return look_through(f, elements, &kept, starts);
}

OWN_FRAME static bool computes_all_totals(const fusion *f, const node *n, const layout *elements) {
    layout totals = layout_without(elements, f->pass->folded);
    return layout_size(&totals) * dtype_of(n->is.dtype)->size == n->bytes &&
           layout_is_dense(&totals, 1);
}

bool visit_reduce(fusion *f, node *n, layout *elements, value *out) {
    const input *in = n->inputs;
    layout row;
    layout *seen = &f->levels[f->depth].seen;
    if (!look_at_rows(f, n, elements, &row, seen)) return cut(f, n);
    if (!choose_rows(f, n, elements, &row))
        return can_unroll(f, n, elements, &row) ? visit_unrolled(f, n, seen, &row, out) : cut(f, n);

    cover_pass(f, seen);
    for (int32_t axis = 0, next = 0; axis < seen->ndim; axis++)
        if (has_axis(f->pass->folded, axis)) seen->strides[axis] = row.strides[next++];

    value folded;
    if (!visit_view(f, in->node, in->dtype, seen, &folded)) return false;

    *out = pass_reduce(f->pass, n->is.calls.op, folded);
    note_fold(f, n);

    if (computes_all_totals(f, n, elements) && layout_size(&row) >= SHORTEST_KEPT_ROW &&
        !f->leaves_no_mark && has_room(f, f->weight))
        add_output(f, n, elements, *out);
    return true;
}

// The one axis of the pass that runs through the whole of the scan's axis, or -1.
OWN_FRAME static int32_t find_scan_axis(const fusion *f, const node *n, layout *elements,
                                        bool *backwards) {
    int32_t own = __builtin_ctzll(n->is.folded);
    layout index;
    layout_of_input(n->inputs, &index);
    index.offset = 0;
    for (int32_t axis = 0; axis < index.ndim; axis++) index.strides[axis] = axis == own;

    layout seen;
    if (!look_through(f, elements, &index, &seen) || layout_repeats(elements)) return -1;

    int32_t found = -1;
    for (int32_t axis = 0; axis < seen.ndim; axis++) {
        if (seen.strides[axis] == 0) continue;
        if (seen.shape[axis] != index.shape[own]) return -1;

        found = axis;
        *backwards = seen.strides[axis] < 0;
    }
    if (found < 0) return -1;

    // A diagonal also moves along the axis, but leaves the row as it does.
    layout contiguous;
    bool is_straight = layout_contiguous(index.ndim, index.shape, 1, &contiguous) == LW_OK &&
                       llabs(elements->strides[found]) == contiguous.strides[own];
    return is_straight ? found : -1;
}

bool visit_scan(fusion *f, node *n, layout *elements, value *out) {
    pass *p = f->pass;
    bool backwards = false;
    int32_t axis = find_scan_axis(f, n, elements, &backwards);
    bool reversed = backwards != n->is.reverse;
    if (axis < 0 || (p->folded && (p->folded != only_axis(axis) || p->reversed != reversed)))
        return cut(f, n);

    p->folded = only_axis(axis);
    p->reversed = reversed;

    value inputs[2];
    if (!visit_inputs(f, n, elements, inputs)) return false;

    *out = pass_scan(p, n->is.calls.op, n->is.exclusive, n->input_count, inputs);
    note_fold(f, n);
    return true;
}
