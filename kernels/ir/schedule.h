// When, and how often, each instruction of a pass runs.
//
// Folds part a pass into stages. Each stage first computes what is the same all along a row, then
// what differs from element to element, and then gathers the elements of its folds. Barriers part a
// pass into stages too.
//
// A pass may store to the very view that it loads, and the load then sees the old elements. Such a
// store has its buffer, or is marked `in_place`, by the time that the pass is scheduled.
#ifndef LANEWISE_KERNELS_IR_SCHEDULE_H
#define LANEWISE_KERNELS_IR_SCHEDULE_H

#include "kernels/ir/pass.h"

typedef enum level { PER_LAUNCH, PER_ROW, PER_ELEMENT } level;

typedef struct timing {
    uint16_t stage : 11;  // A fold's result is there from the stage after its own.
    uint16_t level : 2;   // Of the result.
    uint16_t escapes : 1; // The result is used in another stage or at another level.

    // Of what a scan's own stage computes: it follows cheaply from what is held beyond the scan
    // anyway, so it need not wait in local memory too.
    uint16_t is_replayed : 1;

    // Of a load or a store: the pass also does the other to the same buffer, with no barrier
    // between.
    uint16_t is_in_place : 1;
} timing;

typedef struct schedule {
    timing of[MAX_INSTRUCTIONS];

    int32_t last_element_stage; // The stage after it has only rows.
    int32_t reduce_count;
    int32_t scan_count;
    bool has_barriers;
    bool needs_whole_rows; // A row must fit one tile: elements read a total, or a scan has company.
} schedule;

void schedule_pass(const pass *p, schedule *out);

// Whether a lane holds a result for each of its elements from one stage to a later one.
static inline bool is_held(const schedule *when, int32_t i) {
    return when->of[i].level == PER_ELEMENT && when->of[i].escapes;
}

static inline bool is_parked(const schedule *when, int32_t i) {
    return is_held(when, i) && when->of[i].stage == 0 && !when->of[i].is_replayed;
}

// Whether an instruction is a running count of the elements that are true, which lanes can vote on.
bool counts_bools(const pass *p, int32_t i);

#endif
