// Searches through the graph: down for the weight of an expression, and up for its readers.
// The nodes that they give are retained.
#ifndef LANEWISE_ARRAY_SCHEDULE_TRAVERSAL_H
#define LANEWISE_ARRAY_SCHEDULE_TRAVERSAL_H

#include "array/schedule/node.h"

// Weighs a new operation again, and says whether one pass has room for it.
bool weigh(node *n);

// The weight of what a node needs now, with each shared part counted once.
int32_t exact_weight_locked(node *n);

// The heaviest input of `n` that is pending, or NULL.
node *heaviest_input(node *n);

// Whether a pending operation reads `n`, or a pass that has yet to be launched.
bool has_readers(node *n);

typedef struct node_list {
    node **at; // The caller frees it.
    size_t count, capacity;
} node_list;

// The nearest pending operations that depend on `n` and whose results are smaller, as far as there
// is memory to list them.
node_list smaller_readers(node *n);

// Whether `n` is pending, and has a reference besides the caller's.
bool is_awaited(node *n);

#endif
