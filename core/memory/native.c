// The vendor's handles of devices, streams and memory, in both directions.
#include "core/base/error.h"
#include "core/device/deferred.h"
#include "core/device/stream.h"
#include "core/driver/backend.h"
#include "core/memory/buffer.h"
#include "core/memory/transfer.h"
#include "core/memory/wrap.h"

#include <lanewise/native.h>

static lw_status check_output(const void *output) {
    return output ? LW_OK : FAIL(LW_ERROR_ARGUMENT, "a place for a result is NULL");
}

lw_status lw_device_native(lw_device *device, void **context, void **id) {
    ENTER();
    if (!device) return fail_earlier();
    TRY(check_output(context));
    TRY(check_output(id));

    const connection *own = connection_of(device);
    TRY(driver_check_slot(own->driver, own->driver->device_native, "a native context"));
    *context = own->native_context;
    *id = own->native_id;
    return LW_OK;
}

lw_device *lw_device_from_native(const char *backend, void *context, void *id) {
    ENTER();
    if (!backend) return FAIL_EARLIER_NULL();

    backend_name name;
    TRY_NULL(backend_name_read(backend, &name));

    const lw_driver *driver = NULL;
    int32_t count = 0;
    TRY_NULL(backend_start(name.text, true, &driver, &count));
    TRY_NULL(driver_check_slot(driver, driver->device_adopt && driver->device_native,
                               "a native context"));
    if (!context) return FAIL_NULL(LW_ERROR_ARGUMENT, "the context is NULL");

    shared_device *shared = NULL;
    TRY_NULL(shared_device_adopt(driver, context, id, &shared));
    return &shared->own_stream.device;
}

lw_status lw_backend_locate(const char *backend, void *memory, int32_t *index) {
    ENTER();
    if (!backend) return fail_earlier();
    TRY(check_output(index));

    backend_name name;
    TRY(backend_name_read(backend, &name));

    const lw_driver *driver = NULL;
    int32_t count = 0;
    TRY(backend_start(name.text, true, &driver, &count));
    TRY(driver_check_slot(driver, driver->memory_locate, "a way to locate memory"));

    lw_driver_error error = {0};
    return driver_result(NULL, driver->memory_locate(memory, index, &error), &error);
}

lw_status lw_stream_native(lw_stream *stream, void **native) {
    ENTER();
    if (!stream) return fail_earlier();
    TRY(check_output(native));

    const lw_driver *driver = stream->shared->connection.driver;
    TRY(driver_check_slot(driver, driver->stream_native, "native streams"));
    TRY(flush_deferred(&stream->device, false));

    *native = driver->stream_native(stream->queue->handle);
    return LW_OK;
}

static lw_status check_device_side(const mapping *host) {
    TRY(mapping_check_kernel(host));
    if (!host->mirror || host->holds == 0) return LW_OK;

    return FAIL(LW_ERROR_UNSUPPORTED,
                "the device has only a copy of this memory while it is mapped: unmap or copy it");
}

lw_status lw_buffer_native(lw_buffer *buffer, void **memory, uint64_t *offset) {
    ENTER();
    if (!buffer) return fail_earlier();
    TRY(check_output(memory));
    TRY(check_output(offset));
    TRY(connection_check(&buffer->shared->connection));

    const lw_driver *driver = buffer->shared->connection.driver;
    TRY(driver_check_slot(driver, driver->memory_check, "native memory"));
    if (mapping_of(buffer)) TRY(check_device_side(mapping_of(buffer)));
    if (buffer->block) registry_add(&buffer->shared->registry, buffer->block);

    *memory = buffer->block ? buffer->block->memory : NULL;
    *offset = buffer->start;
    return LW_OK;
}

static lw_status check_memory(const connection *device, void *memory, uint64_t offset,
                              uint64_t size) {
    TRY(driver_check_slot(device->driver, device->driver->memory_check, "native memory"));
    if (size == 0) return LW_OK;
    if (!memory) return FAIL(LW_ERROR_ARGUMENT, "the memory is NULL");
    TRY(check_span((uintptr_t)memory, offset, size));

    lw_driver_error error = {0};
    lw_status status = device->driver->memory_check(device->handle, memory, offset, size, &error);
    return connection_result(device, status, &error);
}

lw_buffer *lw_buffer_from_native(lw_device *device, void *memory, uint64_t offset, uint64_t size,
                                 lw_deleter *release, void *context) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(connection_check(connection_of(device)));
    TRY_NULL(check_memory(connection_of(device), memory, offset, size));

    return buffer_wrap(device, memory, offset, size, release, context);
}

lw_status lw_buffer_touch(lw_buffer *buffer, lw_stream *stream) {
    ENTER();
    if (!buffer || !stream) return fail_earlier();
    TRY(check_stream("the buffer", buffer, stream));

    return buffer_touch(buffer, stream->queue);
}

lw_status lw_buffer_expose(lw_buffer *buffer) {
    ENTER();
    if (!buffer) return fail_earlier();
    if (!buffer->block || buffer->is_exposed) return LW_OK;

    buffer->is_exposed = true;
    buffer->block->history.exposures++;
    buffer->block->history.unseen_work_on = &buffer->shared->connection;
    return LW_OK;
}

lw_status stream_lead_native(lw_stream *stream, void *native) {
    connection *device = &stream->shared->connection;
    const lw_driver *driver = device->driver;
    TRY(driver_check_slot(driver, driver->stream_adopt, "native streams"));

    queue_event end;
    TRY(queue_record(stream->queue, &end));

    lw_driver_stream *follower = NULL;
    lw_driver_error error = {0};
    lw_status status = driver->stream_adopt(device->handle, native, &follower, &error);
    if (status == LW_OK) {
        status = driver->stream_wait(follower, end.handle, &error);
        driver->stream_destroy(follower);
    }

    queue_event_destroy(&end);
    return connection_result(device, status, &error);
}
