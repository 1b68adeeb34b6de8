// A buffer as the core sees it: a range of one of the pool's blocks.
#ifndef LANEWISE_CORE_BUFFER_BLOCK_H
#define LANEWISE_CORE_BUFFER_BLOCK_H

#include "core/shared_device.h"

#include <lanewise/buffer.h>

struct lw_buffer {
    references references;
    shared_device *shared;
    block *block; // NULL if `size` is zero.
    uint64_t start;
    uint64_t size;
};

// A buffer of `size` bytes in `memory`, whose reference it takes over even if it fails.
lw_buffer *buffer_in_block(shared_device *shared, block *memory, uint64_t size);

#endif
