// A trial for a flaw that no query reveals, and that would give wrong results without an error.
#ifndef LANEWISE_BACKENDS_OPENCL_PROBE_H
#define LANEWISE_BACKENDS_OPENCL_PROBE_H

#include "backends/opencl/objects.h"

// Fails with LW_ERROR_UNAVAILABLE if the device ends a long loop early, as a software rasteriser
// may to keep a shader from hanging. It compiles and runs one small kernel.
lw_status probe_loops(const lw_driver_device *device, lw_driver_error *error);

#endif
