// Batches that recur give what single launches would, whether the device replays them or not.
#include "tests/core/program/stirring.h"

#include <lanewise/mapping.h>

#include <string.h>

enum { ELEMENTS = 700, STEPS = 12, ROUNDS = 40, BUFFERS = 3 };

typedef uint32_t elements[ELEMENTS];

static kernel *stirs[2];
static const uint32_t factors[] = {3, 5};

static void stir_on_host(uint32_t *to, const uint32_t *from, uint32_t factor, uint32_t count,
                         uint32_t added) {
    for (uint32_t i = 0; i < count; i++) to[i] = factor * from[count - 1 - i] + from[i / 2] + added;
}

// From one round to the next, some steps change their value, their grid, their buffers or their
// kernel. Nothing waits between the rounds.
static bool run_rounds(lw_stream *stream, lw_buffer *const *buffers, elements *expected) {
    LW_AUTO(batch) *pending = batch_create(stream);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t step = 0; step < STEPS; step++) {
            uint32_t from = (step + round / 4) % BUFFERS, to = (from + 1) % BUFFERS;
            uint32_t count = step % 4 == 1 ? ELEMENTS - round : ELEMENTS;
            uint32_t added = step % 3 == 0 ? round : step;
            bool is_second = step == 5 || (round >= ROUNDS / 2 && step == round % STEPS);

            stir_on_host(expected[to], expected[from], factors[is_second], count, added);
            if (add_stir(pending, stirs[is_second], buffers[to], buffers[from], count, added) !=
                LW_OK)
                return false;
        }
        if (!submits_all(pending, STEPS)) return false;
    }
    return true;
}

static bool rounds_are_right(lw_stream *stream, uint32_t seed) {
    elements expected[BUFFERS], found;
    lw_buffer *buffers[BUFFERS];
    bool is_right = true;
    for (uint32_t b = 0; b < BUFFERS; b++) {
        for (uint32_t i = 0; i < ELEMENTS; i++) expected[b][i] = seed + b * i;
        buffers[b] = lw_buffer_create(device, sizeof found);
        is_right &= lw_buffer_write(buffers[b], 0, expected[b], sizeof found, stream) == LW_OK;
    }

    is_right = is_right && run_rounds(stream, buffers, expected);
    for (int b = 0; b < BUFFERS; b++) {
        is_right = is_right &&
                   lw_buffer_read(buffers[b], 0, found, sizeof found, stream_of(device)) == LW_OK &&
                   memcmp(found, expected[b], sizeof found) == 0;
        lw_buffer_release(buffers[b]);
    }
    return is_right;
}

static bool runs_on_a_new_stream(int number) {
    LW_AUTO(lw_stream) *stream = lw_stream_create(device);
    return rounds_are_right(stream, (uint32_t)number);
}

static bool runs_on_the_shared_stream(int number) {
    return rounds_are_right(stream_of(device), (uint32_t)number);
}

TEST(each_round_has_its_own_values_grids_buffers_and_kernels) {
    int64_t launches = counter("launches");
    assert_true(runs_on_the_shared_stream(1));
    assert_int_equal(counter("launches") - launches, ROUNDS * STEPS);
}

TEST(threads_send_the_same_sequence_on_one_stream_or_on_their_own) {
    run_on_threads(3, runs_on_the_shared_stream);
    run_on_threads(3, runs_on_a_new_stream);
}

TEST(mapped_memory_is_read_before_a_batch_and_written_when_it_returns) {
    elements expected[BUFFERS] = {0};
    lw_buffer *buffers[BUFFERS];
    void *mapped[BUFFERS];
    for (int b = 0; b < BUFFERS; b++) {
        assert_made(buffers[b] = lw_buffer_create_shared(device, sizeof(elements)));
        assert_ok(lw_buffer_map(buffers[b], &mapped[b]));
        expected[b][b] = 9;
        memcpy(mapped[b], expected[b], sizeof(elements));
    }

    assert_true(run_rounds(stream_of(device), buffers, expected));
    for (int b = 0; b < BUFFERS; b++) {
        assert_memory_equal(mapped[b], expected[b], sizeof(elements));
        lw_buffer_release(buffers[b]);
    }
}

static int set_up(void **state) {
    if (open_device(state) != 0) return -1;
    return kernel_of(device, STIR_SOURCE(3), "stir", &stirs[0]) != LW_OK ||
           kernel_of(device, STIR_SOURCE(5), "stir", &stirs[1]) != LW_OK;
}

static int tear_down(void **state) {
    kernel_release(stirs[0]);
    kernel_release(stirs[1]);
    return close_device(state);
}

int main(void) {
    return run_all_tests(set_up, tear_down);
}
