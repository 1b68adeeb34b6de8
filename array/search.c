#include "array/search.h"

#include "core/dtype.h"

// Whether the reader meets the input's items just as it meets its own.
static bool is_direct(const input *in) {
    int64_t item_size = dtype_of(in->dtype)->size;
    layout seen;
    layout_of_input(in, &seen);

    bool is_fold = in->reader->is.kind == NODE_REDUCE || in->reader->is.kind == NODE_SCAN;
    return !is_fold && !in->has_rows && in->dtype == in->node->is.dtype &&
           layout_is_contiguous(&seen, item_size) &&
           layout_size(&seen) * item_size == in->node->bytes;
}

// What direct inputs share is fused once. Through any other view, it may be fused anew.
static int32_t shared_weight(node *n, uint64_t search) {
    if (n->met_in == search) return 0;
    n->met_in = search;
    if (!is_pending_locked(n)) return n->weight;

    int32_t weight = 1;
    for (const input *each = n->inputs; each < n->inputs + n->input_count; each++)
        weight += is_direct(each) ? shared_weight(each->node, search) : each->node->weight;
    return weight;
}

int32_t exact_weight_locked(node *n) {
    return shared_weight(n, next_serial());
}

bool weigh(node *n) {
    graph_lock();
    int32_t weight = 1;
    for (int32_t i = 0; i < n->input_count; i++) weight += n->inputs[i].node->weight;
    if (weight > MAX_PASS_WEIGHT) weight = exact_weight_locked(n);

    n->weight = weight;
    graph_unlock();
    return weight <= MAX_PASS_WEIGHT;
}

node *heaviest_input(node *n) {
    node *heaviest = NULL;

    graph_lock();
    for (int32_t i = 0; i < n->input_count; i++) {
        node *each = n->inputs[i].node;
        if (is_pending_locked(each) && (!heaviest || each->weight > heaviest->weight))
            heaviest = each;
    }
    if (heaviest) node_retain_locked(heaviest);
    graph_unlock();
    return heaviest;
}

bool has_readers(node *n) {
    graph_lock();
    bool is_read = !LIST_EMPTY(&n->readers) || n->pins > 0;
    graph_unlock();
    return is_read;
}

static node *reader_below(node *n, int64_t bytes, uint64_t search) {
    if (n->met_in == search || !fits_a_pass_locked(n)) return NULL;
    n->met_in = search;
    if (n->bytes < bytes) return node_retain_locked(n);

    node *found = NULL;
    for (input *each = LIST_FIRST(&n->readers); each && !found; each = LIST_NEXT(each, link))
        found = reader_below(each->reader, bytes, search);
    return found;
}

node *smaller_reader(node *n) {
    graph_lock();
    node *found = reader_below(n, n->bytes, next_serial());
    graph_unlock();
    return found;
}
