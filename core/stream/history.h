// What the queues have done to a piece of memory, and the order that this asks of later work.
//
// A read follows the last write. A write follows that and each queue's last read. While a program
// keeps to one stream nothing needs following, and no event is made.
//
// Memory that is exposed to another library is also used on streams that the core does not know.
// Each use of it then follows the whole context, and the whole context follows the use. Work that
// the library has queued outlasts the exposure, so the first use afterwards follows the context
// too.
#ifndef LANEWISE_CORE_STREAM_HISTORY_H
#define LANEWISE_CORE_STREAM_HISTORY_H

#include "core/stream/mapping.h"

// Zeroed, it is that of memory which has never been used.
typedef struct history {
    mark_list writes; // At most one of them has a ticket.
    mark_list reads;
    mapping *mapping; // NULL for the pool's memory.

    atomic_int exposures;
    _Atomic(const connection *) unseen_work_on; // The device, if other code may have queued some.

    atomic_size_t place_hint; // Where a batch has last listed it among its uses.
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
// Can fail only if any of the memory is exposed, or if the host has mapped it, and then waits.
lw_status uses_end(queue *target, size_t count, const memory_use *uses);

// Orders `target` for a read that ends before its call returns, and so leaves no history.
lw_status history_follow_writes(history *past, queue *target);

// Whether a write on `target` would have to wait for no other queue.
bool history_is_before(const history *past, const queue *target);

// Whether all of the work is known to have ended.
bool history_is_finished(const history *past);

// Waits until it has.
lw_status history_synchronize(const history *past);

// The same for a release, which has nobody to tell of a failure: for the core's own work, and for
// that of other libraries.
void history_drain(const history *past);
void history_drain_unseen(const history *past);

void history_free(history *past);

#endif
