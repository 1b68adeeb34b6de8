// The devices of all platforms in one list, GPUs first, and what each can do.
#ifndef LANEWISE_BACKENDS_OPENCL_DEVICES_H
#define LANEWISE_BACKENDS_OPENCL_DEVICES_H

#include "backends/opencl/symbols.h"

#include <stdbool.h>

// Whose platform it is, where that calls for special care.
typedef enum platform_maker { MAKER_OTHER, MAKER_NVIDIA, MAKER_POCL } platform_maker;

typedef struct listed_device {
    cl_platform_id platform;
    cl_device_id id;
    platform_maker maker;
} listed_device;

// The `device_count` slot.
lw_status devices_count(int32_t gpus_only, int32_t *count, lw_driver_error *error);

// Starts no more drivers than it takes to reach `index`.
lw_status devices_get(int32_t index, listed_device *device, lw_driver_error *error);

lw_status device_describe(const listed_device *device, lw_capabilities *capabilities,
                          lw_driver_error *error);

// Whether float division and square roots can be asked to round correctly.
bool device_rounds_correctly(const listed_device *device);

// The major number of an NVIDIA GPU's compute capability; 0 if the driver does not tell.
cl_uint device_nvidia_generation(const listed_device *device);

#endif
