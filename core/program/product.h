// The checked call of a backend's matrix products.
#ifndef LANEWISE_CORE_PROGRAM_PRODUCT_H
#define LANEWISE_CORE_PROGRAM_PRODUCT_H

#include <lanewise/buffer.h>
#include <lanewise/driver.h>

#include <stdbool.h>

// The offsets in `work` count from the start of each buffer, and its size and memory are not read.
// No extent is zero, and the result overlaps nothing.
typedef struct product_request {
    lw_driver_product work;
    lw_buffer *left, *right, *result;
} product_request;

// Whether the device's library takes products of `dtype`. The first call may load it.
lw_status product_prepare(const lw_device *device, lw_dtype dtype, bool *is_taken);

// Queues products of a dtype that was taken, after whatever work on other streams their buffers
// must wait for. Refuses matrices that leave their buffers. Where the library cannot take these
// sizes or offsets, that is no failure, but the result is unspecified and `is_taken` false.
lw_status product_run(lw_stream *stream, const product_request *request, bool *is_taken);

#endif
