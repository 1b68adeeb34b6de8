// When, and how often, each instruction of a pass runs.
//
// Folds part a pass into stages. Each stage first computes what is the same all along a row, then
// what differs from element to element, and then gathers the elements of its folds.
#ifndef LANEWISE_KERNELS_GPU_SCHEDULE_H
#define LANEWISE_KERNELS_GPU_SCHEDULE_H

#include "kernels/ir/pass.h"

typedef enum level { PER_LAUNCH, PER_ROW, PER_ELEMENT } level;

typedef struct schedule {
    uint8_t levels[MAX_INSTRUCTIONS]; // Of each result.
    uint8_t stages[MAX_INSTRUCTIONS]; // A fold's result is there from the stage after its own.
    bool escapes[MAX_INSTRUCTIONS];   // The result is used in another stage or at another level.

    // Of what a scan's own stage computes: it follows cheaply from what is held beyond the scan
    // anyway, so it need not wait in local memory too.
    bool is_replayed[MAX_INSTRUCTIONS];

    int32_t last_element_stage; // The stage after it has only rows.
    int32_t reduce_count;
    int32_t scan_count;
    bool needs_whole_rows; // A row must fit one tile: elements read a total, or a scan has company.
} schedule;

void schedule_pass(const pass *p, schedule *out);

// Whether a lane holds a result for each of its elements from one stage to a later one.
static inline bool is_held(const schedule *when, int32_t i) {
    return when->levels[i] == PER_ELEMENT && when->escapes[i];
}

static inline bool is_parked(const schedule *when, int32_t i) {
    return is_held(when, i) && when->stages[i] == 0 && !when->is_replayed[i];
}

// Whether an instruction is a running count of the elements that are true, which lanes can vote on.
bool counts_bools(const pass *p, int32_t i);

#endif
