// A claim is a lock that may be held for long. Its thread may take it again, as a signal's handler
// does; a wait for it can be interrupted; and a forked child finds those of other threads free.
#ifndef LANEWISE_ARRAY_SCHEDULE_CLAIM_H
#define LANEWISE_ARRAY_SCHEDULE_CLAIM_H

#include <lanewise/base.h>

#include <stdatomic.h>
#include <stdbool.h>

// Threads are numbered from 1.
uint64_t thread_number(void);

// Zeroed, it is free.
typedef struct claim {
    _Atomic uint64_t owner;
    int32_t depth;
} claim;

// `was_abandoned`, unless NULL, is set if a thread that a fork has left behind had it.
lw_status claim_take(claim *wanted, bool *was_abandoned);
void claim_end(claim *held);

bool is_claimed_by_another(const claim *c);

// Sleeps a little, and fails if the call is interrupted.
lw_status pause_for_claim(void);

#endif
