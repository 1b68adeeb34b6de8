// The pool from which a device's buffers and arrays come. lw_device_counter has its statistics.
#ifndef LANEWISE_POOL_H
#define LANEWISE_POOL_H

#include <lanewise/device.h>

// Gives back all of the pool's memory that no buffer uses, and the plans of vendors' libraries.
// Waits for the work on those.
LW_API lw_status lw_pool_trim(lw_device *device);

// From now on an allocation fails if even a trimmed pool would hold more than `bytes`. With 0, the
// limit is the device's memory. Trims, if the pool holds more already.
LW_API lw_status lw_pool_set_limit(lw_device *device, uint64_t bytes);

// A source of device memory, in the handles of native.h. Both functions may be called from any
// thread, with no lock held and no particular context current.
typedef struct lw_allocator {
    uint32_t size; // Of this struct.
    void *context;
    // Memory that is aligned to 128 bytes, or NULL if there is none left. On CUDA, its first use
    // follows all earlier work in the context. On OpenCL, no work may use it.
    void *(*allocate)(void *context, uint64_t size);
    // No work uses `memory` any more.
    void (*release)(void *context, void *memory, uint64_t size);
} lw_allocator;

// Trims, and makes the pool take new memory from `allocator` or, with NULL, from the driver again.
// The struct is copied. Memory always goes back to where it came from, so `context` must last
// until the device is closed, or is trimmed after the last buffer from it has been released.
LW_API lw_status lw_pool_set_allocator(lw_device *device, const lw_allocator *allocator);

// How much more the pool could hand out now: what it has cached and what the device has free,
// within the limit. Where the driver cannot tell, as on OpenCL, other users are not counted.
LW_API lw_status lw_pool_available(lw_device *device, uint64_t *bytes);

#endif
