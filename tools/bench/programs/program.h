// The whole programs of the benchmark: loops of many small operations, written as a user would.
#ifndef LANEWISE_TOOLS_BENCH_PROGRAMS_PROGRAM_H
#define LANEWISE_TOOLS_BENCH_PROGRAMS_PROGRAM_H

#include "tools/command.h"

// A program reads and writes two float32 arrays of one shape. It starts from elements between 0 and
// 1, and they stay within bounds however often it is run.
typedef struct bench_program {
    const char *name;
    int32_t ndim;
    int64_t shape[2];
    lw_status (*run)(lw_array *x, lw_array *y);
    void (*expect)(double *x, double *y); // The same work on the host, in C order.
} bench_program;

// Each statement of this one needs all of the one before it, and so a launch of its own.
enum { SMOOTHING_STATEMENTS = 200 };
extern const bench_program smoothing_program;

extern const bench_program heat_program;
extern const bench_program recurrence_program;
extern const bench_program gradient_program;

#endif
