// Blocks of memory that is not the pool's: pinned, shared or borrowed.
#ifndef LANEWISE_CORE_POOL_OUTSIDE_BLOCK_H
#define LANEWISE_CORE_POOL_OUTSIDE_BLOCK_H

#include "core/pool/pool.h"

#include <lanewise/buffer.h>

typedef struct outside_block {
    block block;
    mapping host;

    // What its end gives back, in this order. Any may be NULL.
    lw_driver_memory *owned;
    lw_driver_memory *pinned;
    void *heap;
    lw_deleter *release;
    void *context;
} outside_block;

static inline bool is_outside(const block *memory) {
    return memory->history.mapping != NULL;
}

// A block with one reference and no memory yet.
outside_block *outside_block_create(uint64_t size);

// Makes it stand for the bytes at `offset` of `memory`. On a device with addresses, the block then
// begins at the aligned address before those, which is what kernels get.
void outside_block_attach(outside_block *made, const connection *device, lw_driver_memory *memory,
                          uint64_t offset);

// Waits for the work on it, and gives its memory back.
void outside_block_destroy(const connection *device, outside_block *dead);

#endif
