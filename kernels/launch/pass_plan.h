// How one pass runs on one device: the order of its axes, its stages, and its tile or loop nest.
#ifndef LANEWISE_KERNELS_LAUNCH_PASS_PLAN_H
#define LANEWISE_KERNELS_LAUNCH_PASS_PLAN_H

#include "kernels/cpu/nest.h"
#include "kernels/gpu/tiling.h"

typedef struct pass_plan {
    schedule when;
    bool is_tiled; // On a GPU.
    union {
        struct {
            tuning tuned;
            tiling tiled;
        };
        nest_plan nested;
    };
} pass_plan;

// Rearranges the axes of `p`, which has elements and a store.
lw_status plan_pass(const lw_device *device, pass *p, pass_plan *out);

// False if the pass must be taken apart: see `can_run` in a tiling and in a nest_plan.
static inline bool plan_can_run(const pass_plan *in) {
    return in->is_tiled ? in->tiled.can_run : in->nested.can_run;
}

// The parts of a fold's row that go to different groups.
static inline int64_t plan_chunks(const pass_plan *in) {
    return in->is_tiled ? in->tiled.chunks : in->nested.chunks;
}

// Whether those groups wait for each other. Otherwise a fold of several chunks is split.
static inline bool plan_has_waits(const pass_plan *in) {
    return in->is_tiled ? in->tiled.chained : in->nested.is_relayed;
}

static inline uint64_t plan_group_size(const pass_plan *in) {
    return in->is_tiled ? tile_group_size(&in->tiled.tile) : 1;
}

// Plans anew, for kernels that take no more than `group_limit` threads in a group.
void plan_smaller_groups(const lw_device *device, const pass *p, uint64_t group_limit,
                         pass_plan *planned);

#endif
