// Lays out a group's scratch memory: the homes of the values that outlive a box.
#ifndef LANEWISE_KERNELS_CPU_SCRATCH_H
#define LANEWISE_KERNELS_CPU_SCRATCH_H

#include "kernels/cpu/nest.h"
#include "kernels/ir/device/run_state.h"

#include "kernels/cpu/device/nest_sizes.h"

static inline bool has_home(const schedule *when, int32_t i) {
    return when->of[i].escapes && when->of[i].level != PER_LAUNCH;
}

// The number of instruction i's home, which is the count of those before it.
int32_t home_of(const schedule *when, int32_t i);

// Sets the members of `sizes` that describe the scratch, and `homes` unless that is NULL.
// Gives whether there is room for it.
bool lay_out_scratch(const pass *p, const schedule *when, const nest_plan *planned,
                     nest_sizes *sizes, int64_t *homes);

static inline bool has_scratch_room(const pass *p, const schedule *when, const nest_plan *planned) {
    nest_sizes sizes;
    return lay_out_scratch(p, when, planned, &sizes, NULL);
}

#endif
