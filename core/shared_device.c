#include "core/shared_device.h"

#include "core/error.h"
#include "core/lock.h"
#include "core/module.h"

#include <stdlib.h>

static shared_device *open_devices;
static pthread_mutex_t open_devices_lock = PTHREAD_MUTEX_INITIALIZER;

lw_status stream_init(shared_device *shared, lw_stream *out) {
    TRY(queues_take(&shared->queues, &shared->connection, &out->queue));

    atomic_init(&out->references, 1);
    out->device.stream = out;
    out->shared = shared;
    pthread_mutex_init(&out->signals_lock, NULL);
    return LW_OK;
}

void stream_destroy(lw_stream *stream) {
    pool_release(&stream->shared->pool, stream->signals);
    pthread_mutex_destroy(&stream->signals_lock);
    queue_park(stream->queue);
}

static lw_status device_init(const lw_driver *driver, int32_t index, shared_device *out) {
    TRY(connection_open(driver, index, &out->connection));

    lw_status status = stream_init(out, &out->own_stream);
    if (status != LW_OK) {
        connection_close(&out->connection);
        return status;
    }

    pool_init(&out->connection, &out->queues, &out->pool);
    pthread_mutex_init(&out->modules_lock, NULL);
    return LW_OK;
}

static void destroy_module(void *unused) {
    module_destroy(unused);
}

static void device_close(shared_device *shared) {
    // A release has nobody to tell of a failure.
    saved_error saved = error_save();
    queues_synchronize(&shared->queues);
    error_restore(saved);

    stream_destroy(&shared->own_stream);
    hash_table_free(&shared->modules, destroy_module);
    pthread_mutex_destroy(&shared->modules_lock);
    pool_destroy(&shared->pool);
    queues_destroy(&shared->queues);

    connection_close(&shared->connection);
    free(shared);
}

// A new reference to the device if it is open. If not, `candidate`, which may be NULL, becomes it.
static shared_device *find_or_list(const lw_driver *driver, int32_t index,
                                   shared_device *candidate) {
    LOCK(&open_devices_lock);
    for (shared_device *listed = open_devices; listed; listed = listed->next_open) {
        bool is_same = listed->connection.driver == driver && listed->connection.index == index;
        if (is_same && reference_add_if_alive(&listed->own_stream.references)) return listed;
    }

    if (candidate) {
        candidate->next_open = open_devices;
        open_devices = candidate;
    }
    return candidate;
}

static void unlist(const shared_device *shared) {
    LOCK(&open_devices_lock);
    shared_device **link = &open_devices;
    while (*link != shared) link = &(*link)->next_open;
    *link = shared->next_open;
}

lw_status shared_device_open(const lw_driver *driver, int32_t index, shared_device **out) {
    *out = find_or_list(driver, index, NULL);
    if (*out) return LW_OK;

    shared_device *opened = allocate(sizeof *opened);
    if (!opened) return LW_ERROR_MEMORY;

    lw_status status = device_init(driver, index, opened);
    if (status != LW_OK) {
        free(opened);
        return status;
    }

    // Opening takes long and holds no lock, so another thread may have been first.
    *out = find_or_list(driver, index, opened);
    if (*out != opened) device_close(opened);
    return LW_OK;
}

shared_device *shared_device_retain(shared_device *shared) {
    reference_add(&shared->own_stream.references);
    return shared;
}

void shared_device_release(shared_device *shared) {
    if (!reference_drop(&shared->own_stream.references)) return;

    unlist(shared);
    device_close(shared);
}
