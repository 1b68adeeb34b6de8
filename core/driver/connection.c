#include "core/driver/connection.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/hash.h"
#include "core/base/waiting.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void set_name(connection *device) {
    (void)snprintf(device->name, sizeof device->name, "%s:%d", device->driver->name, device->index);
}

static lw_status read_compile_policy(compile_policy *out) {
    static const char *const names[] = {
        [COMPILE_HOT] = "hot", [COMPILE_NEVER] = "never", [COMPILE_ALWAYS] = "always"};

    const char *chosen = getenv("LANEWISE_COMPILE");
    if (!chosen || !*chosen) chosen = names[COMPILE_HOT];

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        *out = (compile_policy)i;
        if (strcmp(chosen, names[i]) == 0) return LW_OK;
    }
    return FAIL(LW_ERROR_ARGUMENT, "LANEWISE_COMPILE is \"%s\", but must be hot, never or always",
                chosen);
}

// The target's name starts with the model, for people to read.
static void make_target_of_identity(const lw_capabilities *known, lw_driver_targets *out) {
    if (known->identity[0] == '\0') return;

    (void)snprintf(out->runnable, sizeof out->runnable, "%.64s-%016" PRIx64, known->model,
                   hash_bytes(known->identity, strlen(known->identity)));
    for (char *at = out->runnable; *at; at++)
        if (!isascii(*at) || !isalnum(*at)) *at = '-';
    memcpy(out->saved, out->runnable, sizeof out->runnable);
}

static lw_status read_targets(connection *device) {
    TRY(shipping_read(&device->shipped));

    lw_driver_targets *targets = &device->targets;
    targets->size = sizeof *targets;
    if (!device->driver->device_targets) {
        make_target_of_identity(&device->capabilities, targets);
        return LW_OK;
    }

    lw_driver_error error = {0};
    lw_status status =
        device->driver->device_targets(device->handle, device->shipped.processors, targets, &error);
    return connection_result(device, status, &error);
}

static lw_status finish_opening(connection *device) {
    const lw_driver *driver = device->driver;
    if (driver->device_native) {
        driver->device_native(device->handle, &device->native_context, &device->native_id);
    }

    lw_status status = capabilities_settle(&device->capabilities, &device->switches);
    if (status == LW_OK) status = read_compile_policy(&device->compile_policy);
    if (status == LW_OK) status = read_targets(device);
    if (status != LW_OK) connection_close(device);
    return status;
}

lw_status connection_open(const lw_driver *driver, int32_t index, connection *out) {
    announce_wait();
    KEEP_FLOAT_MODE();
    out->driver = driver;
    out->index = index;
    out->capabilities.size = sizeof out->capabilities;
    set_name(out);

    lw_driver_error error = {0};
    lw_status status = driver->device_open(index, &out->handle, &out->capabilities, &error);
    if (driver_result(NULL, status, &error) != LW_OK) {
        return FAIL(LW_ERROR_UNAVAILABLE, "device %s is unusable: %s", out->name, error_cause());
    }
    return finish_opening(out);
}

lw_status connection_adopt(const lw_driver *driver, void *context, void *id, connection *out) {
    announce_wait();
    KEEP_FLOAT_MODE();
    out->driver = driver;
    out->is_adopted = true;
    out->capabilities.size = sizeof out->capabilities;

    lw_driver_error error = {0};
    lw_status status =
        driver->device_adopt(context, id, &out->index, &out->handle, &out->capabilities, &error);
    TRY(driver_result(driver->name, status, &error));

    set_name(out);
    return finish_opening(out);
}

void connection_close(connection *device) {
    announce_wait();
    device->driver->device_close(device->handle);
}

lw_status connection_check_owner(const connection *device, const char *what,
                                 const connection *owner) {
    if (owner == device) return LW_OK;
    if (owner->driver == device->driver && owner->index == device->index) {
        return FAIL(LW_ERROR_ARGUMENT, "%s belongs to another context of device %s", what,
                    device->name);
    }
    return FAIL(LW_ERROR_ARGUMENT, "%s belongs to device %s, but the stream to %s", what,
                owner->name, device->name);
}
