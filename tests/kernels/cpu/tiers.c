#include "tests/kernels/cpu/tiers.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AGREED = 256 };

// What the first run of the test at hand has found.
static void *agreed[MOST_AGREED];
static int next_agreed;

static void open_with_threads(const char *threads) {
    setenv("LANEWISE_THREADS", threads, true);
    assert_int_equal(open_device(NULL), 0);
    skip_unless(strcmp(lw_device_name(device), "host:0") == 0, "Only the host has tiers.");
    assert_int_equal(property("compute_units"), strtol(threads, NULL, 10));
}

static void run(void (*test)(void)) {
    restart_random_words();
    next_agreed = 0;
    test();

    release_kept(NULL);
    close_device(NULL);
}

static void open_interpreter(void) {
    const char *chosen = getenv("LANEWISE_COMPILE");
    char *policy = strdup(chosen ? chosen : "hot");
    if (!policy) abort();

    setenv("LANEWISE_COMPILE", "never", true);
    open_with_threads("1");
    setenv("LANEWISE_COMPILE", policy, true);
    free(policy);
}

void run_in_each_tier(void (*test)(void)) {
    open_interpreter();
    run(test);

    // From eight threads on, scatters are atomic.
    static const char *const thread_counts[] = {"1", "3", "9"};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        print_message("LANEWISE_THREADS=%s\n", thread_counts[i]);
        open_with_threads(thread_counts[i]);
        run(test);
    }
}

int end_tier_test(void **state) {
    for (int i = 0; i < MOST_AGREED; i++) free(agreed[i]);
    memset(agreed, 0, sizeof agreed);
    return release_kept(state) | close_device(state);
}

bool has_threads(void) {
    return property("compute_units") > 1;
}

void *agreed_elements(lw_array *array) {
    size_t bytes = (size_t)(lw_array_size(array) * lw_dtype_size(lw_array_dtype(array)));
    assert_in_range(next_agreed, 0, MOST_AGREED - 1);

    void **first = &agreed[next_agreed++];
    if (*first) {
        assert_elements_at(array, *first, bytes);
    } else {
        *first = malloc(bytes);
        assert_ok(lw_array_read(array, *first, bytes));
    }
    return *first;
}

lw_array *random_array(lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    int64_t bytes = lw_dtype_size(dtype);
    for (int32_t axis = 0; axis < ndim; axis++) bytes *= shape[axis];

    uint32_t *words = random_words(bytes / 4 + 1);
    for (int64_t i = 0; i <= bytes / 4; i++) words[i] ^= words[i] >> 16; // Not all should be odd.
    return keep(lw_from_host(device, dtype, ndim, shape, words));
}

float *random_fractions(int64_t count) {
    const uint32_t *words = random_words(count);
    float *fractions = scratch(count, sizeof *fractions);
    for (int64_t i = 0; i < count; i++) fractions[i] = (float)words[i] * 0x1p-32F;
    return fractions;
}
