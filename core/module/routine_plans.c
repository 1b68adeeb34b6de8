#include "core/module/routine_plans.h"

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/waiting.h"

#include <stdlib.h>
#include <string.h>

void routine_plans_init(routine_plans *out) {
    mutex_init(&out->lock);
    TAILQ_INIT(&out->idle);
}

// The lock is held.
static routine_plan *unlist(routine_plans *plans, routine_plan *listed) {
    TAILQ_REMOVE(&plans->idle, listed, by_use);
    plans->idle_count--;
    return listed;
}

static routine_plan *take_surplus(routine_plans *plans, size_t kept) {
    LOCK(&plans->lock);
    if (plans->idle_count <= kept) return NULL;
    return unlist(plans, TAILQ_LAST(&plans->idle, routine_plan_list));
}

static void destroy_plan(routine_plan *plan) {
    const lw_driver *driver = plan->target->device->driver;
    if (!driver_is_lost(driver)) {
        history_drain(&plan->runs);
        driver->plan_destroy(plan->handle);
    }
    history_free(&plan->runs);
    free(plan);
}

static void trim(routine_plans *plans, size_t kept) {
    for (routine_plan *oldest; (oldest = take_surplus(plans, kept));) destroy_plan(oldest);
}

void routine_plans_clear(routine_plans *plans) {
    trim(plans, 0);
}

void routine_plans_destroy(routine_plans *plans) {
    routine_plans_clear(plans);
    mutex_destroy(&plans->lock);
}

static routine_plan *take_idle(routine_plans *plans, const queue *target,
                               const lw_driver_routine *routine) {
    LOCK(&plans->lock);
    for (routine_plan *each = TAILQ_FIRST(&plans->idle); each; each = TAILQ_NEXT(each, by_use)) {
        if (each->target == target && memcmp(&each->routine, routine, sizeof *routine) == 0)
            return unlist(plans, each);
    }
    return NULL;
}

static lw_status ask_driver(routine_plan *plan, lw_driver_error *error) {
    const connection *device = plan->target->device;
    KEEP_FLOAT_MODE();
    error->message[0] = '\0';
    plan->workspace_bytes = 0;
    return device->driver->routine_plan(device->handle, &plan->routine, &plan->handle,
                                        &plan->workspace_bytes, error);
}

lw_status routine_plans_take(routine_plans *plans, queue *target, const lw_driver_routine *routine,
                             routine_plan **out) {
    const lw_driver *driver = target->device->driver;
    bool has_slots = driver->routine_plan && driver->routine_run && driver->plan_destroy;
    TRY(connection_check(target->device));
    TRY(driver_check_slot(driver, has_slots, "this routine"));

    announce_wait();
    *out = take_idle(plans, target, routine);
    if (*out) return LW_OK;

    routine_plan *made = allocate(sizeof *made);
    if (!made) return LW_ERROR_MEMORY;
    made->routine = *routine;
    made->target = target;

    lw_driver_error error;
    lw_status status = ask_driver(made, &error);
    if (status != LW_OK) {
        free(made);
        return connection_result(target->device, status, &error);
    }

    *out = made;
    return LW_OK;
}

static void list(routine_plans *plans, routine_plan *taken) {
    LOCK(&plans->lock);
    TAILQ_INSERT_HEAD(&plans->idle, taken, by_use);
    plans->idle_count++;
}

void routine_plans_put(routine_plans *plans, routine_plan *taken) {
    list(plans, taken);
    trim(plans, MAX_ROUTINE_PLANS);
}
