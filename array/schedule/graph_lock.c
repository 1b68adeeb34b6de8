#include "array/schedule/graph_lock.h"

#include <pthread.h>
#include <time.h>

// The holder may have lost its processor, and must then be let back on.
enum { SPINS = 2000, PAUSE_NANOSECONDS = 20000 };

atomic_bool is_graph_locked;

void wait_for_graph_lock(void) {
    for (int spins = 0; atomic_load_explicit(&is_graph_locked, memory_order_relaxed) ||
                        atomic_exchange_explicit(&is_graph_locked, true, memory_order_acquire);) {
        if (spins < SPINS)
            spins++;
        else
            nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
}

// A forked child finds the graph whole.
__attribute__((constructor)) static void hold_across_forks(void) {
    pthread_atfork(graph_lock, graph_unlock, graph_unlock);
}
