#include "core/stream/mapping.h"

#include "core/base/error.h"

#include <stdlib.h>

static lw_status write_mirror(const mapping *host, queue *target) {
    const connection *device = target->device;
    lw_driver_error error = {0};
    lw_status status = device->driver->memory_write(target->handle, host->mirror, 0, host->address,
                                                    host->size, &error);
    TRY(connection_result(device, status, &error));

    // The write leaves no history for other queues to follow.
    return queue_synchronize(target);
}

static lw_status read_mirror(const mapping *host, queue *target) {
    const connection *device = target->device;
    lw_driver_error error = {0};
    lw_status status = device->driver->memory_read(target->handle, host->mirror, 0, host->address,
                                                   host->size, &error);
    return connection_result(device, status, &error);
}

lw_status mapping_check_kernel(const mapping *host) {
    if (!host->is_pinned) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT,
                "a pinned buffer serves only copies: copy it, or use a shared buffer");
}

lw_status mapping_begin_use(mapping *host, queue *target, bool is_copy) {
    if (!is_copy) TRY(mapping_check_kernel(host));
    if (!host->is_stale) return LW_OK;

    TRY(write_mirror(host, target));
    if (host->holds == 0) host->is_stale = false;
    return LW_OK;
}

static void discard_event(queue_event *event) {
    if (event) queue_event_destroy(event);
    free(event);
}

static lw_status note_copy(mapping *host, queue *target) {
    queue_event *event = allocate(sizeof *event);
    if (!event) return LW_ERROR_MEMORY;

    lw_status status = queue_record(target, event);
    if (status != LW_OK) {
        free(event);
        return status;
    }

    discard_event(atomic_exchange(&host->last_copy, event));
    return LW_OK;
}

lw_status mapping_end_use(mapping *host, queue *target, bool is_write) {
    if (host->holds == 0 && !host->is_stale) {
        return host->is_pinned ? note_copy(host, target) : LW_OK;
    }

    TRY(queue_synchronize(target));
    return is_write && host->mirror ? read_mirror(host, target) : LW_OK;
}

lw_status mapping_await_copy(mapping *host) {
    queue_event *event = atomic_exchange(&host->last_copy, NULL);
    lw_status status = event ? queue_event_synchronize(event) : LW_OK;
    discard_event(event);
    return status;
}

lw_status mapping_hold(mapping *host, queue *helper) {
    if (host->mirror && !host->is_stale) {
        TRY(read_mirror(host, helper));
        host->is_stale = true;
    }

    host->holds++;
    return LW_OK;
}
