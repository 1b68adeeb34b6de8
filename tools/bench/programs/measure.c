#include "tools/bench/programs/measure.h"

#include "tools/bench/shapes.h"
#include "tools/bench/timing.h"

#include <math.h>
#include <stdlib.h>

enum { ARRAY_COUNT = 2, RAW_LAUNCHES = 200 };

typedef struct call {
    const bench_program *chosen;
    lw_device *device;
    lw_array *arrays[ARRAY_COUNT];
    lw_recording *recording; // NULL in a plain run.

    // On the host, for both arrays, one after the other.
    int64_t size; // Of one array.
    float *elements;
    double *expected;
} call;

static void close_call(call *self) {
    lw_recording_release(self->recording);
    for (int i = 0; i < ARRAY_COUNT; i++) lw_array_release(self->arrays[i]);
    free(self->elements);
    free(self->expected);
}

static lw_status open_call(call *self) {
    const bench_program *chosen = self->chosen;
    for (int i = 0; i < ARRAY_COUNT; i++) {
        self->arrays[i] = lw_empty(self->device, LW_FLOAT32, chosen->ndim, chosen->shape);
        if (!self->arrays[i]) return lw_error_status();
    }

    self->size = lw_array_size(self->arrays[0]);
    self->elements = calloc(ARRAY_COUNT * self->size, sizeof *self->elements);
    self->expected = calloc(ARRAY_COUNT * self->size, sizeof *self->expected);
    if (self->elements && self->expected) return LW_OK;
    return lw_error_set(LW_ERROR_MEMORY, "the host has no memory for the check");
}

static lw_status write_inputs(const call *self) {
    enum { LEVELS = 1024 };
    uint64_t state = 0;
    for (int64_t i = 0; i < ARRAY_COUNT * self->size; i++) {
        self->elements[i] = (float)draw_below(&state, LEVELS) / LEVELS;
        self->expected[i] = self->elements[i];
    }

    for (int i = 0; i < ARRAY_COUNT; i++) {
        lw_array *array = self->arrays[i];
        TRY(lw_array_write(array, self->elements + i * self->size, bytes_of(array)));
    }
    return LW_OK;
}

static lw_status record(call *self) {
    self->recording = lw_record_begin(ARRAY_COUNT, self->arrays);
    if (!self->recording) return lw_error_status();

    TRY(self->chosen->run(self->arrays[0], self->arrays[1]));
    return lw_record_end(self->recording, 0, NULL);
}

static lw_status start_call(const void *context) {
    const call *self = context;
    if (self->recording) return lw_replay(self->recording, ARRAY_COUNT, self->arrays, NULL);
    return self->chosen->run(self->arrays[0], self->arrays[1]);
}

static double error_of(const call *self) {
    double error = 0;
    double largest = 0;
    for (int64_t i = 0; i < ARRAY_COUNT * self->size; i++) {
        if (isnan(self->elements[i])) return INFINITY;
        error = fmax(error, fabs(self->elements[i] - self->expected[i]));
        largest = fmax(largest, fabs(self->expected[i]));
    }
    return error / largest;
}

static lw_status check_run(const call *self, outcome *out) {
    int64_t before = 0;
    TRY(write_inputs(self));
    TRY(lw_device_counter(self->device, "launches", &before));

    TRY(start_call(self));
    for (int i = 0; i < ARRAY_COUNT; i++) {
        lw_array *array = self->arrays[i];
        TRY(lw_array_read(array, self->elements + i * self->size, bytes_of(array)));
    }
    TRY(lw_device_counter(self->device, "launches", &out->launches));
    out->launches -= before;

    self->chosen->expect(self->expected, self->expected + self->size);
    out->error = error_of(self);
    return LW_OK;
}

// The check comes last, so that it sees the cached plans that were timed.
static lw_status measure_call(call *self, run_mode mode, outcome *out) {
    TRY(open_call(self));
    TRY(write_inputs(self));
    if (mode == MODE_RECORDED) TRY(record(self));

    TRY(time_job(&(job){self->device, start_call, self}, TIME_CAREFULLY, &out->seconds));
    return check_run(self, out);
}

lw_status measure_program(lw_device *device, const bench_program *chosen, run_mode mode,
                          outcome *out) {
    call work = {chosen, device};
    lw_status status = measure_call(&work, mode, out);
    close_call(&work);
    return status;
}

typedef struct raw_work {
    lw_launch *launch;
    lw_stream *stream;
} raw_work;

static lw_status start_raw_launches(const void *context) {
    const raw_work *self = context;
    for (int i = 0; i < RAW_LAUNCHES; i++) TRY(lw_launch_run(self->launch, self->stream));
    return LW_OK;
}

lw_status measure_raw_launch(lw_device *device, double *seconds) {
    const char *source = "lw_kernel void mark(int32_t *done) { *done = 1; }";
    const lw_grid grid = {sizeof grid, 1, {1}, {1}};

    LW_AUTO(lw_program) *program = lw_program_create(device, "mark", source, NULL);
    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, "mark", NULL);
    LW_AUTO(lw_buffer) *done = lw_buffer_create(device, sizeof(int32_t));
    LW_AUTO(lw_launch) *launch = lw_launch_create(kernel, &grid, 1, &LW_BUFFER(done, 0));
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);

    job timed = {device, start_raw_launches, &(raw_work){launch, stream}};
    TRY(time_job(&timed, TIME_CAREFULLY, seconds));
    *seconds /= RAW_LAUNCHES;
    return LW_OK;
}
