#include "core/memory/box.h"

#include "core/base/error.h"
#include "core/stream/await.h"
#include "core/stream/span.h"

#include <stdlib.h>
#include <string.h>

// What goes from one device to another passes through this much of the host's memory.
enum { STAGING_BYTES = 16 << 20 };

static lw_driver_place for_driver(const box_side *side) {
    lw_driver_place out = {.row_pitch = side->pitches[0], .slice_pitch = side->pitches[1]};
    if (!side->buffer) {
        out.address = side->address + side->offset;
    } else if (side->is_on_host) {
        out.address = mapping_of(side->buffer)->address + side->buffer->start + side->offset;
    } else {
        out.memory = side->buffer->block->memory;
        out.offset = side->buffer->start + side->offset;
    }
    return out;
}

static lw_driver_place moved(lw_driver_place side, uint64_t row, uint64_t slice) {
    uint64_t distance = row * side.row_pitch + slice * side.slice_pitch;
    if (side.memory) {
        side.offset += distance;
    } else {
        side.address = (char *)side.address + distance;
    }
    return side;
}

// Drivers are fastest with the fewest axes, so those that leave no gap on either side are joined.
static void join_axes(box_side *to, box_side *from, box *whole) {
    uint64_t *extent = whole->extent;
    uint64_t *sides[] = {to->pitches, from->pitches};

    if (extent[1] == 1)
        for (int i = 0; i < 2; i++) sides[i][0] = extent[2] > 1 ? sides[i][1] : extent[0];
    if (sides[0][1] == extent[1] * sides[0][0] && sides[1][1] == extent[1] * sides[1][0])
        *whole = (box){{extent[0], extent[1] * extent[2], 1}};

    if (sides[0][0] == extent[0] && sides[1][0] == extent[0]) {
        *whole = (box){{extent[0] * extent[1], extent[2], 1}};
        for (int i = 0; i < 2; i++) sides[i][0] = extent[1] > 1 ? sides[i][1] : extent[0];
    }

    if (extent[2] == 1)
        for (int i = 0; i < 2; i++) sides[i][1] = extent[1] * sides[i][0];
}

// On the host

static lw_status await_side(const box_side *side) {
    return side->buffer ? history_synchronize(&side->buffer->block->history) : LW_OK;
}

static lw_status copy_on_host(const box_side *to, const box_side *from, box whole) {
    TRY(await_side(to));
    TRY(await_side(from));

    for (uint64_t slice = 0; slice < whole.extent[2]; slice++) {
        for (uint64_t row = 0; row < whole.extent[1]; row++) {
            memmove(moved(for_driver(to), row, slice).address,
                    moved(for_driver(from), row, slice).address, whole.extent[0]);
        }
    }
    return LW_OK;
}

// On one device

static lw_status queue_row(const queue *target, lw_driver_place to, lw_driver_place from,
                           uint64_t size, lw_driver_error *error) {
    const lw_driver *driver = target->device->driver;
    lw_driver_stream *stream = target->handle;

    if (!to.memory)
        return driver->memory_read(stream, from.memory, from.offset, to.address, size, error);
    if (!from.memory)
        return driver->memory_write(stream, to.memory, to.offset, from.address, size, error);
    return driver->memory_copy(stream, to.memory, to.offset, from.memory, from.offset, size, error);
}

// What the driver does not take whole goes slice by slice, and then row by row.
static lw_status queue_box(const queue *target, lw_driver_place to, lw_driver_place from, box whole,
                           lw_driver_error *error) {
    const lw_driver *driver = target->device->driver;
    if (driver->memory_copy_box) {
        lw_status status = driver->memory_copy_box(target->handle, &to, &from, whole.extent, error);
        if (status != LW_ERROR_UNSUPPORTED) return status;
    }

    if (whole.extent[2] > 1) {
        box one = {{whole.extent[0], whole.extent[1], 1}};
        for (uint64_t slice = 0; slice < whole.extent[2]; slice++)
            TRY(queue_box(target, moved(to, 0, slice), moved(from, 0, slice), one, error));
    } else if (whole.extent[1] > 1) {
        box one = {{whole.extent[0], 1, 1}};
        for (uint64_t row = 0; row < whole.extent[1]; row++)
            TRY(queue_box(target, moved(to, row, 0), moved(from, row, 0), one, error));
    } else {
        TRY(queue_row(target, to, from, whole.extent[0], error));
    }
    return LW_OK;
}

