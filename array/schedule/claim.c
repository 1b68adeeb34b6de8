#include "array/schedule/claim.h"

#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/base/waiting.h"

#include <pthread.h>
#include <time.h>

enum { PAUSE_NANOSECONDS = 50000 };

// In a forked child, the threads below `first_alive` are gone, but for the
// one that forked.
static atomic_uint_fast64_t last_thread;
static uint64_t first_alive, survivor;
static _Thread_local uint64_t this_thread;

static void note_fork(void) {
    first_alive = last_thread + 1;
    survivor = this_thread;
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

uint64_t thread_number(void) {
    if (!this_thread) this_thread = ++last_thread;
    return this_thread;
}

static bool is_another(uint64_t thread) {
    return thread && thread != thread_number() && (thread >= first_alive || thread == survivor);
}

bool is_claimed_by_another(const claim *c) {
    return is_another(atomic_load_explicit(&c->owner, memory_order_acquire));
}

lw_status pause_for_claim(void) {
    announce_wait();
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    return check_interrupt();
}

lw_status claim_take(claim *wanted, bool *was_abandoned) {
    uint64_t owner = wanted->owner;
    while (owner != thread_number()) {
        if (is_another(owner)) {
            TRY(pause_for_claim());
            owner = wanted->owner;
        } else if (atomic_compare_exchange_weak(&wanted->owner, &owner, thread_number())) {
            if (was_abandoned) *was_abandoned = owner != 0;
            wanted->depth = 0;
            break;
        }
    }
    wanted->depth++;
    return LW_OK;
}

void claim_end(claim *held) {
    if (--held->depth == 0) atomic_store_explicit(&held->owner, 0, memory_order_release);
}
