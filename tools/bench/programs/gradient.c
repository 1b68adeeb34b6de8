// The conjugate gradient method. It solves A x = b, for an A with -1, DIAGONAL and -1 in each row.
// No value is read, so its dot products stay on the device.
#include "tools/bench/programs/program.h"

enum { LENGTH = 1 << 16, ITERATIONS = 40 };

static const double DIAGONAL = 2.2;

// x += factor * y
static lw_status add_scaled(lw_array *x, lw_array *factor, lw_array *y) {
    LW_AUTO(lw_array) *scaled = lw_multiply(factor, y);
    LW_AUTO(lw_array) *sum = lw_add(x, scaled);
    return lw_assign(x, sum);
}

// `padded` has a zero before and after its vector.
static lw_array *times_matrix(lw_array *padded) {
    LW_AUTO(lw_array) *left = lw_slice(padded, 0, 0, -2, 1);
    LW_AUTO(lw_array) *middle = lw_slice(padded, 0, 1, -1, 1);
    LW_AUTO(lw_array) *right = lw_slice(padded, 0, 2, INT64_MAX, 1);
    LW_AUTO(lw_array) *diagonal = lw_float(DIAGONAL);
    LW_AUTO(lw_array) *own = lw_multiply(diagonal, middle);
    LW_AUTO(lw_array) *neighbours = lw_add(left, right);
    return lw_subtract(own, neighbours);
}

typedef struct solver {
    lw_array *x;
    lw_array *residual;
    lw_array *padded;
    lw_array *direction; // The inside of `padded`.
    lw_array *norm;      // The residual's, squared.
} solver;

static lw_status iterate(const solver *self) {
    LW_AUTO(lw_array) *image = times_matrix(self->padded);
    LW_AUTO(lw_array) *curvature = lw_dot(self->direction, image);
    LW_AUTO(lw_array) *step = lw_divide(self->norm, curvature);
    LW_AUTO(lw_array) *step_back = lw_negative(step);
    TRY(add_scaled(self->x, step, self->direction));
    TRY(add_scaled(self->residual, step_back, image));

    LW_AUTO(lw_array) *norm = lw_dot(self->residual, self->residual);
    LW_AUTO(lw_array) *share = lw_divide(norm, self->norm);
    LW_AUTO(lw_array) *kept = lw_multiply(share, self->direction);
    LW_AUTO(lw_array) *direction = lw_add(self->residual, kept);
    TRY(lw_assign(self->direction, direction));
    return lw_assign(self->norm, norm);
}

static lw_status run(lw_array *x, lw_array *b) {
    LW_AUTO(lw_device) *device = lw_array_device(x);
    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *residual = lw_copy(b);
    LW_AUTO(lw_array) *norm = lw_dot(b, b);
    LW_AUTO(lw_array) *padded = lw_zeros(device, LW_FLOAT32, 1, (int64_t[]){LENGTH + 2});
    LW_AUTO(lw_array) *direction = lw_slice(padded, 0, 1, -1, 1);
    TRY(lw_assign(direction, b));
    TRY(lw_assign(x, zero));

    for (int i = 0; i < ITERATIONS; i++)
        TRY(iterate(&(solver){x, residual, padded, direction, norm}));
    return LW_OK;
}

// So many iterations converge in float32, so the host may solve by Gauss and Seidel's method.
// NOLINTNEXTLINE(readability-non-const-parameter): other programs write both arrays.
static void expect(double *x, double *b) {
    enum { SWEEPS = 150 };
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int i = 0; i < LENGTH; i++)
            x[i] = (b[i] + (i > 0 ? x[i - 1] : 0) + (i < LENGTH - 1 ? x[i + 1] : 0)) / DIAGONAL;
}

const bench_program gradient_program = {"gradient", 1, {LENGTH}, run, expect};
