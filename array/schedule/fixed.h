// Buffers that stay where they are: shared ones, and those that other code may write.
//
// A write to any other buffer can leave it to its pending readers and go to a new one. Here it is
// the readers that move, to a copy.
#ifndef LANEWISE_ARRAY_SCHEDULE_FIXED_H
#define LANEWISE_ARRAY_SCHEDULE_FIXED_H

#include "array/schedule/node.h"

static inline bool is_fixed_locked(const node *n) {
    return n->outside.is_shared || n->outside.holds > 0;
}

// Whether other code may look at the node's memory without asking, and so without being told of a
// bad index.
bool is_foreign(node *n);

// Whether other code may change what a node is computed from.
bool may_change_outside_locked(const node *stored);

static inline bool may_change_locked(const node *n) {
    return is_pending_locked(n) ? n->reads_foreign
                                : n->outside.was_fixed && may_change_outside_locked(n);
}

// The first fixes a node for all of its life. The second also makes it foreign, until foreign_drop.
void fix_shared(node *n);
void fix_foreign(node *n);

// fix_foreign for a node that may have readers: this makes way for the writes of others.
lw_status foreign_hold(node *n);
void foreign_drop(node *n);

lw_status set_frozen(node *n, bool is_frozen);

// Runs the readers of a stored node that are cheaper to keep than its elements are.
lw_status run_small_readers(node *n, bool is_covered);

// Leaves no pending reader of the memory of a stored node, through whichever node it reads.
lw_status make_way(node *written);

// A node that has ever been fixed is watched while it may have readers.
void unwatch_locked(node *n);

#endif
