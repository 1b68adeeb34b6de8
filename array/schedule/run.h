// Runs a plan on the nodes of a stretch, and makes its results theirs.
#ifndef LANEWISE_ARRAY_SCHEDULE_RUN_H
#define LANEWISE_ARRAY_SCHEDULE_RUN_H

#include "array/schedule/stretch.h"

typedef struct progress {
    int32_t steps;   // Those that have been queued.
    int32_t blamed;  // The entry of the next.
    bool has_stored; // After an early end: whether less work remains. A copy alone is done again.
} progress;

// It may end early, with or without a failure. The nodes then still stand for the same values:
// those that the remaining work needs are stored, and that work is in the log as before.
lw_status run_plan(work_log *log, plan *p, const stretch *s, progress *out);

// For a stretch that has only the nodes of its buffers and of what it keeps, and a plan with no
// long step. After a failure, none of them is stored.
lw_status run_whole_plan(lw_device *device, plan *p, const stretch *s);

#endif
