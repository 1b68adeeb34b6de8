// Timing work on a device: the median of several batches of runs, with one wait for each batch.
#ifndef LANEWISE_TOOLS_BENCH_TIMING_H
#define LANEWISE_TOOLS_BENCH_TIMING_H

#include <lanewise/lanewise.h>

typedef struct measurement {
    double seconds; // Of one run.
    double bytes;   // The fewest that a run must move: its inputs and its result.
} measurement;

typedef struct job {
    lw_device *device;
    lw_status (*start)(const void *context); // Hands one run to the device.
    const void *context;
} job;

typedef enum patience { TIME_CAREFULLY, TIME_BRIEFLY } patience;

lw_status time_job(const job *timed, patience how, double *seconds);

// A copy of `size` bytes within the device, which is the speed to reach.
lw_status measure_copy(lw_device *device, uint64_t size, patience how, measurement *out);

double gigabytes_per_second(const measurement *measured);
double share_of(const measurement *measured, const measurement *copy);

// Of the elements of `array`; 0 for NULL.
int64_t bytes_of(const lw_array *array);

#endif
