// Several streams, threads, devices and backends at once.
#include "tests/core/fixtures.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 4096, LARGE = 4 << 20, MAX_DEVICES = 3, ROUNDS = 20 };

// The device under test, the host, and the next device of its backend, as far as they exist.
static lw_device *devices[MAX_DEVICES];
static int device_count;

static void add_device(const char *name) {
    lw_device *opened = lw_device_open(name);
    if (opened && !lw_device_equal(opened, device)) {
        devices[device_count++] = opened;
    } else {
        lw_device_release(opened);
    }
}

static int open_devices(void **state) {
    if (open_device(state) != 0) return -1;

    devices[device_count++] = lw_device_retain(device);
    add_device("host");
    add_device(strncmp(lw_device_name(device), "cuda", 4) == 0 ? "cuda:1" : "opencl:1");
    for (int i = 0; i < device_count; i++) print_message("using %s\n", lw_device_name(devices[i]));
    return 0;
}

static int close_devices(void **state) {
    while (device_count > 0) lw_device_release(devices[--device_count]);
    return close_device(state);
}

static void need_two_devices(void) {
    if (device_count >= 2) return;

    print_message("skipped: there is no second device\n");
    skip();
}

TEST(polling_finds_an_event_reached_in_the_end) {
    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(device, LARGE);
    LW_AUTO(lw_buffer) *fives = buffer_of_words(LARGE, 5, stream_of(device));
    void *address = NULL;
    assert_ok(lw_buffer_map(pinned, &address));
    assert_ok(lw_buffer_unmap(pinned));

    assert_ok(lw_buffer_copy(pinned, 0, fives, 0, LARGE, stream_of(device)));
    LW_AUTO(lw_event) *event = lw_event_record(stream_of(device));
    for (int32_t reached = 0; !reached; sched_yield()) assert_ok(lw_event_query(event, &reached));
    assert_int_equal(((int32_t *)address)[LARGE / sizeof(int32_t) - 1], 5);
}

TEST(a_copy_between_devices_may_be_larger_than_its_staging) {
    enum { SIZE = (16 << 20) + 12 };
    need_two_devices();

    LW_AUTO(lw_buffer) *ours = buffer_of_words(SIZE, 1, stream_of(device));
    LW_AUTO(lw_buffer) *theirs = lw_buffer_create(devices[1], SIZE);
    assert_ok(lw_buffer_write(ours, SIZE - 4, &(int32_t){2}, 4, stream_of(device)));
    assert_ok(lw_buffer_copy(theirs, 0, ours, 4, SIZE - 4, stream_of(devices[1])));

    int32_t words[3];
    assert_ok(lw_buffer_read(theirs, SIZE - 16, words, sizeof words, stream_of(devices[1])));
    assert_memory_equal(words, ((int32_t[]){1, 1, 2}), sizeof words);
}

// Sends a number through the next thread's device and back.
static bool send_around(int number) {
    LW_AUTO(lw_stream) *stream = lw_stream_create(devices[number]);

    for (int32_t round = 0; round < ROUNDS; round++) {
        LW_AUTO(lw_buffer) *sent = lw_buffer_create(devices[number], SMALL);
        LW_AUTO(lw_buffer) *away = lw_buffer_create(devices[(number + 1) % device_count], SMALL);
        LW_AUTO(lw_buffer) *back = lw_buffer_create(devices[number], SMALL);

        int32_t word = number * ROUNDS + round;
        int32_t found = -1;
        bool arrived = lw_buffer_fill(sent, 0, &word, sizeof word, SMALL, stream) == LW_OK &&
                       lw_buffer_copy(away, 0, sent, 0, SMALL, stream) == LW_OK &&
                       lw_buffer_copy(back, 0, away, 0, SMALL, stream) == LW_OK &&
                       lw_buffer_read(back, SMALL - 4, &found, sizeof found, stream) == LW_OK;
        if (!arrived || found != word) return false;
    }
    return true;
}

TEST(a_thread_for_each_device_copies_to_the_next) {
    need_two_devices();
    run_on_threads(device_count, send_around);
}

TEST(a_buffer_goes_back_to_its_own_backend_whichever_is_the_default) {
    need_two_devices();
    lw_buffer *ours = buffer_of_words(SMALL, 1, stream_of(device));

    assert_int_equal(setenv("LANEWISE_BACKEND", lw_device_name(devices[1]), 1), 0);
    LW_AUTO(lw_device) *now_default = lw_device_open(NULL);
    assert_true(lw_device_equal(now_default, devices[1]));

    lw_buffer_release(ours);
    assert_ok(lw_pool_trim(device));
    assert_int_equal(counter("live_bytes"), 0);
    assert_int_equal(counter("pool_bytes"), 0);
}

int main(void) {
    setenv("POCL_DEVICES", "pthread pthread", 0);

    return run_all_tests(open_devices, close_devices);
}
