// A pool of threads that share the parts of a job with the thread that brings it.
#ifndef LANEWISE_BACKENDS_HOST_WORKERS_H
#define LANEWISE_BACKENDS_HOST_WORKERS_H

#include <lanewise/driver.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

typedef struct workers workers;

// Does the parts from `first` up to `end`. It has at least 1.5 MiB of stack, and the default
// floating-point environment whatever the caller's is.
typedef void work_function(const void *context, uint64_t first, uint64_t end);

// As many threads as LANEWISE_THREADS says, else one for each processor that this process may use,
// counting the caller. None is started before a job needs it.
lw_status workers_create(workers **out, lw_driver_error *error);
void workers_destroy(workers *pool);

// In a forked child, which has neither the threads nor their jobs.
void workers_forget(workers *pool);

uint32_t workers_thread_count(const workers *pool);

// Returns when all `part_count` parts are done. Several threads may be in here at once.
lw_status workers_run(workers *pool, uint64_t part_count, work_function *work, const void *context,
                      lw_driver_error *error);

// How much of a job the thread that brings it may be held up by.
typedef enum callers_share { SHARE_TO_THE_END, SHARE_BRIEFLY, SHARE_NOTHING } callers_share;

// Its owner sets the first group of fields, and keeps it in place until it has ended.
typedef struct job {
    work_function *work;
    const void *context;
    uint64_t part_count;
    callers_share share;
    bool
        only_computes; // The work takes no lock or memory, so it can be stopped at any instruction.
    uint64_t number;   // Not zero, and new each time that the job is used again.

    _Atomic uint64_t dropped_number;
    uint64_t run_length;
    _Atomic uint64_t next_part;
    _Atomic uint32_t helper_count;
    struct job *earlier;
} job;

// Does the caller's share. If that `is_left` the job to the pool, workers_finish must follow.
lw_status workers_start(workers *pool, job *task, bool *is_left, lw_driver_error *error);

// If the job that was left still has this number, no further part of it starts. Where it only
// computes, those under way are stopped too.
void workers_drop(workers *pool, job *task, uint64_t number);

// Waits for the job. False if it still runs at `deadline`, which is by CLOCK_REALTIME or NULL.
bool workers_finish(workers *pool, job *task, const struct timespec *deadline);

#endif
