// A launch in the terms of the driver.
#ifndef LANEWISE_CORE_PROGRAM_REQUEST_H
#define LANEWISE_CORE_PROGRAM_REQUEST_H

#include "core/memory/buffer_block.h"
#include "core/program/launch.h"

enum { POINTER_SIZE = 8 };

// Fills `out`, and gives the history of the memory that the argument reaches, or NULL.
static inline history *bind_argument(const launch_argument *argument, lw_driver_argument *out) {
    static const uint64_t null_pointer = 0;
    const lw_buffer *buffer = argument->buffer;
    if (!buffer) {
        *out = (lw_driver_argument){argument->value, argument->size};
        return NULL;
    }

    block *memory = buffer->block;
    uint64_t size = buffer->start + buffer->size - argument->offset;
    bool is_addressable = size > 0 || buffer->shared->connection.capabilities.addresses;
    if (!memory || !is_addressable) {
        *out = (lw_driver_argument){&null_pointer, POINTER_SIZE};
        return NULL;
    }

    *out = (lw_driver_argument){.memory = memory->memory, .offset = argument->offset, .size = size};
    return &memory->history;
}

// `bound` has the `count` arguments as bind_argument gives them. The fields are set in place, since
// copying a struct that has just been written stalls the processor.
static inline void request_fill(const launch_shape *shape, size_t count,
                                const launch_argument *arguments, const lw_driver_argument *bound,
                                lw_driver_launch *out) {
    while (count > 0 && arguments[count - 1].role == ARGUMENT_IMPLICIT) count--;

    *out = (lw_driver_launch){
        .size = sizeof *out,
        .argument_count = (uint32_t)count,
        .arguments = bound,
        .local_bytes = shape->local_bytes,
        .is_disposable = shape->is_disposable,
        .has_loops = shape->has_loops,
    };
    for (int i = 0; i < 3; i++) {
        out->groups[i] = (uint32_t)shape->groups[i];
        out->group_size[i] = (uint32_t)shape->group_size[i];
    }
}

// What a launch adds to the backlog, judged by its grid and by the memory within its reach.
uint64_t request_weight(const connection *device, const lw_driver_launch *request);

// Gives the launch to the driver, between uses_begin and uses_end.
lw_status request_send(queue *target, launch_step *step);

#endif
