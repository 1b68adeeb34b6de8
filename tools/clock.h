// The host's clock.
#ifndef LANEWISE_TOOLS_CLOCK_H
#define LANEWISE_TOOLS_CLOCK_H

#include <time.h>

// Seconds since some fixed moment.
static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#endif
