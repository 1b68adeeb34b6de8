// Runs pending nodes: fuses, evaluates the cuts, allocates, launches and stores.
#ifndef LANEWISE_ARRAY_EVALUATE_H
#define LANEWISE_ARRAY_EVALUATE_H

#include "array/node.h"

// Gives each node, none of them a scalar, its buffer. Reorders the list.
lw_status evaluate_nodes(int32_t count, node **nodes);

// What evaluate_nodes would launch, as text that the caller frees.
char *explain_nodes(int32_t count, node **nodes);

// Writes the items of `source`, which has the shape and dtype of `destination`, straight there.
// The destination's node has a buffer, on which `source` does not depend.
lw_status evaluate_into(node *source, const view *destination);

// Evaluates a node that the program has not asked for. A failure only leaves it pending.
bool evaluate_unasked(node *n);

// Before a write to `old`: running these is cheaper than keeping the old items for them.
void run_smaller_readers(node *old);

// A buffer for the items of a new array. Pending reduces keep their inputs alive, so this first
// runs those that have waited long, and all of them before it gives up.
lw_buffer *allocate_items(lw_device *device, int64_t bytes);

#endif
