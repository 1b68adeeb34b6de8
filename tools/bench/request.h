// What the command line asks of `lanewise bench`, and the kinds of run that answer it.
#ifndef LANEWISE_TOOLS_BENCH_REQUEST_H
#define LANEWISE_TOOLS_BENCH_REQUEST_H

#include "tools/command.h"

enum { MAX_NAMES = 128 };

typedef struct request {
    lw_device *device;
    bool has_float64;
    bool as_json;
    int64_t log2_size;

    // The cases that were named. With none, a run chooses its own.
    int name_count;
    const char *names[MAX_NAMES];

    bool wants_programs;
    bool is_sweep;
    int64_t seed;
    int64_t sweep_count;
} request;

exit_code run_suite(const request *asked);
exit_code run_sweep(const request *asked);
exit_code run_programs(const request *asked);

#endif
