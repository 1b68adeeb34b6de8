#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

// Takes the signals, gives their first word as found, and leaves `word` all over them.
static int32_t exchange(lw_stream *stream, uint64_t size, int32_t word, uint32_t *epoch) {
    LW_AUTO(lw_buffer) *signals = NULL;
    assert_ok(stream_signals(stream, size, &signals, epoch));
    assert_true(lw_buffer_size(signals) >= size);

    int32_t found = first_word(signals, stream);
    fill_words(signals, word, stream);
    return found;
}

LAZY_TEST_WITH(signals_start_as_zeros_and_keep_their_contents_under_new_epochs,
               "allocation_offset=8") {
    lw_buffer_release(buffer_of_words(8192, -1, stream_of(device)));

    uint32_t first = 0;
    uint32_t second = 0;
    assert_int_equal(exchange(stream_of(device), 8191, 5, &first), 0);
    assert_int_equal(exchange(stream_of(device), 16, 6, &second), 5);

    assert_true(first != 0 && second != 0 && first != second);
    assert_int_equal(counter("live_bytes"), 0);
}

LAZY_TEST(signals_that_grow_start_as_zeros_again) {
    uint32_t epoch = 0;
    exchange(stream_of(device), 0, 5, &epoch);
    assert_int_equal(exchange(stream_of(device), 100001, 6, &epoch), 0);
    assert_int_equal(exchange(stream_of(device), 100002, 7, &epoch), 6);
}

LAZY_TEST(each_stream_has_its_own_signals) {
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    uint32_t epoch = 0;
    exchange(stream_of(device), 8, 5, &epoch);
    assert_int_equal(exchange(other, 8, 6, &epoch), 0);
}

LAZY_TEST_WITH(an_epoch_comes_again_only_with_fresh_zeros, "epoch_limit=3") {
    for (uint32_t i = 0; i < 10; i++) {
        uint32_t epoch = 0;
        int32_t found = exchange(stream_of(device), 8, 5, &epoch);
        assert_int_equal(epoch, i % 3 + 1);
        assert_int_equal(found, epoch == 1 ? 0 : 5);
    }
}

LAZY_TEST(signals_that_do_not_fit_leave_the_present_ones) {
    uint32_t epoch = 0;
    exchange(stream_of(device), 8, 5, &epoch);

    lw_buffer *signals = NULL;
    assert_error(stream_signals(stream_of(device), UINT64_MAX, &signals, &epoch), LW_ERROR_MEMORY,
                 "bytes");
    assert_int_equal(exchange(stream_of(device), 8, 6, &epoch), 5);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
