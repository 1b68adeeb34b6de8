// A three-point stencil, back and forth between two short arrays.
#include "tools/bench/programs/program.h"

enum { LENGTH = 4096 };

// to[1:-1] = (from[:-2] + from[1:-1] + from[2:]) * (1 / 3)
static lw_status smooth(lw_array *to, lw_array *from) {
    LW_AUTO(lw_array) *left = lw_slice(from, 0, 0, -2, 1);
    LW_AUTO(lw_array) *middle = lw_slice(from, 0, 1, -1, 1);
    LW_AUTO(lw_array) *right = lw_slice(from, 0, 2, LENGTH, 1);
    LW_AUTO(lw_array) *two = lw_add(left, middle);
    LW_AUTO(lw_array) *three = lw_add(two, right);
    LW_AUTO(lw_array) *third = lw_float(1.0 / 3);
    LW_AUTO(lw_array) *mean = lw_multiply(three, third);

    LW_AUTO(lw_array) *inside = lw_slice(to, 0, 1, -1, 1);
    return lw_assign(inside, mean);
}

static lw_status run(lw_array *x, lw_array *y) {
    for (int i = 0; i < SMOOTHING_STATEMENTS; i += 2) {
        TRY(smooth(y, x));
        TRY(smooth(x, y));
    }
    return LW_OK;
}

static void smooth_on_host(double *to, const double *from) {
    for (int i = 1; i < LENGTH - 1; i++) to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
}

static void expect(double *x, double *y) {
    for (int i = 0; i < SMOOTHING_STATEMENTS; i += 2) {
        smooth_on_host(y, x);
        smooth_on_host(x, y);
    }
}

const bench_program smoothing_program = {"smoothing", 1, {LENGTH}, run, expect};
