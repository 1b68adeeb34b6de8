// Checks of memory. Each does the same to a buffer and to a model of it on the host, then compares
// all of the two, so that a byte too many shows as well as a byte too few.
#include "tools/check/check.h"

#include <inttypes.h>
#include <string.h>

enum { SIZE = 4096 };

typedef struct model {
    _Alignas(16) uint8_t bytes[SIZE];
} model;

// The period is a prime, so that no likely slip of an offset goes unseen.
static model pattern(int seed) {
    model filled;
    for (int i = 0; i < SIZE; i++) filled.bytes[i] = (uint8_t)((i * 7 + seed * 50) % 251);
    return filled;
}

static lw_buffer *buffer_of(const model *contents, lw_device *device, lw_stream *stream) {
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, SIZE);
    if (lw_buffer_write(buffer, 0, contents->bytes, SIZE, stream) != LW_OK) return NULL;
    return lw_buffer_retain(buffer);
}

verdict check_transfers(lw_device *device, lw_stream *stream) {
    model expected = pattern(0);
    LW_AUTO(lw_buffer) *buffer = buffer_of(&expected, device, stream);

    model source = pattern(1);
    MUST(lw_buffer_write(buffer, 13, source.bytes + 1, 1001, stream));
    memcpy(expected.bytes + 13, source.bytes + 1, 1001);

    // Reading into the source also shows a write that had not finished with it.
    model read = source = pattern(2);
    MUST(lw_buffer_read(buffer, 7, source.bytes + 3, 2001, stream));
    memcpy(read.bytes + 3, expected.bytes + 7, 2001);
    STEP(expect_bytes("the host's memory", read.bytes, source.bytes, SIZE));
    return expect_buffer("the buffer", expected.bytes, buffer, stream);
}

verdict check_copies(lw_device *device, lw_stream *stream) {
    model expected = pattern(0);
    model other = pattern(1);
    LW_AUTO(lw_buffer) *buffer = buffer_of(&expected, device, stream);
    LW_AUTO(lw_buffer) *source = buffer_of(&other, device, stream);

    MUST(lw_buffer_copy(buffer, 5, source, 131, 999, stream));
    memcpy(expected.bytes + 5, other.bytes + 131, 999);
    MUST(lw_buffer_copy(buffer, 2049, buffer, 2, 1003, stream));
    memcpy(expected.bytes + 2049, expected.bytes + 2, 1003);
    return expect_buffer("the destination", expected.bytes, buffer, stream);
}

verdict check_fills(lw_device *device, lw_stream *stream) {
    static const uint8_t element[8] = {0xf1, 0xe2, 0xd3, 0xc4, 0xb5, 0xa6, 0x97, 0x88};
    model expected = pattern(0);
    LW_AUTO(lw_buffer) *buffer = buffer_of(&expected, device, stream);

    for (uint64_t width = 1; width <= sizeof element; width *= 2) {
        uint64_t offset = 201 * width;
        uint64_t size = 77 * width;
        MUST(lw_buffer_fill(buffer, offset, element, width, size, stream));
        for (uint64_t i = 0; i < size; i++) expected.bytes[offset + i] = element[i % width];
    }
    return expect_buffer("the buffer", expected.bytes, buffer, stream);
}

static void copy_box(uint8_t *destination, const uint64_t *destination_pitches,
                     const uint8_t *source, const uint64_t *source_pitches,
                     const uint64_t *extent) {
    for (uint64_t slice = 0; slice < extent[2]; slice++)
        for (uint64_t row = 0; row < extent[1]; row++)
            memcpy(destination + slice * destination_pitches[1] + row * destination_pitches[0],
                   source + slice * source_pitches[1] + row * source_pitches[0], extent[0]);
}

