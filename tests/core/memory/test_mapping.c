// Pinned, shared and wrapped host memory: on a real backend, and on one with no slot for them.
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

#include <stdlib.h>

enum { SMALL = 4096, LARGE = 4 << 20, LARGE_WORDS = LARGE / sizeof(int32_t) };

static int32_t *map(lw_buffer *buffer) {
    void *address = NULL;
    assert_ok(lw_buffer_map(buffer, &address));
    return address;
}

static void copy_all(lw_buffer *to, lw_buffer *from, lw_stream *stream) {
    assert_ok(lw_buffer_copy(to, 0, from, 0, lw_buffer_size(to), stream));
}

TEST(a_mapping_waits_for_the_copies_of_pinned_memory) {
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(device, LARGE);
    LW_AUTO(lw_buffer) *inside = lw_buffer_create(device, LARGE);
    fill_words(pinned, 7, other);

    copy_all(inside, pinned, other);
    int32_t *words = map(pinned);
    for (int i = LARGE_WORDS - 1; i >= 0; i--) words[i] = 9;
    assert_ok(lw_buffer_unmap(pinned));

    copy_all(pinned, inside, stream_of(device));
    assert_ptr_equal(map(pinned), words);
    for (int i = LARGE_WORDS - 1; i >= 0; i--) assert_int_equal(words[i], 7);
}

TEST(pinned_memory_outlives_its_handle_while_a_copy_needs_it) {
    LW_AUTO(lw_buffer) *inside = lw_buffer_create(device, LARGE);
    lw_buffer *sevens = lw_buffer_create_pinned(device, LARGE);
    fill_words(sevens, 7, stream_of(device));

    for (int stall = 0; stall < 4; stall++) fill_words(inside, 0, stream_of(device));
    copy_all(inside, sevens, stream_of(device));
    lw_buffer_release(sevens);

    LW_AUTO(lw_buffer) *nines = lw_buffer_create_pinned(device, LARGE);
    fill_words(nines, 9, stream_of(device));
    assert_int_equal(first_word(inside, stream_of(device)), 7);
}

TEST(calls_on_a_mapped_buffer_have_finished_when_they_return) {
    LW_AUTO(lw_buffer) *inside = lw_buffer_create(device, SMALL);
    lw_buffer *kinds[] = {lw_buffer_create_pinned(device, SMALL),
                          lw_buffer_create_shared(device, SMALL)};

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        int32_t *words = map(kinds[i]);
        fill_words(kinds[i], 3, stream_of(device));
        words[0] += words[1];
        copy_all(inside, kinds[i], stream_of(device));

        words[0] = 0;
        copy_all(kinds[i], inside, stream_of(device));
        assert_int_equal(words[0], 6);
        lw_buffer_release(kinds[i]);
    }
}

TEST(the_host_and_the_device_take_turns_on_shared_memory) {
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    LW_AUTO(lw_buffer) *shared = lw_buffer_create_shared(device, SMALL);

    for (int32_t round = 1; round <= 4; round++) {
        fill_words(shared, round, other);
        if (round % 2) assert_ok(lw_buffer_prefetch(shared, 1, stream_of(device)));
        map(shared)[0] *= 10;
        assert_ok(lw_buffer_unmap(shared));

        if (round > 2) assert_ok(lw_buffer_prefetch(shared, 0, other));
        assert_int_equal(first_word(shared, stream_of(device)), 10 * round);
    }
}

static int releases;

static void free_and_count(void *memory) {
    free(memory);
    releases++;
}

static void count(__attribute__((unused)) void *context) {
    releases++;
}

TEST(a_second_wrap_keeps_the_memory_of_the_first_alive) {
    int32_t *words = calloc(8, sizeof *words);
    releases = 0;
    lw_buffer *first = lw_buffer_wrap_host(device, words, 32, free_and_count, words);
    lw_buffer *second = lw_buffer_wrap_host(device, words + 2, 8, count, NULL);
    assert_error(lw_buffer_copy(second, 0, first, 4, 8, stream_of(device)), LW_ERROR_ARGUMENT,
                 "overlap");

    lw_buffer_release(first);
    assert_int_equal(releases, 0);
    fill_words(second, 5, stream_of(device));
    assert_memory_equal(words, ((int32_t[]){0, 0, 5, 5, 0}), 20);

    lw_buffer_release(second);
    assert_int_equal(releases, 2);
}

TEST(a_wrap_keeps_a_shared_buffer_alive_and_mapped) {
    lw_buffer *shared = lw_buffer_create_shared(device, SMALL);
    int32_t *words = map(shared);
    LW_AUTO(lw_buffer) *wrap = lw_buffer_wrap_host(device, words + 1, 4, NULL, NULL);
    lw_buffer_release(shared);

    LW_AUTO(lw_buffer) *fives = buffer_of_words(4, 5, stream_of(device));
    copy_all(wrap, fives, stream_of(device));
    assert_int_equal(words[1], 5);
}

TEST_FUNCTION(misuse_of_mappings_is_refused) {
    LW_AUTO(lw_buffer) *inside = lw_buffer_create(device, SMALL);
    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(device, SMALL);
    LW_AUTO(lw_buffer) *empty = lw_buffer_create_shared(device, 0);
    void *address = NULL;
    releases = 0;

    assert_null(map(empty));
    assert_error(lw_buffer_map(inside, &address), LW_ERROR_ARGUMENT, "only pinned and shared");
    assert_error(lw_buffer_unmap(pinned), LW_ERROR_ARGUMENT, "no mapping");
    assert_error(!lw_buffer_create_pinned(device, UINT64_MAX), LW_ERROR_MEMORY, "do not fit");
    assert_error(!lw_buffer_wrap_host(device, NULL, 8, count, NULL), LW_ERROR_ARGUMENT, "NULL");
    assert_error(!lw_buffer_wrap_host(device, &address, UINT64_MAX, count, NULL), LW_ERROR_INDEX,
                 "beyond");
    assert_int_equal(releases, 0);

    kernel *copier = NULL;
    assert_ok(kernel_of(device, "source", "copier", &copier));
    launch_argument arguments[] = {{.buffer = inside, .written = true}, {.buffer = pinned}};
    assert_error(
        launch(stream_of(device), copier, &(launch_shape){{1, 1, 1}, {1, 1, 1}}, 2, arguments),
        LW_ERROR_ARGUMENT, "serves only copies");
}

int main(void) {
    const struct CMUnitTest without_slots[] = {
        ON_LAZY_DEVICE(a_mapping_waits_for_the_copies_of_pinned_memory),
        ON_LAZY_DEVICE(calls_on_a_mapped_buffer_have_finished_when_they_return),
        ON_LAZY_DEVICE(the_host_and_the_device_take_turns_on_shared_memory),
        ON_LAZY_DEVICE(a_second_wrap_keeps_the_memory_of_the_first_alive),
        ON_LAZY_DEVICE(a_wrap_keeps_a_shared_buffer_alive_and_mapped),
        ON_LAZY_DEVICE(misuse_of_mappings_is_refused),
    };
    return run_all_tests(open_device, close_device) +
           cmocka_run_group_tests(without_slots, NULL, NULL);
}
