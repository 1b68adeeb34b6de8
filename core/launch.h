// The checked launch.
#ifndef LANEWISE_CORE_LAUNCH_H
#define LANEWISE_CORE_LAUNCH_H

#include "core/module_cache.h"

#include <lanewise/buffer.h>

enum { MAX_LAUNCH_ARGUMENTS = 96 };

// `size` bytes at `value` or, where that is NULL, a buffer: see buffer_start. For a buffer of no
// bytes the kernel gets a null pointer.
typedef struct launch_argument {
    const void *value;
    size_t size;
    lw_buffer *buffer;
    bool written;
} launch_argument;

// A dimension that is not used has one group of one item.
typedef struct launch_shape {
    uint64_t groups[3];
    uint64_t group_size[3];
} launch_shape;

// Queues a kernel on `stream`, after whatever work on other streams its buffers must wait for.
// Refuses a shape or arguments beyond the device's or the kernel's limits, and anything of
// another device. One buffer may be given several times. An empty grid launches nothing.
lw_status launch(lw_stream *stream, kernel *launched, const launch_shape *shape, size_t count,
                 const launch_argument *arguments);

#endif
