// What the layers above the core may know of a device.
#ifndef LANEWISE_CORE_DEVICE_DEVICE_H
#define LANEWISE_CORE_DEVICE_DEVICE_H

#include <lanewise/device.h>
#include <lanewise/driver.h>

#include <stdbool.h>

// Whether this process is a forked child that has lost the device: see fork.h. False for NULL.
bool device_is_lost(const lw_device *device);

// Fails if it is.
lw_status check_not_lost(const lw_device *device);

bool device_survives_fork(const lw_device *device);

// The driver's answers after LANEWISE_CAPABILITIES, with zero limits replaced by safe ones.
const lw_capabilities *device_capabilities(const lw_device *device);

const char *device_prelude(const lw_device *device);

// The "live_bytes" counter.
uint64_t device_live_bytes(const lw_device *device);

// The "pool_limit_bytes" counter.
uint64_t device_pool_limit(const lw_device *device);

// Its number among its backend's devices.
int32_t device_index(const lw_device *device);

#endif
