#include "kernels/run.h"

#include "core/device.h"
#include "core/error.h"
#include "kernels/dispatch.h"
#include "kernels/split.h"

lw_status plan_pass(const lw_device *device, pass *p, plan *out) {
    const lw_capabilities *capabilities = device_capabilities(device);
    TRY(tuning_for(capabilities, &out->tuned));

    space arranged = space_arrange(p, (int64_t)out->tuned.whole_rows);
    schedule_pass(p, &out->when);
    if (suits_lane_rows(p, &out->when, &arranged, capabilities, &out->tuned))
        arranged = space_give_rows_to_lanes(p);
    out->tiled = tiling_choose(p, &out->when, &arranged, capabilities, &out->tuned);
    return LW_OK;
}

bool plan_can_run(const plan *in) {
    return !in->when.needs_whole_rows || in->tiled.chunks == 1;
}

static lw_status run_launch(lw_device *device, const pass *p, const plan *planned,
                            explanation *explained) {
    variant chosen;
    variant_choose(p, &planned->when, &planned->tiled, device_capabilities(device), &planned->tuned,
                   &chosen);

    program what = {device_prelude(device), p, &planned->when, &chosen};
    if (!explained) return dispatch(device, &what, &planned->tiled, &planned->tuned);

    explain_launch(&what, &planned->tiled, explained);
    return LW_OK;
}

// Runs a part of a split pass over the very chunks of the whole.
static lw_status run_like(lw_device *device, const pass *part, const plan *whole,
                          explanation *explained) {
    plan planned = *whole;
    schedule_pass(part, &planned.when);
    return run_launch(device, part, &planned, explained);
}

lw_status run_pass(lw_device *device, const pass *p, const plan *planned, explanation *explained) {
    const tiling *tiled = &planned->tiled;
    if (!p->folded || tiled->chunks == 1 || tiled->chained)
        return run_launch(device, p, planned, explained);

    __attribute__((cleanup(split_free))) split parts = {0};
    TRY(split_pass(p, &planned->when, tiled, explained ? NULL : device, &parts));
    TRY(run_like(device, parts.chunks, planned, explained));

    plan middle;
    TRY(plan_pass(device, parts.partials, &middle));
    TRY(run_pass(device, parts.partials, &middle, explained));

    return parts.rescan ? run_like(device, parts.rescan, planned, explained) : LW_OK;
}
