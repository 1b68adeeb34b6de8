// A program loaded on a device, from the disk cache or through the compiler, and its kernels.
#ifndef LANEWISE_CORE_MODULE_H
#define LANEWISE_CORE_MODULE_H

#include "core/connection.h"

typedef struct kernel {
    connection *device;
    lw_driver_kernel *handle;
    uint64_t max_group_size;
    struct kernel *next;
    char name[];
} kernel;

typedef struct module {
    connection *device;
    lw_driver_module *handle;
    _Atomic(kernel *) kernels; // Those asked for so far.
} module;

// Source that does not compile is LW_ERROR_COMPILE, with the compiler's log in the message.
lw_status module_create(connection *device, const char *source, module **out);

// No work uses the module any more.
void module_destroy(module *unused);

// The kernel lives as long as the module.
lw_status module_kernel(module *program, const char *name, kernel **out);

#endif
