// A device's plans of vendors' routines, of which the latest are kept for reuse. Each serves one
// queue, so that streams never wait for each other on account of a plan.
#ifndef LANEWISE_CORE_MODULE_ROUTINE_PLANS_H
#define LANEWISE_CORE_MODULE_ROUTINE_PLANS_H

#include "core/base/lock.h"
#include "core/stream/history.h"

// A plan may hold memory of the device outside the pool, such as the twiddle factors of an FFT.
enum { MAX_ROUTINE_PLANS = 32 };

typedef struct routine_plan {
    lw_driver_routine routine;
    queue *target;
    lw_driver_plan *handle;
    uint64_t workspace_bytes;
    history runs;
    TAILQ_ENTRY(routine_plan) by_use;
} routine_plan;

typedef TAILQ_HEAD(routine_plan_list, routine_plan) routine_plan_list;

typedef struct routine_plans {
    mutex lock;
    routine_plan_list idle; // The latest first.
    size_t idle_count;
} routine_plans;

// Fills `out`, which is zeroed.
void routine_plans_init(routine_plans *out);
void routine_plans_destroy(routine_plans *plans);

// Destroys the idle plans, after their work has ended.
void routine_plans_clear(routine_plans *plans);

// A plan that is the caller's alone until it is put back. LW_ERROR_UNSUPPORTED if the driver does
// not have the routine.
lw_status routine_plans_take(routine_plans *plans, queue *target, const lw_driver_routine *routine,
                             routine_plan **out);

// May wait for the work of the oldest plan, to destroy that.
void routine_plans_put(routine_plans *plans, routine_plan *taken);

#endif
