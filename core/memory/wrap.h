// Making buffers over memory that is not the pool's. None of these calls `release` if it fails.
// Work on borrowed device memory follows what is on `stream` now.
#ifndef LANEWISE_CORE_MEMORY_WRAP_H
#define LANEWISE_CORE_MEMORY_WRAP_H

#include "core/memory/buffer_block.h"
#include "core/pool/outside_block.h"

// Fails if `size` bytes at `offset` from the address `start` run past the end of all addresses.
lw_status check_span(uint64_t start, uint64_t offset, uint64_t size);

// A buffer of no bytes.
lw_buffer *wrap_nothing(shared_device *shared, lw_deleter *release, void *context);

// A buffer in a block that another has brought. Takes over the reference to it, also on failure.
// `release` runs when this buffer ends, since what it releases may itself hold the block.
lw_buffer *wrap_known(lw_stream *stream, block *known, uint64_t start, uint64_t size,
                      bool stays_mapped, lw_deleter *release, void *context);

// A buffer over all of a new block, which it takes over, also on failure. `release` runs when the
// block ends, so later wraps of the same memory keep it alive.
lw_buffer *wrap_block(lw_stream *stream, outside_block *made, lw_deleter *release, void *context);

#endif
