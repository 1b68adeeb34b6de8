// Times launches, a small operation and pinned copies through Lanewise and through the bare CUDA
// driver, in one run, and a copy beside a kernel on two streams. Each figure is the best of several
// alternating rounds.
#include "backends/cuda/symbols.h"

#include <lanewise/lanewise.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// So few launches fit the driver's queue, and none has to wait for room.
enum { LAUNCHES = 400, LAUNCH_ROUNDS = 50, COPY_BYTES = 128 << 20, COPY_ROUNDS = 10 };

static const char source[] =
    "extern \"C\" __global__ void spin(int *done, long long nanoseconds) {\n"
    "    long long start = 0, now = 0;\n"
    "    while (now - start < nanoseconds) {\n"
    "        asm volatile(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(now));\n"
    "        if (!start) start = now;\n"
    "    }\n"
    "    *done = 1;\n"
    "}\n";

static struct {
    lw_stream *stream, *second_stream;
    lw_kernel *spin;
    lw_buffer *done, *inside, *pinned;
    lw_array *small;
} ours;

static struct {
    CUcontext context;
    CUstream stream;
    CUfunction spin;
    CUdeviceptr done, inside;
    void *pinned;
} bare;

static int64_t spin_nanoseconds;

static void require(bool holds, const char *reason) {
    if (holds) return;

    fprintf(stderr, "bare_driver: %s\n", reason);
    exit(EXIT_FAILURE);
}

static void check(lw_status status) {
    require(status == LW_OK, lw_error_message());
}

static lw_driver_error bare_error;
#define BARE(...) require(CALL(&bare_error, __VA_ARGS__) == LW_OK, bare_error.message)

static CUdeviceptr address_of(lw_buffer *buffer) {
    void *memory = NULL;
    uint64_t offset = 0;
    check(lw_buffer_native(buffer, &memory, &offset));
    return (uintptr_t)memory + offset;
}

// Both sides use one stream, one function and the same device memory.
static void set_up(lw_device *device) {
    LW_AUTO(lw_program) *program = lw_program_create_native(device, "spin", source, NULL);
    ours.spin = lw_program_kernel(program, "spin", "int32_t *done, int64_t nanoseconds");
    ours.stream = lw_device_stream(device);
    ours.second_stream = lw_stream_create(device);
    ours.done = lw_buffer_create(device, sizeof(int32_t));
    ours.inside = lw_buffer_create(device, COPY_BYTES);
    ours.pinned = lw_buffer_create_pinned(device, COPY_BYTES);
    ours.small = lw_from_host(device, LW_FLOAT32, 1, (int64_t[]){1024}, (float[1024]){0});

    void *context = NULL;
    void *id = NULL;
    void *stream = NULL;
    void *spin = NULL;
    check(lw_device_native(device, &context, &id));
    check(lw_stream_native(ours.stream, &stream));
    check(lw_kernel_native(ours.spin, &spin));
    bare.context = context;
    bare.stream = stream;
    bare.spin = spin;
    bare.done = address_of(ours.done);
    bare.inside = address_of(ours.inside);

    require(cuda_start(&bare_error) == LW_OK, bare_error.message);
    BARE(cuCtxPushCurrent, bare.context);
    BARE(cuMemHostAlloc, &bare.pinned, COPY_BYTES, CU_MEMHOSTALLOC_PORTABLE);
}

static void tear_down(void) {
    BARE(cuMemFreeHost, bare.pinned);
    BARE(cuCtxPopCurrent, &bare.context);

    lw_array_release(ours.small);
    lw_buffer_release(ours.pinned);
    lw_buffer_release(ours.inside);
    lw_buffer_release(ours.done);
    lw_kernel_release(ours.spin);
    lw_stream_release(ours.second_stream);
    lw_stream_release(ours.stream);
}

// The work

static void launch_on(lw_stream *stream) {
    static const lw_grid grid = {sizeof grid, 1, {1}, {1}};
    lw_argument arguments[] = {LW_BUFFER(ours.done, 0), LW_VALUE(LW_INT64, &spin_nanoseconds)};
    check(lw_kernel_launch(ours.spin, stream, &grid, 2, arguments));
}

static void launch_ours(void) {
    for (int i = 0; i < LAUNCHES; i++) launch_on(ours.stream);
}

