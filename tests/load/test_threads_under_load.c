// Eight threads make a million operations on four streams, and hand arrays to each other.
// LANEWISE_TEST_OPERATIONS sets another number, for slow tools such as ThreadSanitizer.
#include "tests/faults/heap/heap.h"
#include "tests/support/arrays.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREAD_COUNT = 8,
    STREAM_COUNT = 4,
    PHASE_COUNT = 5,
    LENGTH = 64,
    OPERATIONS_OF_A_ROUND = 16, // The calls in play_round that make, write or read an array.
    WARM_UP_ROUNDS = 30,

    // What timing may add to the memory of the warm-up. One block lost in a round is much more.
    HOST_SLACK_BYTES = 192 << 10,
    DEVICE_SLACK_BYTES = 1 << 20,
};

typedef struct worker {
    pthread_t thread;
    lw_stream *stream;
    int64_t rounds_left;
    int64_t round;
    lw_array *tally; // Read only at the end, so its checks of indices pile up.
    char failure[256];
} worker;

static worker workers[THREAD_COUNT];
static lw_array *numbers;          // 0, 1, 2 and so on, which all threads read.
static _Atomic(lw_array *) letter; // The running sums of `numbers`, from some thread's stream.

// tally += numbers, by way of a gather.
static lw_status add_to_tally(worker *self, lw_array *own_numbers) {
    LW_AUTO(lw_array) *taken = lw_take(own_numbers, 0, numbers);
    LW_AUTO(lw_array) *sum = lw_add(self->tally, taken);
    return lw_assign(self->tally, sum);
}

// Leaves a new letter, and gives the last one on this thread's stream.
static lw_array *swap_letters(const worker *self, lw_array *own_numbers) {
    LW_AUTO(lw_array) *written = lw_cumulative_sum(own_numbers, 0, NULL);
    if (lw_evaluate(1, &written) != LW_OK) return NULL;

    LW_AUTO(lw_array) *received = atomic_exchange(&letter, lw_array_retain(written));
    return lw_array_with_stream(received, self->stream);
}

// Sizes and scalars change from round to round.
static lw_status play_round(worker *self) {
    int64_t round = self->round++;
    int64_t length = LENGTH - round % 8 * 4;

    LW_AUTO(lw_array) *own_numbers = lw_array_with_stream(numbers, self->stream);
    if (add_to_tally(self, own_numbers) != LW_OK) return lw_error_status();

    LW_AUTO(lw_array) *received = swap_letters(self, own_numbers);
    LW_AUTO(lw_array) *factor = lw_int(round);
    LW_AUTO(lw_array) *head = lw_slice(received, 0, 0, length, 1);
    LW_AUTO(lw_array) *same_head = lw_slice(numbers, 0, 0, length, 1);
    LW_AUTO(lw_array) *doubled = lw_add(head, head);
    LW_AUTO(lw_array) *squares = lw_subtract(doubled, same_head);
    LW_AUTO(lw_array) *scaled = lw_multiply(squares, factor);
    LW_AUTO(lw_array) *total = lw_sum(scaled, ALL_AXES, NULL);

    int64_t found = 0;
    if (lw_array_read(total, &found, sizeof found) != LW_OK) return lw_error_status();

    int64_t expected = round * (length - 1) * length * (2 * length - 1) / 6;
    return found == expected ? LW_OK : lw_error_set(LW_ERROR_ARGUMENT, "a total is wrong");
}

static void *work(void *argument) {
    worker *self = argument;
    for (; self->rounds_left > 0; self->rounds_left--) {
        if (play_round(self) == LW_OK) continue;

        snprintf(self->failure, sizeof self->failure, "%s", lw_error_message());
        break;
    }
    return NULL;
}

static void run_phase(int64_t rounds) {
    for (worker *each = workers; each < workers + THREAD_COUNT; each++) {
        each->rounds_left = rounds;
        assert_int_equal(pthread_create(&each->thread, NULL, work, each), 0);
    }
    for (int i = 0; i < THREAD_COUNT; i++) pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREAD_COUNT; i++) assert_string_equal(workers[i].failure, "");
}

static void hire_workers(void) {
    assert_made(numbers = lw_iota(device, LW_INT64, LENGTH));
    assert_ok(lw_evaluate(1, &numbers));
    lw_array *first_letter = lw_cumulative_sum(numbers, 0, NULL);
    assert_ok(lw_evaluate(1, &first_letter));
    letter = first_letter;

    for (int i = 0; i < THREAD_COUNT; i++) {
        worker *hired = &workers[i];
        hired->stream = i < STREAM_COUNT ? lw_stream_create(device)
                                         : lw_stream_retain(workers[i % STREAM_COUNT].stream);
        LW_AUTO(lw_device) *on_stream = lw_stream_device(hired->stream);
        assert_made(hired->tally = lw_zeros(on_stream, LW_INT64, SHAPE(LENGTH)));
    }
}

static void check_tallies_and_dismiss(void) {
    for (worker *each = workers; each < workers + THREAD_COUNT; each++) {
        int64_t tally[LENGTH];
        assert_ok(lw_array_read(each->tally, tally, sizeof tally));
        for (int64_t i = 0; i < LENGTH; i++) assert_int_equal(tally[i], i * each->round);

        lw_array_release(each->tally);
        lw_stream_release(each->stream);
    }
    lw_array_release(letter);
    lw_array_release(numbers);
}

static int64_t rounds_of_a_phase(void) {
    const char *setting = getenv("LANEWISE_TEST_OPERATIONS");
    int64_t operations = setting ? strtoll(setting, NULL, 10) : 1000000;
    return 1 + operations / (OPERATIONS_OF_A_ROUND * THREAD_COUNT * PHASE_COUNT);
}

TEST(memory_stays_flat_and_new_kernels_stop) {
    hire_workers();

    // Alone at first, or each thread would make each kernel.
    for (int i = 0; i < WARM_UP_ROUNDS; i++) assert_ok(play_round(workers));
    run_phase(WARM_UP_ROUNDS);
    int64_t programs = kernels_made();
    int64_t host_bytes = heap_in_use().bytes;
    int64_t pool_bytes = counter("pool_bytes");

    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        run_phase(rounds_of_a_phase());
        // Threads of one stream may cut each other's work in a way that the warm-up did not see.
        assert_in_range(kernels_made(), programs, 2 * programs);
        assert_true(heap_in_use().bytes <= host_bytes + HOST_SLACK_BYTES);
        assert_in_range(counter("pool_bytes"), 0, pool_bytes + DEVICE_SLACK_BYTES);
        assert_in_range(counter("pool_peak_bytes"), 0, pool_bytes + DEVICE_SLACK_BYTES);
    }

    check_tallies_and_dismiss();
    assert_int_equal(counter("live_bytes"), 0);
}

int main(void) {
    // A build in the background holds its source for as long as timing has it. This way the host's
    // kernels are compiled while all threads use them, and nothing is held between phases.
    add_settings("LANEWISE_CAPABILITIES", "interpreted_launches=100");

    return run_all_tests(open_device, close_device);
}
