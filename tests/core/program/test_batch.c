#include "core/program/batch.h"
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

static const launch_shape one_thread = {{1, 1, 1}, {1, 1, 1}};

static void add_copy(batch *pending, lw_buffer *destination, lw_buffer *source) {
    kernel *copy = NULL;
    assert_ok(kernel_of(device, "source", "copy", &copy));

    const char padding[200] = {0};
    const launch_argument arguments[] = {
        {.buffer = destination, .written = true}, {.buffer = source}, {padding, sizeof padding}};
    assert_ok(batch_add(pending, copy, &one_thread, COUNT_OF(arguments), arguments, NULL));
}

static void submit_all(batch *pending, size_t count) {
    size_t queued = SIZE_MAX;
    assert_ok(batch_submit(pending, &queued));
    assert_int_equal(queued, count);
}

LAZY_TEST(a_long_batch_runs_in_order_and_is_then_empty) {
    enum { LAUNCHES = 500 };
    lw_buffer *chain[LAUNCHES + 1];
    for (int i = 0; i <= LAUNCHES; i++) chain[i] = buffer_of_words(4, 7 + i, stream_of(device));

    LW_AUTO(batch) *pending = batch_create(stream_of(device));
    for (int i = 0; i < LAUNCHES; i++) add_copy(pending, chain[i + 1], chain[i]);
    submit_all(pending, LAUNCHES);
    submit_all(pending, 0);

    assert_int_equal(first_word(chain[LAUNCHES], stream_of(device)), 7);
    assert_int_equal(counter("launches"), LAUNCHES);
    for (int i = 0; i <= LAUNCHES; i++) lw_buffer_release(chain[i]);
}

LAZY_TEST(memory_that_a_batch_reads_and_then_writes_counts_as_written) {
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    LW_AUTO(lw_buffer) *a = buffer_of_words(4, 1, stream_of(device));
    LW_AUTO(lw_buffer) *b = buffer_of_words(4, 2, stream_of(device));
    LW_AUTO(lw_buffer) *spare = lw_buffer_create(device, 4);

    LW_AUTO(batch) *swap = batch_create(other);
    add_copy(swap, spare, a);
    add_copy(swap, a, b);
    add_copy(swap, b, spare);
    submit_all(swap, 3);

    assert_int_equal(first_word(a, stream_of(device)), 2);
    assert_int_equal(first_word(b, stream_of(device)), 1);
}

LAZY_TEST(a_released_batch_launches_nothing) {
    LW_AUTO(lw_buffer) *a = buffer_of_words(4, 1, stream_of(device));
    batch *dropped = batch_create(stream_of(device));
    add_copy(dropped, a, a);
    batch_release(dropped);

    LW_AUTO(batch) *next = batch_create(stream_of(device));
    submit_all(next, 0);
    assert_int_equal(counter("launches"), 0);
}

LAZY_TEST(a_failed_submit_says_how_far_it_came) {
    LW_AUTO(lw_buffer) *a = buffer_of_words(4, 1, stream_of(device));
    LW_AUTO(batch) *pending = batch_create(stream_of(device));
    add_copy(pending, a, a);

    size_t queued = SIZE_MAX;
    lazy.launches_fail = true;
    assert_error(batch_submit(pending, &queued), LW_ERROR_DRIVER, "lazy:0");
    assert_int_equal(queued, 0);
    submit_all(pending, 0);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
