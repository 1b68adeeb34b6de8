#include "core/device/device.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/device/selection.h"

#include <string.h>

// After those that a connection keeps come those of the pool.
enum { POOL_BYTES = COUNTER_COUNT, POOL_CACHED, POOL_PEAK, POOL_LIMIT, ALL_COUNTERS };

static const char *const counter_names[ALL_COUNTERS] = {
    [COUNTER_LAUNCHES] = "launches",
    [COUNTER_LIBRARY_PRODUCTS] = "library_products",
    [COUNTER_COMPILES] = "compiles",
    [COUNTER_MEMORY_CACHE_HITS] = "memory_cache_hits",
    [COUNTER_DISK_CACHE_HITS] = "disk_cache_hits",
    [COUNTER_ALLOCATED_BYTES] = "allocated_bytes",
    [COUNTER_LIVE_BYTES] = "live_bytes",
    [COUNTER_DRIVER_ALLOCATIONS] = "driver_allocations",
    [COUNTER_REPLAYS] = "replays",
    [COUNTER_INTERPRETED_LAUNCHES] = "interpreted_launches",
    [COUNTER_MEMORY_CACHE_MISSES] = "memory_cache_misses",
    [COUNTER_SAVED_KERNEL_HITS] = "saved_kernel_hits",
    [COUNTER_SAVED_KERNEL_MISSES] = "saved_kernel_misses",
    [POOL_BYTES] = "pool_bytes",
    [POOL_CACHED] = "pool_cached_bytes",
    [POOL_PEAK] = "pool_peak_bytes",
    [POOL_LIMIT] = "pool_limit_bytes",
};

typedef struct named_value {
    const char *name;
    int64_t value;
} named_value;

lw_device *lw_device_retain(lw_device *device) {
    if (device) lw_stream_retain(device->stream);
    return device;
}

void lw_device_release(lw_device *device) {
    if (device) lw_stream_release(device->stream);
}

lw_device *lw_device_open(const char *name) {
    ENTER();
    shared_device *shared = NULL;
    TRY_NULL(select_device(name, &shared));
    return &shared->own_stream.device;
}

int32_t lw_device_equal(const lw_device *a, const lw_device *b) {
    return a && b && a->stream->shared == b->stream->shared;
}

const char *lw_device_name(const lw_device *device) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    return connection_of(device)->name;
}

const char *lw_device_model(const lw_device *device) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    return device_capabilities(device)->model;
}

bool device_is_lost(const lw_device *device) {
    return device && driver_is_lost(connection_of(device)->driver);
}

bool device_survives_fork(const lw_device *device) {
    return connection_of(device)->driver->survives_fork;
}

lw_status check_not_lost(const lw_device *device) {
    return device && has_lost_drivers() ? connection_check(connection_of(device)) : LW_OK;
}

const lw_capabilities *device_capabilities(const lw_device *device) {
    return &connection_of(device)->capabilities;
}

const char *device_prelude(const lw_device *device) {
    return connection_of(device)->driver->prelude;
}

uint64_t device_live_bytes(const lw_device *device) {
    return (uint64_t)connection_of(device)->counters[COUNTER_LIVE_BYTES];
}

uint64_t device_pool_limit(const lw_device *device) {
    return device->stream->shared->pool.limit_bytes;
}

// `kind` is what a message calls the values.
static lw_status pick(const char *kind, size_t count, const named_value *values, const char *name,
                      int64_t *out) {
    if (!name) return FAIL(LW_ERROR_ARGUMENT, "the name of the %s is NULL", kind);
    if (!out) return FAIL(LW_ERROR_ARGUMENT, "the place for the value is NULL");

    for (size_t i = 0; i < count; i++) {
        if (strcmp(values[i].name, name) != 0) continue;

        *out = values[i].value;
        return LW_OK;
    }

    AUTO_TEXT(known);
    for (size_t i = 0; i < count; i++) text_add_item(&known, values[i].name);
    return FAIL(LW_ERROR_ARGUMENT, "there is no %s \"%s\". There are: %s", kind, name,
                text_string(&known));
}

lw_status lw_device_property(const lw_device *device, const char *name, int64_t *value) {
    ENTER();
    if (!device) return fail_earlier();

    const lw_capabilities *capabilities = device_capabilities(device);
    const named_value properties[] = {
        {"gpu", (int64_t)capabilities->gpu},
        {"float64", (int64_t)capabilities->float64},
        {"memory_bytes", (int64_t)capabilities->memory_bytes},
        {"max_buffer_bytes", (int64_t)capabilities->max_buffer_bytes},
        {"compute_units", (int64_t)capabilities->compute_units},
        {"max_group_size", (int64_t)capabilities->max_group_size},
        {"local_memory_bytes", (int64_t)capabilities->local_memory_bytes},
        {"constant_bytes", (int64_t)capabilities->constant_bytes},
        {"dlpack_type", (int64_t)capabilities->dlpack_type},
        {"atomics64", capabilities->atomics64 != 0},
        {"host_memory", capabilities->host_memory != 0},
        {"cuda_memory", capabilities->cuda_memory != 0},
        {"numbered_streams", capabilities->numbered_streams != 0},
    };
    return pick("property", COUNT_OF(properties), properties, name, value);
}

lw_status lw_device_counter(const lw_device *device, const char *name, int64_t *value) {
    ENTER();
    if (!device) return fail_earlier();
    TRY(check_not_lost(device));

    pool_statistics blocks = pool_measure(&device->stream->shared->pool);
    named_value counters[ALL_COUNTERS] = {
        [POOL_BYTES].value = (int64_t)blocks.held_bytes,
        [POOL_CACHED].value = (int64_t)blocks.cached_bytes,
        [POOL_PEAK].value = (int64_t)blocks.peak_used_bytes,
        [POOL_LIMIT].value = (int64_t)blocks.limit_bytes,
    };
    for (int i = 0; i < COUNTER_COUNT; i++) counters[i].value = connection_of(device)->counters[i];
    for (int i = 0; i < ALL_COUNTERS; i++) counters[i].name = counter_names[i];
    return pick("counter", ALL_COUNTERS, counters, name, value);
}

int32_t lw_counter_count(void) {
    return ALL_COUNTERS;
}

const char *lw_counter_name(int32_t index) {
    ENTER();
    if (index < 0 || index >= ALL_COUNTERS)
        return FAIL_NULL(LW_ERROR_INDEX, "there are %d counters, so none has number %d",
                         ALL_COUNTERS, index);

    return counter_names[index];
}

int32_t device_index(const lw_device *device) {
    return connection_of(device)->index;
}
