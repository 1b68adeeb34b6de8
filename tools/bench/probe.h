// Running, checking and timing one case of a sweep. A failure is the library's last error.
#ifndef LANEWISE_TOOLS_BENCH_PROBE_H
#define LANEWISE_TOOLS_BENCH_PROBE_H

#include "tools/bench/shapes.h"
#include "tools/bench/timing.h"

// What the cases of one element type share. Their operands are views of `elements`.
typedef struct stock {
    const element_type *type;
    lw_device *device;
    int64_t length;
    lw_array *elements;
    lw_function *add;
    lw_operator *sum;
} stock;

// The length of stock that a case needs.
int64_t elements_needed(const shape_case *chosen);

// Makes the last three fields from the first three, unless the length is 0 or it has done so.
lw_status stock_fill(stock *self);
void stock_free(stock *self);

// Runs the case once, and compares samples of its result with the host's.
lw_status check_case(const shape_case *chosen, const stock *from, bool *right);

lw_status time_case(const shape_case *chosen, const stock *from, measurement *out);

#endif
