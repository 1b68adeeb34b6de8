// The host's memory: large blocks on huge pages, and copies and fills on all threads.
#ifndef LANEWISE_BACKENDS_HOST_MEMORY_H
#define LANEWISE_BACKENDS_HOST_MEMORY_H

#include "backends/host/workers.h"

uint64_t physical_memory_bytes(void);

// What the system could give without swapping.
uint64_t available_memory_bytes(void);

// Aligned to 128 bytes. NULL when the system has no room.
void *block_allocate(uint64_t size);
void block_free(void *block);

lw_status copy_bytes(workers *pool, void *destination, const void *source, uint64_t size,
                     lw_driver_error *error);

// `pattern_size` is 1, 2, 4 or 8, and divides `size`.
lw_status fill_bytes(workers *pool, void *destination, const void *pattern, uint64_t pattern_size,
                     uint64_t size, lw_driver_error *error);

#endif