// Whether the side's history can say that the device still uses it.
static bool is_tracked(const box_side *side, const shared_device *shared) {
    if (!side->buffer || side->buffer->shared != shared) return false;
    return !side->is_on_host || mapping_of(side->buffer)->is_pinned;
}

static lw_status queue_traced_box(queue *target, const box_side *to, const box_side *from,
                                  box whole, lw_driver_error *error) {
    const char *way = to->is_on_host ? "to the host" : "to the device";
    bool is_within = !to->is_on_host && !from->is_on_host;
    uint64_t size = whole.extent[0] * whole.extent[1] * whole.extent[2];

    TRACE_SPAN(target, "copy", is_within ? "on the device" : way,
               .bytes = is_within ? 2 * size : size);
    return queue_box(target, for_driver(to), for_driver(from), whole, error);
}

static lw_status copy_on_device(const box_side *to, const box_side *from, box whole,
                                lw_stream *stream) {
    shared_device *shared = (to->is_on_host ? from : to)->buffer->shared;
    queue *target = stream->shared == shared ? stream->queue : shared->own_stream.queue;

    const box_side *sides[] = {to, from};
    memory_use uses[2];
    size_t count = 0;
    for (int i = 0; i < 2; i++) {
        if (is_tracked(sides[i], shared)) {
            history *past = &sides[i]->buffer->block->history;
            uses[count++] = (memory_use){past, .is_write = sides[i] == to, .is_copy = true};
        } else {
            TRY(await_side(sides[i]));
        }
    }
    TRY(uses_begin(target, count, uses));
    if (count < 2) TRY(queue_await(&shared->queues, target));

    lw_driver_error error = {0};
    lw_status status = queue_traced_box(target, to, from, whole, &error);

    // Part of a copy that failed may be under way too.
    lw_status ended = uses_end(target, count, uses);
    if (count < 2 && ended == LW_OK) ended = queue_synchronize(target);
    TRY(connection_result(target->device, status, &error));
    return ended;
}

// Between devices

static uint64_t at_most(uint64_t number, uint64_t limit) {
    return number < limit ? number : limit;
}

static lw_status copy_part(box_side to, box_side from, const uint64_t start[3], box part,
                           char *staging, lw_stream *stream) {
    to.offset += start[0] + start[1] * to.pitches[0] + start[2] * to.pitches[1];
    from.offset += start[0] + start[1] * from.pitches[0] + start[2] * from.pitches[1];

    box_side between = {.address = staging,
                        .pitches = {part.extent[0], part.extent[0] * part.extent[1]}};
    TRY(copy_box(between, from, part, stream));
    return copy_box(to, between, part, stream);
}

static lw_status copy_parts(const box_side *to, const box_side *from, box whole, box step,
                            char *staging, lw_stream *stream) {
    for (uint64_t slice = 0; slice < whole.extent[2]; slice++) {
        for (uint64_t row = 0; row < whole.extent[1]; row += step.extent[1]) {
            for (uint64_t byte = 0; byte < whole.extent[0]; byte += step.extent[0]) {
                box part = {{at_most(whole.extent[0] - byte, step.extent[0]),
                             at_most(whole.extent[1] - row, step.extent[1]), 1}};
                TRY(copy_part(*to, *from, (uint64_t[]){byte, row, slice}, part, staging, stream));
            }
        }
    }
    return LW_OK;
}

static lw_status copy_through_host(const box_side *to, const box_side *from, box whole,
                                   lw_stream *stream) {
    uint64_t width = at_most(whole.extent[0], STAGING_BYTES);
    box step = {{width, at_most(whole.extent[1], STAGING_BYTES / width), 1}};
    char *staging = allocate(width * step.extent[1]);
    if (!staging) return LW_ERROR_MEMORY;

    lw_status status = copy_parts(to, from, whole, step, staging, stream);
    free(staging);
    return status;
}

lw_status copy_box(box_side to, box_side from, box whole, lw_stream *stream) {
    to.is_on_host = !to.buffer || mapping_is_on_host(mapping_of(to.buffer));
    from.is_on_host = !from.buffer || mapping_is_on_host(mapping_of(from.buffer));
    join_axes(&to, &from, &whole);

    if (to.is_on_host && from.is_on_host) return copy_on_host(&to, &from, whole);
    if (to.is_on_host || from.is_on_host || to.buffer->shared == from.buffer->shared)
        return copy_on_device(&to, &from, whole, stream);
    return copy_through_host(&to, &from, whole, stream);
}

lw_status copy_row(box_side to, box_side from, uint64_t size, lw_stream *stream) {
    return copy_box(to, from, (box){{size, 1, 1}}, stream);
}
