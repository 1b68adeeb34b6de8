// Tests of the host's loop nests. Each runs several times: first in the interpreter on one thread,
// and then as LANEWISE_COMPILE says, on one, a few and many threads.
#ifndef LANEWISE_TESTS_KERNELS_CPU_TIERS_H
#define LANEWISE_TESTS_KERNELS_CPU_TIERS_H

#include "tests/support/arrays.h"

// An ARRAY_TEST that opens `device` for each of its runs, and has the same random words in each.
#define TIER_TEST(name)                                                                            \
    static void name(void);                                                                        \
    REGISTER_TEST(name, run_##name, #name, NULL, end_tier_test, NULL)                              \
    TEST_FUNCTION(run_##name) {                                                                    \
        run_in_each_tier(name);                                                                    \
    }                                                                                              \
    static void name(void)

void run_in_each_tier(void (*test)(void));
int end_tier_test(void **state);

bool has_threads(void);

// The elements of an array that must have the same bits in each run.
void *agreed_elements(lw_array *array);

// An array of random bits, in C order.
lw_array *random_array(lw_dtype dtype, int32_t ndim, const int64_t *shape);

// Floats between 0 and 1 that use all their bits.
float *random_fractions(int64_t count);

#endif
