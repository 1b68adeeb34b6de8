#include "tools/bench/timing.h"

#include "tools/clock.h"
#include "tools/command.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_BATCHES = 7, MAX_BATCH_RUNS = 200 };

// A batch is long enough that the one wait at its end hardly shows in the time of a run.
static const struct {
    int count;
    double seconds;
} batches[] = {
    [TIME_CAREFULLY] = {MAX_BATCHES, 0.02},
    [TIME_BRIEFLY] = {3, 0.003},
};

static lw_status time_batch(const job *timed, int runs, double *seconds_per_run) {
    LW_AUTO(lw_stream) *stream = lw_device_stream(timed->device);
    TRY(lw_stream_synchronize(stream));

    double start = now();
    for (int i = 0; i < runs; i++) TRY(timed->start(timed->context));
    TRY(lw_stream_synchronize(stream));

    *seconds_per_run = (now() - start) / runs;
    return LW_OK;
}

static int compare_doubles(const void *a, const void *b) {
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

lw_status time_job(const job *timed, patience how, double *seconds) {
    // The first run compiles and fills the pool. The second tells how many make a batch.
    double estimate = 0;
    TRY(timed->start(timed->context));
    TRY(time_batch(timed, 1, &estimate));
    int runs = (int)fmin(ceil(batches[how].seconds / estimate), MAX_BATCH_RUNS);

    double times[MAX_BATCHES];
    int count = batches[how].count;
    for (int i = 0; i < count; i++) TRY(time_batch(timed, runs, &times[i]));

    qsort(times, count, sizeof *times, compare_doubles);
    *seconds = times[count / 2];
    return LW_OK;
}

typedef struct transfer {
    lw_stream *stream;
    lw_buffer *source;
    lw_buffer *destination;
} transfer;

static lw_status start_copy(const void *context) {
    const transfer *self = context;
    uint64_t size = lw_buffer_size(self->source);
    return lw_buffer_copy(self->destination, 0, self->source, 0, size, self->stream);
}

lw_status measure_copy(lw_device *device, uint64_t size, patience how, measurement *out) {
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    LW_AUTO(lw_buffer) *source = lw_buffer_create(device, size);
    LW_AUTO(lw_buffer) *destination = lw_buffer_create(device, size);
    if (!destination) return lw_error_status();

    // Pages that were never written may all be one page of zeros, which is read from the cache.
    TRY(lw_buffer_fill(source, 0, &(float){0.3F}, sizeof(float), size, stream));

    *out = (measurement){.bytes = 2 * (double)size};
    job timed = {device, start_copy, &(transfer){stream, source, destination}};
    return time_job(&timed, how, &out->seconds);
}

double gigabytes_per_second(const measurement *measured) {
    return measured->bytes / measured->seconds * 1e-9;
}

double share_of(const measurement *measured, const measurement *copy) {
    return gigabytes_per_second(measured) / gigabytes_per_second(copy);
}

int64_t bytes_of(const lw_array *array) {
    return array ? lw_array_size(array) * lw_dtype_size(lw_array_dtype(array)) : 0;
}
