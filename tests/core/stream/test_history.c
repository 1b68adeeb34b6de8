// The order between streams: all that is needed, and no more.
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

enum { SIZE = 64 };

static void copy(lw_buffer *destination, lw_buffer *source, lw_stream *stream) {
    assert_ok(lw_buffer_copy(destination, 0, source, 0, SIZE, stream));
}

LAZY_TEST(one_stream_needs_no_event_and_no_wait) {
    for (int32_t i = 0; i < 1000; i++) {
        LW_AUTO(lw_buffer) *source = buffer_of_words(SIZE, i, stream_of(device));
        LW_AUTO(lw_buffer) *result = lw_buffer_create(device, SIZE);
        copy(result, source, stream_of(device));
    }

    assert_int_equal(lazy.events + lazy.stream_waits + lazy.host_waits, 0);
    assert_int_equal(counter("driver_allocations"), 2);
}

LAZY_TEST(a_read_follows_a_write_on_another_stream_with_one_event) {
    LW_AUTO(lw_stream) *reader = lw_stream_create(device);
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(SIZE, 7, stream_of(device));

    for (int i = 0; i < 10; i++) assert_int_equal(first_word(buffer, reader), 7);
    assert_int_equal(lazy.events, 1);
    assert_int_equal(lazy.live_events + lazy.host_waits, 0);
}

LAZY_TEST(a_write_follows_a_write_on_another_stream) {
    LW_AUTO(lw_stream) *later = lw_stream_create(device);
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(SIZE, 1, stream_of(device));
    fill_words(buffer, 2, later);

    assert_ok(lw_stream_synchronize(later));
    assert_ok(lw_stream_synchronize(stream_of(device)));
    assert_int_equal(first_word(buffer, later), 2);
}

LAZY_TEST(a_write_follows_the_reads_of_every_stream) {
    enum { READERS = 12 };
    LW_AUTO(lw_buffer) *source = buffer_of_words(SIZE, 1, stream_of(device));
    assert_ok(lw_stream_synchronize(stream_of(device)));

    lw_stream *readers[READERS];
    lw_buffer *copies[READERS];
    for (int i = 0; i < READERS; i++) {
        readers[i] = lw_stream_create(device);
        copies[i] = lw_buffer_create(device, SIZE);
        copy(copies[i], source, readers[i]);
    }
    assert_int_equal(lazy.events, 0);

    fill_words(source, 2, stream_of(device));
    assert_int_equal(first_word(source, stream_of(device)), 2);

    for (int i = 0; i < READERS; i++) {
        assert_int_equal(first_word(copies[i], readers[i]), 1);
        lw_buffer_release(copies[i]);
        lw_stream_release(readers[i]);
    }
}

LAZY_TEST(a_third_stream_follows_only_the_last_write) {
    LW_AUTO(lw_stream) *second = lw_stream_create(device);
    LW_AUTO(lw_stream) *third = lw_stream_create(device);
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(SIZE, 1, stream_of(device));
    fill_words(buffer, 2, second);

    assert_int_equal(first_word(buffer, third), 2);
    assert_int_equal(lazy.events, 2);
}

LAZY_TEST(a_callers_own_event_makes_another_needless) {
    LW_AUTO(lw_stream) *reader = lw_stream_create(device);
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(SIZE, 1, stream_of(device));
    LW_AUTO(lw_event) *written = lw_event_record(stream_of(device));
    assert_ok(lw_stream_wait(reader, written));

    assert_int_equal(first_word(buffer, reader), 1);
    assert_int_equal(lazy.events, 1);
}

LAZY_TEST(an_event_does_not_cover_work_that_came_after_it) {
    LW_AUTO(lw_stream) *reader = lw_stream_create(device);
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(SIZE, 1, stream_of(device));
    LW_AUTO(lw_event) *early = lw_event_record(stream_of(device));
    fill_words(buffer, 2, stream_of(device));

    assert_ok(lw_stream_wait(reader, early));
    assert_ok(lw_event_synchronize(early));
    assert_int_equal(first_word(buffer, reader), 2);
}

LAZY_TEST(work_of_a_released_stream_is_still_followed) {
    lw_stream *writer = lw_stream_create(device);
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(SIZE, 5, writer);
    lw_stream_release(writer);
    assert_int_equal(lazy.host_waits, 0);

    LW_AUTO(lw_stream) *reader = lw_stream_create(device);
    assert_int_equal(first_word(buffer, reader), 5);
}

LAZY_TEST(short_lived_streams_leave_a_bounded_amount_behind) {
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, SIZE);
    for (int32_t i = 1; i <= 1000; i++) {
        LW_AUTO(lw_stream) *stream = lw_stream_create(device);
        fill_words(buffer, i, stream);
    }

    assert_in_range(lazy.streams, 2, 10);
    assert_int_equal(lazy.live_events, 0);
    assert_int_equal(first_word(buffer, stream_of(device)), 1000);
}

