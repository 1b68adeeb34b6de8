// A pool of threads that share the parts of a job with the thread that brings it.
#ifndef LANEWISE_BACKENDS_HOST_WORKERS_H
#define LANEWISE_BACKENDS_HOST_WORKERS_H

#include "backends/host/job.h"

#include <lanewise/driver.h>

typedef struct workers workers;

// As many threads as LANEWISE_THREADS says, else one for each processor that this process may use,
// counting the caller. None is started before a job needs it.
lw_status workers_create(workers **out, lw_driver_error *error);
void workers_destroy(workers *pool);

// In a forked child, which has neither the threads nor their jobs.
void workers_forget(workers *pool);

uint32_t workers_thread_count(const workers *pool);

// Before work on another library's threads: until the next job, idle helpers yield to those.
void workers_make_way(workers *pool);

// Returns when all `part_count` parts are done. Several threads may be in here at once.
lw_status workers_run(workers *pool, uint64_t part_count, work_function *work, const void *context,
                      lw_driver_error *error);

// Does the caller's share. If that `is_left` the job to the pool, workers_finish must follow.
lw_status workers_start(workers *pool, job *task, bool *is_left, lw_driver_error *error);

// If the job that was left still has this number, no further part of it starts. Where it only
// computes, those under way are stopped too.
void workers_drop(workers *pool, job *task, uint64_t number);

// Waits for the job. False if it still runs at `deadline`, which is by CLOCK_REALTIME or NULL.
bool workers_finish(workers *pool, job *task, const struct timespec *deadline);

#endif
