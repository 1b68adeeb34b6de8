// The one lock of the graph. Each operation takes it for some tens of nanoseconds, so it is a spin
// lock, which costs half as much as a mutex. No other lock is taken under it, nor it under another.
#ifndef LANEWISE_ARRAY_SCHEDULE_GRAPH_LOCK_H
#define LANEWISE_ARRAY_SCHEDULE_GRAPH_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_bool is_graph_locked __attribute__((visibility("hidden")));

void wait_for_graph_lock(void);

static inline void graph_lock(void) {
    if (atomic_exchange_explicit(&is_graph_locked, true, memory_order_acquire))
        wait_for_graph_lock();
}

static inline void graph_unlock(void) {
    atomic_store_explicit(&is_graph_locked, false, memory_order_release);
}

#endif
