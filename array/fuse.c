#include "array/fuse.h"

#include "array/search.h"
#include "core/buffer.h"
#include "core/dtype.h"
#include "core/spares.h"
#include "core/stream.h"

#include <stdlib.h>
#include <string.h>

// The totals of rows this long cost nothing to keep, and much to compute again.
enum { SHORTEST_KEPT_ROW = 256 };

enum { LONGEST_UNROLLED_ROW = 16 };

// Layouts here are over the axes of the pass, which a reduce may add to. They do not move along
// axes that they lack. Those called `items` count a node's items; the others count bytes.

static spares spare_fusions = {sizeof(fusion)};

fusion *fusion_create(void) {
    fusion *f = spares_take(&spare_fusions);
    if (!f) return NULL;

    memset(f, 0, offsetof(fusion, outputs));
    f->serial = next_serial();
    f->pass = pass_create();
    if (f->pass) return f;

    spares_put(&spare_fusions, f);
    return NULL;
}

static void release_nodes(const fusion *f) {
    node *dead = NULL;

    graph_lock();
    for (int32_t i = 0; i < f->output_count; i++) node_release_locked(f->outputs[i].node, &dead);
    for (int32_t i = 0; i < f->loaded_count; i++) node_unpin_locked(f->loaded[i].node, &dead);
    node_release_locked(f->cut, &dead);
    node_release_locked(f->first_fold, &dead);
    graph_unlock();
    free_dead_nodes(dead);
}

void fusion_clear(fusion *f) {
    if (f->cut || f->output_count > 0) release_nodes(f);
    pass_clear(f->pass);

    f->output_count = f->loaded_count = 0;
    f->cut = f->first_fold = NULL;
}

void fusion_release(fusion *f) {
    if (!f) return;

    fusion_clear(f);
    pass_release(f->pass);
    spares_put(&spare_fusions, f);
}

static bool cut(fusion *f, node *n) {
    f->cut = node_retain_locked(n);
    return false;
}

static bool is_stored(const fusion *f, const node *n) {
    return n->buffer || n->explained_in == f->serial;
}

static int64_t stride_along(const layout *in, int32_t axis) {
    return axis < in->ndim ? in->strides[axis] : 0;
}

static void cover_pass(const fusion *f, layout *in) {
    for (int32_t axis = 0; axis < f->pass->ndim; axis++) {
        in->shape[axis] = f->pass->shape[axis];
        in->strides[axis] = stride_along(in, axis);
    }
    in->ndim = f->pass->ndim;
}

static bool look_through(const fusion *f, layout *items, const layout *base, layout *out) {
    cover_pass(f, items);
    return layout_compose(items, base, out);
}

static void in_bytes(const layout *items, const node *n, layout *out) {
    int64_t size = dtype_of(n->is.dtype)->size;

    layout_copy(items, out);
    out->offset *= size;
    for (int32_t axis = 0; axis < out->ndim; axis++) out->strides[axis] *= size;
}

// Fails for a view that steps within an item, through a field that is an array.
static bool in_items(const layout *bytes, const node *n, layout *out) {
    int64_t size = dtype_of(n->is.dtype)->size;

    layout_copy(bytes, out);
    out->offset /= size;
    for (int32_t axis = 0; axis < out->ndim; axis++) {
        if (out->strides[axis] % size != 0) return false;
        out->strides[axis] /= size;
    }
    return true;
}

// An operand is for a visit or for an output, in the parts of a split pass too. This leaves room
// for two more outputs: a kept total, and that of the target at hand.
static bool has_room(const fusion *f, int32_t weight) {
    return weight <= MAX_PASS_WEIGHT && weight + f->output_count + 2 <= MAX_OPERANDS;
}

static void add_output(fusion *f, node *n, const layout *items, value result) {
    for (int32_t i = 0; i < f->output_count; i++)
        if (f->outputs[i].node == n) return;

    layout where;
    in_bytes(items, n, &where);
    operand to;
    describe_operand(NULL, n->is.dtype, &where, &to);
    f->outputs[f->output_count++] =
        (output){node_retain_locked(n), pass_store(f->pass, &to, result)};
}

static bool visit_view(fusion *f, node *n, lw_dtype dtype, const layout *seen, value *out);

static value note_source(fusion *f, node *n, value items) {
    f->loaded[f->loaded_count++] = (loaded_node){node_pin_locked(n), items};
    return items;
}

static operand rows_of(const node *n, lw_dtype dtype, const layout *starts, reach row) {
    operand made;
    describe_operand(n->buffer, dtype, starts, &made);
    made.row = row;
    return made;
}

