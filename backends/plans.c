#include "backends/plans.h"

#include "backends/plugin.h"

enum { KNOWN_OPTIONS = 2 * LW_ROUTINE_MAY_STOP - 1 };

static lw_status routine_plan(lw_driver_device *device, const lw_driver_routine *routine,
                              lw_driver_plan **plan, uint64_t *workspace_bytes,
                              lw_driver_error *error) {
    for (const routine_family *each = routine_families; each->plan; each++) {
        bool has_kind = routine->kind >= each->first && routine->kind <= each->last;
        if (has_kind && routine->options <= KNOWN_OPTIONS)
            return each->plan(device, routine, plan, workspace_bytes, error);
    }
    return FAIL(error, LW_ERROR_UNSUPPORTED, "the backend has no routine %d with options %u",
                routine->kind, routine->options);
}

static lw_status routine_run(lw_driver_stream *stream, lw_driver_plan *plan,
                             const lw_driver_operands *operands, lw_driver_error *error) {
    return plan->run(stream, plan, operands, error);
}

static void plan_destroy(lw_driver_plan *plan) {
    plan->destroy(plan);
}

void plans_add_slots(lw_driver *table) {
    table->routine_plan = routine_plan;
    table->routine_run = routine_run;
    table->plan_destroy = plan_destroy;
}
