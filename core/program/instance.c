#include "core/program/instance.h"

#include "core/base/error.h"
#include "core/base/lock.h"
#include "core/device/shared_device.h"
#include "core/memory/buffer.h"
#include "core/module/module.h"
#include "core/stream/await.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

struct instance {
    references references;
    shared_device *shared;
    module *module;
    build built;

    bool is_listed;
    digest key;
    LIST_ENTRY(instance) link;
};

static LIST_HEAD(, instance) live_instances;
STATIC_MUTEX(live_instances_lock);

static void list(instance *loaded) {
    LOCK(&live_instances_lock);
    LIST_INSERT_HEAD(&live_instances, loaded, link);
    loaded->is_listed = true;
}

static void unlist(instance *loaded) {
    LOCK(&live_instances_lock);
    LIST_REMOVE(loaded, link);
}

static lw_status copy_code(const void *code, uint64_t size, build *out) {
    out->code = (lw_driver_bytes){allocate(size), size};
    if (!out->code.data) return LW_ERROR_MEMORY;

    memcpy(out->code.data, code, size);
    return LW_OK;
}

// Gives `loaded` the build of a live instance with its key, if there is one.
static lw_status copy_live_build(instance *loaded) {
    LOCK(&live_instances_lock);
    const instance *twin = LIST_FIRST(&live_instances);
    while (twin && memcmp(&twin->key, &loaded->key, sizeof twin->key) != 0)
        twin = LIST_NEXT(twin, link);
    if (!twin) return LW_OK;

    loaded->built.log = twin->built.log ? strdup(twin->built.log) : NULL;
    return copy_code(twin->built.code.data, twin->built.code.size, &loaded->built);
}

static lw_status instance_create(const lw_device *device, instance **out) {
    TRY(connection_check(connection_of(device)));

    *out = allocate(sizeof **out);
    if (!*out) return LW_ERROR_MEMORY;

    atomic_init(&(*out)->references, 1);
    (*out)->shared = shared_device_retain(device->stream->shared);
    return LW_OK;
}

lw_status instance_synchronize(instance *loaded) {
    TRY(queues_await(&loaded->shared->queues));
    return queues_synchronize(&loaded->shared->queues);
}

void instance_release(instance *loaded) {
    if (!loaded || driver_is_lost(loaded->shared->connection.driver) ||
        !reference_drop(&loaded->references))
        return;
    if (loaded->is_listed) unlist(loaded);

    if (loaded->module) {
        queues_drain(&loaded->shared->queues);
        module_destroy(loaded->module);
    }

    shared_device_release(loaded->shared);
    free(loaded->built.code.data);
    free(loaded->built.log);
    free(loaded);
}

static lw_status keep_if_sound(lw_status status, instance **made) {
    if (status == LW_OK) return LW_OK;

    instance_release(*made);
    *made = NULL;
    return status;
}

static lw_status find_or_build(instance *loaded, const lw_driver_source *source) {
    connection *device = &loaded->shared->connection;
    bool is_cacheable = build_key(device, source, &loaded->key);
    if (is_cacheable) TRY(copy_live_build(loaded));

    if (loaded->built.code.data) {
        TRY(module_load(device, &loaded->built.code, &loaded->module));
        connection_count(device, COUNTER_MEMORY_CACHE_HITS, 1);
    } else {
        TRY(module_build(device, source, &loaded->built, &loaded->module));
    }

    if (is_cacheable) list(loaded);
    return LW_OK;
}

lw_status instance_compile(lw_device *device, const lw_driver_source *source, instance **out) {
    TRY(instance_create(device, out));
    return keep_if_sound(find_or_build(*out, source), out);
}

lw_status instance_load(lw_device *device, const void *code, uint64_t size, instance **out) {
    TRY(instance_create(device, out));

    lw_status status = copy_code(code, size, &(*out)->built);
    if (status == LW_OK)
        status = module_load(connection_of(device), &(*out)->built.code, &(*out)->module);
    return keep_if_sound(status, out);
}

lw_status instance_wrap(lw_device *device, void *native, const char *name, instance **out) {
    TRY(instance_create(device, out));
    return keep_if_sound(module_wrap(connection_of(device), native, name, &(*out)->module), out);
}

const char *instance_log(const instance *loaded) {
    return loaded->built.log ? loaded->built.log : "";
}

const lw_driver_bytes *instance_code(const instance *loaded) {
    return &loaded->built.code;
}

lw_status instance_kernel(instance *loaded, const char *name, kernel **out) {
    TRY(connection_check(&loaded->shared->connection));
    return module_kernel(loaded->module, name, out);
}

const lw_driver_limits *kernel_limits(const kernel *found) {
    return &found->limits;
}

lw_status kernel_native(const kernel *found, void **native) {
    const connection *device = found->device;
    if (!device->driver->kernel_native)
        return FAIL(LW_ERROR_UNSUPPORTED, "%s has no native kernel handles", device->name);

    *native = device->driver->kernel_native(found->handle);
    return LW_OK;
}

bool device_has_globals(const lw_device *device) {
    return connection_of(device)->driver->module_global != NULL;
}

static void release_holder(void *loaded) {
    instance_release(loaded);
}

lw_buffer *instance_global(instance *loaded, const char *name) {
    lw_device *device = &loaded->shared->own_stream.device;
    const connection *owner = connection_of(device);
    TRY_NULL(connection_check(owner));
    if (!device_has_globals(device))
        return FAIL_NULL(LW_ERROR_UNSUPPORTED,
                         "native programs on %s have no globals: pass a buffer to the kernel",
                         owner->name);

    lw_driver_memory *memory = NULL;
    uint64_t size = 0;
    lw_driver_error error = {0};
    lw_status status =
        owner->driver->module_global(loaded->module->handle, name, &memory, &size, &error);
    TRY_NULL(connection_result(owner, status, &error));

    lw_buffer *buffer = buffer_wrap(device, memory, 0, size, release_holder, loaded);
    if (buffer) reference_add(&loaded->references);
    return buffer;
}
