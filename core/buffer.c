#include "core/buffer.h"

#include "core/buffer_block.h"
#include "core/error.h"
#include "core/fork.h"

#include <inttypes.h>
#include <stdlib.h>

lw_buffer *lw_buffer_retain(lw_buffer *buffer) {
    if (buffer) reference_add(&buffer->references);
    return buffer;
}

void lw_buffer_release(lw_buffer *buffer) {
    if (!buffer || was_forked() || !reference_drop(&buffer->references)) return;

    shared_device *shared = buffer->shared;
    connection_count(&shared->connection, COUNTER_LIVE_BYTES, -(int64_t)buffer->size);
    pool_release(&shared->pool, buffer->block);
    free(buffer);
    shared_device_release(shared);
}

lw_buffer *buffer_in_block(shared_device *shared, block *memory, uint64_t size) {
    // Not calloc, which in glibc bypasses the thread's cache.
    lw_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer) {
        pool_release(&shared->pool, memory);
        fail_host_memory(sizeof *buffer);
        return NULL;
    }

    *buffer = (lw_buffer){
        .references = 1,
        .shared = shared_device_retain(shared),
        .block = memory,
        .start = memory ? shared->connection.switches.allocation_offset : 0,
        .size = size,
    };
    connection_count(&shared->connection, COUNTER_LIVE_BYTES, (int64_t)size);
    return buffer;
}

static lw_buffer *buffer_create(const lw_stream *stream, uint64_t size) {
    shared_device *shared = stream->shared;
    connection *device = &shared->connection;
    if (size > device->capabilities.max_buffer_bytes) {
        return FAIL_NULL(LW_ERROR_MEMORY,
                         "%" PRIu64 " bytes do not fit in the memory of %s, whose largest buffer "
                         "has %" PRIu64,
                         size, device->name, device->capabilities.max_buffer_bytes);
    }

    block *memory = NULL;
    uint64_t block_size = device->switches.allocation_offset + size;
    if (size > 0) TRY_NULL(pool_take(&shared->pool, block_size, stream->queue, &memory));

    connection_count(device, COUNTER_ALLOCATED_BYTES, (int64_t)size);
    return buffer_in_block(shared, memory, size);
}

lw_buffer *lw_buffer_create(lw_device *device, uint64_t size) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(check_not_forked());

    return buffer_create(device->stream, size);
}

uint64_t lw_buffer_size(const lw_buffer *buffer) {
    if (buffer) return buffer->size;

    ENTER();
    fail_earlier();
    return 0;
}

uint64_t buffer_start(const lw_buffer *buffer) {
    return buffer->start;
}
