#include "core/program/stand_in.h"

#include "core/base/error.h"
#include "core/device/shared_device.h"
#include "core/program/tiers.h"

bool takes_stand_ins(const lw_device *device) {
    const connection *opened = connection_of(device);
    return opened->driver->function_wrap && opened->compile_policy != COMPILE_ALWAYS;
}

lw_status kernel_add_stand_in(lw_device *device, const kernel_request *request,
                              const stand_in *given, kernel **out) {
    module *created = NULL;
    TRY(tiers_create(connection_of(device), request->name, given, &created));
    return kernel_add(device, request, created, out);
}
