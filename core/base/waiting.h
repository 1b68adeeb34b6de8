// Telling the application that a call is about to take time: see lw_set_wait_hook.
#ifndef LANEWISE_CORE_BASE_WAITING_H
#define LANEWISE_CORE_BASE_WAITING_H

#include <stdint.h>
#include <time.h>

// Call it before anything that may run work, compile, or wait for a device, a file or a thread.
// It never blocks, so locks may be held, and it costs little when repeated.
void announce_wait(void);

static inline int64_t nanoseconds_by(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000 * 1000 * 1000 + time.tv_nsec;
}

#endif
