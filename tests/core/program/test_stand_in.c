#include "core/device/device.h"
#include "core/program/stand_in.h"
#include "tests/core/fixtures.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { GROUPS = 1000 };

static atomic_int releases;

static void add_to_each(const void *data, void *const *arguments, uint64_t first, uint64_t end) {
    int32_t *words = *(int32_t **)arguments[0];
    for (uint64_t group = first; group < end; group++)
        words[group] += *(const int32_t *)data * *(int32_t *)arguments[1];
}

static void count_release(void *data) {
    free(data);
    releases++;
}

static kernel *add_stand_in(int32_t key) {
    int32_t *factor = malloc(sizeof *factor);
    assert_non_null(factor);
    *factor = key;

    kernel *added = NULL;
    assert_ok(kernel_add_stand_in(device, &(kernel_request){&key, sizeof key, "pass"},
                                  &(stand_in){add_to_each, factor, count_release}, &added));
    return added;
}

static int open_host(__attribute__((unused)) void **state) {
    releases = 0;
    setenv("LANEWISE_THREADS", "5", 1);
    unsetenv("LANEWISE_COMPILE");
    device = lw_device_open("host");
    return device ? 0 : -1;
}

FIXTURE_TEST(a_stand_in_gets_each_group_once_and_the_arguments, open_host, close_device) {
    assert_true(takes_stand_ins(device));
    LW_AUTO(kernel) *added = add_stand_in(3);
    LW_AUTO(lw_buffer) *words = buffer_of_words(GROUPS * sizeof(int32_t), 1, stream_of(device));
    const launch_argument arguments[] = {{.buffer = words, .written = true}, {&(int32_t){5}, 4}};
    assert_ok(
        launch(stream_of(device), added, &(launch_shape){{GROUPS, 1, 1}, {1, 1, 1}}, 2, arguments));

    int32_t results[GROUPS];
    assert_ok(lw_buffer_read(words, 0, results, sizeof results, stream_of(device)));
    for (int i = 0; i < GROUPS; i++) assert_int_equal(results[i], 16);
}

static atomic_uint tickets, finished;

static void follow_earlier(__attribute__((unused)) const void *data,
                           __attribute__((unused)) void *const *arguments, uint64_t first,
                           uint64_t end) {
    for (; first < end; first++) {
        for (unsigned ticket = tickets++; finished != ticket;) sched_yield();
        finished++;
    }
}

FIXTURE_TEST(a_group_may_wait_for_those_that_started_earlier, open_host, close_device) {
    assert_true(device_capabilities(device)->groups_keep_running);
    LW_AUTO(kernel) *added = NULL;
    assert_ok(kernel_add_stand_in(device, &(kernel_request){"chain", 5, "pass"},
                                  &(stand_in){follow_earlier}, &added));

    for (uint64_t groups = 1; groups <= 40; groups++) {
        tickets = finished = 0;
        assert_ok(
            launch(stream_of(device), added, &(launch_shape){{groups, 1, 1}, {1, 1, 1}}, 0, NULL));
        assert_int_equal(finished, groups);
    }
}

FIXTURE_TEST(stand_ins_are_cached_and_evicted_as_other_kernels_are, open_host, close_device) {
    LW_AUTO(kernel) *first = add_stand_in(0);
    LW_AUTO(kernel) *second = add_stand_in(0);
    assert_ptr_equal(second, first);
    assert_int_equal(releases, 1);

    for (int32_t key = 1; key < 1000; key++) kernel_release(add_stand_in(key));
    assert_in_range(releases, 400, 999);

    LW_AUTO(kernel) *found = NULL;
    assert_ok(kernel_get_loaded(device, &(kernel_request){&(int32_t){0}, 4, "pass"}, &found));
    assert_ptr_equal(found, first);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
