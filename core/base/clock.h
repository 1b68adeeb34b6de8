#ifndef LANEWISE_CORE_BASE_CLOCK_H
#define LANEWISE_CORE_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t nanoseconds_by(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000 * 1000 * 1000 + time.tv_nsec;
}

#endif
