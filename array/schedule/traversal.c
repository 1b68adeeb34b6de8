#include "array/schedule/traversal.h"

#include "core/types/dtype.h"

#include <stdlib.h>

// Whether the reader meets the input's elements just as it meets its own.
static bool is_direct(const input *in) {
    int64_t element_size = dtype_of(in->dtype)->size;
    layout seen;
    layout_of_input(in, &seen);

    bool is_fold = in->reader->is.kind == NODE_REDUCE || in->reader->is.kind == NODE_SCAN;
    return !is_fold && !in->has_rows && in->dtype == in->node->is.dtype &&
           layout_is_contiguous(&seen, element_size) &&
           layout_size(&seen) * element_size == in->node->bytes;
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
    bool is_read = !LIST_EMPTY(&n->readers) || is_pinned_locked(n);
    graph_unlock();
    return is_read;
}

static void list_locked(node_list *list, node *n) {
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 1;
        node **grown = realloc(list->at, capacity * sizeof *grown);
        if (!grown) return;

        list->at = grown;
        list->capacity = capacity;
    }
    list->at[list->count++] = node_retain_locked(n);
}

static void list_readers_below(node *n, int64_t bytes, uint64_t search, node_list *found) {
    if (n->met_in == search || !fits_a_pass_locked(n)) return;
    n->met_in = search;

    if (n->bytes < bytes) {
        list_locked(found, n);
        return;
    }
    for (input *each = LIST_FIRST(&n->readers); each; each = LIST_NEXT(each, link))
        list_readers_below(each->reader, bytes, search, found);
}

node_list smaller_readers(node *n) {
    node_list found = {0};
    graph_lock();
    list_readers_below(n, n->bytes, next_serial(), &found);
    graph_unlock();
    return found;
}

bool is_awaited(node *n) {
    graph_lock();
    bool is_wanted = is_pending_locked(n) && n->references > 1;
    graph_unlock();
    return is_wanted;
}
