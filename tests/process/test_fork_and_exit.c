// Arrays over the life of a process: across a fork, through a long run, and at its exit.
#include "tests/process/children.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Not static, so that the compiler keeps them and a leak checker finds them.
lw_array *stored, *pending, *in_flight;
lw_buffer *exported;

static void make_arrays(void) {
    stored = sample();
    exported = lw_array_buffer(stored, &(uint64_t){0});
    pending = sample();
    in_flight = sample();
    EXPECT(exported && pending && lw_evaluate(1, &in_flight) == LW_OK);
}

static void release_all(void) {
    close_device(NULL);
    lw_array_release(stored);
    lw_array_release(pending);
    lw_array_release(in_flight);
    lw_buffer_release(exported);
}

static void exits_with_live_arrays(void) {
    int output = creat("output", S_IRUSR | S_IWUSR);
    EXPECT(dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0);
    make_arrays();
}

static void releases_in_an_exit_handler(void) {
    EXPECT(atexit(release_all) == 0);
    exits_with_live_arrays();
}

FILE_TEST(an_exit_with_arrays_that_are_pending_exported_or_in_flight_is_silent) {
    in_child(exits_with_live_arrays);
    assert_file_holds("output", "");

    in_child(releases_in_an_exit_handler);
    assert_file_holds("output", "");
}

static bool names_the_fork(bool failed) {
    bool is_named = failed_with(failed, LW_ERROR_UNAVAILABLE, "fork");
    lw_error_set(LW_OK, "");
    return is_named;
}

static void expect_every_use_to_be_refused(lw_array *x) {
    float elements[2] = {0};
    EXPECT(names_the_fork(lw_array_read(x, elements, sizeof elements)));
    EXPECT(names_the_fork(lw_array_write(x, elements, sizeof elements)));
    EXPECT(names_the_fork(lw_evaluate(1, &x)));
    EXPECT(names_the_fork(lw_assign(x, x)));
    EXPECT(names_the_fork(lw_save(x, "x.npy")));
    EXPECT(names_the_fork(!lw_negative(x)));
    EXPECT(names_the_fork(!lw_sort(x, 0, NULL)));
    EXPECT(names_the_fork(!lw_explain(1, &x)));
    EXPECT(names_the_fork(!lw_array_buffer(x, &(uint64_t){0})));
    EXPECT(names_the_fork(lw_array_freeze(x)));
    EXPECT(names_the_fork(lw_array_thaw(x)));
}

static bool is_host(void) {
    return strcmp(lw_device_name(device), "host:0") == 0;
}

static void forks_with_live_arrays(void) {
    make_arrays();

    pid_t child = fork();
    if (child == 0) {
        lw_array *inherited[] = {stored, pending, in_flight};
        for (size_t i = 0; i < COUNT_OF(inherited); i++) {
            if (is_host()) EXPECT(is_right(inherited[i]));
            if (!is_host()) expect_every_use_to_be_refused(inherited[i]);
        }
        release_all();

        EXPECT(open_device(NULL) == 0 && is_host() && is_right(sample()));
        _exit(EXIT_SUCCESS);
    }

    int status = 0;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    EXPECT(is_right(stored) && is_right(pending) && is_right(in_flight));
}

FILE_TEST(a_forked_child_has_the_host_with_its_arrays_and_is_refused_all_others) {
    in_child(forks_with_live_arrays);
    assert_int_equal(count_entries("."), 0);
}

// Takes the graph's, the pool's and the stream's locks, the threads, the loader and the CBLAS.
static bool does_a_bit_of_everything(void) {
    LW_AUTO(lw_program) *program =
        lw_program_create(device, "p", "lw_kernel void f(int *x) { *x = 1; }", NULL);
    LW_AUTO(lw_array) *total =
        lw_eval(device, "sum(ones((99, 99), dtype=float32) @ ones((99, 99), dtype=float32))", 0,
                NULL, NULL);

    float element = 0;
    return program && lw_array_read(total, &element, sizeof element) == LW_OK &&
           element == 99 * 99 * 99;
}

static atomic_bool is_over;

static void *keep_busy(__attribute__((unused)) void *nothing) {
    while (!is_over) EXPECT(does_a_bit_of_everything());
    return NULL;
}

static void expect_success_of(pid_t child) {
    int status = 0;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

static void skip_unless_busy_forks_work(void) {
    if (!is_host()) skip_child("only the host survives a fork");
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
    skip_child("the sanitizer's own locks do not survive such a fork");
#endif
}

static void forks_beside_busy_threads(void) {
    skip_unless_busy_forks_work();
    EXPECT(does_a_bit_of_everything());

    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        EXPECT(pthread_create(&threads[i], NULL, keep_busy, NULL) == 0);

    for (int i = 0; i < 100; i++) {
        pid_t child = fork();
        if (child == 0) _exit(does_a_bit_of_everything() ? EXIT_SUCCESS : EXIT_FAILURE);
        expect_success_of(child);
    }

    is_over = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++) pthread_join(threads[i], NULL);
}