LAZY_TEST(a_touch_orders_other_streams_after_work_that_the_core_has_not_seen) {
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, SIZE);
    assert_ok(lw_buffer_touch(buffer, other));
    assert_int_equal(lazy.stream_waits, 0);

    fill_words(buffer, 1, stream_of(device));
    assert_int_equal(lazy.stream_waits, 1);
}

LAZY_TEST(a_driver_without_the_optional_slots_says_what_it_lacks) {
    LW_AUTO(lw_event) *event = lw_event_record(stream_of(device));
    int32_t reached = 0;
    assert_error(lw_event_query(event, &reached), LW_ERROR_UNSUPPORTED, "polling");
    assert_error(!lw_buffer_from_native(device, &reached, 0, 4, NULL, NULL), LW_ERROR_UNSUPPORTED,
                 "backend \"lazy\" does not support native memory");
}

LAZY_TEST(elapsed_time_waits_for_both_events) {
    LW_AUTO(lw_event) *start = lw_event_record(stream_of(device));
    lw_buffer_release(buffer_of_words(SIZE, 1, stream_of(device)));
    LW_AUTO(lw_event) *end = lw_event_record(stream_of(device));

    double seconds = 0;
    assert_ok(lw_event_elapsed(start, end, &seconds));
    assert_true(seconds == 1);
}

LAZY_TEST(streams_events_and_buffers_of_two_devices_do_not_mix) {
    LW_AUTO(lw_device) *second = lw_device_open("lazy:1");
    LW_AUTO(lw_buffer) *theirs = lw_buffer_create(second, SIZE);
    LW_AUTO(lw_event) *our_event = lw_event_record(stream_of(device));
    LW_AUTO(lw_event) *their_event = lw_event_record(stream_of(second));
    double seconds = 0;

    assert_error(lw_buffer_copy(theirs, 0, theirs, 4, 4, stream_of(device)), LW_ERROR_ARGUMENT,
                 "the destination belongs to device lazy:1");
    assert_error(lw_stream_wait(stream_of(device), their_event), LW_ERROR_ARGUMENT, "the event");
    assert_error(lw_event_elapsed(our_event, their_event, &seconds), LW_ERROR_ARGUMENT,
                 "different devices");
}

static uint32_t next_random(uint32_t *seed, uint32_t end) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 16) % end;
}

LAZY_TEST(any_mix_of_streams_behaves_as_if_it_ran_in_the_order_of_the_calls) {
    enum { COUNT = 5 };
    lw_stream *streams[COUNT];
    lw_buffer *buffers[COUNT];
    int32_t expected[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        streams[i] = lw_stream_create(device);
        buffers[i] = buffer_of_words(SIZE, 0, streams[i]);
    }

    uint32_t seed = 1;
    for (int32_t step = 1; step < 20000; step++) {
        lw_stream **stream = &streams[next_random(&seed, COUNT)];
        uint32_t target = next_random(&seed, COUNT);
        uint32_t source = (target + 1 + next_random(&seed, COUNT - 1)) % COUNT;

        switch (next_random(&seed, 12)) {
        case 0: assert_int_equal(first_word(buffers[target], *stream), expected[target]); break;
        case 1:
            lw_stream_release(*stream);
            *stream = lw_stream_create(device);
            break;
        case 2:
        case 3:
            lw_buffer_release(buffers[target]);
            buffers[target] = buffer_of_words(SIZE, step, *stream);
            expected[target] = step;
            break;
        case 4:
        case 5:
            fill_words(buffers[target], step, *stream);
            expected[target] = step;
            break;
        default:
            copy(buffers[target], buffers[source], *stream);
            expected[target] = expected[source];
        }
    }

    for (int i = 0; i < COUNT; i++) {
        lw_buffer_release(buffers[i]);
        lw_stream_release(streams[i]);
    }
}

static lw_buffer *shared_source;

static bool copy_on_own_streams(int number) {
    for (int32_t i = 0; i < 500; i++) {
        LW_AUTO(lw_stream) *own = lw_stream_create(device);
        lw_stream *stream = i % 2 ? own : stream_of(device);
        LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, 8);

        int32_t words[2] = {number, number};
        if (lw_buffer_write(buffer, 0, words, sizeof words, stream) != LW_OK) return false;
        if (lw_buffer_copy(buffer, 0, shared_source, 0, 4, stream) != LW_OK) return false;
        if (i % 3 != 0) continue;

        if (lw_buffer_read(buffer, 0, words, sizeof words, own) != LW_OK) return false;
        if (words[0] != -1 || words[1] != number) return false;
    }
    return true;
}

LAZY_TEST(threads_share_a_source_a_stream_and_the_pool) {
    shared_source = buffer_of_words(SIZE, -1, stream_of(device));
    run_on_threads(6, copy_on_own_streams);
    lw_buffer_release(shared_source);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
