// The host backend's table.
#include "backends/container.h"
#include "backends/host/compile.h"
#include "backends/host/linalg/products.h"
#include "backends/host/memory.h"
#include "backends/host/processor.h"
#include "backends/host/programs.h"
#include "backends/host/stream.h"
#include "backends/plans.h"
#include "backends/plugin.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

struct lw_driver_event {
    struct timespec time;
};

static lw_status device_count(int32_t gpus_only, int32_t *count, UNUSED lw_driver_error *error) {
    *count = !gpus_only;
    return LW_OK;
}

static void describe(const lw_driver_device *device, lw_capabilities *capabilities) {
    uint64_t memory_bytes = container_memory_bytes(physical_memory_bytes());
    lw_capabilities known = {
        .family = "cpu",
        .float64 = 1,
        .groups_keep_running = 1,
        .addresses = 1,
        .compute_units = workers_thread_count(device->pool),
        .memory_bytes = memory_bytes,
        .max_buffer_bytes = memory_bytes,
        .max_group_size = 1,
        .max_groups = {UINT32_MAX, UINT16_MAX, UINT16_MAX},
        .local_memory_bytes = LOCAL_MEMORY_BYTES,
        .max_argument_bytes = MAX_ARGUMENT_BYTES,
        .serial_group_size = 1024,
        .serial_group_bytes = LOCAL_MEMORY_BYTES + (192 << 10), // Of the stack: see workers.h.
        .constant_bytes = 64 << 10,
        .atomics64 = 1,
        .max_product_extent = INT32_MAX,
        .dlpack_type = LW_DLPACK_CPU,
        .host_memory = 1,
    };

    const processor *facts = &device->facts;
    char tool[320];
    compiler_identify(device->tool, tool, sizeof tool);
    snprintf(known.model, sizeof known.model, "%s", facts->model);
    snprintf(known.identity, sizeof known.identity, "%s, features %016" PRIx64 "; %s", facts->model,
             facts->features_hash, tool);

    publish_capabilities(capabilities, &known);
}

static void device_close(lw_driver_device *device) {
    workers_destroy(device->pool);
    compiler_destroy(device->tool);
    free(device);
}

static lw_status device_open(int32_t index, lw_driver_device **out, lw_capabilities *capabilities,
                             lw_driver_error *error) {
    if (index != 0) return FAIL(error, LW_ERROR_UNAVAILABLE, "there is no host device %d", index);

    lw_driver_device *device = calloc(1, sizeof *device);
    if (!device) return OUT_OF_HOST_MEMORY(error);

    lw_status status = compiler_find(&device->tool, error);
    if (status == LW_OK) status = workers_create(&device->pool, error);
    if (status == LW_OK) status = processor_describe(&device->facts, error);
    if (status != LW_OK) {
        device_close(device);
        return status;
    }

    describe(device, capabilities);
    *out = device;
    return LW_OK;
}

