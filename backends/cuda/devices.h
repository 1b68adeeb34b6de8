// The GPUs that the driver lists, and what each can do.
#ifndef LANEWISE_BACKENDS_CUDA_DEVICES_H
#define LANEWISE_BACKENDS_CUDA_DEVICES_H

#include "backends/cuda/compile.h"
#include "backends/cuda/symbols.h"

typedef struct listed_device {
    CUdevice id;
    int architecture;   // 90 for sm_90.
    int driver_version; // 12040 for CUDA 12.4.
    compiler tool;
} listed_device;

// The `device_count` slot. Fails if no NVRTC can compile for any of the GPUs.
lw_status devices_count(int32_t gpus_only, int32_t *count, lw_driver_error *error);

// The slot that counts them all the same.
lw_status devices_count_for_saved(int32_t gpus_only, int32_t *count, lw_driver_error *error);

// Creates no context.
lw_status devices_get(int32_t index, listed_device *device, lw_driver_error *error);

lw_status device_describe(const listed_device *device, lw_capabilities *capabilities,
                          lw_driver_error *error);

void device_list_targets(const listed_device *device, lw_driver_targets *out);

#endif
