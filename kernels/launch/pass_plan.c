#include "kernels/launch/pass_plan.h"

#include "core/base/error.h"
#include "core/device/device.h"

lw_status plan_pass(const lw_device *device, pass *p, pass_plan *out) {
    const lw_capabilities *capabilities = device_capabilities(device);
    TRY(tuning_for(capabilities, &out->tuned));

    space arranged = space_arrange(p, &out->tuned);
    schedule_pass(p, &out->when);
    if (suits_lane_rows(p, &out->when, &arranged, capabilities, &out->tuned))
        arranged = space_give_rows_to_lanes(p, &arranged);
    out->tiled = tiling_choose(p, &out->when, &arranged, capabilities, &out->tuned);
    return LW_OK;
}

bool plan_can_run(const pass_plan *in) {
    return in->tiled.can_run;
}

void plan_smaller_groups(const lw_device *device, const pass *p, uint64_t group_limit,
                         pass_plan *planned) {
    planned->tiled =
        tiling_for_smaller_groups(p, &planned->when, &planned->tiled, device_capabilities(device),
                                  &planned->tuned, group_limit);
}
