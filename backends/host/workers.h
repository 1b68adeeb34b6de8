// A pool of threads that share the parts of a job with the thread that brings it.
#ifndef LANEWISE_BACKENDS_HOST_WORKERS_H
#define LANEWISE_BACKENDS_HOST_WORKERS_H

#include <lanewise/driver.h>

typedef struct workers workers;

// Does the parts from `first` up to `end`. It has at least 1.5 MiB of stack, and the default
// floating-point environment whatever the caller's is.
typedef void work_function(const void *context, uint64_t first, uint64_t end);

// As many threads as LANEWISE_THREADS says, else one for each processor that this process may use,
// counting the caller. None is started before a job needs it.
lw_status workers_create(workers **out, lw_driver_error *error);
void workers_destroy(workers *pool);

uint32_t workers_thread_count(const workers *pool);

// Returns when all `part_count` parts are done. Several threads may be in here at once.
lw_status workers_run(workers *pool, uint64_t part_count, work_function *work, const void *context,
                      lw_driver_error *error);

#endif
