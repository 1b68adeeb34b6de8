// The memory through which the groups of a launch signal each other: see stream_signals.
//
// When it is too small or its epochs have run out, it is replaced rather than cleared, because
// another thread may hold an epoch for it with which it has not launched yet.
#include "core/base/error.h"
#include "core/base/lock.h"
#include "core/device/stream.h"
#include "core/memory/buffer_block.h"

enum { WORD_SIZE = 8, SMALLEST_SIZE = 4096 };

// The whole words of a block that lie beyond a buffer's start.
static uint64_t usable_size(const lw_stream *stream, const block *memory) {
    uint64_t start = stream->shared->connection.switches.allocation_offset;
    return (memory->size - start) / WORD_SIZE * WORD_SIZE;
}

// A new reference to the stream's signals and their next epoch, if they will do.
static block *take_present(lw_stream *stream, uint64_t size, uint32_t *epoch) {
    LOCK(&stream->signals_lock);
    if (!stream->signals || usable_size(stream, stream->signals) < size) return NULL;
    if (stream->last_epoch >= stream->shared->connection.switches.epoch_limit) return NULL;

    *epoch = ++stream->last_epoch;
    reference_add(&stream->signals->references);
    return stream->signals;
}

// Gives the stream a reference to `memory`, whose first epoch is taken. Returns what it had.
static block *exchange_present(lw_stream *stream, block *memory) {
    LOCK(&stream->signals_lock);
    block *earlier = stream->signals;

    reference_add(&memory->references);
    stream->signals = memory;
    stream->last_epoch = 1;
    return earlier;
}

// Takes over the reference to `memory`.
static lw_buffer *whole_buffer(const lw_stream *stream, block *memory) {
    return buffer_in_block(stream->shared, memory, usable_size(stream, memory));
}

static lw_buffer *create_zeros(lw_stream *stream, uint64_t size) {
    uint64_t rounded = size < SMALLEST_SIZE ? SMALLEST_SIZE : size;
    if (rounded <= INT64_MAX) rounded = (rounded + WORD_SIZE - 1) / WORD_SIZE * WORD_SIZE;

    LW_AUTO(lw_buffer) *asked = lw_buffer_create(&stream->device, rounded);
    if (!asked) return NULL;

    // The rest of the block is room to grow into.
    reference_add(&asked->block->references);
    LW_AUTO(lw_buffer) *zeros = whole_buffer(stream, asked->block);
    if (!zeros) return NULL;

    const uint64_t zero = 0;
    TRY_NULL(lw_buffer_fill(zeros, 0, &zero, sizeof zero, zeros->size, stream));
    return lw_buffer_retain(zeros);
}

lw_status stream_signals(lw_stream *stream, uint64_t size, lw_buffer **buffer, uint32_t *epoch) {
    *buffer = NULL;
    TRY(connection_check(&stream->shared->connection));

    block *present = take_present(stream, size, epoch);
    *buffer = present ? whole_buffer(stream, present) : create_zeros(stream, size);
    if (!*buffer) return lw_error_status();

    if (!present) {
        pool_release(&stream->shared->pool, exchange_present(stream, (*buffer)->block));
        *epoch = 1;
    }
    return LW_OK;
}
