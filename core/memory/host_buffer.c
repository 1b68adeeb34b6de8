// Pinned and shared buffers: making and mapping them.
#include "core/base/error.h"
#include "core/memory/buffer.h"
#include "core/memory/transfer.h"
#include "core/memory/wrap.h"

#include <lanewise/mapping.h>

#include <stdlib.h>

// Each of these gives a new block its memory, or leaves it fit to be destroyed.
typedef lw_status provider(const connection *device, outside_block *made);

static lw_status provide_heap(outside_block *made) {
    if (posix_memalign(&made->heap, BLOCK_ALIGNMENT, made->host.size) != 0) {
        return fail_host_memory(made->host.size);
    }

    made->host.address = made->heap;
    return LW_OK;
}

static lw_status provide_pinned(const connection *device, outside_block *made) {
    const lw_driver *driver = device->driver;
    made->host.is_pinned = true;
    if (!driver->pinned_allocate || !driver->pinned_free) return provide_heap(made);

    void *address = NULL;
    lw_driver_memory *memory = NULL;
    lw_driver_error error = {0};
    lw_status status =
        driver->pinned_allocate(device->handle, made->host.size, &memory, &address, &error);
    TRY(connection_result(device, status, &error));

    made->pinned = memory;
    made->host.address = address;
    return LW_OK;
}

// The device's side of the host's memory that the block has already.
static lw_status provide_device_side(const connection *device, outside_block *made) {
    const lw_driver *driver = device->driver;
    mapping *host = &made->host;

    lw_driver_memory *memory = NULL;
    lw_driver_error error = {0};
    lw_status status = LW_ERROR_UNSUPPORTED;
    if (driver->memory_share)
        status = driver->memory_share(device->handle, host->address, host->size, &memory, &error);
    if (status == LW_ERROR_UNSUPPORTED)
        status = driver->memory_allocate(device->handle, host->size, &memory, &error);
    TRY(connection_result(device, status, &error));

    if ((void *)memory == host->address) {
        outside_block_attach(made, device, memory, 0);
        host->address -= made->block.first;
    } else {
        made->block.memory = made->owned = host->mirror = memory;
        host->is_stale = host->holds > 0;
    }
    return LW_OK;
}

static lw_status provide_shared(const connection *device, outside_block *made) {
    const lw_driver *driver = device->driver;

    lw_driver_memory *memory = NULL;
    lw_driver_error error = {0};
    lw_status status = LW_ERROR_UNSUPPORTED;
    if (driver->shared_allocate)
        status = driver->shared_allocate(device->handle, made->host.size, &memory, &error);
    if (status == LW_ERROR_UNSUPPORTED) {
        if (!made->heap) TRY(provide_heap(made));
        return provide_device_side(device, made);
    }
    TRY(connection_result(device, status, &error));

    made->block.memory = made->owned = memory;
    made->host.address = (char *)memory;
    return LW_OK;
}

// Takes over the block. The pool's cache may be what leaves no room for it.
static lw_buffer *provide_and_wrap(lw_stream *stream, provider *provide, outside_block *made,
                                   lw_deleter *release, void *context) {
    const connection *device = &stream->shared->connection;

    saved_error saved = error_save();
    lw_status status = provide(device, made);
    if (status == LW_ERROR_MEMORY && pool_trim(&stream->shared->pool) == LW_OK)
        status = provide(device, made);
    if (error_settle(saved, status) == LW_OK) return wrap_block(stream, made, release, context);

    outside_block_destroy(device, made);
    return NULL;
}

static lw_buffer *create(lw_device *device, provider *provide, uint64_t size) {
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(connection_check(connection_of(device)));

    shared_device *shared = device->stream->shared;
    if (size == 0) return wrap_nothing(shared, NULL, NULL);
    TRY_NULL(check_buffer_size(&shared->connection, size));

    outside_block *made = outside_block_create(size);
    lw_buffer *buffer = made ? provide_and_wrap(device->stream, provide, made, NULL, NULL) : NULL;
    if (buffer) connection_count(&shared->connection, COUNTER_ALLOCATED_BYTES, (int64_t)size);
    return buffer_counted(buffer);
}

lw_buffer *lw_buffer_create_pinned(lw_device *device, uint64_t size) {
    ENTER();
    return create(device, provide_pinned, size);
}

lw_buffer *lw_buffer_create_shared(lw_device *device, uint64_t size) {
    ENTER();
    return create(device, provide_shared, size);
}

lw_buffer *lw_buffer_wrap_host(lw_device *device, void *address, uint64_t size, lw_deleter *release,
                               void *context) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(connection_check(connection_of(device)));

    shared_device *shared = device->stream->shared;
    if (size == 0) return wrap_nothing(shared, release, context);
    if (!address) return FAIL_NULL(LW_ERROR_ARGUMENT, "the address is NULL");
    TRY_NULL(check_span((uintptr_t)address, 0, size));

    uint64_t start = 0;
    span wanted = {NULL, (uintptr_t)address, (uintptr_t)address + size};
    block *known = registry_find(&shared->registry, wanted, true, &start);
    if (known) return wrap_known(device->stream, known, start, size, true, release, context);

    outside_block *made = outside_block_create(size);
    if (!made) return NULL;

    made->host.address = address;
    made->host.holds = 1;
    return provide_and_wrap(device->stream, provide_device_side, made, release, context);
}

static bool has_address(const lw_buffer *buffer) {
    return mapping_of(buffer) && mapping_of(buffer)->address;
}

lw_status buffer_check_mappable(const lw_buffer *buffer) {
    if (!buffer->block || has_address(buffer)) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "the memory is the device's alone: only pinned and shared memory is mapped");
}

lw_status lw_buffer_map(lw_buffer *buffer, void **address) {
    ENTER();
    if (!buffer) return fail_earlier();
    if (!address) return FAIL(LW_ERROR_ARGUMENT, "the place for the address is NULL");
    TRY(connection_check(&buffer->shared->connection));

    *address = NULL;
    if (buffer->block) {
        TRY(buffer_check_mappable(buffer));
        TRY(buffer_hold(buffer));
        *address = mapping_of(buffer)->address + buffer->start;
    }

    buffer->maps++;
    return LW_OK;
}

lw_status lw_buffer_unmap(lw_buffer *buffer) {
    ENTER();
    if (!buffer) return fail_earlier();

    if (buffer->maps-- <= 0) {
        buffer->maps++;
        return FAIL(LW_ERROR_ARGUMENT, "there is no mapping to undo");
    }
    if (buffer->block) mapping_of(buffer)->holds--;
    return LW_OK;
}

lw_status lw_buffer_prefetch(lw_buffer *buffer, int32_t to_host, lw_stream *stream) {
    ENTER();
    if (!buffer || !stream) return fail_earlier();
    TRY(check_stream("the buffer", buffer, stream));

    const mapping *host = mapping_of(buffer);
    if (!has_address(buffer) || host->is_pinned || (host->mirror && to_host)) return LW_OK;

    // Any use brings a mirror up to date.
    queue *target = stream->queue;
    const lw_driver *driver = target->device->driver;
    memory_use use = {&buffer->block->history};
    TRY(uses_begin(target, 1, &use));

    lw_driver_error error = {0};
    lw_status status = LW_OK;
    if (!host->mirror && driver->memory_prefetch) {
        status = driver->memory_prefetch(target->handle, buffer->block->memory, buffer->start,
                                         buffer->size, to_host != 0, &error);
    }

    TRY(uses_end(target, 1, &use));
    return connection_result(target->device, status, &error);
}
