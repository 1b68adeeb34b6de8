// Runs a pass: arranges it, tiles it, splits it if it must, and launches the parts.
#ifndef LANEWISE_KERNELS_LAUNCH_RUN_H
#define LANEWISE_KERNELS_LAUNCH_RUN_H

#include "kernels/launch/explain.h"

typedef struct plan {
    tuning tuned;
    schedule when;
    tiling tiled;
} plan;

// Rearranges the axes of `p`, which has elements and a store. Its output buffers may be set later.
lw_status plan_pass(const lw_device *device, pass *p, plan *out);

// False if the pass must be taken apart: see `can_run` in kernels/gpu/tiling.h.
bool plan_can_run(const plan *in);

// Queues the pass on the device's stream or, given `explained`, only describes it there.
lw_status run_pass(lw_device *device, const pass *p, const plan *planned, explanation *explained);

#endif
