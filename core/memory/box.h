// Copies of boxes between any two sides: the host, and buffers of every kind on any device.
#ifndef LANEWISE_CORE_MEMORY_BOX_H
#define LANEWISE_CORE_MEMORY_BOX_H

#include "core/memory/buffer_block.h"

// The bytes of a row, the rows of a slice, and the slices.
typedef struct box {
    uint64_t extent[3];
} box;

// Where a box lies: at `offset` in a buffer or, where that is NULL, from `address`.
typedef struct box_side {
    const lw_buffer *buffer;
    uint64_t offset;
    char *address;
    uint64_t pitches[2];
    bool is_on_host; // Set by copy_box, once, since another reader may move a mirror meanwhile.
} box_side;

// The box is not empty, lies within its buffers and does not overlap its copy. Runs on `stream`
// and does not wait, unless the host must do the copy or one side is its ordinary memory.
lw_status copy_box(box_side to, box_side from, box whole, lw_stream *stream);

// The same for a single row, whose sides need no pitches.
lw_status copy_row(box_side to, box_side from, uint64_t size, lw_stream *stream);

#endif
