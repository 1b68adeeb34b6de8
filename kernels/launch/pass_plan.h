// How one pass runs on one device: the order of its axes, its stages and its tile.
#ifndef LANEWISE_KERNELS_LAUNCH_PASS_PLAN_H
#define LANEWISE_KERNELS_LAUNCH_PASS_PLAN_H

#include "kernels/gpu/tiling.h"

typedef struct pass_plan {
    tuning tuned;
    schedule when;
    tiling tiled;
} pass_plan;

// Rearranges the axes of `p`, which has elements and a store.
lw_status plan_pass(const lw_device *device, pass *p, pass_plan *out);

// False if the pass must be taken apart: see `can_run` in kernels/gpu/tiling.h.
bool plan_can_run(const pass_plan *in);

// Plans anew, for kernels that take no more than `group_limit` threads in a group.
void plan_smaller_groups(const lw_device *device, const pass *p, uint64_t group_limit,
                         pass_plan *planned);

#endif
