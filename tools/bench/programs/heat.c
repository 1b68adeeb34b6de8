// Heat in a square plate: a five-point stencil, and then four edges that copy their neighbours.
#include "tools/bench/programs/program.h"

enum { SIDE = 256, SWEEPS = 40 };

// x[1:-1, 1:-1], moved by so many rows and columns.
static lw_array *interior(lw_array *x, int down, int right) {
    LW_AUTO(lw_array) *rows = lw_slice(x, 0, 1 + down, SIDE - 1 + down, 1);
    return lw_slice(rows, 1, 1 + right, SIDE - 1 + right, 1);
}

static lw_array *sum_of_neighbours(lw_array *x, int down, int right) {
    LW_AUTO(lw_array) *before = interior(x, -down, -right);
    LW_AUTO(lw_array) *after = interior(x, down, right);
    return lw_add(before, after);
}

static lw_status copy_line(lw_array *x, int32_t axis, int64_t to, int64_t from) {
    LW_AUTO(lw_array) *destination = lw_index(x, axis, to);
    LW_AUTO(lw_array) *source = lw_index(x, axis, from);
    return lw_assign(destination, source);
}

static lw_status sweep(lw_array *to, lw_array *from) {
    LW_AUTO(lw_array) *vertical = sum_of_neighbours(from, 1, 0);
    LW_AUTO(lw_array) *horizontal = sum_of_neighbours(from, 0, 1);
    LW_AUTO(lw_array) *around = lw_add(vertical, horizontal);
    LW_AUTO(lw_array) *centre = interior(from, 0, 0);
    LW_AUTO(lw_array) *five = lw_add(around, centre);
    LW_AUTO(lw_array) *fifth = lw_float(0.2);
    LW_AUTO(lw_array) *mean = lw_multiply(five, fifth);
    LW_AUTO(lw_array) *inside = interior(to, 0, 0);
    TRY(lw_assign(inside, mean));

    for (int32_t axis = 0; axis < 2; axis++) {
        TRY(copy_line(to, axis, 0, 1));
        TRY(copy_line(to, axis, -1, -2));
    }
    return LW_OK;
}

static lw_status run(lw_array *x, lw_array *y) {
    for (int i = 0; i < SWEEPS; i += 2) {
        TRY(sweep(y, x));
        TRY(sweep(x, y));
    }
    return LW_OK;
}

static int nearest_inside(int index) {
    if (index == 0) return 1;
    return index == SIDE - 1 ? SIDE - 2 : index;
}

static void sweep_on_host(double *to, const double *from) {
    for (int i = 0; i < SIDE * SIDE; i++) {
        int at = nearest_inside(i / SIDE) * SIDE + nearest_inside(i % SIDE);
        to[i] = (from[at - SIDE] + from[at + SIDE] + from[at - 1] + from[at + 1] + from[at]) / 5;
    }
}

static void expect(double *x, double *y) {
    for (int i = 0; i < SWEEPS; i += 2) {
        sweep_on_host(y, x);
        sweep_on_host(x, y);
    }
}

const bench_program heat_program = {"heat", 2, {SIDE, SIDE}, run, expect};
