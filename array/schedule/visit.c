// Views, and the operations that give one element from one of each input.
#include "array/schedule/visit.h"

// Fails for a view that steps within an element, through a field that is an array.
static bool in_elements(const layout *bytes, const node *n, layout *out) {
    int64_t size = dtype_of(n->is.dtype)->size;

    layout_copy(bytes, out);
    out->offset /= size;
    for (int32_t axis = 0; axis < out->ndim; axis++) {
        if (out->strides[axis] % size != 0) return false;
        out->strides[axis] /= size;
    }
    return true;
}

void add_output(fusion *f, node *n, const layout *elements, value result) {
    for (int32_t i = 0; i < f->output_count; i++)
        if (f->outputs[i].node == n) return;

    layout where;
    in_bytes(elements, n, &where);
    operand to;
    describe_operand(NULL, n->is.dtype, &where, &to);
    f->outputs[f->output_count++] =
        (output){node_retain_locked(n), pass_store(f->pass, &to, result)};
}

static value note_source(fusion *f, node *n, value elements) {
    f->loaded[f->loaded_count++] = (loaded_node){node_pin_locked(n), elements};
    return elements;
}

// A gather reads the row at `place`; a function gets it whole.
OWN_FRAME static bool visit_rows(fusion *f, const input *in, const layout *seen, const value *place,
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

OWN_FRAME static bool look_at_input(const fusion *f, const input *in, layout *elements,
                                    layout *seen) {
    layout base;
    layout_of_input(in, &base);
    return look_through(f, elements, &base, seen);
}

bool visit_inputs(fusion *f, node *n, layout *elements, value *out) {
    layout *seen = &f->levels[f->depth].seen;
    for (int32_t i = 0; i < n->input_count; i++) {
        const input *in = &n->inputs[i];
        if (!look_at_input(f, in, elements, seen)) return cut(f, n);
        if (!(in->has_rows ? visit_rows(f, in, seen, &out[0], &out[i])
                           : visit_view(f, in->node, in->dtype, seen, &out[i])))
            return false;
    }
    return true;
}

static bool makes_checks(const node *n) {
    bool reads_whole = false;
    for (int32_t i = 0; i < n->input_count; i++) reads_whole |= n->inputs[i].has_rows;
    return n->is.kind == NODE_CHECK || (n->is.kind == NODE_MAP && reads_whole);
}

OWN_FRAME static bool takes_all(const fusion *f, const node *n, layout *elements) {
    cover_pass(f, elements);
    layout distinct = layout_without(elements, layout_repeats(elements));
    return layout_size(&distinct) * dtype_of(n->is.dtype)->size == n->bytes &&
           layout_is_dense(&distinct, 1);
}

// Any operation that gives one element from one of each input.
static bool visit_map(fusion *f, node *n, layout *elements, value *out) {
    value inputs[LW_MAX_ARITY] = {0};
    if (makes_checks(n) && !takes_all(f, n, elements)) return cut(f, n);
    if (!visit_inputs(f, n, elements, inputs)) return false;

    switch (n->is.kind) {
    case NODE_ZIP: *out = pass_zip(f->pass, n->is.dtype, n->input_count, inputs); break;
    case NODE_CHECK:
        *out = pass_check(f->pass, inputs[0], inputs[1], n->is.reason);
        f->checking_calls[*out] = n->is.call;
        break;
    case NODE_GATHER: *out = inputs[1]; break;
    default: *out = pass_call(f->pass, n->is.calls.function, n->is.dtype, n->input_count, inputs);
    }
    return true;
}

OWN_FRAME static bool visit_index(fusion *f, const node *n, const layout *elements, value *out) {
    operand counted;
    describe_operand(NULL, n->is.dtype, elements, &counted);
    *out = pass_index(f->pass, &counted);
    return true;
}

static bool is_worth_storing(fusion *f, node *n) {
    if (f->leaves_no_mark || n == f->root) return false;
    if (!n->fused_in && !f->explains) n->fused_in = f->serial;

    return n->fused_in && n->fused_in != f->serial && n->bytes <= n->source_bytes;
}

static bool visit_unstored(fusion *f, node *n, const layout *seen, value *out) {
    if (n->is.kind == NODE_SCALAR) {
        *out = pass_scalar(f->pass, n->is.dtype, n->scalar);
        return true;
    }

    layout *elements = &f->levels[f->depth].elements;
    if (!in_elements(seen, n, elements) || is_worth_storing(f, n)) return cut(f, n);

    switch (n->is.kind) {
    case NODE_INDEX: return visit_index(f, n, elements, out);
    case NODE_REDUCE: return visit_reduce(f, n, elements, out);
    case NODE_SCAN: return visit_scan(f, n, elements, out);
    default: return visit_map(f, n, elements, out);
    }
}

OWN_FRAME static value visit_stored(fusion *f, node *n, lw_dtype dtype, const layout *seen) {
    operand from;
    describe_operand(n->buffer, dtype, seen, &from);
    return note_source(f, n, pass_load(f->pass, &from));
}

static bool is_same_view(const fusion *f, const layout *a, const layout *b) {
    for (int32_t axis = 0; axis < f->pass->ndim; axis++)
        if (stride_along(a, axis) != stride_along(b, axis)) return false;
    return a->offset == b->offset;
}

bool visit_view(fusion *f, node *n, lw_dtype dtype, const layout *seen, value *out) {
    for (const visit *met = f->visits; met < f->visits + f->visit_count; met++) {
        if (met->node == n && met->dtype == dtype && is_same_view(f, &met->seen, seen)) {
            *out = met->result;
            return true;
        }
    }

    f->used_weight += is_pending_locked(n) ? 1 : n->weight;
    if (is_stored(f, n)) {
        *out = visit_stored(f, n, dtype, seen);
    } else {
        f->depth++;
        bool is_visited = visit_unstored(f, n, seen, out);
        f->depth--;
        if (!is_visited) return false;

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
