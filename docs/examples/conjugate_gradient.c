// Solves A x = b by conjugate gradients. A is Poisson's stencil on a cube, or a sparse matrix.
//
// Every scalar of the method stays on the device, so an iteration only queues work. Now and then
// the residual is copied to pinned memory, where the host looks at it one period later.
#include "example.h"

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

// The vectors are cubes with a border of zeros, which is never written.
static lw_status apply_stencil(lw_device *device, lw_array *out, lw_array *u) {
    LW_AUTO(lw_array) *interior = EVAL(device, "out[1:-1, 1:-1, 1:-1]", out);
    LW_AUTO(lw_array) *product = EVAL(device,
                                      "6 * u[1:-1, 1:-1, 1:-1]"
                                      " - u[:-2, 1:-1, 1:-1] - u[2:, 1:-1, 1:-1]"
                                      " - u[1:-1, :-2, 1:-1] - u[1:-1, 2:, 1:-1]"
                                      " - u[1:-1, 1:-1, :-2] - u[1:-1, 1:-1, 2:]",
                                      u);
    return lw_assign(interior, product);
}

static lw_status apply_sparse(solver *s, lw_array *out, lw_array *u) {
    LW_AUTO(lw_operator) *add = lw_operator_find("sum", LW_FLOAT64);
    LW_AUTO(lw_array) *gathered = lw_take(u, 0, s->columns);
    LW_AUTO(lw_array) *terms = lw_multiply(s->values, gathered);
    LW_AUTO(lw_array) *product = lw_reduce_by_offsets(add, terms, 0, s->offsets);
    return lw_assign(out, product);
}

// out = A u. The two may be one array.
static lw_status apply(solver *s, lw_array *out, lw_array *u) {
    return s->offsets ? apply_sparse(s, out, u) : apply_stencil(s->device, out, u);
}

static lw_array *ones_in_cube(lw_device *device, int64_t side) {
    int64_t shape[] = {side + 2, side + 2, side + 2};
    LW_AUTO(lw_array) *cube = lw_zeros(device, LW_FLOAT64, 3, shape);
    LW_AUTO(lw_array) *interior = EVAL(device, "cube[1:-1, 1:-1, 1:-1]", cube);
    LW_AUTO(lw_array) *one = lw_float(1);
    return lw_assign(interior, one) == LW_OK ? lw_array_retain(cube) : NULL;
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
    s->rr = EVAL(s->device, "sum(r * r)", s->r);
    return lw_evaluate(LW_ARRAYS(s->p, s->x, s->q, s->rr));
}

// Once the residual is exactly zero, nothing changes any more.
static lw_status iterate(solver *s) {
    lw_device *device = s->device;
    if (apply(s, s->q, s->p) != LW_OK) return lw_error_status();
    LW_AUTO(lw_array) *pq = EVAL(device, "sum(p * q)", s->p, s->q);
    LW_AUTO(lw_array) *alpha = EVAL(device, "where(pq > 0, rr / pq, 0)", s->rr, pq);

    // One pass updates x and r, and sums the squares of the new r.
    replace(&s->x, EVAL(device, "x + alpha * p", s->x, alpha, s->p));
    replace(&s->r, EVAL(device, "r - alpha * q", s->r, alpha, s->q));
    LW_AUTO(lw_array) *before = s->rr;
    s->rr = EVAL(device, "sum(r * r)", s->r);
    if (lw_evaluate(LW_ARRAYS(s->rr, s->x, s->r)) != LW_OK) return lw_error_status();

    LW_AUTO(lw_array) *direction =
        EVAL(device, "r + where(before > 0, rr / before, 0) * p", s->r, s->rr, before, s->p);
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
    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(s->device, sizeof(double));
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
static lw_status print_time(solver *s, lw_stream *stream) {
    enum { TIMED = 20 };
    int64_t launches = counter(s->device, "launches");
    LW_AUTO(lw_event) *first = lw_event_record(stream);
    for (int i = 0; i < TIMED; i++)
        if (iterate(s) != LW_OK) return lw_error_status();
    LW_AUTO(lw_event) *last = lw_event_record(stream);

    double seconds;
    if (lw_event_elapsed(first, last, &seconds) != LW_OK) return lw_error_status();
    printf("an iteration: %.1f us, %" PRId64 " launches\n", seconds / TIMED * 1e6,
           (counter(s->device, "launches") - launches) / TIMED);
    return LW_OK;
}

static int run(solver *s, const settings *given) {
    int64_t has_float64 = 0;
    if (lw_device_property(s->device, "float64", &has_float64) != LW_OK) return fail();
    if (!has_float64) {
        fprintf(stderr, "%s has no float64\n", lw_device_name(s->device));
        return 1;
    }

    LW_AUTO(lw_stream) *stream = lw_device_stream(s->device);
    if (start(s, given) || solve(s, given) || save_in(given->output, "x", s->x) ||
        print_time(s, stream))
        return fail();
    return 0;
}

int main(int argument_count, char **arguments) {
    settings given = {.side = 22, .iterations = 1000, .period = 20, .digits = 10};
    const option options[] = {
        {"side", &given.side, 1},
        {"iterations", &given.iterations, 1},
        {"period", &given.period, 1},
        {"digits", &given.digits},
        {"matrix", .text = &given.matrix},
        {"output", .text = &given.output},
        {0},
    };
    if (!read_options(argument_count, arguments, options)) return 2;

    LW_AUTO(lw_device) *device = lw_device_open(NULL);
    solver s = {device};
    int code = run(&s, &given);

    lw_array *arrays[] = {s.offsets, s.columns, s.values, s.x, s.r, s.p, s.q, s.rr};
    for (int i = 0; i < LENGTH(arrays); i++) lw_array_release(arrays[i]);
    return code;
}
