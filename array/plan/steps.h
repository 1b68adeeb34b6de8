// Appends the steps of a plan, and finds the lifetimes of its slots.
#ifndef LANEWISE_ARRAY_PLAN_STEPS_H
#define LANEWISE_ARRAY_PLAN_STEPS_H

#include "array/plan/draft.h"
#include "array/plan/plan.h"

// For a draft that has been finished. `last` is its last statement.
lw_status add_pass_step(plan *made, const draft *d, int32_t last);

lw_status add_copy_step(plan *made, int32_t from, int32_t to, int32_t write);

// After the last step.
void end_lifetimes(plan *made, const segment *s);

#endif
