#include "core/memory/wrap.h"

#include "core/base/error.h"
#include "core/memory/buffer.h"

#include <inttypes.h>

// Gives the buffer, if there is one, a deleter of its own.
static lw_buffer *with_deleter(lw_buffer *buffer, lw_deleter *release, void *context) {
    if (!buffer) return NULL;

    buffer->release = release;
    buffer->context = context;
    buffer->is_borrowed = true;
    return buffer;
}

lw_status check_span(uint64_t start, uint64_t offset, uint64_t size) {
    uint64_t end = 0;
    if (!__builtin_add_overflow(start, offset, &end) && !__builtin_add_overflow(end, size, &end) &&
        size <= INT64_MAX) {
        return LW_OK;
    }
    return FAIL(LW_ERROR_INDEX, "%" PRIu64 " bytes at offset %" PRIu64 " are beyond any memory",
                size, offset);
}

lw_buffer *wrap_nothing(shared_device *shared, lw_deleter *release, void *context) {
    return with_deleter(buffer_over(shared, NULL, 0, 0), release, context);
}

lw_buffer *wrap_known(lw_stream *stream, block *known, uint64_t start, uint64_t size,
                      bool stays_mapped, lw_deleter *release, void *context) {
    LW_AUTO(lw_buffer) *buffer = buffer_over(stream->shared, known, start, size);
    if (!buffer) return NULL;

    TRY_NULL(stays_mapped ? buffer_hold(buffer) : buffer_touch(buffer, stream->queue));
    buffer->stays_mapped = stays_mapped;
    return with_deleter(lw_buffer_retain(buffer), release, context);
}

lw_buffer *wrap_block(lw_stream *stream, outside_block *made, lw_deleter *release, void *context) {
    shared_device *shared = stream->shared;
    block *memory = &made->block;
    LW_AUTO(lw_buffer) *buffer =
        buffer_over(shared, memory, memory->first, memory->size - memory->first);
    if (!buffer) return NULL;

    bool overlaps = registry_add(&shared->registry, memory);
    if (overlaps) TRY_NULL(queues_synchronize(&shared->queues));
    if (!made->host.address) TRY_NULL(buffer_touch(buffer, stream->queue));

    made->release = release;
    made->context = context;
    return lw_buffer_retain(buffer);
}

lw_buffer *buffer_wrap(lw_device *device, lw_driver_memory *memory, uint64_t offset, uint64_t size,
                       lw_deleter *release, void *context) {
    shared_device *shared = device->stream->shared;
    if (size == 0) return wrap_nothing(shared, release, context);

    uint64_t start = 0;
    span wanted = device_span(&shared->connection, memory, offset, size);
    block *known = registry_find(&shared->registry, wanted, false, &start);
    if (known) return wrap_known(device->stream, known, start, size, false, release, context);

    outside_block *made = outside_block_create(size);
    if (!made) return NULL;

    outside_block_attach(made, &shared->connection, memory, offset);
    return wrap_block(device->stream, made, release, context);
}