static void launch_ours_without_context(void) {
    BARE(cuCtxPopCurrent, &bare.context);
    launch_ours();
    BARE(cuCtxPushCurrent, bare.context);
}

static void add_small_arrays(void) {
    for (int i = 0; i < LAUNCHES; i++) {
        LW_AUTO(lw_array) *sum = lw_add(ours.small, ours.small);
        check(lw_evaluate(1, &sum));
    }
}

static void launch_bare(void) {
    void *arguments[] = {&bare.done, &spin_nanoseconds};
    for (int i = 0; i < LAUNCHES; i++)
        BARE(cuLaunchKernel, bare.spin, 1, 1, 1, 1, 1, 1, 0, bare.stream, arguments, NULL);
}

static void finish(void) {
    check(lw_stream_synchronize(ours.stream));
    check(lw_stream_synchronize(ours.second_stream));
}

static void start_upload(void) {
    check(lw_buffer_copy(ours.inside, 0, ours.pinned, 0, COPY_BYTES, ours.stream));
}

static void upload_ours(void) {
    start_upload();
    check(lw_stream_synchronize(ours.stream));
}

static void download_ours(void) {
    check(lw_buffer_copy(ours.pinned, 0, ours.inside, 0, COPY_BYTES, ours.stream));
    check(lw_stream_synchronize(ours.stream));
}

static void upload_bare(void) {
    BARE(cuMemcpyHtoDAsync, bare.inside, bare.pinned, COPY_BYTES, bare.stream);
    BARE(cuStreamSynchronize, bare.stream);
}

static void download_bare(void) {
    BARE(cuMemcpyDtoHAsync, bare.pinned, bare.inside, COPY_BYTES, bare.stream);
    BARE(cuStreamSynchronize, bare.stream);
}

static void copy_then_kernel(void) {
    start_upload();
    launch_on(ours.stream);
    finish();
}

static void copy_beside_kernel(void) {
    start_upload();
    launch_on(ours.second_stream);
    finish();
}

// The timing

typedef void work(void);

typedef struct contest {
    double seconds, baseline_seconds;
} contest;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_once(work *timed) {
    double start = now();
    timed();
    double seconds = now() - start;

    finish();
    return seconds;
}

static contest compare(work *timed, work *baseline, int rounds) {
    contest best = {INFINITY, INFINITY};
    for (int round = 0; round < rounds; round++) {
        best.seconds = fmin(best.seconds, time_once(timed));
        best.baseline_seconds = fmin(best.baseline_seconds, time_once(baseline));
    }
    return best;
}

static void report_launch(const char *name, work *timed) {
    contest best = compare(timed, launch_bare, LAUNCH_ROUNDS);
    printf("%-28s %7.3f us    bare    %7.3f us    %.3f x the time\n", name,
           best.seconds / LAUNCHES * 1e6, best.baseline_seconds / LAUNCHES * 1e6,
           best.seconds / best.baseline_seconds);
}

static double report_copy(const char *name, work *timed, work *baseline) {
    contest best = compare(timed, baseline, COPY_ROUNDS);
    printf("%-28s %7.2f GB/s  bare    %7.2f GB/s  %.3f x the speed\n", name,
           COPY_BYTES / best.seconds * 1e-9, COPY_BYTES / best.baseline_seconds * 1e-9,
           best.baseline_seconds / best.seconds);
    return best.seconds;
}

// The kernel lasts as long as the copy, so a full overlap halves the time.
static void report_overlap(double copy_seconds) {
    spin_nanoseconds = (int64_t)(copy_seconds * 1e9);
    contest best = compare(copy_beside_kernel, copy_then_kernel, COPY_ROUNDS);
    printf("%-28s %7.3f ms    in turn %7.3f ms    %.3f x the time\n", "copy beside a kernel",
           best.seconds * 1e3, best.baseline_seconds * 1e3, best.seconds / best.baseline_seconds);
}

int main(void) {
    LW_AUTO(lw_device) *device = lw_device_open("cuda");
    set_up(device);
    printf("%s\n", lw_device_model(device));

    report_launch("launch, context current", launch_ours);
    report_launch("launch, no context current", launch_ours_without_context);
    report_launch("add of 1024 items", add_small_arrays);
    double upload_seconds = report_copy("pinned upload", upload_ours, upload_bare);
    report_copy("pinned download", download_ours, download_bare);
    report_overlap(upload_seconds);

    tear_down();
    return EXIT_SUCCESS;
}
