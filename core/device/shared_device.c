#include "core/device/shared_device.h"

#include "core/base/errand.h"
#include "core/base/error.h"
#include "core/device/deferred.h"
#include "core/module/background.h"
#include "core/module/saved_kernels.h"
#include "core/stream/span.h"

#include <stdlib.h>

static shared_device *open_devices;
STATIC_MUTEX(open_devices_lock);

void stream_init(shared_device *shared, queue *own, lw_stream *out) {
    atomic_init(&out->references, 1);
    out->device.stream = out;
    out->shared = shared;
    out->queue = own;
    mutex_init(&out->signals_lock);
}

void stream_destroy(lw_stream *stream) {
    free_stream_log(stream);
    pool_release(&stream->shared->pool, stream->signals);
    mutex_destroy(&stream->signals_lock);
    queue_park(stream->queue);
}

// The connection is open, and is closed if this fails.
static lw_status device_init(shared_device *out) {
    queue *own = NULL;
    lw_status status = saved_kernels_attach(&out->connection);
    if (status == LW_OK) status = queues_take(&out->queues, &out->connection, &own);
    if (status != LW_OK) {
        connection_close(&out->connection);
        return status;
    }

    stream_init(out, own, &out->own_stream);
    pool_init(&out->connection, &out->queues, &out->pool);
    registry_init(&out->connection, &out->registry);
    mutex_init(&out->modules_lock);
    TAILQ_INIT(&out->modules_by_use);
    graph_cache_init(&out->graphs);
    routine_plans_init(&out->plans);
    return LW_OK;
}

static void destroy_module(void *unused) {
    module_destroy(unused);
}

static void device_close(shared_device *shared) {
    errands_finish();
    queues_drain(&shared->queues);
    spans_finish(&shared->connection);

    stream_destroy(&shared->own_stream);
    graph_cache_destroy(&shared->graphs);
    routine_plans_destroy(&shared->plans);
    if (shared->host) shared_device_release(shared->host);
    hash_table_free(&shared->modules, destroy_module);
    background_finish(&shared->connection);
    mutex_destroy(&shared->modules_lock);
    registry_destroy(&shared->registry);
    pool_destroy(&shared->pool);
    queues_destroy(&shared->queues);

    connection_close(&shared->connection);
    free(shared);
}

// A device that was opened by its name is also the one in its context, but not the other way.
static bool answers(const connection *listed, const connection *wanted) {
    if (listed->driver != wanted->driver || listed->index != wanted->index) return false;
    return wanted->is_adopted ? listed->native_context == wanted->native_context
                              : !listed->is_adopted;
}

// A new reference to the device if it is open. If not, `candidate`, which may be NULL, becomes it.
static shared_device *find_or_list(const connection *wanted, shared_device *candidate) {
    LOCK(&open_devices_lock);
    for (shared_device *listed = open_devices; listed; listed = listed->next_open) {
        bool is_same = answers(&listed->connection, wanted);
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

// Takes over `opened`, whose connection has been opened with this `status`.
static lw_status finish_opening(shared_device *opened, lw_status status, shared_device **out) {
    if (status == LW_OK) status = device_init(opened);
    if (status != LW_OK) {
        free(opened);
        return status;
    }

    // Opening takes long and holds no lock, so another thread may have been first.
    *out = find_or_list(&opened->connection, opened);
    if (*out != opened) device_close(opened);
    return LW_OK;
}

lw_status shared_device_open(const lw_driver *driver, int32_t index, shared_device **out) {
    *out = find_or_list(&(connection){.driver = driver, .index = index}, NULL);
    if (*out) return LW_OK;

    TRY(trace_open());
    shared_device *opened = allocate(sizeof *opened);
    if (!opened) return LW_ERROR_MEMORY;
    return finish_opening(opened, connection_open(driver, index, &opened->connection), out);
}

lw_status shared_device_adopt(const lw_driver *driver, void *context, void *id,
                              shared_device **out) {
    TRY(trace_open());
    shared_device *opened = allocate(sizeof *opened);
    if (!opened) return LW_ERROR_MEMORY;
    return finish_opening(opened, connection_adopt(driver, context, id, &opened->connection), out);
}

bool is_any_device_open(void) {
    LOCK(&open_devices_lock);
    return open_devices != NULL;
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
