// A device's memory, kept for reuse.
//
// A block keeps its history while it is cached, so the first write of its next owner is ordered
// after the last uses of the one before, and a release never has to wait.
#ifndef LANEWISE_CORE_POOL_H
#define LANEWISE_CORE_POOL_H

#include "core/history.h"
#include "core/references.h"
#include "core/size_class.h"

#include <pthread.h>
#include <sys/queue.h>

typedef struct block {
    references references;
    lw_driver_memory *memory;
    uint64_t size;
    history history;

    TAILQ_ENTRY(block) in_class;
    TAILQ_ENTRY(block) in_cache;
} block;

typedef TAILQ_HEAD(block_list, block) block_list;

typedef struct pool {
    connection *device;
    queue_list *queues;

    pthread_mutex_t lock;
    uint64_t held_bytes; // All blocks, in use or cached.
    uint64_t cached_bytes;
    uint64_t peak_used_bytes;
    block_list cache;                     // The oldest first.
    block_list classes[SIZE_CLASS_COUNT]; // The newest first.
} pool;

// Fills `out`, which is zeroed.
void pool_init(connection *device, queue_list *queues, pool *out);

// Every block has been released, and the device is idle.
void pool_destroy(pool *blocks);

// A block of at least `size` bytes, which is not zero, for use on `target` first. Waits for the
// device only when it must give cached blocks back to the driver.
lw_status pool_take(pool *blocks, uint64_t size, const queue *target, block **out);

// Drops a reference to a block. Ignores NULL.
void pool_release(pool *blocks, block *released);

#endif
