// The public calls on a device's pool.
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/device/shared_device.h"
#include "core/stream/await.h"

static lw_status find_pool(const lw_device *device, pool **out) {
    if (!device) return fail_earlier();

    *out = &device->stream->shared->pool;
    return connection_check(connection_of(device));
}

lw_status lw_pool_trim(lw_device *device) {
    ENTER();
    pool *blocks = NULL;
    TRY(find_pool(device, &blocks));

    TRY(queues_await(blocks->queues));
    routine_plans_clear(&device->stream->shared->plans);
    return pool_trim(blocks);
}

lw_status lw_pool_set_limit(lw_device *device, uint64_t bytes) {
    ENTER();
    pool *blocks = NULL;
    TRY(find_pool(device, &blocks));

    uint64_t memory_bytes = blocks->device->capabilities.memory_bytes;
    uint64_t limit = bytes == 0 || bytes > memory_bytes ? memory_bytes : bytes;
    pool_set_limit(blocks, limit);
    return pool_measure(blocks).held_bytes > limit ? pool_trim(blocks) : LW_OK;
}

lw_status lw_pool_set_allocator(lw_device *device, const lw_allocator *allocator) {
    ENTER();
    pool *blocks = NULL;
    lw_allocator own;
    TRY(find_pool(device, &blocks));
    TRY(options_read(&own, sizeof own, allocator));

    if (allocator) {
        const lw_driver *driver = blocks->device->driver;
        TRY(driver_check_slot(driver, driver->memory_check, "native memory"));
        if (!own.allocate || !own.release) {
            return FAIL(LW_ERROR_ARGUMENT, "an allocator needs both allocate and release");
        }
    }

    pool_set_source(blocks, &own);
    return pool_trim(blocks);
}

lw_status lw_pool_available(lw_device *device, uint64_t *bytes) {
    ENTER();
    pool *blocks = NULL;
    TRY(find_pool(device, &blocks));
    if (!bytes) return FAIL(LW_ERROR_ARGUMENT, "the place for the bytes is NULL");

    const connection *own = blocks->device;
    uint64_t free_bytes = own->capabilities.memory_bytes;
    if (own->driver->memory_available) {
        lw_driver_error error = {0};
        lw_status status = own->driver->memory_available(own->handle, &free_bytes, &error);
        TRY(connection_result(own, status, &error));
    }

    pool_statistics now = pool_measure(blocks);
    uint64_t used = now.held_bytes - now.cached_bytes;
    uint64_t allowed = now.limit_bytes > used ? now.limit_bytes - used : 0;
    *bytes = free_bytes + now.cached_bytes < allowed ? free_bytes + now.cached_bytes : allowed;
    return LW_OK;
}