// A gather reads the row at `place`; a function gets it whole.
static bool visit_rows(fusion *f, const input *in, const layout *seen, const value *place,
                       value *out) {
    if (!is_stored(f, in->node)) return cut(f, in->node);

    operand from = rows_of(in->node, in->dtype, seen, in->row);
    f->used_weight++;
    bool is_gathered = in->reader->is.kind == NODE_GATHER;
    *out =
        note_source(f, in->node,
                    is_gathered ? pass_gather(f->pass, &from, *place) : pass_whole(f->pass, &from));
    return true;
}

static bool visit_inputs(fusion *f, node *n, layout *items, value *out) {
    for (int32_t i = 0; i < n->input_count; i++) {
        const input *in = &n->inputs[i];
        layout base;
        layout seen;
        layout_of_input(in, &base);
        if (!look_through(f, items, &base, &seen)) return cut(f, n);
        if (!(in->has_rows ? visit_rows(f, in, &seen, &out[0], &out[i])
                           : visit_view(f, in->node, in->dtype, &seen, &out[i])))
            return false;
    }
    return true;
}

static bool makes_checks(const node *n) {
    bool reads_whole = false;
    for (int32_t i = 0; i < n->input_count; i++) reads_whole |= n->inputs[i].has_rows;
    return n->is.kind == NODE_CHECK || (n->is.kind == NODE_MAP && reads_whole);
}

static bool takes_all(const fusion *f, const node *n, layout *items) {
    cover_pass(f, items);
    layout distinct = layout_without(items, layout_repeats(items));
    return layout_size(&distinct) * dtype_of(n->is.dtype)->size == n->bytes &&
           layout_is_dense(&distinct, 1);
}

// Any operation that gives one item from one of each input.
static bool visit_map(fusion *f, node *n, layout *items, value *out) {
    value inputs[LW_MAX_ARITY] = {0};
    if (makes_checks(n) && !takes_all(f, n, items)) return cut(f, n);
    if (!visit_inputs(f, n, items, inputs)) return false;

    switch (n->is.kind) {
    case NODE_ZIP: *out = pass_zip(f->pass, n->is.dtype, n->input_count, inputs); break;
    case NODE_CHECK: *out = pass_check(f->pass, inputs[0], inputs[1], n->is.reason); break;
    case NODE_GATHER: *out = inputs[1]; break;
    default: *out = pass_call(f->pass, n->is.calls.function, n->is.dtype, n->input_count, inputs);
    }
    return true;
}

static bool visit_index(fusion *f, const node *n, const layout *items, value *out) {
    operand counted;
    describe_operand(NULL, n->is.dtype, items, &counted);
    *out = pass_index(f->pass, &counted);
    return true;
}

static void note_fold(fusion *f, node *n) {
    if (!f->first_fold) f->first_fold = node_retain_locked(n);
}

static bool has_shape(const layout *in, int32_t ndim, const int64_t *shape) {
    return in->ndim == ndim && memcmp(in->shape, shape, (size_t)ndim * sizeof *shape) == 0;
}

// Makes `row` the rows of the pass, for a reduce whose results are seen through `items`.
static bool choose_rows(fusion *f, const node *n, const layout *items, const layout *row) {
    pass *p = f->pass;
    axis_set repeated = layout_repeats(items);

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

    layout repeats = layout_without(items, ~repeated);
    if (!has_shape(&repeats, row->ndim, row->shape)) return false;
    if (p->folded && (p->folded != repeated || (p->reversed && !n->is.calls.op->commutes)))
        return false;

    p->folded = repeated;
    return true;
}

// Sets weight aside for all but the first of the items that a reduce would be unrolled over.
static bool can_unroll(fusion *f, node *n, const layout *items, const layout *row) {
    int64_t length = layout_size(row);
    if (length > LONGEST_UNROLLED_ROW || layout_repeats(items)) return false;

    int32_t more = (int32_t)(length - 1) * (1 + exact_weight_locked(n->inputs->node));
    if (!has_room(f, f->weight + more)) return false;

    f->weight += more;
    return true;
}

// The operator is called on one slice of the row after another, which makes the reduce a map.
static bool visit_unrolled(fusion *f, node *n, const layout *first, const layout *row, value *out) {
    const input *in = n->inputs;
    for (int64_t i = 0; i < layout_size(row); i++) {
        layout slice = *first;
        slice.offset += layout_offset_of(row, i) - row->offset;

        value both[2] = {i ? *out : 0};
        if (!visit_view(f, in->node, in->dtype, &slice, &both[1])) return false;
        *out = i ? pass_call(f->pass, n->is.calls.op->combine, n->is.dtype, 2, both) : both[1];
    }
    f->used_weight += (int32_t)layout_size(row) - 1;
    return true;
}

