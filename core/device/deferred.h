// Work that a layer above the core holds back, and must queue before a stream is waited for.
#ifndef LANEWISE_CORE_DEVICE_DEFERRED_H
#define LANEWISE_CORE_DEVICE_DEFERRED_H

#include <lanewise/stream.h>

#include <stdbool.h>

typedef struct deferring {
    // Queues what is held back for the stream that `device` carries, or for all of its streams.
    lw_status (*flush)(lw_device *device, bool all_streams);

    // Frees what a stream has at stream_log, just before the stream goes.
    void (*free_log)(void *log);
} deferring;

// Called once, before any stream has a log.
void set_deferring(const deferring *layer);

// Where the layer keeps its own state for a stream. It starts as NULL.
_Atomic(void *) *stream_log(lw_stream *stream);

lw_status flush_deferred(lw_device *device, bool all_streams);
void free_stream_log(lw_stream *stream);

#endif
