// A stable radix sort of rows that lie side by side in buffers.
#ifndef LANEWISE_KERNELS_SORT_RADIX_H
#define LANEWISE_KERNELS_SORT_RADIX_H

#include "core/memory/buffer.h"

#include <lanewise/buffer.h>
#include <lanewise/dtype.h>

#include <stdbool.h>

// Elements from `offset` bytes into a buffer, aligned to their size. A NULL buffer stands for none.
typedef struct radix_elements {
    lw_buffer *buffer;
    int64_t offset;
} radix_elements;

// How far they lie beyond the pointer that `launch` has for their buffer.
static inline uint64_t start_of(radix_elements elements) {
    return buffer_start(elements.buffer) + (uint64_t)elements.offset;
}

// No output overlaps anything else, and there is at least one.
typedef struct radix_task {
    int64_t rows, length; // Neither is zero.
    lw_dtype key_dtype;   // Bool, an integer or a real float.
    int32_t first_bit, bit_count;
    bool is_descending;
    radix_elements keys, sorted_keys;

    // Values have 1, 2, 4 or 8 bytes. Without any, `sorted_values` gets int64 places in the row.
    int32_t value_bytes;
    radix_elements values, sorted_values;
} radix_task;

// Queues the sort on the device's stream.
lw_status radix_sort(lw_device *device, const radix_task *task);

#endif
