// The objects that all of the slots work on.
#ifndef LANEWISE_BACKENDS_CUDA_OBJECTS_H
#define LANEWISE_BACKENDS_CUDA_OBJECTS_H

#include "backends/cuda/devices.h"

struct lw_driver_device {
    listed_device listed;
    CUcontext context;
    bool is_adopted;
    _Atomic(struct handle_set *) handle_sets; // See linalg/handles.h.
};

struct lw_driver_stream {
    CUcontext context;
    CUstream handle;
    CUdevice id;
    bool is_adopted;
    lw_driver_device *device;
    _Atomic(struct handle_set *) handles; // NULL until a library first needs them.
};

// Whether the context had to be pushed. If that fails, the call that needs it says why.
static inline bool enter_context(CUcontext context) {
    CUcontext current = NULL;
    if (cuda.cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == context) return false;
    return cuda.cuCtxPushCurrent(context) == CUDA_SUCCESS;
}

static inline void leave_context(const bool *pushed) {
    CUcontext popped = NULL;
    if (*pushed) cuda.cuCtxPopCurrent(&popped);
}

// Makes `context` current until the end of the scope, and then the caller's again.
#define IN_CONTEXT(context)                                                                        \
    __attribute__((cleanup(leave_context), unused)) bool pushed = enter_context(context)

static inline CUdeviceptr address_of(const lw_driver_memory *memory, uint64_t offset) {
    return (uintptr_t)memory + offset;
}

#endif
