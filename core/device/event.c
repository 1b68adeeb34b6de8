#include "core/base/error.h"
#include "core/device/deferred.h"
#include "core/device/shared_device.h"
#include "core/stream/await.h"

#include <lanewise/native.h>

#include <stdlib.h>

struct lw_event {
    references references;
    shared_device *shared;
    queue_event recorded;
};

lw_event *lw_event_retain(lw_event *event) {
    if (event) reference_add(&event->references);
    return event;
}

void lw_event_release(lw_event *event) {
    if (!event || driver_is_lost(event->shared->connection.driver) ||
        !reference_drop(&event->references))
        return;

    queue_event_destroy(&event->recorded);
    shared_device_release(event->shared);
    free(event);
}

lw_event *lw_event_record(lw_stream *stream) {
    ENTER();
    if (!stream) return FAIL_EARLIER_NULL();
    TRY_NULL(connection_check(&stream->shared->connection));
    TRY_NULL(flush_deferred(&stream->device, false));

    lw_event *event = allocate(sizeof *event);
    if (!event) return NULL;

    if (queue_record(stream->queue, &event->recorded) != LW_OK) {
        free(event);
        return NULL;
    }

    atomic_init(&event->references, 1);
    event->shared = shared_device_retain(stream->shared);
    return event;
}

lw_status lw_stream_wait(lw_stream *stream, lw_event *event) {
    ENTER();
    if (!stream || !event) return fail_earlier();
    TRY(connection_check(&event->shared->connection));
    TRY(connection_check_owner(stream->queue->device, "the event", &event->shared->connection));

    return queue_wait(stream->queue, &event->recorded);
}

lw_status lw_event_synchronize(lw_event *event) {
    ENTER();
    if (!event) return fail_earlier();
    TRY(connection_check(&event->shared->connection));

    TRY(queue_event_await(&event->recorded));
    return queue_event_synchronize(&event->recorded);
}

lw_status lw_event_query(lw_event *event, int32_t *reached) {
    ENTER();
    if (!event) return fail_earlier();
    if (!reached) return FAIL(LW_ERROR_ARGUMENT, "the place for the answer is NULL");
    TRY(connection_check(&event->shared->connection));

    *reached = 0;
    return queue_event_query(&event->recorded, reached);
}

lw_status lw_event_native(lw_event *event, void **native) {
    ENTER();
    if (!event) return fail_earlier();
    if (!native) return FAIL(LW_ERROR_ARGUMENT, "the place for the handle is NULL");

    const lw_driver *driver = event->shared->connection.driver;
    TRY(check_driver(driver));
    TRY(driver_check_slot(driver, driver->event_native, "native events"));
    *native = driver->event_native(event->recorded.handle);
    return LW_OK;
}

lw_status lw_event_elapsed(lw_event *start, lw_event *end, double *seconds) {
    ENTER();
    if (!start || !end) return fail_earlier();
    if (!seconds) return FAIL(LW_ERROR_ARGUMENT, "the place for the seconds is NULL");

    const connection *device = &start->shared->connection;
    if (end->shared != start->shared) {
        return FAIL(LW_ERROR_ARGUMENT, "the events belong to different devices, %s and %s",
                    device->name, end->shared->connection.name);
    }

    TRY(lw_event_synchronize(start));
    TRY(lw_event_synchronize(end));

    lw_driver_error error = {0};
    lw_status status = device->driver->event_elapsed(start->recorded.handle, end->recorded.handle,
                                                     seconds, &error);
    return connection_result(device, status, &error);
}
