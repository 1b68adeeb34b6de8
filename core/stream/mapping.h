// The host's side of memory that is not the pool's, and what it asks of each use on a queue.
//
// Where the device cannot work in the host's memory, it has a mirror. The mirror goes stale when
// the host maps the memory, and is brought up to date by the next use.
#ifndef LANEWISE_CORE_STREAM_MAPPING_H
#define LANEWISE_CORE_STREAM_MAPPING_H

#include "core/stream/queue.h"

typedef struct mapping {
    char *address; // Of the block's first byte. NULL if the host cannot address it.
    uint64_t size;
    bool is_pinned;

    lw_driver_memory *mirror;
    atomic_bool is_stale; // The host has the contents, and no work uses the mirror.

    atomic_long holds; // While there are any, each use has ended when its call returns.
    _Atomic(queue_event *) last_copy;
} mapping;

// Whether transfers go to the host's address, and not to the driver's memory.
static inline bool mapping_is_on_host(const mapping *host) {
    return host && (host->is_pinned || host->is_stale);
}

// Fails for pinned memory, which only copies can use.
lw_status mapping_check_kernel(const mapping *host);

// Around a use that the driver is given.
lw_status mapping_begin_use(mapping *host, queue *target, bool is_copy);
lw_status mapping_end_use(mapping *host, queue *target, bool is_write);

// Waits for the last copy of pinned memory, and not for what its queue has been given since.
lw_status mapping_await_copy(mapping *host);

// Adds a hold, and gives the host the contents. No work uses the memory.
lw_status mapping_hold(mapping *host, queue *helper);

#endif
