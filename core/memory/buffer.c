#include "core/memory/buffer.h"

#include "core/base/error.h"
#include "core/memory/buffer_block.h"
#include "core/pool/outside_block.h"
#include "core/stream/await.h"

#include <inttypes.h>
#include <stdlib.h>

lw_buffer *lw_buffer_retain(lw_buffer *buffer) {
    if (buffer) reference_add(&buffer->references);
    return buffer;
}

static void block_release(shared_device *shared, block *memory) {
    if (!memory || !reference_drop(&memory->references)) return;

    if (memory->is_listed) {
        // Code that has had its native handle may have work on it still.
        if (can_follow_context(&shared->connection))
            memory->history.unseen_work_on = &shared->connection;
        registry_remove(&shared->registry, memory);
    }
    if (is_outside(memory)) {
        outside_block_destroy(&shared->connection, (outside_block *)memory);
    } else {
        pool_put(&shared->pool, memory);
    }
}

void lw_buffer_release(lw_buffer *buffer) {
    if (!buffer || driver_is_lost(buffer->shared->connection.driver) ||
        !reference_drop(&buffer->references))
        return;

    shared_device *shared = buffer->shared;
    if (buffer->is_counted) {
        connection_count(&shared->connection, COUNTER_LIVE_BYTES, -(int64_t)buffer->size);
    }
    if (mapping_of(buffer)) mapping_of(buffer)->holds -= buffer->maps + buffer->stays_mapped;
    if (buffer->is_exposed) buffer->block->history.exposures--;
    if (buffer->is_borrowed && buffer->block) history_drain(&buffer->block->history);

    block_release(shared, buffer->block);
    if (buffer->release) buffer->release(buffer->context);
    free(buffer);
    shared_device_release(shared);
}

lw_buffer *buffer_over(shared_device *shared, block *memory, uint64_t start, uint64_t size) {
    lw_buffer *buffer = allocate_uncleared(sizeof *buffer);
    if (!buffer) {
        block_release(shared, memory);
        return NULL;
    }

    *buffer = (lw_buffer){
        .references = 1,
        .shared = shared_device_retain(shared),
        .block = memory,
        .start = memory ? start : 0,
        .size = size,
    };
    return buffer;
}

lw_buffer *buffer_counted(lw_buffer *buffer) {
    if (!buffer) return NULL;

    buffer->is_counted = true;
    connection_count(&buffer->shared->connection, COUNTER_LIVE_BYTES, (int64_t)buffer->size);
    return buffer;
}

lw_buffer *buffer_in_block(shared_device *shared, block *memory, uint64_t size) {
    uint64_t start = shared->connection.switches.allocation_offset;
    return buffer_counted(buffer_over(shared, memory, start, size));
}

lw_status check_buffer_size(const connection *device, uint64_t size) {
    if (size <= device->capabilities.max_buffer_bytes) return LW_OK;

    return FAIL(LW_ERROR_MEMORY,
                "%" PRIu64
                " bytes do not fit in the memory of %s, whose largest buffer has %" PRIu64,
                size, device->name, device->capabilities.max_buffer_bytes);
}

static lw_buffer *buffer_create(const lw_stream *stream, uint64_t size) {
    shared_device *shared = stream->shared;
    connection *device = &shared->connection;
    TRY_NULL(check_buffer_size(device, size));

    block *memory = NULL;
    uint64_t block_size = device->switches.allocation_offset + size;
    if (size > 0) TRY_NULL(pool_take(&shared->pool, block_size, stream->queue, &memory));

    connection_count(device, COUNTER_ALLOCATED_BYTES, (int64_t)size);
    return buffer_in_block(shared, memory, size);
}

lw_buffer *lw_buffer_create(lw_device *device, uint64_t size) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(connection_check(connection_of(device)));

    return buffer_create(device->stream, size);
}

uint64_t lw_buffer_size(const lw_buffer *buffer) {
    if (buffer) return buffer->size;

    ENTER();
    fail_earlier();
    return 0;
}

uint64_t pool_buffer_start(const lw_device *device) {
    return connection_of(device)->switches.allocation_offset;
}

uint64_t buffer_start(const lw_buffer *buffer) {
    return buffer->start;
}

lw_buffer *buffer_alias(const lw_buffer *buffer, uint64_t offset, uint64_t size,
                        lw_deleter *release, void *context) {
    block *memory = size > 0 ? buffer->block : NULL;
    if (memory) reference_add(&memory->references);

    lw_buffer *alias = buffer_over(buffer->shared, memory, buffer->start + offset, size);
    if (!alias) return NULL;

    alias->release = release;
    alias->context = context;
    return alias;
}

bool buffers_meet(const lw_buffer *a, const lw_buffer *b, int64_t *lead) {
    if (!a->block || !b->block) return false;

    span first = host_span(a->block, a->start, a->size);
    span second = host_span(b->block, b->start, b->size);
    if (!spans_overlap(first, second) && a->shared == b->shared) {
        first = device_span(&a->shared->connection, a->block->memory, a->start, a->size);
        second = device_span(&b->shared->connection, b->block->memory, b->start, b->size);
    }

    *lead = (int64_t)(first.first - second.first);
    return spans_overlap(first, second);
}

bool buffers_overlap(const lw_buffer *a, const lw_buffer *b) {
    return buffers_meet(a, b, &(int64_t){0});
}

bool buffer_is_mapped(const lw_buffer *buffer) {
    return mapping_of(buffer) && mapping_of(buffer)->holds > 0;
}

lw_status buffer_check_usable(const lw_buffer *buffer, const lw_device *device) {
    TRY(connection_check_owner(connection_of(device), "the buffer", &buffer->shared->connection));
    return mapping_of(buffer) ? mapping_check_kernel(mapping_of(buffer)) : LW_OK;
}

lw_status buffer_hold(const lw_buffer *buffer) {
    TRY(history_await(&buffer->shared->queues, &buffer->block->history));
    TRY(history_synchronize(&buffer->block->history));
    return mapping_hold(mapping_of(buffer), buffer->shared->own_stream.queue);
}

lw_status buffer_touch(const lw_buffer *buffer, queue *target) {
    if (!buffer->block) return LW_OK;

    memory_use use = {&buffer->block->history, .is_write = true, .is_copy = true};
    TRY(uses_begin(target, 1, &use));
    return uses_end(target, 1, &use);
}
