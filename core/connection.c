#include "core/connection.h"

#include "core/error.h"

#include <stdio.h>

lw_status connection_open(const lw_driver *driver, int32_t index, connection *out) {
    out->driver = driver;
    out->index = index;
    out->capabilities.size = sizeof out->capabilities;
    (void)snprintf(out->name, sizeof out->name, "%s:%d", driver->name, index);

    lw_driver_error error = {0};
    lw_status status = driver->device_open(index, &out->handle, &out->capabilities, &error);
    if (driver_result(NULL, status, &error) != LW_OK) {
        return FAIL(LW_ERROR_UNAVAILABLE, "device %s is unusable: %s", out->name, error_cause());
    }

    status = capabilities_settle(&out->capabilities, &out->switches);
    if (status != LW_OK) connection_close(out);
    return status;
}

void connection_close(connection *device) {
    device->driver->device_close(device->handle);
}

lw_status connection_check_owner(const connection *device, const char *what,
                                 const connection *owner) {
    if (owner == device) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT, "%s belongs to device %s, but the stream to %s", what,
                owner->name, device->name);
}
