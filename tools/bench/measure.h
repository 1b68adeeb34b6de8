// Timing and checking the cases of the suite. A failure is the library's last error.
#ifndef LANEWISE_TOOLS_BENCH_MEASURE_H
#define LANEWISE_TOOLS_BENCH_MEASURE_H

#include "tools/bench/cases.h"
#include "tools/bench/timing.h"

typedef struct trial {
    const bench_case *chosen;
    inputs *shared;
    measurement measured;
    measurement copy; // Timed just before, since the speed of a shared machine drifts.
    double error;     // The largest relative one, or infinity for a NaN or a wrong exact result.

    // The element two thirds into the last result, or its last field. By this, another library's
    // result can be told to be of the same work.
    double sample;
} trial;

// Makes the inputs that the trials need, and compiles their kernels on several threads.
lw_status prepare_trials(trial *trials, int count);

lw_status measure_trial(trial *self);

#endif
