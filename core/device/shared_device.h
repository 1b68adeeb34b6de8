// What stands behind the handles of devices and streams. Only the core includes this.
//
// A device handle is a device with a stream, so each stream holds the one device handle that
// carries it, and the two share a count. The count of a device's own stream is that of the device:
// its other streams, its buffers and its events each hold a reference to that stream.
#ifndef LANEWISE_CORE_DEVICE_SHARED_DEVICE_H
#define LANEWISE_CORE_DEVICE_SHARED_DEVICE_H

#include "core/base/hash_table.h"
#include "core/base/lock.h"
#include "core/module/graph_cache.h"
#include "core/module/routine_plans.h"
#include "core/pool/registry.h"

#include <lanewise/stream.h>

typedef struct shared_device shared_device;

struct lw_device {
    lw_stream *stream;
};

struct lw_stream {
    references references;
    lw_device device;
    shared_device *shared;
    queue *queue;

    _Atomic(void *) log; // See deferred.h.

    // See stream_signals.
    mutex signals_lock;
    block *signals;
    uint32_t last_epoch;
};

// What all the handles of one device have in common.
struct shared_device {
    connection connection;
    queue_list queues;
    pool pool;
    registry registry;

    mutex modules_lock;
    hash_table modules;         // By the key of a kernel_request.
    module_list modules_by_use; // The latest last.
    graph_cache graphs;
    routine_plans plans;
    _Atomic(shared_device *) host; // NULL until that has run a routine in this device's place.

    lw_stream own_stream;
    shared_device *next_open;
};

static inline connection *connection_of(const lw_device *device) {
    return &device->stream->shared->connection;
}

// A new reference to the device, which is opened unless it is open already.
lw_status shared_device_open(const lw_driver *driver, int32_t index, shared_device **out);

// The same for a device in the application's own context.
lw_status shared_device_adopt(const lw_driver *driver, void *context, void *id,
                              shared_device **out);

bool is_any_device_open(void);

shared_device *shared_device_retain(shared_device *shared);

// The last release waits for the device and closes it.
void shared_device_release(shared_device *shared);

// Fills `out`, which is zeroed, with a stream that has one reference and takes over `own`.
void stream_init(shared_device *shared, queue *own, lw_stream *out);
void stream_destroy(lw_stream *stream);

#endif
