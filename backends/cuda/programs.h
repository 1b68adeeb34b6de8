// The slots that compile, load and launch.
#ifndef LANEWISE_BACKENDS_CUDA_PROGRAMS_H
#define LANEWISE_BACKENDS_CUDA_PROGRAMS_H

#include "backends/cuda/objects.h"

enum { MAX_ARGUMENTS = 256 };

struct lw_driver_kernel {
    CUfunction function;
    bool waits_by_itself; // For the kernel before it: see LW_KERNEL in prelude.h.
    int max_dynamic_bytes;
    _Atomic int allowed_dynamic_bytes; // Less, until a launch has needed more.
    lw_driver_kernel *earlier;
};

// A launch in CUDA's terms. It points into itself, and at the request's values.
typedef struct prepared_launch {
    CUDA_KERNEL_NODE_PARAMS_v1 parameters;
    void *values[MAX_ARGUMENTS];
    union {
        CUdeviceptr address;
        uint32_t local_offset;
    } converted[MAX_ARGUMENTS];
} prepared_launch;

// The kernel's context is current.
lw_status prepare_launch(lw_driver_kernel *kernel, const lw_driver_launch *request,
                         prepared_launch *out, lw_driver_error *error);

void programs_add_slots(lw_driver *table);

#endif
