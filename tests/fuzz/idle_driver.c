#include "tests/fuzz/idle_driver.h"

#include <lanewise/driver.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))

static uint64_t next_memory_bytes;

// What has no state only needs a handle other than NULL.
static char token;
static void *const stateless = &token;

static lw_status device_count(int32_t gpus_only, int32_t *count, UNUSED lw_driver_error *error) {
    *count = !gpus_only;
    return LW_OK;
}

static lw_status device_open(UNUSED int32_t index, lw_driver_device **device,
                             lw_capabilities *capabilities, UNUSED lw_driver_error *error) {
    capabilities->float64 = 1;
    capabilities->addresses = 1;
    capabilities->dlpack_type = 1;
    capabilities->memory_bytes = next_memory_bytes;
    capabilities->max_buffer_bytes = next_memory_bytes;
    capabilities->max_argument_bytes = 4096;
    capabilities->serial_group_size = 1024;
    capabilities->serial_group_bytes = 1 << 20;

    *device = stateless;
    return LW_OK;
}

static void device_close(UNUSED lw_driver_device *device) {
}

// Memory

static char *at(lw_driver_memory *memory, uint64_t offset) {
    return (char *)memory + offset;
}

static lw_status memory_allocate(UNUSED lw_driver_device *device, uint64_t size,
                                 lw_driver_memory **memory, UNUSED lw_driver_error *error) {
    void *bytes = NULL;
    if (posix_memalign(&bytes, 128, size) != 0) return LW_ERROR_MEMORY;

    *memory = memset(bytes, 0, size);
    return LW_OK;
}

static void memory_free(UNUSED lw_driver_device *device, lw_driver_memory *memory) {
    free(memory);
}

static lw_status memory_check(UNUSED lw_driver_device *device, UNUSED lw_driver_memory *memory,
                              UNUSED uint64_t offset, UNUSED uint64_t size,
                              UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status memory_write(UNUSED lw_driver_stream *stream, lw_driver_memory *memory,
                              uint64_t offset, const void *source, uint64_t size,
                              UNUSED lw_driver_error *error) {
    memcpy(at(memory, offset), source, size);
    return LW_OK;
}

static lw_status memory_read(UNUSED lw_driver_stream *stream, lw_driver_memory *memory,
                             uint64_t offset, void *destination, uint64_t size,
                             UNUSED lw_driver_error *error) {
    memcpy(destination, at(memory, offset), size);
    return LW_OK;
}

static lw_status memory_copy(lw_driver_stream *stream, lw_driver_memory *destination,
                             uint64_t destination_offset, lw_driver_memory *source,
                             uint64_t source_offset, uint64_t size, lw_driver_error *error) {
    return memory_write(stream, destination, destination_offset, at(source, source_offset), size,
                        error);
}

static lw_status memory_fill(UNUSED lw_driver_stream *stream, lw_driver_memory *memory,
                             uint64_t offset, const void *pattern, uint64_t pattern_size,
                             uint64_t size, UNUSED lw_driver_error *error) {
    for (uint64_t done = 0; done < size; done += pattern_size)
        memcpy(at(memory, offset + done), pattern, pattern_size);
    return LW_OK;
}

// Streams and events

static lw_status stream_create(UNUSED lw_driver_device *device, lw_driver_stream **stream,
                               UNUSED lw_driver_error *error) {
    *stream = stateless;
    return LW_OK;
}

static void stream_destroy(UNUSED lw_driver_stream *stream) {
}

static lw_status stream_synchronize(UNUSED lw_driver_stream *stream,
                                    UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status stream_wait(UNUSED lw_driver_stream *stream, UNUSED lw_driver_event *event,
                             UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status event_record(UNUSED lw_driver_stream *stream, lw_driver_event **event,
                              UNUSED lw_driver_error *error) {
    *event = stateless;
    return LW_OK;
}

static void event_destroy(UNUSED lw_driver_event *event) {
}

static lw_status event_synchronize(UNUSED lw_driver_event *event, UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status event_elapsed(UNUSED lw_driver_event *start, UNUSED lw_driver_event *end,
                               double *seconds, UNUSED lw_driver_error *error) {
    *seconds = 0;
    return LW_OK;
}

// Programs

static lw_status compile(UNUSED lw_driver_device *device, UNUSED const lw_driver_source *source,
                         lw_driver_bytes *binary, UNUSED lw_driver_bytes *log,
                         UNUSED lw_driver_error *error) {
    *binary = (lw_driver_bytes){calloc(1, 1), 1};
    return binary->data ? LW_OK : LW_ERROR_MEMORY;
}

static lw_status module_load(UNUSED lw_driver_device *device, UNUSED const void *binary,
                             UNUSED uint64_t size, lw_driver_module **module,
                             UNUSED lw_driver_error *error) {
    *module = stateless;
    return LW_OK;
}

static void module_unload(UNUSED lw_driver_module *module) {
}

static lw_status kernel_find(UNUSED lw_driver_module *module, UNUSED const char *name,
                             lw_driver_kernel **kernel, UNUSED lw_driver_limits *limits,
                             UNUSED lw_driver_error *error) {
    *kernel = stateless;
    return LW_OK;
}

static lw_status launch(UNUSED lw_driver_stream *stream, UNUSED lw_driver_kernel *kernel,
                        UNUSED const lw_driver_launch *request, UNUSED lw_driver_error *error) {
    return LW_OK;
}

static const lw_driver table = {
    .size = sizeof table,
    .abi = LW_DRIVER_ABI,
    .name = "idle",
    .prelude = "",
    .device_count = device_count,
    .device_open = device_open,
    .device_close = device_close,
    .memory_allocate = memory_allocate,
    .memory_free = memory_free,
    .memory_check = memory_check,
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

lw_device *open_idle_device(uint64_t memory_bytes) {
    static bool is_registered;
    if (!is_registered && lw_backend_register(&table) != LW_OK) return NULL;

    is_registered = true;
    next_memory_bytes = memory_bytes;
    return lw_device_open(table.name);
}
