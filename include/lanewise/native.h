// The vendor's own handles, in both directions. Each travels as a pointer:
//
//              cuda          opencl             host
//   context    CUcontext     cl_context
//   id         CUdevice      cl_device_id
//   stream     CUstream      cl_command_queue
//   event      CUevent       cl_event
//   memory     CUdeviceptr   cl_mem             an address
//
// A gap is LW_ERROR_UNSUPPORTED. A handle that the library gives is borrowed, and lives as long as
// the object that it came from. One that the library is given must outlive the object made of it.
#ifndef LANEWISE_NATIVE_H
#define LANEWISE_NATIVE_H

#include <lanewise/buffer.h>

LW_API lw_status lw_device_native(lw_device *device, void **context, void **id);
LW_API lw_status lw_stream_native(lw_stream *stream, void **native);
LW_API lw_status lw_event_native(lw_event *event, void **native);

// The buffer's first byte is `offset` bytes into `memory`, which is NULL if it has no bytes.
// Fails for a pinned buffer, and for a mapped one of which the device has only a copy.
LW_API lw_status lw_buffer_native(lw_buffer *buffer, void **memory, uint64_t *offset);

// A device of `backend` ("opencl") that works in the application's `context`. `id` chooses among
// the devices of an OpenCL context, and NULL takes the first. A context in which a device is open
// already gives that device; in any other, the device is not the one that lw_device_open gives.
// A NULL `backend` acts as a NULL handle does.
LW_API lw_device *lw_device_from_native(const char *backend, void *context, void *id);

// The index of the device of `backend` that holds `memory`, or in whose context it was allocated.
// It opens no device. Only CUDA can tell. A NULL `backend` acts as a NULL handle does.
LW_API lw_status lw_backend_locate(const char *backend, void *memory, int32_t *index);

// A stream whose work goes to `native`, which is of the device's context and runs its work in
// order. On CUDA, NULL is the legacy default stream, and
// CU_STREAM_PER_THREAD will do only if no other thread uses the device meanwhile. The last release
// waits for the stream's work, and the library never uses `native` after it.
LW_API lw_stream *lw_stream_from_native(lw_device *device, void *native);

// A buffer over `size` bytes at `offset` of `memory`, whose work follows what is on the device's
// stream now. Memory that lies within another buffer keeps that buffer's memory alive, and the
// two are ordered as one. `release` may be NULL, and is not called if this call fails.
LW_API lw_buffer *lw_buffer_from_native(lw_device *device, void *memory, uint64_t offset,
                                        uint64_t size, lw_deleter *release, void *context);

// Counts as a write to `buffer` on `stream`, and queues none. Call it before and after queueing
// work of your own on the native handles, so that the library orders other streams, mappings and
// the reuse of the memory around that work.
LW_API lw_status lw_buffer_touch(lw_buffer *buffer, lw_stream *stream);

// For memory that another library uses on streams of its own, and that cannot call lw_buffer_touch.
// Until the buffer's last release, each use of the memory follows all earlier work in the device's
// context, and all later work follows the use. So does the first use after that release. On OpenCL,
// which cannot wait for a context, each use waits for its own end, and the pool never reuses the
// memory. Among threads, this counts as a write.
LW_API lw_status lw_buffer_expose(lw_buffer *buffer);

#endif
