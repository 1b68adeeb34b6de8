// Chooses which of a series of calls fail. One thread starts and stops a countdown, and those that
// compile for it may make calls too.
#ifndef LANEWISE_TESTS_FAULTS_HEAP_COUNTDOWN_H
#define LANEWISE_TESTS_FAULTS_HEAP_COUNTDOWN_H

#include <stdbool.h>
#include <stdint.h>

typedef struct countdown {
    bool is_running;
    _Atomic int64_t calls_left; // Those that succeed before the first failure.
    bool keeps_failing;
    _Atomic int64_t failures;
} countdown;

// Counts one call, and says whether it is to fail.
static inline bool countdown_fails(countdown *timer) {
    if (!timer->is_running || timer->calls_left-- > 0) return false;
    if (timer->failures > 0 && !timer->keeps_failing) return false;

    timer->failures++;
    return true;
}

#endif
