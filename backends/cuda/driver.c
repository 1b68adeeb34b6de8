// The CUDA backend's table, on each GPU's primary context. A lw_driver_memory pointer is a device
// address.
//
// Slots that destroy something ignore the driver's answer: it fails there only when it is shutting
// down or the context is lost, and then the object is gone anyway.
#include "backends/cuda/compile.h"
#include "backends/cuda/devices.h"
#include "backends/cuda/objects.h"
#include "backends/cuda/programs.h"
#include "backends/cuda/symbols.h"
#include "backends/plugin.h"

#include <stdlib.h>

struct lw_driver_event {
    CUcontext context;
    CUevent handle;
};

static lw_status device_open(int32_t index, lw_driver_device **out, lw_capabilities *capabilities,
                             lw_driver_error *error) {
    listed_device listed;
    TRY(devices_get(index, &listed, error));
    TRY(device_describe(&listed, capabilities, error));

    lw_driver_device *device = malloc(sizeof *device);
    if (!device) return OUT_OF_HOST_MEMORY(error);

    lw_status status = CALL(error, cuDevicePrimaryCtxRetain, &device->context, listed.id);
    if (status != LW_OK) {
        free(device);
        return status;
    }

    device->listed = listed;
    *out = device;
    return LW_OK;
}

static void device_close(lw_driver_device *device) {
    cuda.cuDevicePrimaryCtxRelease(device->listed.id);
    free(device);
}

static lw_status memory_allocate(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 lw_driver_error *error) {
    IN_CONTEXT(device->context);
    CUdeviceptr address = 0;
    TRY(CALL(error, cuMemAlloc, &address, size));

    *memory = (lw_driver_memory *)(uintptr_t)address;
    return LW_OK;
}

static void memory_free(lw_driver_device *device, lw_driver_memory *memory) {
    IN_CONTEXT(device->context);
    cuda.cuMemFree(address_of(memory, 0));
}

// The plain copies run on the default stream, which ours do not wait for; and only a wait promises
// that the other kind has finished with the host's memory.
static lw_status memory_write(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                              const void *source, uint64_t size, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    TRY(CALL(error, cuMemcpyHtoDAsync, address_of(memory, offset), source, size, stream->handle));
    return CALL(error, cuStreamSynchronize, stream->handle);
}

static lw_status memory_read(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             void *destination, uint64_t size, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    TRY(CALL(error, cuMemcpyDtoHAsync, destination, address_of(memory, offset), size,
             stream->handle));
    return CALL(error, cuStreamSynchronize, stream->handle);
}

static lw_status memory_copy(lw_driver_stream *stream, lw_driver_memory *destination,
                             uint64_t destination_offset, lw_driver_memory *source,
                             uint64_t source_offset, uint64_t size, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    return CALL(error, cuMemcpyDtoDAsync, address_of(destination, destination_offset),
                address_of(source, source_offset), size, stream->handle);
}

// The driver has no fill of 8 bytes. The first items are set as two columns of words, and copies
// then double what is filled.
static lw_status fill_with_pairs(CUstream stream, CUdeviceptr start, const uint32_t words[2],
                                 uint64_t size, lw_driver_error *error) {
    enum { PAIR_BYTES = 8, SEED_BYTES = 64 << 10 };

    uint64_t filled = size < SEED_BYTES ? size : SEED_BYTES;
    TRY(CALL(error, cuMemsetD32Async, start, words[0], filled / sizeof *words, stream));
    TRY(CALL(error, cuMemsetD2D32Async, start + sizeof *words, PAIR_BYTES, words[1], 1,
             filled / PAIR_BYTES, stream));

    for (; filled < size; filled *= 2) {
        uint64_t more = filled < size - filled ? filled : size - filled;
        TRY(CALL(error, cuMemcpyDtoDAsync, start + filled, start, more, stream));
    }
    return LW_OK;
}