// Other libraries have no queues here.
static lw_status device_synchronize(UNUSED lw_driver_device *device,
                                    UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status memory_allocate(UNUSED lw_driver_device *device, uint64_t size,
                                 lw_driver_memory **memory, lw_driver_error *error) {
    *memory = block_allocate(size);
    return *memory ? LW_OK : OUT_OF_HOST_MEMORY(error);
}

static void memory_free(UNUSED lw_driver_device *device, lw_driver_memory *memory) {
    block_free(memory);
}

static lw_status memory_share(UNUSED lw_driver_device *device, void *address, UNUSED uint64_t size,
                              lw_driver_memory **memory, UNUSED lw_driver_error *error) {
    *memory = address;
    return LW_OK;
}

// Nothing tells whether an address is the caller's to give.
static lw_status memory_check(UNUSED lw_driver_device *device, UNUSED lw_driver_memory *memory,
                              UNUSED uint64_t offset, UNUSED uint64_t size,
                              UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status memory_available(UNUSED lw_driver_device *device, uint64_t *bytes,
                                  UNUSED lw_driver_error *error) {
    *bytes = container_available_bytes(available_memory_bytes());
    return LW_OK;
}

static lw_status copy_in_turn(lw_driver_stream *stream, void *destination, const void *source,
                              uint64_t size, lw_driver_error *error) {
    TRY(stream_take_turn(stream, NULL, error));
    lw_status status = copy_bytes(stream->pool, destination, source, size, error);
    stream_end_turn(stream);
    return status;
}

static lw_status memory_write(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                              const void *source, uint64_t size, lw_driver_error *error) {
    return copy_in_turn(stream, address_of(memory, offset), source, size, error);
}

static lw_status memory_read(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             void *destination, uint64_t size, lw_driver_error *error) {
    return copy_in_turn(stream, destination, address_of(memory, offset), size, error);
}

static lw_status memory_copy(lw_driver_stream *stream, lw_driver_memory *destination,
                             uint64_t destination_offset, lw_driver_memory *source,
                             uint64_t source_offset, uint64_t size, lw_driver_error *error) {
    return copy_in_turn(stream, address_of(destination, destination_offset),
                        address_of(source, source_offset), size, error);
}

static lw_status memory_fill(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             const void *pattern, uint64_t pattern_size, uint64_t size,
                             lw_driver_error *error) {
    TRY(stream_take_turn(stream, NULL, error));
    lw_status status =
        fill_bytes(stream->pool, address_of(memory, offset), pattern, pattern_size, size, error);
    stream_end_turn(stream);
    return status;
}

// An event has been reached by the time it exists, so nothing ever waits for one.
static lw_status event_record(lw_driver_stream *stream, lw_driver_event **out,
                              lw_driver_error *error) {
    TRY(stream_synchronize(stream, error));

    lw_driver_event *event = malloc(sizeof *event);
    if (!event) return OUT_OF_HOST_MEMORY(error);

    clock_gettime(CLOCK_MONOTONIC, &event->time);
    *out = event;
    return LW_OK;
}

static lw_status stream_wait(UNUSED lw_driver_stream *stream, UNUSED lw_driver_event *event,
                             UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status event_synchronize(UNUSED lw_driver_event *event, UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status event_query(UNUSED lw_driver_event *event, int32_t *reached,
                             UNUSED lw_driver_error *error) {
    *reached = 1;
    return LW_OK;
}

static void event_destroy(lw_driver_event *event) {
    free(event);
}

static lw_status event_elapsed(lw_driver_event *start, lw_driver_event *end, double *seconds,
                               UNUSED lw_driver_error *error) {
    *seconds = (double)(end->time.tv_sec - start->time.tv_sec) +
               (double)(end->time.tv_nsec - start->time.tv_nsec) * 1e-9;
    return LW_OK;
}

void lw_plugin_init(lw_driver *driver) {
    lw_driver table = {
        .size = sizeof table,
        .abi = LW_DRIVER_ABI,
        .name = "host",
        .device_count = device_count,
        .device_open = device_open,
        .device_close = device_close,
        .memory_allocate = memory_allocate,
        .memory_free = memory_free,
        .memory_write = memory_write,
        .memory_read = memory_read,
        .memory_copy = memory_copy,
        .memory_fill = memory_fill,
        .stream_wait = stream_wait,
        .event_record = event_record,
        .event_destroy = event_destroy,
        .event_synchronize = event_synchronize,
        .event_elapsed = event_elapsed,
        .shared_allocate = memory_allocate,
        .device_synchronize = device_synchronize,
        .memory_share = memory_share,
        .memory_available = memory_available,
        .event_query = event_query,
        .memory_check = memory_check,
        .survives_fork = 1,
    };
    stream_add_slots(&table);
    programs_add_slots(&table);
    products_add_slots(&table);
    plans_add_slots(&table);
    publish_table(driver, &table);
}
