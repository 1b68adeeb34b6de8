// Times the raw kernels of barriers.kernel on the host and on an OpenCL device, which is meant to
// be PoCL on the same processor. A time is the processor time of all threads, in the best of
// several rounds that take the two devices in turn.
//
//     barriers [OPENCL_DEVICE]
#include "core/base/count_of.h"

#include "barriers.text.h"

#include <lanewise/lanewise.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TILE = 16, GROUP = 256, MAX_SIDE = 2048, ROUNDS = 25, HOST = 0, PEER, DEVICES };

typedef struct timed_case {
    const char *kernel;
    int32_t side;
    bool is_tiled;
} timed_case;

static const timed_case cases[] = {
    {"transpose", MAX_SIDE, true},
    {"reduction", MAX_SIDE, false},
    {"product", 512, true},
    {"scan", MAX_SIDE, false},
};

static float input[MAX_SIDE * MAX_SIDE], results[DEVICES][MAX_SIDE * MAX_SIDE];

typedef struct runner {
    lw_stream *stream;
    lw_program *program;
    lw_buffer *in, *out;
} runner;

static void require(bool holds) {
    if (holds) return;

    fprintf(stderr, "%s\n", lw_error_message());
    exit(1);
}

static runner open_runner(const char *name) {
    LW_AUTO(lw_device) *device = lw_device_open(name);
    runner opened = {
        .stream = lw_device_stream(device),
        .program = lw_program_create(device, "barriers", barriers_text, NULL),
        .in = lw_buffer_create(device, sizeof input),
        .out = lw_buffer_create(device, sizeof input),
    };
    require(opened.program && opened.out);
    require(lw_buffer_write(opened.in, 0, input, sizeof input, opened.stream) == LW_OK);

    printf("%s: %s\n", lw_device_name(device), lw_device_model(device));
    return opened;
}

static void close_runner(const runner *opened) {
    lw_buffer_release(opened->out);
    lw_buffer_release(opened->in);
    lw_program_release(opened->program);
    lw_stream_release(opened->stream);
}

static double milliseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double time_launch(const runner *on, const timed_case *timed) {
    int32_t side = timed->side;
    lw_grid line = {sizeof line, 1, {side * side / GROUP}, {GROUP}};
    lw_grid tiles = {sizeof tiles, 2, {side / TILE, side / TILE}, {TILE, TILE}};
    const lw_argument arguments[] = {LW_BUFFER(on->out, 0), LW_BUFFER(on->in, 0),
                                     LW_VALUE(LW_INT32, &side)};
    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(on->program, timed->kernel, NULL);

    double start = milliseconds();
    require(lw_kernel_launch(kernel, on->stream, timed->is_tiled ? &tiles : &line,
                             COUNT_OF(arguments), arguments) == LW_OK);
    require(lw_stream_synchronize(on->stream) == LW_OK);
    return milliseconds() - start;
}

// False if the two devices' results differ.
static bool compare(const runner runners[DEVICES], const timed_case *timed) {
    double least[DEVICES] = {INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < DEVICES; i++)
            least[i] = fmin(least[i], time_launch(&runners[i], timed));

    for (int i = 0; i < DEVICES; i++)
        require(lw_buffer_read(runners[i].out, 0, results[i], sizeof input, runners[i].stream) ==
                LW_OK);

    bool agree = memcmp((char *)results[HOST], (char *)results[PEER], sizeof input) == 0;
    printf("%-10s %5d %9.2f %11.2f %13.2f%s\n", timed->kernel, timed->side, least[HOST],
           least[PEER], least[PEER] / least[HOST], agree ? "" : "  the results differ");
    return agree;
}

int main(int count, char **words) {
    for (size_t i = 0; i < COUNT_OF(input); i++) input[i] = (float)(i % 1009) / 1009;
    const runner runners[DEVICES] = {open_runner("host"),
                                     open_runner(count > 1 ? words[1] : "opencl")};

    bool agree = true;
    printf("%-10s %5s %9s %11s %13s\n", "kernel", "side", "host, ms", "OpenCL, ms", "host's speed");
    for (size_t i = 0; i < COUNT_OF(cases); i++) agree &= compare(runners, &cases[i]);

    for (int i = 0; i < DEVICES; i++) close_runner(&runners[i]);
    return !agree;
}
