#include "core/device/deferred.h"

#include "core/device/shared_device.h"

static const deferring *above;

void set_deferring(const deferring *layer) {
    above = layer;
}

_Atomic(void *) *stream_log(lw_stream *stream) {
    return &stream->log;
}

lw_status flush_deferred(lw_device *device, bool all_streams) {
    return above ? above->flush(device, all_streams) : LW_OK;
}

void free_stream_log(lw_stream *stream) {
    if (stream->log) above->free_log(stream->log);
}
