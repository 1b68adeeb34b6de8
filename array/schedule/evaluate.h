// Runs pending nodes: fuses, evaluates the cuts, allocates, launches and stores.
#ifndef LANEWISE_ARRAY_SCHEDULE_EVALUATE_H
#define LANEWISE_ARRAY_SCHEDULE_EVALUATE_H

#include "array/schedule/fuse.h"

// Gives each node, none of them a scalar, its buffer.
lw_status evaluate_nodes(int32_t count, node *const *nodes);

// The same, but it neither stores nor marks the nodes that it fuses.
lw_status evaluate_first_pass(int32_t count, node *const *nodes);

// What evaluate_nodes would launch, as text that the caller frees.
char *explain_nodes(int32_t count, node *const *nodes);

// Writes the elements of each source straight to its destination, which has its shape and dtype.
// The destinations' nodes have buffers, on which no source depends.
lw_status evaluate_targets(int32_t count, target *targets);

// Before a write to `old`: running these is cheaper than keeping the old elements for them.
void run_smaller_readers(node *old);

// A buffer for the elements of a new array. Small results keep their inputs alive while they are
// pending, so this first runs those that have waited long, and all of them before it gives up.
lw_buffer *allocate_elements(lw_device *device, int64_t bytes);

#endif
