#include "core/driver/connection.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/waiting.h"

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

static lw_status finish_opening(connection *device) {
    const lw_driver *driver = device->driver;
    if (driver->device_native) {
        driver->device_native(device->handle, &device->native_context, &device->native_id);
    }

    lw_status status = capabilities_settle(&device->capabilities, &device->switches);
    if (status == LW_OK) status = read_compile_policy(&device->compile_policy);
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
