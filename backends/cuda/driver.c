// The CUDA backend's table, on each GPU's primary context. A lw_driver_memory pointer is a device
// address, and a lw_driver_kernel pointer a CUfunction.
//
// Slots that destroy something ignore the driver's answer: it fails there only when it is shutting
// down or the context is lost, and then the object is gone anyway.
#include "backends/cuda/compile.h"
#include "backends/cuda/devices.h"
#include "backends/cuda/symbols.h"
#include "backends/plugin.h"

#include "prelude.text.h"

#include <stdlib.h>

enum { MAX_ARGUMENTS = 256 };

struct lw_driver_device {
    listed_device listed;
    CUcontext context;
};

struct lw_driver_stream {
    CUcontext context;
    CUstream handle;
};

struct lw_driver_event {
    CUcontext context;
    CUevent handle;
};

struct lw_driver_module {
    CUcontext context;
    CUmodule handle;
    _Alignas(16) char image[]; // The driver takes no size, and so needs it aligned and terminated.
};

// Whether the context had to be pushed. If that fails, the call that needs it says why.
static bool enter_context(CUcontext context) {
    CUcontext current = NULL;
    if (cuda.cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == context) return false;
    return cuda.cuCtxPushCurrent(context) == CUDA_SUCCESS;
}

static void leave_context(const bool *pushed) {
    CUcontext popped = NULL;
    if (*pushed) cuda.cuCtxPopCurrent(&popped);
}

// Makes `context` current until the end of the scope, and then the caller's again.
#define IN_CONTEXT(context)                                                                        \
    __attribute__((cleanup(leave_context), unused)) bool pushed = enter_context(context)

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

static CUdeviceptr address_of(const lw_driver_memory *memory, uint64_t offset) {
    return (uintptr_t)memory + offset;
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

static lw_status compile(lw_driver_device *device, const char *source, lw_driver_bytes *binary,
                         lw_driver_bytes *log, lw_driver_error *error) {
    return compiler_run(&device->listed.tool, source, binary, log, error);
}

// A driver that refuses sound code is usually older than the compiler.
static void append_versions(const listed_device *device, lw_driver_error *error) {
    size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length,
             " on code from NVRTC %d.%d, with a driver for CUDA %d.%d", device->tool.major,
             device->tool.minor, device->driver_version / 1000, device->driver_version % 1000 / 10);
}

static lw_status module_load(lw_driver_device *device, const void *binary, uint64_t size,
                             lw_driver_module **out, lw_driver_error *error) {
    lw_driver_module *module = calloc(1, sizeof *module + size + 1);
    if (!module) return OUT_OF_HOST_MEMORY(error);
    module->context = device->context;
    memcpy(module->image, binary, size);

    IN_CONTEXT(device->context);
    lw_status status = CALL(error, cuModuleLoadData, &module->handle, module->image);
    if (status != LW_OK) {
        append_versions(&device->listed, error);
        free(module);
        return status;
    }

    *out = module;
    return LW_OK;
}

static void module_unload(lw_driver_module *module) {
    IN_CONTEXT(module->context);
    cuda.cuModuleUnload(module->handle);
    free(module);
}

static lw_status kernel_find(lw_driver_module *module, const char *name, lw_driver_kernel **kernel,
                             uint64_t *max_group_size, lw_driver_error *error) {
    IN_CONTEXT(module->context);
    CUfunction function = NULL;
    int limit = 0;
    TRY(CALL(error, cuModuleGetFunction, &function, module->handle, name));
    TRY(CALL(error, cuFuncGetAttribute, &limit, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));

    *kernel = (lw_driver_kernel *)function;
    *max_group_size = (uint64_t)limit;
    return LW_OK;
}

static lw_status launch(lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *request, lw_driver_error *error) {
    if (request->argument_count > MAX_ARGUMENTS)
        return FAIL(error, LW_ERROR_ARGUMENT, "a kernel takes at most %d arguments", MAX_ARGUMENTS);

    CUdeviceptr addresses[MAX_ARGUMENTS];
    void *values[MAX_ARGUMENTS];
    for (uint32_t i = 0; i < request->argument_count; i++) {
        const lw_driver_argument *argument = &request->arguments[i];
        addresses[i] = address_of(argument->memory, argument->offset);
        values[i] = argument->value ? (void *)argument->value : &addresses[i];
    }

    IN_CONTEXT(stream->context);
    const uint32_t *groups = request->groups;
    const uint32_t *size = request->group_size;
    return CALL(error, cuLaunchKernel, (CUfunction)kernel, groups[0], groups[1], groups[2], size[0],
                size[1], size[2], 0, stream->handle, values, NULL);
}

void lw_plugin_init(lw_driver *driver) {
    static const lw_driver table = {
        .size = sizeof table,
        .abi = LW_DRIVER_ABI,
        .name = "cuda",
        .prelude = prelude_text,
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
        .compile = compile,
        .module_load = module_load,
        .module_unload = module_unload,
        .kernel_find = kernel_find,
        .launch = launch,
    };
    publish_table(driver, &table);
}
