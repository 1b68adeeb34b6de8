// A buffer as the core sees it: a range of a block.
#ifndef LANEWISE_CORE_MEMORY_BUFFER_BLOCK_H
#define LANEWISE_CORE_MEMORY_BUFFER_BLOCK_H

#include "core/device/shared_device.h"

#include <lanewise/buffer.h>

struct lw_buffer {
    references references;
    shared_device *shared;
    block *block; // NULL if `size` is zero.
    uint64_t start;
    uint64_t size;

    lw_deleter *release;
    void *context;
    atomic_int maps;   // Calls of lw_buffer_map that have not been undone.
    bool stays_mapped; // It has one more hold on the block's mapping.
    bool is_borrowed;  // `release` must wait for the work on the block.
    bool is_exposed;   // It counts among the block's exposures.
    bool is_counted;   // Among the device's "live_bytes".
};

// A buffer of `size` bytes at `start` of `memory`, whose reference it takes over even if it fails.
lw_buffer *buffer_over(shared_device *shared, block *memory, uint64_t start, uint64_t size);

// The same for a block from the pool, counted as live.
lw_buffer *buffer_in_block(shared_device *shared, block *memory, uint64_t size);

// Counts a buffer as live until its end. Passes NULL on.
lw_buffer *buffer_counted(lw_buffer *buffer);

// Waits for the work on a buffer that the host can address, and adds a hold to its mapping.
lw_status buffer_hold(const lw_buffer *buffer);

// Records a write that the driver has not been given by the core.
lw_status buffer_touch(const lw_buffer *buffer, queue *target);

// Fails for a size that the device cannot have in one piece.
lw_status check_buffer_size(const connection *device, uint64_t size);

// The block's mapping, or NULL.
static inline mapping *mapping_of(const lw_buffer *buffer) {
    return buffer->block ? buffer->block->history.mapping : NULL;
}

#endif
