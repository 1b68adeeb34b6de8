// A backend that compiles nothing and whose kernels do nothing, so that all the time goes to the
// library itself. Its memory is the host's, and starts as zeros. Nothing reaches the disk cache.
#ifndef LANEWISE_TESTS_FUZZ_IDLE_DRIVER_H
#define LANEWISE_TESTS_FUZZ_IDLE_DRIVER_H

#include <lanewise/device.h>

// Its one device. `memory_bytes` counts only if no handle of the device is alive.
lw_device *open_idle_device(uint64_t memory_bytes);

#endif
