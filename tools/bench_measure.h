// Timing and checking one benchmark. A failure is the library's last error.
#ifndef LANEWISE_TOOLS_BENCH_MEASURE_H
#define LANEWISE_TOOLS_BENCH_MEASURE_H

#include "bench_cases.h"

typedef struct measurement {
    double seconds; // Of one run.
    double bytes;   // The fewest that a run must move: its inputs and its result.
    double error;   // The largest relative one, or infinity if the result holds a NaN.
} measurement;

// A copy of N floats within the device, which is the speed to reach.
lw_status measure_copy(inputs *shared, measurement *out);

lw_status measure_case(inputs *shared, const bench_case *chosen, measurement *out);

#endif
