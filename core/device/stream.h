// What the layers above the core may know of a stream.
#ifndef LANEWISE_CORE_DEVICE_STREAM_H
#define LANEWISE_CORE_DEVICE_STREAM_H

#include <lanewise/buffer.h>

// The stream that `device` carries, without a new reference.
lw_stream *stream_of(const lw_device *device);

// Makes later work on a stream of the vendor's start after the work on `stream`. Does not wait.
lw_status stream_lead_native(lw_stream *stream, void *native);

// At least `size` bytes through which the groups of one launch on `stream` signal each other, and
// an epoch for that launch. The buffer starts as zeros and is otherwise as earlier launches on
// this stream left it; the epoch is not zero, and no earlier launch on this buffer has had it.
// The caller releases `*buffer`.
lw_status stream_signals(lw_stream *stream, uint64_t size, lw_buffer **buffer, uint32_t *epoch);

#endif
