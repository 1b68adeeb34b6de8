#include "core/program/stand_in.h"

#include "core/base/error.h"
#include "core/device/shared_device.h"
#include "core/program/tiers.h"

bool runs_host_functions(const lw_device *device) {
    return connection_of(device)->driver->function_wrap;
}

bool takes_stand_ins(const lw_device *device) {
    return runs_host_functions(device) && connection_of(device)->compile_policy != COMPILE_ALWAYS;
}

lw_status kernel_add_stand_in(lw_device *device, const kernel_request *request,
                              const stand_in *given, kernel **out) {
    module *created = NULL;
    TRY(tiers_create(connection_of(device), request->name, given, &created));
    return kernel_add(device, request, created, out);
}
