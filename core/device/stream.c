#include "core/device/stream.h"

#include "core/base/error.h"
#include "core/device/deferred.h"
#include "core/device/shared_device.h"
#include "core/stream/await.h"

#include <lanewise/native.h>

#include <stdlib.h>

lw_stream *lw_stream_retain(lw_stream *stream) {
    if (stream) reference_add(&stream->references);
    return stream;
}

void lw_stream_release(lw_stream *stream) {
    if (!stream || driver_is_lost(stream->shared->connection.driver)) return;

    shared_device *shared = stream->shared;
    if (stream != &shared->own_stream) {
        if (!reference_drop(&stream->references)) return;

        stream_destroy(stream);
        free(stream);
    }
    shared_device_release(shared);
}

lw_stream *stream_of(const lw_device *device) {
    return device->stream;
}

// Takes over the queue, also on failure.
static lw_stream *stream_around(shared_device *shared, queue *own) {
    lw_stream *stream = allocate(sizeof *stream);
    if (!stream) {
        queue_park(own);
        return NULL;
    }

    stream_init(shared_device_retain(shared), own, stream);
    return stream;
}

lw_stream *lw_stream_create(lw_device *device) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(connection_check(connection_of(device)));

    shared_device *shared = device->stream->shared;
    queue *own = NULL;
    TRY_NULL(queues_take(&shared->queues, &shared->connection, &own));
    return stream_around(shared, own);
}

lw_stream *lw_stream_from_native(lw_device *device, void *native) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(connection_check(connection_of(device)));

    shared_device *shared = device->stream->shared;
    queue *borrowed = NULL;
    TRY_NULL(queues_borrow(&shared->queues, &shared->connection, native, &borrowed));
    return stream_around(shared, borrowed);
}

lw_stream *lw_device_stream(lw_device *device) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    return lw_stream_retain(device->stream);
}

lw_device *lw_stream_device(lw_stream *stream) {
    ENTER();
    if (!stream) return FAIL_EARLIER_NULL();
    return &lw_stream_retain(stream)->device;
}

lw_status lw_stream_synchronize(lw_stream *stream) {
    ENTER();
    if (!stream) return fail_earlier();
    TRY(connection_check(&stream->shared->connection));

    TRY(flush_deferred(&stream->device, false));
    TRY(queue_await(&stream->shared->queues, stream->queue));
    return queue_synchronize(stream->queue);
}

lw_status lw_device_synchronize(lw_device *device) {
    ENTER();
    if (!device) return fail_earlier();
    TRY(connection_check(connection_of(device)));

    TRY(flush_deferred(device, true));
    TRY(queues_await(&device->stream->shared->queues));
    return queues_synchronize(&device->stream->shared->queues);
}
