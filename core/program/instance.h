// A user's program as it is loaded on a device. Each instance has a module, and so globals, of its
// own, and is unloaded with its last reference. Live instances are the cache in memory: the same
// source is not built or read again while one of them has it.
#ifndef LANEWISE_CORE_PROGRAM_INSTANCE_H
#define LANEWISE_CORE_PROGRAM_INSTANCE_H

#include <lanewise/buffer.h>
#include <lanewise/driver.h>

#include <stdbool.h>

struct kernel;
typedef struct instance instance;

lw_status instance_compile(lw_device *device, const lw_driver_source *source, instance **out);
lw_status instance_load(lw_device *device, const void *code, uint64_t size, instance **out);

// Its one kernel is the vendor's handle `native`, and is called `name`.
lw_status instance_wrap(lw_device *device, void *native, const char *name, instance **out);

// The last release waits for the device.
void instance_release(instance *loaded);

const char *instance_log(const instance *loaded);
const lw_driver_bytes *instance_code(const instance *loaded);

// The kernel lives as long as the instance.
lw_status instance_kernel(instance *loaded, const char *name, struct kernel **out);
const lw_driver_limits *kernel_limits(const struct kernel *found);
lw_status kernel_native(const struct kernel *found, void **native);

bool device_has_globals(const lw_device *device);

// A buffer over the variable `name`, which keeps the instance alive.
lw_buffer *instance_global(instance *loaded, const char *name);

// Waits for all work that may use the instance.
lw_status instance_synchronize(instance *loaded);

#endif
