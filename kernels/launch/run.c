#include "kernels/launch/run.h"

#include "core/base/error.h"
#include "core/device/device.h"
#include "core/program/launch.h"
#include "kernels/gpu/split.h"
#include "kernels/launch/dispatch.h"

lw_status plan_pass(const lw_device *device, pass *p, plan *out) {
    const lw_capabilities *capabilities = device_capabilities(device);
    TRY(tuning_for(capabilities, &out->tuned));

    space arranged = space_arrange(p, &out->tuned);
    schedule_pass(p, &out->when);
    if (suits_lane_rows(p, &out->when, &arranged, capabilities, &out->tuned))
        arranged = space_give_rows_to_lanes(p, &arranged);
    out->tiled = tiling_choose(p, &out->when, &arranged, capabilities, &out->tuned);
    return LW_OK;
}

bool plan_can_run(const plan *in) {
    return in->tiled.can_run;
}

// One launch with the tiling of a plan: of the whole pass, or of a part of a split one.
typedef struct step {
    program what;
    schedule when;
    variant chosen;
    kernel *found;
} step;

static void step_end(step *over) {
    kernel_release(over->found);
}

// A step is too large to clear.
#define AUTO_STEP(name)                                                                            \
    __attribute__((cleanup(step_end))) step name;                                                  \
    (name).found = NULL

// A pass on its way to the device.
typedef struct attempt {
    lw_device *device;
    const plan *planned;
    explanation *explained;
    uint64_t group_limit; // The largest group that all kernels found so far can run.
} attempt;

static lw_status prepare_step(attempt *now, const pass *p, const schedule *when, step *out) {
    const plan *planned = now->planned;
    variant_choose(p, when, &planned->tiled, device_capabilities(now->device), &planned->tuned,
                   &out->chosen);
    out->what = (program){device_prelude(now->device), p, when, &out->chosen};
    if (now->explained) return LW_OK;

    TRY(find_pass_kernel(now->device, &out->what, &out->found));
    uint64_t limit = group_limit(out->found, false);
    if (limit < now->group_limit) now->group_limit = limit;
    return LW_OK;
}

static lw_status prepare_part(attempt *now, const pass *part, step *out) {
    schedule_pass(part, &out->when);
    return prepare_step(now, part, &out->when, out);
}

static bool kernels_fit(const attempt *now) {
    return tile_group_size(&now->planned->tiled.tile) <= now->group_limit;
}

static lw_status run_step(const attempt *now, const step *ready) {
    const plan *planned = now->planned;
    if (!now->explained)
        return dispatch(now->device, ready->found, &ready->what, &planned->tiled, &planned->tuned);

    explain_launch(&ready->what, &planned->tiled, now->explained);
    return LW_OK;
}

// These two launch nothing unless all of the tiling's kernels fit.
static lw_status try_whole(attempt *now, const pass *p) {
    AUTO_STEP(only);
    TRY(prepare_step(now, p, &now->planned->when, &only));
    return kernels_fit(now) ? run_step(now, &only) : LW_OK;
}

static lw_status try_split(attempt *now, const pass *p) {
    const plan *planned = now->planned;
    __attribute__((cleanup(split_free))) split parts = {0};
    TRY(split_pass(p, &planned->when, &planned->tiled, now->explained ? NULL : now->device,
                   &parts));

    AUTO_STEP(chunks);
    AUTO_STEP(rescan);
    TRY(prepare_part(now, parts.chunks, &chunks));
    if (parts.rescan) TRY(prepare_part(now, parts.rescan, &rescan));
    if (!kernels_fit(now)) return LW_OK;

    plan middle;
    TRY(run_step(now, &chunks));
    TRY(plan_pass(now->device, parts.partials, &middle));
    TRY(run_pass(now->device, parts.partials, &middle, now->explained));
    return parts.rescan ? run_step(now, &rescan) : LW_OK;
}

static plan plan_smaller_groups(const attempt *failed, const pass *p) {
    const plan *before = failed->planned;
    plan after = *before;
    after.tiled = tiling_for_smaller_groups(p, &before->when, &before->tiled,
                                            device_capabilities(failed->device), &before->tuned,
                                            failed->group_limit);
    return after;
}

// A kernel that needs many registers may take smaller groups than its device does, which shows only
// once it is built. Every call starts from the device's limit and remembers nothing, so the tile of
// a fold never depends on what ran before it.
lw_status run_pass(lw_device *device, const pass *p, const plan *planned, explanation *explained) {
    attempt now = {device, planned, explained, UINT64_MAX};
    for (plan smaller;; now.planned = &smaller) {
        const tiling *tiled = &now.planned->tiled;
        bool is_whole = !p->folded || tiled->chunks == 1 || tiled->chained;
        TRY(is_whole ? try_whole(&now, p) : try_split(&now, p));
        if (kernels_fit(&now)) return LW_OK;

        smaller = plan_smaller_groups(&now, p);
    }
}
