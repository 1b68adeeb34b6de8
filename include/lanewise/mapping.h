// Buffers whose memory the host can address.
//
// Between lw_buffer_map and lw_buffer_unmap the host may read and write such a buffer at any time,
// so each call that uses it waits, and has finished with it when it returns. Otherwise the host
// must leave it alone, and calls do not wait. These buffers do not come from the pool: making one
// is slow, so keep it.
#ifndef LANEWISE_MAPPING_H
#define LANEWISE_MAPPING_H

#include <lanewise/buffer.h>

// Host memory that lw_buffer_copy and lw_buffer_copy_box move to and from the device's other
// buffers at full speed, and without waiting. Kernels and arrays cannot use it.
LW_API lw_buffer *lw_buffer_create_pinned(lw_device *device, uint64_t size);

// Memory that both the host and kernels use, and that moves to whichever does.
LW_API lw_buffer *lw_buffer_create_shared(lw_device *device, uint64_t size);

// A shared buffer, mapped for all of its life, over the caller's `size` bytes at `address`. A
// device that cannot reach them works on a copy, which each call brings up to date. Memory that
// lies within another buffer keeps that buffer's memory alive. `release` may be NULL, and is not
// called if this call fails.
LW_API lw_buffer *lw_buffer_wrap_host(lw_device *device, void *address, uint64_t size,
                                      lw_deleter *release, void *context);

// Waits for the work on a pinned or shared buffer and gives its address, which is the same each
// time, and NULL if it has no bytes. Mappings nest. Among threads, mapping counts as writing.
LW_API lw_status lw_buffer_map(lw_buffer *buffer, void **address);
LW_API lw_status lw_buffer_unmap(lw_buffer *buffer);

// Starts to move a shared buffer to the host or, with `to_host` 0, to the device, in `stream`'s
// order. Only a hint, which does nothing for other buffers. May wait.
LW_API lw_status lw_buffer_prefetch(lw_buffer *buffer, int32_t to_host, lw_stream *stream);

#endif
