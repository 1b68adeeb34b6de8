// Arrays over the life of a process: across a fork, through a long run, and at its exit.
#include "tests/process/children.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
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

TEST(an_exit_with_arrays_that_are_pending_exported_or_in_flight_is_silent) {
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
    float items[2] = {0};
    EXPECT(names_the_fork(lw_array_read(x, items, sizeof items)));
    EXPECT(names_the_fork(lw_array_write(x, items, sizeof items)));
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

static void forks_with_live_arrays(void) {
    make_arrays();

    pid_t child = fork();
    if (child == 0) {
        expect_every_use_to_be_refused(stored);
        expect_every_use_to_be_refused(pending);
        expect_every_use_to_be_refused(in_flight);
        release_all();
        _exit(EXIT_SUCCESS);
    }

    int status = 0;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    EXPECT(is_right(stored) && is_right(pending) && is_right(in_flight));
}

TEST(arrays_are_refused_in_a_forked_child_and_stay_right_in_its_parent) {
    in_child(forks_with_live_arrays);
    assert_int_equal(count_entries("."), 0);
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

TEST(a_long_run_of_fills_leaves_no_events_behind) {
    in_child(fills_for_a_long_time);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(an_exit_with_arrays_that_are_pending_exported_or_in_flight_is_silent),
        FILE_TEST(arrays_are_refused_in_a_forked_child_and_stay_right_in_its_parent),
        FILE_TEST(a_long_run_of_fills_leaves_no_events_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
