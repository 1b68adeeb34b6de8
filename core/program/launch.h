// The checked launch.
#ifndef LANEWISE_CORE_PROGRAM_LAUNCH_H
#define LANEWISE_CORE_PROGRAM_LAUNCH_H

#include <lanewise/buffer.h>

#include <stdbool.h>
#include <stddef.h>

struct kernel;

enum { MAX_LAUNCH_ARGUMENTS = 96 };

typedef enum argument_role {
    ARGUMENT_PLAIN,
    ARGUMENT_LOCAL,    // `size` bytes of local memory.
    ARGUMENT_IMPLICIT, // A buffer that the kernel reaches without a parameter. These come last.
} argument_role;

// `size` bytes at `value` or, where that is NULL, a buffer: see buffer_start. For a buffer of no
// bytes the kernel gets a null pointer.
typedef struct launch_argument {
    const void *value;
    size_t size;
    lw_buffer *buffer;
    bool written;
    argument_role role;
    uint64_t offset; // Added to the kernel's pointer. It leads no further than the buffer's end.
} launch_argument;

// A dimension that is not used has one group of one thread.
typedef struct launch_shape {
    uint64_t groups[3];
    uint64_t group_size[3];
    uint64_t local_bytes;
    bool has_no_barriers; // So a group's threads may run one after another.
    bool has_loops;       // Of the user's, so that any grid may take long.
    bool is_disposable;   // It only computes, and nothing it writes is used after a failure.
} launch_shape;

// The most threads in a group, and the most dynamic local memory.
uint64_t group_limit(const struct kernel *launched, bool has_no_barriers);
uint64_t dynamic_local_limit(const struct kernel *launched);

// Makes all of the checks of `launch` that need no stream.
lw_status launch_check(const struct kernel *launched, const launch_shape *shape, size_t count,
                       const launch_argument *arguments);

// Queues a kernel on `stream`, after whatever work on other streams its buffers must wait for.
// Refuses a shape or arguments beyond the device's or the kernel's limits, and anything of
// another device. One buffer may be given several times. An empty grid launches nothing.
lw_status launch(lw_stream *stream, struct kernel *launched, const launch_shape *shape,
                 size_t count, const launch_argument *arguments);

#endif
