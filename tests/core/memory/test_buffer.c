// Buffers, streams and events on a real backend.
#include "tests/core/fixtures.h"

#include <string.h>

enum { LARGE = 4 << 20 };

static void assert_all_words(lw_buffer *buffer, int32_t expected, lw_stream *stream) {
    uint64_t count = lw_buffer_size(buffer) / sizeof expected;
    int32_t *words = test_malloc(lw_buffer_size(buffer));
    assert_ok(lw_buffer_read(buffer, 0, words, lw_buffer_size(buffer), stream));

    for (uint64_t i = 0; i < count; i++) assert_int_equal(words[i], expected);
    test_free(words);
}

static void assert_holds(lw_buffer *buffer, const char *expected) {
    char bytes[64] = {0};
    assert_ok(lw_buffer_read(buffer, 0, bytes, lw_buffer_size(buffer), stream_of(device)));
    assert_string_equal(bytes, expected);
}

static lw_buffer *buffer_of_text(const char *string) {
    lw_buffer *buffer = lw_buffer_create(device, strlen(string));
    assert_ok(lw_buffer_write(buffer, 0, string, strlen(string), stream_of(device)));
    return buffer;
}

TEST(transfers_touch_only_their_range) {
    LW_AUTO(lw_buffer) *letters = buffer_of_text("abcdefghijk");
    LW_AUTO(lw_buffer) *digits = buffer_of_text("0123456");

    assert_ok(lw_buffer_write(letters, 1, "XYZ", 2, stream_of(device)));
    assert_ok(lw_buffer_copy(letters, 7, digits, 3, 3, stream_of(device)));
    assert_ok(lw_buffer_copy(letters, 3, letters, 0, 3, stream_of(device)));
    assert_holds(letters, "aXYaXYg345k");

    char part[4] = {0};
    assert_ok(lw_buffer_read(letters, 8, part, 3, stream_of(device)));
    assert_string_equal(part, "45k");
}

TEST(a_fill_repeats_a_pattern_of_each_size) {
    const char *expected[] = {"........aaaaaaaaaaaaaaaa.", "........abababababababab.",
                              "........abcdabcdabcdabcd.", "........abcdefghabcdefgh."};
    for (int i = 0; i < 4; i++) {
        LW_AUTO(lw_buffer) *buffer = buffer_of_text(".........................");
        assert_ok(lw_buffer_fill(buffer, 8, "abcdefgh", 1U << i, 16, stream_of(device)));
        assert_holds(buffer, expected[i]);
    }
}

TEST(a_faulty_transfer_is_refused_and_changes_nothing) {
    lw_stream *stream = stream_of(device);
    LW_AUTO(lw_buffer) *buffer = buffer_of_text("abcdefgh");
    char bytes[16] = {0};

    assert_error(lw_buffer_write(buffer, 4, bytes, 5, stream), LW_ERROR_INDEX,
                 "5 bytes at offset 4 are outside the buffer, which has 8");
    assert_error(lw_buffer_read(buffer, UINT64_MAX, bytes, 2, stream), LW_ERROR_INDEX, "outside");
    assert_error(lw_buffer_read(buffer, 9, bytes, 0, stream), LW_ERROR_INDEX, "outside");
    assert_error(lw_buffer_write(buffer, 0, NULL, 1, stream), LW_ERROR_ARGUMENT, "NULL");
    assert_error(lw_buffer_read(buffer, 0, NULL, 1, stream), LW_ERROR_ARGUMENT, "NULL");

    assert_error(lw_buffer_copy(buffer, 0, buffer, 6, 4, stream), LW_ERROR_INDEX, "the source");
    assert_error(lw_buffer_copy(buffer, 0, buffer, 3, 4, stream), LW_ERROR_ARGUMENT, "overlap");

    assert_error(lw_buffer_fill(buffer, 0, bytes, 0, 8, stream), LW_ERROR_ARGUMENT, "1, 2, 4 or 8");
    assert_error(lw_buffer_fill(buffer, 2, bytes, 4, 4, stream), LW_ERROR_ARGUMENT, "must divide");
    assert_holds(buffer, "abcdefgh");
}

TEST(an_upload_has_read_its_source_when_it_returns) {
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(LARGE, 0, stream_of(device));
    for (int32_t i = 0; i < 20; i++) fill_words(buffer, i, stream_of(device));

    char *source = test_malloc(LARGE);
    memset(source, 7, LARGE);
    assert_ok(lw_buffer_write(buffer, 0, source, LARGE, stream_of(device)));
    memset(source, 9, LARGE);

    assert_all_words(buffer, 0x07070707, stream_of(device));
    test_free(source);
}

TEST(two_streams_take_turns_on_a_buffer_unasked) {
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    LW_AUTO(lw_buffer) *source = lw_buffer_create(device, LARGE);
    LW_AUTO(lw_buffer) *copy = lw_buffer_create(device, LARGE);

    for (int32_t i = 1; i <= 10; i++) {
        fill_words(source, i, stream_of(device));
        assert_ok(lw_buffer_copy(copy, 0, source, 0, LARGE, other));
        fill_words(source, -1, stream_of(device));
    }
    assert_all_words(copy, 10, stream_of(device));
}

TEST(released_memory_is_reused_only_after_its_work) {
    lw_stream *slow = lw_stream_create(device);
    lw_buffer *first = buffer_of_words(LARGE, 1, slow);
    for (int i = 0; i < 20; i++) fill_words(first, 1, slow);
    lw_buffer_release(first);

    LW_AUTO(lw_device) *on_slow = lw_stream_device(slow);
    lw_stream_release(slow);
    LW_AUTO(lw_buffer) *second = lw_buffer_create(on_slow, LARGE);
    fill_words(second, 2, stream_of(device));

    assert_ok(lw_stream_synchronize(stream_of(on_slow)));
    assert_all_words(second, 2, stream_of(device));
}

TEST(an_event_outlives_its_stream) {
    lw_stream *stream = lw_stream_create(device);
    LW_AUTO(lw_event) *start = lw_event_record(stream);
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(LARGE, 4, stream);
    LW_AUTO(lw_event) *end = lw_event_record(stream);
    lw_stream_release(stream);

    assert_ok(lw_stream_wait(stream_of(device), end));
    assert_all_words(buffer, 4, stream_of(device));

    double seconds = -1;
    assert_ok(lw_event_elapsed(start, end, &seconds));
    assert_true(seconds >= 0);
}

TEST(the_device_works_on_after_a_request_that_is_too_large) {
    uint64_t too_large = (uint64_t)property("max_buffer_bytes") + 1;
    assert_error(!lw_buffer_create(device, too_large), LW_ERROR_MEMORY, lw_device_name(device));

    LW_AUTO(lw_buffer) *buffer = buffer_of_text("fine");
    assert_holds(buffer, "fine");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
