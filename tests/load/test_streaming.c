// Loops that stream ten times the pool's limit into a small total, which they never evaluate.
#include "tests/faults/heap/heap.h"
#include "tests/support/arrays.h"

#include <stdlib.h>

enum {
    BATCH_ELEMENTS = 1 << 16,
    BATCHES_THAT_FIT = 8,
    LIMIT_BYTES = BATCHES_THAT_FIT * BATCH_ELEMENTS * sizeof(int32_t),
    BATCH_COUNT = 10 * BATCHES_THAT_FIT,
    HOST_SLACK_BYTES = 32 << 10, // The pending work of one expression.
};

// Batch number `round` counts down to that number.
static lw_array *make_batch(int32_t round) {
    static int32_t elements[BATCH_ELEMENTS];
    for (int32_t i = 0; i < BATCH_ELEMENTS; i++) elements[i] = round + BATCH_ELEMENTS - 1 - i;
    return lw_from_host(device, LW_INT32, SHAPE(BATCH_ELEMENTS), elements);
}

// `step` is a formula for the next total, in the total x and the batch y. It adds `first` for the
// first batch, and `rise` more for each later one.
static void stream(const char *step, int64_t first, int64_t rise) {
    assert_ok(lw_pool_set_limit(device, LIMIT_BYTES));
    int64_t allocated = counter("allocated_bytes");
    int64_t programs = 0;
    int64_t host_bytes = 0;

    lw_array *total = lw_zeros(device, LW_INT64, 0, NULL);
    for (int32_t round = 0; round < BATCH_COUNT; round++) {
        if (round == BATCH_COUNT / 2) {
            programs = kernels_made();
            host_bytes = heap_in_use().bytes;
        }

        LW_AUTO(lw_array) *batch = make_batch(round);
        LW_AUTO(lw_array) *earlier = total;
        assert_made(total = lw_eval(device, step, 2, (const char *[]){"x", "y"},
                                    (lw_array *[]){earlier, batch}));
    }

    assert_int_equal(kernels_made(), programs);
    assert_true(heap_in_use().bytes <= host_bytes + HOST_SLACK_BYTES);
    assert_true(counter("allocated_bytes") - allocated >= 10 * LIMIT_BYTES);
    assert_in_range(counter("pool_peak_bytes"), 0, LIMIT_BYTES);

    assert_elements(total, int64_t,
                    BATCH_COUNT * first + rise * BATCH_COUNT * (BATCH_COUNT - 1) / 2);
    lw_array_release(total);
    assert_int_equal(counter("live_bytes"), 0);
}

static const int64_t first_sum = (int64_t)BATCH_ELEMENTS * (BATCH_ELEMENTS - 1) / 2;

ARRAY_TEST(sums_are_streamed) {
    stream("x + sum(y)", first_sum, BATCH_ELEMENTS);
}

ARRAY_TEST(sums_that_depend_on_the_total_are_streamed) {
    stream("x + sum(y + x - x)", first_sum, BATCH_ELEMENTS);
}

ARRAY_TEST(single_elements_are_streamed) {
    stream("x + y[-2]", 1, 1);
}

ARRAY_TEST(gathered_elements_are_streamed) {
    stream("x + take(y, x * 0 - 2)", 1, 1);
}

ARRAY_TEST(the_ends_of_scans_are_streamed) {
    stream("x + cumsum(y)[-1]", first_sum, BATCH_ELEMENTS);
}

ARRAY_TEST(a_sort_finds_room_among_pending_sums) {
    stream("x + sum(sort(y))", first_sum, BATCH_ELEMENTS);
}

int main(void) {
    // A build in the background would add its source to the host's memory, at no fixed time.
    setenv("LANEWISE_COMPILE", "never", false);

    return run_all_tests(open_device, close_device);
}
