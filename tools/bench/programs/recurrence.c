// A filter along the rows of a matrix, in which each column of y needs the one before it.
#include "tools/bench/programs/program.h"

enum { ROWS = 2048, COLUMNS = 256 };

// y[:, j] = (x[:, j] + y[:, j - 1]) / (1 + x[:, j - 1])
static lw_status fill_column(lw_array *x, lw_array *y, int64_t j) {
    LW_AUTO(lw_array) *input = lw_index(x, 1, j);
    LW_AUTO(lw_array) *last_input = lw_index(x, 1, j - 1);
    LW_AUTO(lw_array) *last_output = lw_index(y, 1, j - 1);
    LW_AUTO(lw_array) *one = lw_int(1);
    LW_AUTO(lw_array) *total = lw_add(input, last_output);
    LW_AUTO(lw_array) *damping = lw_add(one, last_input);
    LW_AUTO(lw_array) *filtered = lw_divide(total, damping);

    LW_AUTO(lw_array) *output = lw_index(y, 1, j);
    return lw_assign(output, filtered);
}

static lw_status run(lw_array *x, lw_array *y) {
    for (int64_t j = 1; j < COLUMNS; j++) TRY(fill_column(x, y, j));
    return LW_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other programs write x.
static void expect(double *x, double *y) {
    for (int i = 0; i < ROWS * COLUMNS; i++)
        if (i % COLUMNS > 0) y[i] = (x[i] + y[i - 1]) / (1 + x[i - 1]);
}

const bench_program recurrence_program = {"recurrence", 2, {ROWS, COLUMNS}, run, expect};
