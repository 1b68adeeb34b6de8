#include "core/module.h"

#include "core/disk_cache.h"
#include "core/error.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static digest digest_string(const char *string) {
    return digest_bytes(string, strlen(string));
}

// A device that does not say what its binaries depend on can share none.
static bool uses_disk_cache(const connection *device) {
    return device->capabilities.identity[0] != '\0';
}

static digest cache_key_of(const connection *device, const char *source) {
    const digest parts[] = {
        digest_string(lw_version()),
        digest_string(device->driver->name),
        digest_string(device->capabilities.identity),
        digest_string(source),
    };
    return digest_bytes(parts, sizeof parts);
}

static lw_status load(module *program, const lw_driver_bytes *binary, lw_driver_error *error) {
    const connection *device = program->device;
    return device->driver->module_load(device->handle, binary->data, binary->size, &program->handle,
                                       error);
}

static bool load_cached(module *program, digest key) {
    lw_driver_bytes binary;
    if (!uses_disk_cache(program->device) || !disk_cache_load(key, &binary)) return false;

    lw_driver_error ignored = {0};
    bool is_loaded = load(program, &binary, &ignored) == LW_OK;
    free(binary.data);

    if (is_loaded) connection_count(program->device, COUNTER_DISK_CACHE_HITS, 1);
    return is_loaded;
}

static lw_status fail_with_log(lw_status status, const lw_driver_bytes *log) {
    const char *lines = log->data;
    size_t length = lines ? strnlen(lines, log->size < INT_MAX ? log->size : INT_MAX) : 0;
    while (length > 0 && lines[length - 1] == '\n') length--;

    if (length == 0) return status;
    return FAIL(status, "%s\n%.*s", error_cause(), (int)length, lines);
}

static lw_status compile(connection *device, const char *source, lw_driver_bytes *binary) {
    lw_driver_bytes log = {0};
    lw_driver_error error = {0};
    lw_driver_source request = {.size = sizeof request, .text = source};
    lw_status status = device->driver->compile(device->handle, &request, binary, &log, &error);

    if (status == LW_OK) {
        connection_count(device, COUNTER_COMPILES, 1);
    } else {
        status = fail_with_log(connection_result(device, status, &error), &log);
    }

    free(log.data);
    return status;
}

static lw_status load_or_compile(module *program, const char *source) {
    connection *device = program->device;
    digest key = cache_key_of(device, source);
    if (load_cached(program, key)) return LW_OK;

    lw_driver_bytes binary = {0};
    TRY(compile(device, source, &binary));

    lw_driver_error error = {0};
    lw_status status = connection_result(device, load(program, &binary, &error), &error);
    if (status == LW_OK && uses_disk_cache(device)) disk_cache_store(key, &binary);

    free(binary.data);
    return status;
}

lw_status module_create(connection *device, const char *source, module **out) {
    module *program = allocate(sizeof *program);
    if (!program) return LW_ERROR_MEMORY;
    program->device = device;

    lw_status status = load_or_compile(program, source);
    if (status != LW_OK) {
        free(program);
        return status;
    }

    *out = program;
    return LW_OK;
}

void module_destroy(module *unused) {
    kernel *each = unused->kernels;
    while (each) {
        kernel *next = each->next;
        free(each);
        each = next;
    }

    unused->device->driver->module_unload(unused->handle);
    free(unused);
}

static lw_status look_up(const module *program, kernel *found) {
    const connection *device = program->device;

    lw_driver_limits limits = {.size = sizeof limits};
    lw_driver_error error = {0};
    lw_status status =
        device->driver->kernel_find(program->handle, found->name, &found->handle, &limits, &error);

    uint64_t own_limit = limits.max_group_size;
    uint64_t device_limit = device->capabilities.max_group_size;
    found->max_group_size = own_limit > 0 && own_limit < device_limit ? own_limit : device_limit;
    return connection_result(device, status, &error);
}

// Two threads may each add the same kernel. Both then work, and go with the module.
static lw_status add_kernel(module *program, const char *name, kernel **out) {
    size_t name_size = strlen(name) + 1;
    kernel *added = allocate(sizeof *added + name_size);
    if (!added) return LW_ERROR_MEMORY;
    added->device = program->device;
    memcpy(added->name, name, name_size);

    lw_status status = look_up(program, added);
    if (status != LW_OK) {
        free(added);
        return status;
    }

    while (!atomic_compare_exchange_weak(&program->kernels, &added->next, added)) continue;
    *out = added;
    return LW_OK;
}

lw_status module_kernel(module *program, const char *name, kernel **out) {
    kernel *known = program->kernels;
    while (known && strcmp(known->name, name) != 0) known = known->next;

    *out = known;
    return known ? LW_OK : add_kernel(program, name, out);
}
