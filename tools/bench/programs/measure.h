// Timing and checking a whole program. A failure is the library's last error.
#ifndef LANEWISE_TOOLS_BENCH_PROGRAMS_MEASURE_H
#define LANEWISE_TOOLS_BENCH_PROGRAMS_MEASURE_H

#include "tools/bench/programs/program.h"

// A program makes its calls in each run, or is recorded once and then replayed.
typedef enum run_mode { MODE_PLAIN, MODE_RECORDED, MODE_COUNT } run_mode;

// Of one run, after the first few.
typedef struct outcome {
    double seconds;
    int64_t launches;
    double error; // The largest, over the largest element that is expected; infinity for a NaN.
} outcome;

lw_status measure_program(lw_device *device, const bench_program *chosen, run_mode mode,
                          outcome *out);

// The time of each in a steady stream of launches of a raw kernel that does next to nothing.
lw_status measure_raw_launch(lw_device *device, double *seconds);

#endif
