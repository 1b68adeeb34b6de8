// One launch of a pass: finds its kernel by a small key, and binds its arguments.
#ifndef LANEWISE_KERNELS_LAUNCH_DISPATCH_H
#define LANEWISE_KERNELS_LAUNCH_DISPATCH_H

#include "core/program/module_cache.h"
#include "kernels/gpu/emit/program.h"

lw_status find_pass_kernel(lw_device *device, const program *what, kernel **out);

lw_status dispatch(lw_device *device, kernel *found, const program *what, const tiling *tiled,
                   const tuning *tuned);

#endif