verdict check_boxes(lw_device *device, lw_stream *stream) {
    // A slice is a whole number of rows, which is what vendors' own calls take.
    static const uint64_t extent[] = {13, 5, 3};
    static const uint64_t narrow[] = {17, 17 * 6};
    static const uint64_t wide[] = {40, 40 * 7};

    model first = pattern(0);
    model second = pattern(1);
    model host = pattern(2);
    LW_AUTO(lw_buffer) *written = buffer_of(&first, device, stream);
    LW_AUTO(lw_buffer) *copied = buffer_of(&second, device, stream);

    MUST(lw_buffer_write_box(written, 3, wide, host.bytes + 1, narrow, extent, stream));
    copy_box(first.bytes + 3, wide, host.bytes + 1, narrow, extent);
    STEP(expect_buffer("the written buffer", first.bytes, written, stream));

    MUST(lw_buffer_copy_box(copied, 1001, narrow, written, 5, wide, extent, stream));
    copy_box(second.bytes + 1001, narrow, first.bytes + 5, wide, extent);
    STEP(expect_buffer("the copy", second.bytes, copied, stream));

    model read = host;
    MUST(lw_buffer_read_box(copied, 999, narrow, host.bytes + 9, wide, extent, stream));
    copy_box(read.bytes + 9, wide, second.bytes + 999, narrow, extent);
    return expect_bytes("the host's memory", read.bytes, host.bytes, SIZE);
}

// What the host writes to `mappable` must reach the device, and the other way round.
static verdict take_turns(lw_buffer *mappable, lw_device *device, lw_stream *stream) {
    model on_host = pattern(0);
    model on_device = pattern(1);
    LW_AUTO(lw_buffer) *buffer = buffer_of(&on_device, device, stream);

    void *address = NULL;
    MUST(lw_buffer_map(mappable, &address));
    memcpy(address, on_host.bytes, SIZE);
    MUST(lw_buffer_unmap(mappable));

    MUST(lw_buffer_prefetch(mappable, 0, stream));
    MUST(lw_buffer_copy(buffer, 3, mappable, 11, 1001, stream));
    memcpy(on_device.bytes + 3, on_host.bytes + 11, 1001);
    MUST(lw_buffer_copy(mappable, 2001, buffer, 501, 1003, stream));
    memcpy(on_host.bytes + 2001, on_device.bytes + 501, 1003);
    MUST(lw_buffer_prefetch(mappable, 1, stream));

    MUST(lw_buffer_map(mappable, &address));
    verdict mapped = expect_bytes("the mapping", on_host.bytes, address, SIZE);
    MUST(lw_buffer_unmap(mappable));
    STEP(mapped);
    return expect_buffer("the device's buffer", on_device.bytes, buffer, stream);
}

verdict check_pinned_memory(lw_device *device, lw_stream *stream) {
    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(device, SIZE);
    return take_turns(pinned, device, stream);
}

verdict check_shared_memory(lw_device *device, lw_stream *stream) {
    LW_AUTO(lw_buffer) *shared = lw_buffer_create_shared(device, SIZE);
    return take_turns(shared, device, stream);
}

verdict check_wrapped_memory(lw_device *device, lw_stream *stream) {
    model memory = {0};
    LW_AUTO(lw_buffer) *wrapped = lw_buffer_wrap_host(device, memory.bytes, SIZE, NULL, NULL);
    return take_turns(wrapped, device, stream);
}

// All of the memory is the most that the core asks a driver for. One that commits pages only when
// they are touched may grant it.
verdict check_out_of_memory(lw_device *device, lw_stream *stream) {
    int64_t all = 0;
    MUST(lw_device_property(device, "memory_bytes", &all));

    lw_buffer *granted = lw_buffer_create(device, (uint64_t)all);
    if (!granted && lw_error_status() != LW_ERROR_MEMORY)
        return fail("expected LW_ERROR_MEMORY and saw status %d: %s", lw_error_status(),
                    lw_error_message());
    lw_buffer_release(granted);
    MUST(lw_pool_trim(device));

    uint64_t available = 0;
    MUST(lw_pool_available(device, &available));
    if (available < SIZE)
        return fail("expected free memory afterwards and saw %" PRIu64 " bytes", available);

    model expected = pattern(0);
    LW_AUTO(lw_buffer) *buffer = buffer_of(&expected, device, stream);
    MUST(made(buffer));
    return expect_buffer("a buffer made afterwards", expected.bytes, buffer, stream);
}
