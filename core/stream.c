#include "core/stream.h"

#include "core/error.h"
#include "core/fork.h"
#include "core/shared_device.h"

#include <stdlib.h>

lw_stream *lw_stream_retain(lw_stream *stream) {
    if (stream) reference_add(&stream->references);
    return stream;
}

void lw_stream_release(lw_stream *stream) {
    if (!stream || was_forked()) return;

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

lw_stream *lw_stream_create(lw_device *device) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(check_not_forked());

    lw_stream *stream = allocate(sizeof *stream);
    if (!stream) return NULL;

    if (stream_init(device->stream->shared, stream) != LW_OK) {
        free(stream);
        return NULL;
    }

    shared_device_retain(stream->shared);
    return stream;
}

lw_stream *lw_device_stream(lw_device *device) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    return lw_stream_retain(device->stream);
}

lw_device *lw_device_with_stream(lw_device *device, lw_stream *stream) {
    ENTER();
    if (!device || !stream) return FAIL_EARLIER_NULL();
    TRY_NULL(connection_check_owner(stream->queue->device, "the handle", connection_of(device)));

    return &lw_stream_retain(stream)->device;
}

lw_status lw_stream_synchronize(lw_stream *stream) {
    ENTER();
    if (!stream) return fail_earlier();
    TRY(check_not_forked());

    return queue_synchronize(stream->queue);
}