FILE_TEST(a_child_works_whatever_other_threads_were_doing_at_the_fork) {
    in_child(forks_beside_busy_threads);
}

enum { COUNTER_COUNT = 1 << 20 };

static atomic_int round_count;

static void *keep_counting(void *counters) {
    LW_AUTO(lw_array) *one = lw_eval(device, "ones((), dtype=int32)", 0, NULL, NULL);
    while (!is_over) {
        LW_AUTO(lw_array) *next = lw_add(counters, one);
        EXPECT(lw_assign(counters, next) == LW_OK);

        LW_AUTO(lw_array) *negated = lw_negative(counters);
        EXPECT(lw_evaluate(1, &negated) == LW_OK);
        round_count++;
    }
    return NULL;
}

static bool is_whole_and_writable(lw_array *counters) {
    static int32_t elements[COUNTER_COUNT];
    return lw_array_read(counters, elements, sizeof elements) == LW_OK &&
           memcmp(elements, elements + 1, sizeof elements - sizeof *elements) == 0 &&
           lw_array_write(counters, elements, sizeof elements) == LW_OK;
}

// Each child checks `counters`, while a thread of the parent works on a part of them.
static void fork_beside(void *(*work)(void *), lw_array *part, lw_array *counters) {
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, work, part) == 0);
    while (round_count < 2) sched_yield();

    for (int i = 0; i < 40; i++) {
        pid_t child = fork();
        if (child == 0) _exit(is_whole_and_writable(counters) ? EXIT_SUCCESS : EXIT_FAILURE);
        expect_success_of(child);
    }

    is_over = true;
    pthread_join(thread, NULL);
}

static void forks_beside_a_writer(void) {
    skip_unless_busy_forks_work();
    LW_AUTO(lw_array) *counters = lw_eval(device, "zeros(1048576, dtype=int32)", 0, NULL, NULL);
    LW_AUTO(lw_buffer) *written_in_place = lw_array_buffer(counters, &(uint64_t){0});
    EXPECT(written_in_place);

    fork_beside(keep_counting, counters, counters);
}

FILE_TEST(a_child_finds_an_array_whole_that_another_thread_was_using) {
    in_child(forks_beside_a_writer);
}

static void *keep_recording(void *counters) {
    lw_array *argument = counters;
    while (!is_over) {
        LW_AUTO(lw_recording) *recording = lw_record_begin(1, &argument);
        for (int i = 0; i < 100; i++) {
            LW_AUTO(lw_array) *next = lw_negative(argument);
            EXPECT(lw_assign(argument, next) == LW_OK);
        }
        EXPECT(lw_record_end(recording, 1, &argument) == LW_OK);
        EXPECT(lw_evaluate(1, &argument) == LW_OK);
        round_count++;
    }
    return NULL;
}

static void forks_beside_a_recorder(void) {
    skip_unless_busy_forks_work();
    LW_AUTO(lw_array) *counters = lw_eval(device, "zeros(1048576, dtype=int32)", 0, NULL, NULL);
    LW_AUTO(lw_array) *few = lw_slice(counters, 0, 0, 8, 1);

    fork_beside(keep_recording, few, counters);
}

FILE_TEST(a_child_finds_no_part_of_the_planning_of_a_recording) {
    in_child(forks_beside_a_recorder);
}

// Two streams take turns, so that each fill needs an event.
static size_t heap_after_fills(lw_buffer *buffer, lw_stream *const streams[2], int32_t count) {
    for (int32_t i = 0; i < count; i++)
        EXPECT(lw_buffer_fill(buffer, 0, &i, sizeof i, sizeof i, streams[i % 2]) == LW_OK);

    int32_t last = 0;
    EXPECT(lw_buffer_read(buffer, 0, &last, sizeof last, streams[0]) == LW_OK && last == count - 1);
    return mallinfo2().uordblks;
}

static void fills_for_a_long_time(void) {
    enum { FILLS = 10000, SMALLEST_ALLOCATION = 32 };
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, sizeof(int32_t));
    LW_AUTO(lw_stream) *first = lw_stream_create(device);
    LW_AUTO(lw_stream) *second = lw_stream_create(device);
    lw_stream *const streams[] = {first, second};

    size_t before = heap_after_fills(buffer, streams, FILLS);
    EXPECT(heap_after_fills(buffer, streams, FILLS) < before + FILLS * SMALLEST_ALLOCATION / 2);
}

FILE_TEST(a_long_run_of_fills_leaves_no_events_behind) {
    in_child(fills_for_a_long_time);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
