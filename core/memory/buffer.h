// What the layers above the core may know of a buffer.
#ifndef LANEWISE_CORE_MEMORY_BUFFER_H
#define LANEWISE_CORE_MEMORY_BUFFER_H

#include <lanewise/buffer.h>
#include <lanewise/driver.h>

#include <stdbool.h>

// How far the buffer's first byte lies beyond the pointer that `launch` gives a kernel, which is
// aligned to 128 bytes. A multiple of 8 for the pool's memory, and any number for other memory.
uint64_t buffer_start(const lw_buffer *buffer);

// The buffer_start of what lw_buffer_create gives.
uint64_t pool_buffer_start(const lw_device *device);

// A buffer over `size` bytes at `offset` of memory that is not the pool's. `release`, unless NULL,
// runs once, with no lock held, after the work on the buffer has ended; not if this call fails.
lw_buffer *buffer_wrap(lw_device *device, lw_driver_memory *memory, uint64_t offset, uint64_t size,
                       lw_deleter *release, void *context);

// Another handle to a range that lies within `buffer`. Its last release calls `release` without
// waiting for any work; a failure of this call does not.
lw_buffer *buffer_alias(const lw_buffer *buffer, uint64_t offset, uint64_t size,
                        lw_deleter *release, void *context);

// Whether the two have a byte in common, however each came by its memory.
bool buffers_overlap(const lw_buffer *a, const lw_buffer *b);

// The same. If they have, `lead` is how far `a` starts after `b`.
bool buffers_meet(const lw_buffer *a, const lw_buffer *b, int64_t *lead);

// Whether the host may be writing the memory, through this buffer or another.
bool buffer_is_mapped(const lw_buffer *buffer);

// Fails unless the host can address `buffer`.
lw_status buffer_check_mappable(const lw_buffer *buffer);

// Fails unless kernels of `device` can use `buffer`.
lw_status buffer_check_usable(const lw_buffer *buffer, const lw_device *device);

#endif
