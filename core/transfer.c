// Writing, reading, copying and filling buffers.
#include "core/buffer_block.h"
#include "core/error.h"
#include "core/fork.h"

#include <inttypes.h>

// `what` is how a message calls the buffer.
static lw_status check_range(const char *what, const lw_buffer *buffer, uint64_t offset,
                             uint64_t size, const lw_stream *stream) {
    TRY(check_not_forked());
    TRY(connection_check_owner(stream->queue->device, what, &buffer->shared->connection));

    if (offset > buffer->size || size > buffer->size - offset) {
        return FAIL(LW_ERROR_INDEX,
                    "%" PRIu64 " bytes at offset %" PRIu64 " are outside %s, which has %" PRIu64,
                    size, offset, what, buffer->size);
    }
    return LW_OK;
}

static memory_use reading(const lw_buffer *buffer) {
    return (memory_use){.history = &buffer->block->history};
}

static memory_use writing(const lw_buffer *buffer) {
    return (memory_use){.history = &buffer->block->history, .is_write = true};
}

lw_status lw_buffer_write(lw_buffer *buffer, uint64_t offset, const void *source, uint64_t size,
                          lw_stream *stream) {
    ENTER();
    if (!buffer || !stream) return fail_earlier();
    TRY(check_range("the buffer", buffer, offset, size, stream));
    if (size == 0) return LW_OK;
    if (!source) return FAIL(LW_ERROR_ARGUMENT, "the source is NULL");

    queue *target = stream->queue;
    memory_use use = writing(buffer);
    TRY(uses_begin(target, 1, &use));

    lw_driver_error error = {0};
    lw_status status = target->device->driver->memory_write(
        target->handle, buffer->block->memory, buffer->start + offset, source, size, &error);

    uses_end(target, 1, &use);
    return connection_result(target->device, status, &error);
}

lw_status lw_buffer_read(lw_buffer *buffer, uint64_t offset, void *destination, uint64_t size,
                         lw_stream *stream) {
    ENTER();
    if (!buffer || !stream) return fail_earlier();
    TRY(check_range("the buffer", buffer, offset, size, stream));
    if (size == 0) return LW_OK;
    if (!destination) return FAIL(LW_ERROR_ARGUMENT, "the destination is NULL");

    queue *target = stream->queue;
    TRY(history_follow_writes(&buffer->block->history, target));
    uint64_t ticket_before = target->submitted;

    lw_driver_error error = {0};
    lw_status status = target->device->driver->memory_read(
        target->handle, buffer->block->memory, buffer->start + offset, destination, size, &error);
    TRY(connection_result(target->device, status, &error));

    // The read has ended, and so has all that came before it.
    ticket_advance(&target->finished, ticket_before);
    return LW_OK;
}

static lw_status check_apart(uint64_t destination_offset, uint64_t source_offset, uint64_t size) {
    if (destination_offset + size <= source_offset) return LW_OK;
    if (source_offset + size <= destination_offset) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "the %" PRIu64 " bytes at offsets %" PRIu64 " and %" PRIu64
                " of one buffer overlap",
                size, destination_offset, source_offset);
}

lw_status lw_buffer_copy(lw_buffer *destination, uint64_t destination_offset, lw_buffer *source,
                         uint64_t source_offset, uint64_t size, lw_stream *stream) {
    ENTER();
    if (!destination || !source || !stream) return fail_earlier();
    TRY(check_range("the destination", destination, destination_offset, size, stream));
    TRY(check_range("the source", source, source_offset, size, stream));
    if (size == 0) return LW_OK;
    if (destination == source) TRY(check_apart(destination_offset, source_offset, size));

    queue *target = stream->queue;
    memory_use uses[] = {writing(destination), reading(source)};
    TRY(uses_begin(target, 2, uses));

    lw_driver_error error = {0};
    lw_status status = target->device->driver->memory_copy(
        target->handle, destination->block->memory, destination->start + destination_offset,
        source->block->memory, source->start + source_offset, size, &error);

    uses_end(target, 2, uses);
    return connection_result(target->device, status, &error);
}

static lw_status check_pattern(const void *pattern, uint64_t pattern_size, uint64_t offset,
                               uint64_t size) {
    if (!pattern) return FAIL(LW_ERROR_ARGUMENT, "the pattern is NULL");
    if (pattern_size != 1 && pattern_size != 2 && pattern_size != 4 && pattern_size != 8) {
        return FAIL(LW_ERROR_ARGUMENT, "the pattern has %" PRIu64 " bytes, not 1, 2, 4 or 8",
                    pattern_size);
    }
    if (offset % pattern_size != 0 || size % pattern_size != 0) {
        return FAIL(LW_ERROR_ARGUMENT,
                    "the pattern's %" PRIu64 " bytes must divide the offset %" PRIu64
                    " and the size %" PRIu64,
                    pattern_size, offset, size);
    }
    return LW_OK;
}

lw_status lw_buffer_fill(lw_buffer *buffer, uint64_t offset, const void *pattern,
                         uint64_t pattern_size, uint64_t size, lw_stream *stream) {
    ENTER();
    if (!buffer || !stream) return fail_earlier();
    TRY(check_range("the buffer", buffer, offset, size, stream));
    TRY(check_pattern(pattern, pattern_size, offset, size));
    if (size == 0) return LW_OK;

    queue *target = stream->queue;
    memory_use use = writing(buffer);
    TRY(uses_begin(target, 1, &use));

    lw_driver_error error = {0};
    lw_status status = target->device->driver->memory_fill(target->handle, buffer->block->memory,
                                                           buffer->start + offset, pattern,
                                                           pattern_size, size, &error);

    uses_end(target, 1, &use);
    return connection_result(target->device, status, &error);
}
