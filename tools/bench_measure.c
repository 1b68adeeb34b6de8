#include "bench_measure.h"

#include "bench_check.h"
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

// A batch is long enough that the one wait at its end does not show in the time of a run.
enum { BATCH_COUNT = 7, MIN_BATCH_RUNS = 3, MAX_BATCH_RUNS = 200 };
static const double batch_seconds = 0.02;

// Hands one run to the device, without waiting.
typedef struct job {
    lw_status (*start)(const struct job *self);
    lw_stream *stream;

    lw_buffer *source;
    lw_buffer *destination;

    const bench_case *chosen;
    operands operands;
} job;

// Timing

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static lw_status time_batch(const job *timed, int runs, double *seconds_per_run) {
    TRY(lw_stream_synchronize(timed->stream));

    double start = now();
    for (int i = 0; i < runs; i++) TRY(timed->start(timed));
    TRY(lw_stream_synchronize(timed->stream));

    *seconds_per_run = (now() - start) / runs;
    return LW_OK;
}

static int compare_doubles(const void *a, const void *b) {
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static lw_status time_job(const job *timed, double *median) {
    // The first run compiles and fills the pool. The second tells how many make a batch.
    double estimate = 0;
    TRY(timed->start(timed));
    TRY(time_batch(timed, 1, &estimate));
    int runs = (int)fmin(fmax(batch_seconds / estimate, MIN_BATCH_RUNS), MAX_BATCH_RUNS);

    double times[BATCH_COUNT];
    for (int i = 0; i < BATCH_COUNT; i++) TRY(time_batch(timed, runs, &times[i]));

    qsort(times, BATCH_COUNT, sizeof *times, compare_doubles);
    *median = times[BATCH_COUNT / 2];
    return LW_OK;
}

// The copy

static lw_status start_copy(const job *self) {
    uint64_t size = lw_buffer_size(self->source);
    return lw_buffer_copy(self->destination, 0, self->source, 0, size, self->stream);
}

lw_status measure_copy(inputs *shared, measurement *out) {
    uint64_t size = shared->length * sizeof(float);
    LW_AUTO(lw_stream) *stream = lw_device_stream(shared->device);
    LW_AUTO(lw_buffer) *source = lw_buffer_create(shared->device, size);
    LW_AUTO(lw_buffer) *destination = lw_buffer_create(shared->device, size);
    if (!destination) return lw_error_status();

    // Pages that were never written may all be one page of zeros, which is read from the cache.
    TRY(lw_buffer_fill(source, 0, &(float){0.3F}, sizeof(float), size, stream));

    *out = (measurement){.bytes = 2 * (double)size};
    job copy = {start_copy, stream, .source = source, .destination = destination};
    return time_job(&copy, &out->seconds);
}

// The cases

static lw_status start_case(const job *self) {
    LW_AUTO(lw_array) *result = self->chosen->work(&self->operands);
    return lw_evaluate(1, &result);
}

static extents extents_of(form chosen, int64_t length) {
    int64_t side = (int64_t)1 << ((__builtin_ctzll(length) + 1) / 2);
    int64_t columns[] = {[FORM_FLAT] = 1,
                         [FORM_SQUARE] = side,
                         [FORM_NARROW] = 4,
                         [FORM_SMALL_NARROW] = 4,
                         [FORM_ROWS_OF_4096] = 4096};

    int64_t used = chosen == FORM_SMALL_NARROW ? length / 16 : length;
    return (extents){used / columns[chosen], columns[chosen]};
}

static lw_array *shape_input(lw_array *flat, form chosen, extents shape) {
    if (chosen == FORM_FLAT) return lw_array_retain(flat);

    LW_AUTO(lw_array) *used = lw_slice(flat, 0, 0, shape.rows * shape.columns, 1);
    return lw_reshape(used, 2, (int64_t[]){shape.rows, shape.columns});
}

static int64_t bytes_of(const lw_array *array) {
    return array ? lw_array_size(array) * lw_dtype_size(lw_array_dtype(array)) : 0;
}

lw_status measure_case(inputs *shared, const bench_case *chosen, measurement *out) {
    extents shape = extents_of(chosen->form, shared->length);
    LW_AUTO(lw_stream) *stream = lw_device_stream(shared->device);
    LW_AUTO(lw_array) *x = shape_input(inputs_array(shared, chosen->x), chosen->form, shape);
    LW_AUTO(lw_array) *y =
        chosen->y ? shape_input(inputs_array(shared, chosen->y), chosen->form, shape) : NULL;

    *out = (measurement){0};
    job work = {start_case, stream, .chosen = chosen, .operands = {x, y, shared}};
    TRY(time_job(&work, &out->seconds));

    LW_AUTO(lw_array) *result = chosen->work(&work.operands);
    out->bytes = (double)(bytes_of(x) + bytes_of(y) + bytes_of(result));
    return check_result(chosen, shape, result, &out->error);
}
