// Writing, reading, copying and filling buffers. The pool's memory on one device goes straight to
// the driver, and all else by way of box.h.
#include "core/memory/transfer.h"

#include "core/base/error.h"
#include "core/memory/box.h"
#include "core/memory/buffer.h"
#include "core/stream/await.h"
#include "core/stream/span.h"

#include <inttypes.h>
#include <string.h>

lw_status check_stream(const char *what, const lw_buffer *buffer, const lw_stream *stream) {
    TRY(connection_check(&stream->shared->connection));
    return connection_check_owner(stream->queue->device, what, &buffer->shared->connection);
}

lw_status check_copy_stream(const lw_buffer *destination, const lw_buffer *source,
                            const lw_stream *stream) {
    return check_stream("the destination", source->shared == stream->shared ? source : destination,
                        stream);
}

lw_status check_range(const char *what, const lw_buffer *buffer, uint64_t offset, uint64_t size) {
    if (offset <= buffer->size && size <= buffer->size - offset) return LW_OK;

    return FAIL(LW_ERROR_INDEX,
                "%" PRIu64 " bytes at offset %" PRIu64 " are outside %s, which has %" PRIu64, size,
                offset, what, buffer->size);
}

static lw_status check_access(const lw_buffer *buffer, uint64_t offset, uint64_t size,
                              const lw_stream *stream) {
    if (!buffer || !stream) return fail_earlier();
    TRY(check_stream("the buffer", buffer, stream));
    return check_range("the buffer", buffer, offset, size);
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
    TRY(check_access(buffer, offset, size, stream));
    if (size == 0) return LW_OK;
    if (!source) return FAIL(LW_ERROR_ARGUMENT, "the source is NULL");
    if (mapping_of(buffer)) {
        return copy_row((box_side){buffer, offset}, (box_side){.address = (char *)source}, size,
                        stream);
    }

    queue *target = stream->queue;
    memory_use use = writing(buffer);
    TRY(uses_begin(target, 1, &use));
    TRY(queue_await(&stream->shared->queues, target));

    TRACE_SPAN(target, "copy", "to the device", .bytes = size);
    lw_driver_error error = {0};
    lw_status status = target->device->driver->memory_write(
        target->handle, buffer->block->memory, buffer->start + offset, source, size, &error);

    TRY(uses_end(target, 1, &use));
    return connection_result(target->device, status, &error);
}

lw_status lw_buffer_read(lw_buffer *buffer, uint64_t offset, void *destination, uint64_t size,
                         lw_stream *stream) {
    ENTER();
    TRY(check_access(buffer, offset, size, stream));
    if (size == 0) return LW_OK;
    if (!destination) return FAIL(LW_ERROR_ARGUMENT, "the destination is NULL");
    if (mapping_of(buffer)) {
        return copy_row((box_side){.address = destination}, (box_side){buffer, offset}, size,
                        stream);
    }

    queue *target = stream->queue;
    TRY(history_follow_writes(&buffer->block->history, target));
    TRY(queue_await(&stream->shared->queues, target));
    uint64_t ticket_before = target->submitted;

    TRACE_SPAN(target, "copy", "to the host", .bytes = size);
    lw_driver_error error = {0};
    lw_status status = target->device->driver->memory_read(
        target->handle, buffer->block->memory, buffer->start + offset, destination, size, &error);
    TRY(connection_result(target->device, status, &error));

    // The read has ended, and so has all that came before it.
    ticket_advance(&target->finished, ticket_before);
    return LW_OK;
}

static lw_status check_apart(const lw_buffer *destination, uint64_t destination_offset,
                             const lw_buffer *source, uint64_t source_offset, uint64_t size) {
    int64_t lead = 0;
    if (!buffers_meet(destination, source, &lead)) return LW_OK;

    int64_t gap = lead + (int64_t)destination_offset - (int64_t)source_offset;
    if (gap <= -(int64_t)size || gap >= (int64_t)size) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "the %" PRIu64 " bytes at offsets %" PRIu64 " and %" PRIu64
                " of the same memory overlap",
                size, destination_offset, source_offset);
}

lw_status lw_buffer_copy(lw_buffer *destination, uint64_t destination_offset, lw_buffer *source,
                         uint64_t source_offset, uint64_t size, lw_stream *stream) {
    ENTER();
    if (!destination || !source || !stream) return fail_earlier();
    TRY(check_copy_stream(destination, source, stream));
    TRY(check_range("the destination", destination, destination_offset, size));
    TRY(check_range("the source", source, source_offset, size));
    if (size == 0) return LW_OK;
    TRY(check_apart(destination, destination_offset, source, source_offset, size));
    if (mapping_of(destination) || mapping_of(source) || destination->shared != source->shared) {
        return copy_row((box_side){destination, destination_offset},
                        (box_side){source, source_offset}, size, stream);
    }

    queue *target = stream->queue;
    memory_use uses[] = {writing(destination), reading(source)};
    TRY(uses_begin(target, 2, uses));

    TRACE_SPAN(target, "copy", "on the device", .bytes = 2 * size);
    lw_driver_error error = {0};
    lw_status status = target->device->driver->memory_copy(
        target->handle, destination->block->memory, destination->start + destination_offset,
        source->block->memory, source->start + source_offset, size, &error);

    TRY(uses_end(target, 2, uses));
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

static lw_status fill_on_host(const lw_buffer *buffer, uint64_t offset, const void *pattern,
                              uint64_t pattern_size, uint64_t size) {
    TRY(history_synchronize(&buffer->block->history));

    char *first = mapping_of(buffer)->address + buffer->start + offset;
    memcpy(first, pattern, pattern_size);
    for (uint64_t filled = pattern_size; filled < size; filled *= 2)
        memcpy(first + filled, first, filled < size - filled ? filled : size - filled);
    return LW_OK;
}

lw_status lw_buffer_fill(lw_buffer *buffer, uint64_t offset, const void *pattern,
                         uint64_t pattern_size, uint64_t size, lw_stream *stream) {
    ENTER();
    TRY(check_access(buffer, offset, size, stream));
    TRY(check_pattern(pattern, pattern_size, offset, size));
    if (size == 0) return LW_OK;
    if (buffer->start % pattern_size != 0) {
        return FAIL(LW_ERROR_ARGUMENT,
                    "the buffer's memory is not aligned to the pattern's %" PRIu64 " bytes",
                    pattern_size);
    }
    if (mapping_is_on_host(mapping_of(buffer))) {
        return fill_on_host(buffer, offset, pattern, pattern_size, size);
    }

    queue *target = stream->queue;
    memory_use use = writing(buffer);
    TRY(uses_begin(target, 1, &use));

    TRACE_SPAN(target, "copy", "fill", .bytes = size);
    lw_driver_error error = {0};
    lw_status status = target->device->driver->memory_fill(target->handle, buffer->block->memory,
                                                           buffer->start + offset, pattern,
                                                           pattern_size, size, &error);

    TRY(uses_end(target, 1, &use));
    return connection_result(target->device, status, &error);
}