static bool visit_reduce(fusion *f, node *n, layout *items, value *out) {
    const input *in = n->inputs;
    layout base;
    layout_of_input(in, &base);
    layout kept = layout_without(&base, n->is.folded);
    layout row = layout_without(&base, ~n->is.folded | layout_single_axes(&base));

    layout seen;
    if (!look_through(f, items, &kept, &seen)) return cut(f, n);
    if (!choose_rows(f, n, items, &row))
        return can_unroll(f, n, items, &row) ? visit_unrolled(f, n, &seen, &row, out) : cut(f, n);

    cover_pass(f, &seen);
    for (int32_t axis = 0, next = 0; axis < seen.ndim; axis++)
        if (has_axis(f->pass->folded, axis)) seen.strides[axis] = row.strides[next++];

    value folded;
    if (!visit_view(f, in->node, in->dtype, &seen, &folded)) return false;

    *out = pass_reduce(f->pass, n->is.calls.op, folded);
    note_fold(f, n);

    layout totals = layout_without(items, f->pass->folded);
    bool computes_all = layout_size(&totals) == layout_size(&kept) && layout_is_dense(&totals, 1);
    if (computes_all && layout_size(&row) >= SHORTEST_KEPT_ROW && !f->is_unasked &&
        has_room(f, f->weight))
        add_output(f, n, items, *out);
    return true;
}

// The one axis of the pass that runs through the whole of the scan's axis, or -1.
static int32_t find_scan_axis(const fusion *f, const node *n, layout *items, bool *backwards) {
    int32_t own = __builtin_ctzll(n->is.folded);
    layout index;
    layout_of_input(n->inputs, &index);
    index.offset = 0;
    for (int32_t axis = 0; axis < index.ndim; axis++) index.strides[axis] = axis == own;

    layout seen;
    if (!look_through(f, items, &index, &seen) || layout_repeats(items)) return -1;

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
                       llabs(items->strides[found]) == contiguous.strides[own];
    return is_straight ? found : -1;
}

static bool visit_scan(fusion *f, node *n, layout *items, value *out) {
    pass *p = f->pass;
    bool backwards = false;
    int32_t axis = find_scan_axis(f, n, items, &backwards);
    bool reversed = backwards != n->is.reverse;
    if (axis < 0 || (p->folded && (p->folded != only_axis(axis) || p->reversed != reversed)))
        return cut(f, n);

    p->folded = only_axis(axis);
    p->reversed = reversed;

    value inputs[2];
    if (!visit_inputs(f, n, items, inputs)) return false;

    *out = pass_scan(p, n->is.calls.op, n->is.exclusive, n->input_count, inputs);
    note_fold(f, n);
    return true;
}

static bool is_worth_storing(fusion *f, node *n) {
    if (f->is_unasked || n == f->root) return false;
    if (!n->fused_in && !f->explains) n->fused_in = f->serial;

    return n->fused_in && n->fused_in != f->serial && n->bytes <= n->source_bytes;
}

static bool visit_unstored(fusion *f, node *n, const layout *seen, value *out) {
    if (n->is.kind == NODE_SCALAR) {
        *out = pass_scalar(f->pass, n->is.dtype, n->scalar);
        return true;
    }

    layout items;
    if (!in_items(seen, n, &items) || is_worth_storing(f, n)) return cut(f, n);

    switch (n->is.kind) {
    case NODE_INDEX: return visit_index(f, n, &items, out);
    case NODE_REDUCE: return visit_reduce(f, n, &items, out);
    case NODE_SCAN: return visit_scan(f, n, &items, out);
    default: return visit_map(f, n, &items, out);
    }
}

static bool is_same_view(const fusion *f, const layout *a, const layout *b) {
    for (int32_t axis = 0; axis < f->pass->ndim; axis++)
        if (stride_along(a, axis) != stride_along(b, axis)) return false;
    return a->offset == b->offset;
}

static bool visit_view(fusion *f, node *n, lw_dtype dtype, const layout *seen, value *out) {
    for (const visit *met = f->visits; met < f->visits + f->visit_count; met++) {
        if (met->node == n && met->dtype == dtype && is_same_view(f, &met->seen, seen)) {
            *out = met->result;
            return true;
        }
    }

    f->used_weight += is_pending_locked(n) ? 1 : n->weight;
    if (is_stored(f, n)) {
        operand from;
        describe_operand(n->buffer, dtype, seen, &from);
        *out = note_source(f, n, pass_load(f->pass, &from));
    } else {
        if (!visit_unstored(f, n, seen, out)) return false;
        if (dtype != n->is.dtype)
            *out = pass_field(f->pass, *out, dtype, seen->offset % dtype_of(n->is.dtype)->size);
    }

    visit *met = &f->visits[f->visit_count++];
    met->node = n;
    met->dtype = dtype;
    met->result = *out;
    layout_copy(seen, &met->seen);
    return true;
}

