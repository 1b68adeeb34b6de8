// A plan is all the work of a segment, as data: steps over numbered slots. It holds its kernels,
// and nothing else of the segment that it was made from.
#ifndef LANEWISE_ARRAY_PLAN_PLAN_H
#define LANEWISE_ARRAY_PLAN_PLAN_H

#include "array/plan/guards.h"
#include "array/plan/segment.h"
#include "kernels/launch/script.h"

// A pass, or the copy of a value that is written while others still need it. Each `_end` closes the
// step's part of a list of the plan.
typedef struct step {
    int32_t entry; // The last statement in it, for messages.
    int32_t command_end, result_end;
    int32_t copied_from, copied_to;  // Slots, or NO_SLOT.
    int32_t first_born, first_dying; // See lifetime.
    int64_t bytes;                   // Read and written.
    bool in_place, is_long, has_checks;
} step;

// A slot that a step writes, and where bad indices could come into it from.
typedef struct result {
    int32_t slot;
    bool keeps_faults; // Some of the earlier elements stay.
    int32_t cause_end;
} result;

typedef struct cause {
    int32_t slot;  // That the result is computed from; or NO_SLOT, for a check of the step's own.
    int32_t word;  // Of that check,
    int32_t entry; // and its entry, or NO_ENTRY for a snippet.
} cause;

// An entry that is in a slot after a step.
typedef struct arrival {
    int32_t entry, slot, step;
    int32_t
        first_step; // Of its parts. Until the last is done, a failure falls back on what they read.
} arrival;

// A slot needs a buffer from its first step to its last. It is in one list of each of the two.
typedef struct lifetime {
    int32_t last_step; // INT32_MAX if its value is kept.
    int32_t next_born, next_dying;
} lifetime;

typedef struct plan {
    // Statements share a pass only to hand over a value. This is for irregular work, in which each
    // other combination of statements would be a kernel to compile and be used but once.
    bool is_modest;

    script script;
    guards assumed;
    VECTOR(int32_t) inputs; // The entries that are buffers, whose slots are the first.
    VECTOR(step) steps;
    VECTOR(result) results;
    VECTOR(cause) causes;
    VECTOR(arrival) arrivals;
    VECTOR(lifetime) lifetimes; // By slot.
} plan;

// Partitions a segment that has its callees. With `explained`, the plan is only described there.
// `blamed` is the entry to name after a failure.
plan *plan_create(lw_device *device, const segment *s, explanation *explained, int32_t *blamed);

plan *plan_create_modest(lw_device *device, const segment *s, int32_t *blamed);

static inline int32_t missing_kernels(const plan *p) {
    return (int32_t)p->script.wanted.count;
}

// Builds the kernels that it lacks. If that shows that it cannot run, it is replaced.
lw_status plan_build(plan **built, const segment *s, int32_t *blamed);

void plan_release(plan *unused);
LW_DEFINE_AUTO(plan)

#endif