static lw_status memory_fill(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             const void *pattern, uint64_t pattern_size, uint64_t size,
                             lw_driver_error *error) {
    union {
        uint8_t byte;
        uint16_t half;
        uint32_t words[2];
    } value = {.words = {0, 0}};
    memcpy(&value, pattern, pattern_size);

    IN_CONTEXT(stream->context);
    CUdeviceptr start = address_of(memory, offset);
    if (pattern_size == 1)
        return CALL(error, cuMemsetD8Async, start, value.byte, size, stream->handle);
    if (pattern_size == 2)
        return CALL(error, cuMemsetD16Async, start, value.half, size / 2, stream->handle);
    if (pattern_size == 4 || value.words[0] == value.words[1])
        return CALL(error, cuMemsetD32Async, start, value.words[0], size / 4, stream->handle);
    return fill_with_pairs(stream->handle, start, value.words, size, error);
}

static lw_status stream_create(lw_driver_device *device, lw_driver_stream **out,
                               lw_driver_error *error) {
    lw_driver_stream *stream = malloc(sizeof *stream);
    if (!stream) return OUT_OF_HOST_MEMORY(error);

    IN_CONTEXT(device->context);
    lw_status status = CALL(error, cuStreamCreate, &stream->handle, CU_STREAM_NON_BLOCKING);
    if (status != LW_OK) {
        free(stream);
        return status;
    }

    stream->context = device->context;
    *out = stream;
    return LW_OK;
}

static void stream_destroy(lw_driver_stream *stream) {
    IN_CONTEXT(stream->context);
    cuda.cuStreamDestroy(stream->handle);
    free(stream);
}

static lw_status stream_synchronize(lw_driver_stream *stream, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    return CALL(error, cuStreamSynchronize, stream->handle);
}

static lw_status stream_wait(lw_driver_stream *stream, lw_driver_event *event,
                             lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    return CALL(error, cuStreamWaitEvent, stream->handle, event->handle, CU_EVENT_WAIT_DEFAULT);
}

static void event_destroy(lw_driver_event *event) {
    IN_CONTEXT(event->context);
    if (event->handle) cuda.cuEventDestroy(event->handle);
    free(event);
}

static lw_status event_record(lw_driver_stream *stream, lw_driver_event **out,
                              lw_driver_error *error) {
    lw_driver_event *event = calloc(1, sizeof *event);
    if (!event) return OUT_OF_HOST_MEMORY(error);
    event->context = stream->context;

    IN_CONTEXT(stream->context);
    lw_status status = CALL(error, cuEventCreate, &event->handle, CU_EVENT_DEFAULT);
    if (status == LW_OK) status = CALL(error, cuEventRecord, event->handle, stream->handle);
    if (status != LW_OK) {
        event_destroy(event);
        return status;
    }

    *out = event;
    return LW_OK;
}

static lw_status event_synchronize(lw_driver_event *event, lw_driver_error *error) {
    IN_CONTEXT(event->context);
    return CALL(error, cuEventSynchronize, event->handle);
}

static lw_status event_elapsed(lw_driver_event *start, lw_driver_event *end, double *seconds,
                               lw_driver_error *error) {
    IN_CONTEXT(start->context);
    float milliseconds = 0;
    TRY(CALL(error, cuEventElapsedTime, &milliseconds, start->handle, end->handle));

    *seconds = (double)milliseconds * 1e-3;
    return LW_OK;
}

void lw_plugin_init(lw_driver *driver) {
    lw_driver table = {
        .size = sizeof table,
        .abi = LW_DRIVER_ABI,
        .name = "cuda",
        .device_count = devices_count,
        .device_open = device_open,
        .device_close = device_close,
        .memory_allocate = memory_allocate,
        .memory_free = memory_free,
        .memory_write = memory_write,
        .memory_read = memory_read,
        .memory_copy = memory_copy,
        .memory_fill = memory_fill,
        .stream_create = stream_create,
        .stream_destroy = stream_destroy,
        .stream_synchronize = stream_synchronize,
        .stream_wait = stream_wait,
        .event_record = event_record,
        .event_destroy = event_destroy,
        .event_synchronize = event_synchronize,
        .event_elapsed = event_elapsed,
    };
    programs_add_slots(&table);
    publish_table(driver, &table);
}
