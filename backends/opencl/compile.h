// From source to a program's binary, and from that to a program.
#ifndef LANEWISE_BACKENDS_OPENCL_COMPILE_H
#define LANEWISE_BACKENDS_OPENCL_COMPILE_H

#include "backends/opencl/devices.h"

enum { MAX_CONTEXT_DEVICES = 128 };

typedef struct compiler {
    cl_context context; // Borrowed.
    cl_device_id device;
    platform_maker maker;
    char options[160]; // For portable source.

    // PoCL keeps its own cache, keyed by source. Asked for a binary, it also generates code for
    // groups of any size, which no launch uses: a cold kernel then takes 0.85 s instead of 0.35 s.
    // The binary is then the options, a zero and the source.
    bool source_is_binary;
} compiler;

compiler compiler_for(const listed_device *device, cl_context context);

// The `compile` slot.
lw_status compiler_run(const compiler *tool, const lw_driver_source *source,
                       lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error);

// Gives a program that is built and ready for clCreateKernel.
lw_status compiler_load(const compiler *tool, const void *binary, size_t size, cl_program *out,
                        lw_driver_error *error);

#endif
