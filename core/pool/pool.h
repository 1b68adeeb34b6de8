// A device's memory, kept for reuse.
//
// A block keeps its history while it is cached, so the first write of its next owner is ordered
// after the last uses of the one before, and a release never has to wait.
#ifndef LANEWISE_CORE_POOL_POOL_H
#define LANEWISE_CORE_POOL_POOL_H

#include "core/base/lock.h"
#include "core/base/references.h"
#include "core/pool/size_class.h"
#include "core/pool/span_tree.h"
#include "core/stream/history.h"

#include <lanewise/pool.h>

#include <sys/queue.h>

enum { BLOCK_ALIGNMENT = 128 };

typedef struct block {
    references references;
    lw_driver_memory *memory;
    uint64_t size;
    uint64_t first; // Borrowed memory may start this far into its block.
    history history;
    lw_allocator source; // Zeroed for the driver.

    bool is_listed;
    span_node on_device, on_host; // In the registry, while it is listed.
    TAILQ_ENTRY(block) in_class;
    TAILQ_ENTRY(block) in_cache;
} block;

typedef TAILQ_HEAD(block_list, block) block_list;

typedef struct pool {
    connection *device;
    queue_list *queues;

    mutex lock;
    lw_allocator source;
    _Atomic uint64_t limit_bytes; // May be read without the lock.
    uint64_t held_bytes;          // All blocks, in use or cached.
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

// Takes back a block whose last reference has been dropped.
void pool_put(pool *blocks, block *unused);

// Drops a reference to a block that is in no registry. Ignores NULL.
void pool_release(pool *blocks, block *released);

// Gives all cached blocks back, after the work on them.
lw_status pool_trim(pool *blocks);

// For later allocations. `limit_bytes` is within the device's memory.
void pool_set_limit(pool *blocks, uint64_t limit_bytes);
void pool_set_source(pool *blocks, const lw_allocator *source);

typedef struct pool_statistics {
    uint64_t held_bytes, cached_bytes, peak_used_bytes, limit_bytes;
} pool_statistics;

pool_statistics pool_measure(pool *blocks);

#endif
