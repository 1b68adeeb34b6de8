// Solves A x = b by conjugate gradients. A is Poisson's stencil on a cube, or a sparse matrix.
//
// Every scalar of the method stays on the device, so an iteration only queues work. Now and then
// the residual is copied to pinned memory, where the host looks at it one period later.
#include "command_line.h"

#include <math.h>

typedef struct settings {
    int64_t side;       // The unknowns along an edge of the cube.
    int64_t iterations; // The most.
    int64_t period;     // The iterations between two looks at the residual.
    int64_t digits;     // It ends when the residual has shrunk by so many.
    const char *matrix; // A folder with offsets.npy, columns.npy and values.npy: compressed rows.
    const char *output;
} settings;

typedef struct solver {
    lw_device *device;
    lw_array *offsets, *columns, *values; // NULL for the stencil.
    lw_array *x, *r, *p, *q;              // The solution, residual and direction, and A p.
    lw_array *rr;                         // r . r
} solver;

// out = A u. The two may be one array. The stencil's vectors are cubes with a border of zeros,
// which is never written.
static lw_status apply(solver *s, lw_array *out, lw_array *u) {
    LW_SCOPE;
    if (s->offsets) {
        lw_operator *add = lw_operator_find("sum", LW_FLOAT64);
        lw_array *terms = lw_multiply(s->values, lw_take(u, 0, s->columns));
        return lw_assign(out, lw_reduce_by_offsets(add, terms, 0, s->offsets));
    }

    return lw_assign(LW_EVAL(s->device, "out[1:-1, 1:-1, 1:-1]", out),
                     LW_EVAL(s->device,
                             "6 * u[1:-1, 1:-1, 1:-1]"
                             " - u[:-2, 1:-1, 1:-1] - u[2:, 1:-1, 1:-1]"
                             " - u[1:-1, :-2, 1:-1] - u[1:-1, 2:, 1:-1]"
                             " - u[1:-1, 1:-1, :-2] - u[1:-1, 1:-1, 2:]",
                             u));
}

static lw_array *ones_in_cube(lw_device *device, int64_t side) {
    lw_array *cube = lw_zeros(device, LW_FLOAT64, 3, (int64_t[]){side + 2, side + 2, side + 2});
    lw_array *interior = LW_EVAL(device, "cube[1:-1, 1:-1, 1:-1]", cube);
    return lw_assign(interior, lw_float(1)) == LW_OK ? cube : NULL;
}

// Gives a one for each row.
static lw_array *load_matrix(solver *s, const char *folder) {
    s->offsets = load_from(s->device, folder, "offsets");
    s->columns = load_from(s->device, folder, "columns");
    s->values = load_from(s->device, folder, "values");
    if (!s->offsets) return NULL;
    return lw_ones(s->device, LW_FLOAT64, 1, (int64_t[]){lw_array_size(s->offsets) - 1});
}

// b is A times a vector of ones, which is then the solution. From x = 0 the residual is b.
static lw_status start(solver *s, const settings *given) {
    s->r = given->matrix ? load_matrix(s, given->matrix) : ones_in_cube(s->device, given->side);
    if (apply(s, s->r, s->r) != LW_OK) return lw_error_status();

    s->p = lw_copy(s->r);
    s->x = lw_zeros_like(s->r, LW_INFER);
    s->q = lw_zeros_like(s->r, LW_INFER);
    s->rr = LW_EVAL(s->device, "sum(r * r)", s->r);
    return lw_evaluate(LW_ARRAYS(s->p, s->x, s->q, s->rr));
}

// Once the residual is exactly zero, nothing changes any more.
static lw_status iterate(solver *s) {
    LW_SCOPE;
    if (apply(s, s->q, s->p) != LW_OK) return lw_error_status();
    lw_array *alpha =
        LW_EVAL(s->device, "pq = sum(p * q); where(pq > 0, rr / pq, 0)", s->p, s->q, s->rr);

    // One pass updates x and r, and sums the squares of the new r.
    lw_replace(&s->x, lw_add(s->x, lw_multiply(alpha, s->p)));
    lw_replace(&s->r, lw_subtract(s->r, lw_multiply(alpha, s->q)));
    lw_array *next = LW_EVAL(s->device, "sum(r * r)", s->r);
    if (lw_evaluate(LW_ARRAYS(next, s->x, s->r)) != LW_OK) return lw_error_status();

    lw_array *direction =
        LW_EVAL(s->device, "r + where(rr > 0, next / rr, 0) * p", s->r, s->rr, next, s->p);
    lw_replace(&s->rr, next);
    return lw_assign(s->p, direction);
}

// Waits for the copy alone, not for the iterations that were queued after it.
static lw_status collect_residual(lw_buffer *pinned, double *residual) {
    void *address;
    if (lw_buffer_map(pinned, &address) != LW_OK) return lw_error_status();
    *residual = sqrt(*(double *)address);
    return lw_buffer_unmap(pinned);
}

static lw_status solve(solver *s, const settings *given) {
    lw_buffer *pinned = lw_buffer_create_pinned(s->device, sizeof(double));
    double residual = INFINITY, goal = 0;

    for (int64_t done = 0; done < given->iterations && residual > goal; done += given->period) {
        if (lw_array_copy_to(s->rr, pinned, 0) != LW_OK) return lw_error_status();
        for (int64_t i = 0; i < given->period; i++)
            if (iterate(s) != LW_OK) return lw_error_status();

        if (collect_residual(pinned, &residual) != LW_OK) return lw_error_status();
        printf("residual %" PRId64 ": %.17g\n", done, residual);
        if (done == 0) goal = residual * pow(10, -(double)given->digits);
    }
    return LW_OK;
}

// The kernels have been compiled by now.
static lw_status print_time(solver *s) {
    enum { TIMED = 20 };
    int64_t before = 0, after = 0;
    lw_device_counter(s->device, "launches", &before);
    lw_event *first = lw_event_record(lw_device_stream(s->device));
    for (int i = 0; i < TIMED; i++)
        if (iterate(s) != LW_OK) return lw_error_status();

    double seconds;
    if (lw_event_elapsed(first, lw_event_record(lw_device_stream(s->device)), &seconds) ||
        lw_device_counter(s->device, "launches", &after))
        return lw_error_status();
    printf("an iteration: %.1f us, %" PRId64 " launches\n", seconds / TIMED * 1e6,
           (after - before) / TIMED);
    return LW_OK;
}

static lw_status run(const settings *given) {
    LW_SCOPE;
    solver s = {.device = lw_device_open(NULL)};
    if (start(&s, given) || solve(&s, given) || save_in(given->output, "x", s.x))
        return lw_error_status();
    return print_time(&s);
}

int main(int argument_count, char **arguments) {
    settings given = {.side = 22, .iterations = 1000, .period = 20, .digits = 10};
    const option options[] = {
        {"side", .number = &given.side, .least = 1},
        {"iterations", .number = &given.iterations, .least = 1},
        {"period", .number = &given.period, .least = 1},
        {"digits", .number = &given.digits},
        {"matrix", .text = &given.matrix},
        {"output", .text = &given.output},
        {0},
    };
    return read_options(argument_count, arguments, options) ? exit_status(run(&given)) : 2;
}
