#include "kernels/launch/pass_plan.h"

#include "core/base/error.h"
#include "core/device/device.h"

static lw_status plan_nest(const lw_capabilities *capabilities, pass *p, pass_plan *out) {
    TRY(cpu_tuning_read(&out->nested.tuned));

    roles arranged = arrange_axes(p);
    schedule_pass(p, &out->when);
    nest_choose(p, &out->when, &arranged, capabilities, &out->nested);
    return LW_OK;
}

static lw_status plan_tiles(const lw_capabilities *capabilities, pass *p, pass_plan *out) {
    TRY(tuning_for(capabilities, &out->tuned));

    space arranged = space_arrange(p, &out->tuned);
    schedule_pass(p, &out->when);
    if (suits_lane_rows(p, &out->when, &arranged, capabilities, &out->tuned))
        arranged = space_give_rows_to_lanes(p, &arranged);
    out->tiled = tiling_choose(p, &out->when, &arranged, capabilities, &out->tuned);
    return LW_OK;
}

lw_status plan_pass(const lw_device *device, pass *p, pass_plan *out) {
    const lw_capabilities *capabilities = device_capabilities(device);
    out->is_tiled = capabilities->gpu;
    return out->is_tiled ? plan_tiles(capabilities, p, out) : plan_nest(capabilities, p, out);
}

void plan_smaller_groups(const lw_device *device, const pass *p, uint64_t group_limit,
                         pass_plan *planned) {
    planned->tiled =
        tiling_for_smaller_groups(p, &planned->when, &planned->tiled, device_capabilities(device),
                                  &planned->tuned, group_limit);
}
