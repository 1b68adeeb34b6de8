// A cuFFT for the mock driver, which checks calls as the real one would. It computes complex and
// forward transforms on the host. An inverse real one only overwrites both of its operands.
#ifndef LANEWISE_TESTS_MOCK_CUFFT_H
#define LANEWISE_TESTS_MOCK_CUFFT_H

#pragma GCC visibility push(default)

#include <cufft.h>

typedef struct mock_cufft_state {
    cufftResult planning, running; // What those calls give. A test may change them.
    int plans, live_plans, runs;

    // Of the latest run.
    void *stream;
    cufftType type;
    long long signal_size, count;
} mock_cufft_state;

extern mock_cufft_state mock_cufft;

#pragma GCC visibility pop

#endif
