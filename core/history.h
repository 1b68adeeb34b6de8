// What the queues have done to a piece of memory, and the order that this asks of later work.
//
// A read follows the last write. A write follows that and each queue's last read. While a program
// keeps to one stream nothing needs following, and no event is made.
#ifndef LANEWISE_CORE_HISTORY_H
#define LANEWISE_CORE_HISTORY_H

#include "core/mapping.h"

// Zeroed, it is that of memory which has never been used.
typedef struct history {
    mark_list writes; // At most one of them has a ticket.
    mark_list reads;
    mapping *mapping; // NULL for the pool's memory.
} history;

// One piece of memory in one operation.
typedef struct memory_use {
    history *history;
    bool is_write;
    bool is_copy;
    mark *mark; // Set by uses_begin, so that uses_end always records the use.
} memory_use;

// Called before an operation is given to the driver: orders `target` after what it must follow.
lw_status uses_begin(queue *target, size_t count, memory_use *uses);

// Called once the driver has had it, also if it failed, as part of it may have been queued.
// Waits if the host has mapped any of the memory, and only then can fail.
lw_status uses_end(queue *target, size_t count, const memory_use *uses);

// Orders `target` for a read that ends before its call returns, and so leaves no history.
lw_status history_follow_writes(const history *past, queue *target);

// Whether a write on `target` would have to wait for no other queue.
bool history_is_before(const history *past, const queue *target);

// Whether all of the work is known to have ended.
bool history_is_finished(const history *past);

// Waits until it has.
lw_status history_synchronize(const history *past);

// The same for a release, which has nobody to tell of a failure.
void history_drain(const history *past);

void history_free(history *past);

#endif
