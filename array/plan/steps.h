// Appends the steps of a plan, and finds the lifetimes of its slots. Small passes that follow each
// other make one step.
#ifndef LANEWISE_ARRAY_PLAN_STEPS_H
#define LANEWISE_ARRAY_PLAN_STEPS_H

#include "array/plan/draft.h"
#include "array/plan/plan.h"

typedef struct step_writer {
    plan *made;
    bool makes_lists; // A list cannot say which of its results a bad index has reached.

    // The step that is being written, and the small passes that wait in it.
    step next;
    int32_t listed;
    pass *first, *list, *arranged;
    pass_plan planned; // Of the arranged list.
} step_writer;

lw_status step_writer_init(plan *made, const segment *s, step_writer *out);
void step_writer_free(step_writer *w);

// For a draft that has been finished. `last` is its last statement.
lw_status add_pass_step(step_writer *w, const draft *d, int32_t last);

lw_status add_copy_step(step_writer *w, int32_t from, int32_t to, int32_t write);

// No later pass joins those that have been added.
lw_status end_list(step_writer *w);

// After the last step.
lw_status end_steps(step_writer *w, const segment *s);

#endif
