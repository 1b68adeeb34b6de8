// Timing and checking the cases of the suite. A failure is the library's last error.
#ifndef LANEWISE_TOOLS_BENCH_MEASURE_H
#define LANEWISE_TOOLS_BENCH_MEASURE_H

#include "bench_cases.h"
#include "bench_timing.h"

typedef struct trial {
    const bench_case *chosen;
    inputs *shared;
    measurement measured;
} trial;

// Makes the inputs that the trials need, and compiles their kernels on several threads.
lw_status prepare_trials(trial *trials, int count);

lw_status measure_trial(trial *self);

#endif