// Counts the items of a shape in C order, on its axes that have more than one and are not `folded`.
static void count_items(int32_t ndim, const int64_t *shape, axis_set folded, layout *items) {
    items->ndim = 0;
    items->offset = 0;
    for (int32_t axis = 0; axis < ndim; axis++)
        if (shape[axis] != 1 && !has_axis(folded, axis)) items->shape[items->ndim++] = shape[axis];

    int64_t stride = 1;
    for (int32_t axis = items->ndim - 1; axis >= 0; axis--) {
        items->strides[axis] = stride;
        stride *= items->shape[axis];
    }
}

static void result_items(const target *wanted, layout *items) {
    const node *n = wanted->source;
    const view *destination = wanted->destination;

    if (destination)
        count_items(destination->layout.ndim, destination->layout.shape, 0, items);
    else if (n->is.kind == NODE_INDEX)
        count_items(1, &(int64_t){n->bytes / dtype_of(n->is.dtype)->size}, 0, items);
    else
        count_items(n->ndim, n->shape, n->is.kind == NODE_REDUCE ? n->is.folded : 0, items);
}

static bool visit_root(fusion *f, node *n, const layout *items, value *out) {
    layout seen;
    in_bytes(items, n, &seen);
    f->root = n;
    return visit_view(f, n, n->is.dtype, &seen, out);
}

static bool add_write(fusion *f, target *wanted, const layout *items, value result) {
    const view *destination = wanted->destination;
    value place = 0;
    if (wanted->places && !visit_root(f, wanted->places, items, &place)) return false;

    layout where = layout_without(&destination->layout, layout_single_axes(&destination->layout));
    operand to = rows_of(destination->node, destination->dtype, &where, destination->row);
    int32_t number = wanted->places ? pass_scatter(f->pass, &to, wanted->op, result, place)
                                    : pass_store(f->pass, &to, result);
    f->outputs[f->output_count++] = (output){node_retain_locked(destination->node), number, wanted};
    return true;
}

static int32_t weight_with(const fusion *f, const target *wanted) {
    return f->used_weight + wanted->source->weight + (wanted->places ? wanted->places->weight : 0);
}

static bool add_target(fusion *f, target *wanted, const layout *items) {
    value result;
    f->weight = weight_with(f, wanted);
    f->scatters |= wanted->places != NULL;
    if (!visit_root(f, wanted->source, items, &result)) return false;
    if (wanted->destination) return add_write(f, wanted, items, result);

    add_output(f, wanted->source, items, result);
    return true;
}

static bool is_left(const fusion *f, const target *wanted) {
    return wanted->destination ? !wanted->is_done : !is_stored(f, wanted->source);
}

bool must_wait(const target *first, const target *wanted) {
    for (const target *each = first; each < wanted && wanted->destination; each++)
        if (!each->is_done && each->destination &&
            buffers_overlap(each->destination->node->buffer, wanted->destination->node->buffer))
            return true;
    return false;
}

// A companion has the root's shape, or that of the items which the root reduces.
static bool add_companion(fusion *f, target *wanted, const target *root) {
    if (!is_left(f, wanted) || must_wait(root, wanted) || !has_room(f, weight_with(f, wanted)) ||
        stream_of(wanted->source->is.device) != stream_of(root->source->is.device))
        return true;

    const pass *p = f->pass;
    layout items;
    result_items(wanted, &items);
    bool is_like_root = has_shape(&items, f->root_ndim, p->shape);
    bool covers_pass = has_shape(&items, p->ndim, p->shape) && (is_like_root || f->rows_are_last);
    bool fits = covers_pass || (is_like_root && !wanted->places);
    return !fits || add_target(f, wanted, &items);
}

static void fuse_locked(fusion *f, const request *wanted) {
    target *root = wanted->targets;
    if (!is_left(f, root)) return;

    layout items;
    result_items(root, &items);
    f->pass->ndim = f->root_ndim = items.ndim;
    memcpy(f->pass->shape, items.shape, (size_t)items.ndim * sizeof *items.shape);
    f->used_weight = f->visit_count = 0;
    f->rows_are_last = f->scatters = false;

    if (root->places && weight_with(f, root) > MAX_PASS_WEIGHT) {
        cut(f, root->source->weight > root->places->weight ? root->source : root->places);
        return;
    }

    bool goes_on = add_target(f, root, &items);
    for (int32_t i = 1; goes_on && i < wanted->count && i <= MAX_PASS_WEIGHT; i++)
        goes_on = add_companion(f, root + i, root);
}

void fuse(fusion *f, const request *wanted) {
    graph_lock();
    fuse_locked(f, wanted);
    graph_unlock();
}
