// From source to cubin, through an NVRTC that suits the driver and the GPU.
#ifndef LANEWISE_BACKENDS_CUDA_COMPILE_H
#define LANEWISE_BACKENDS_CUDA_COMPILE_H

#include <lanewise/driver.h>

#include <nvrtc.h>
#include <stdbool.h>

#define NVRTC_FUNCTIONS(X)                                                                         \
    X(nvrtcCompileProgram)                                                                         \
    X(nvrtcCreateProgram)                                                                          \
    X(nvrtcDestroyProgram)                                                                         \
    X(nvrtcGetCUBIN)                                                                               \
    X(nvrtcGetCUBINSize)                                                                           \
    X(nvrtcGetErrorString)                                                                         \
    X(nvrtcGetNumSupportedArchs)                                                                   \
    X(nvrtcGetPTX)                                                                                 \
    X(nvrtcGetPTXSize)                                                                             \
    X(nvrtcGetProgramLog)                                                                          \
    X(nvrtcGetProgramLogSize)                                                                      \
    X(nvrtcGetSupportedArchs)                                                                      \
    X(nvrtcVersion)

#define NVRTC_FIELD(name) __typeof__(name) *name;

// Needs no release: NVRTC stays loaded.
typedef struct compiler {
    NVRTC_FUNCTIONS(NVRTC_FIELD)
    int major;
    int minor;
    char target[32]; // "-arch=sm_90".

    lw_driver_error why_not; // Empty, or all else is zero.
} compiler;

static inline bool is_found(const compiler *tool) {
    return tool->why_not.message[0] == '\0';
}

// `driver_version` is 12040 for 12.4, and `architecture` 90 for sm_90. If there is no NVRTC for
// them, only compiler_run fails.
compiler compiler_find(int driver_version, int architecture);

// The `compile` slot.
lw_status compiler_run(const compiler *tool, const lw_driver_source *source,
                       lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error);

#endif
