#include "core/program/stand_in.h"

#include "core/base/error.h"
#include "core/device/shared_device.h"
#include "core/module/module.h"

bool takes_stand_ins(const lw_device *device) {
    const connection *opened = connection_of(device);
    return opened->driver->function_wrap && opened->driver->kernel_call &&
           opened->compile_policy != COMPILE_ALWAYS;
}

lw_status kernel_add_stand_in(lw_device *device, const kernel_request *request,
                              const stand_in *given, kernel **out) {
    module *created = NULL;
    lw_status status =
        module_of_function(connection_of(device), given->run, given->data, request->name, &created);
    if (status != LW_OK) {
        if (given->release) given->release(given->data);
        return status;
    }

    created->data = given->data;
    created->release_data = given->release;
    return kernel_add(device, request, created, out);
}
