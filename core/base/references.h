// The count behind every handle.
#ifndef LANEWISE_CORE_BASE_REFERENCES_H
#define LANEWISE_CORE_BASE_REFERENCES_H

#include <stdatomic.h>
#include <stdbool.h>

typedef atomic_long references;

static inline void reference_add(references *count) {
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

// Adds one unless the last has already been dropped, for an object found through a registry.
static inline bool reference_add_if_alive(references *count) {
    long present = atomic_load_explicit(count, memory_order_relaxed);
    while (present > 0) {
        if (atomic_compare_exchange_weak(count, &present, present + 1)) return true;
    }
    return false;
}

// True if that was the last one.
static inline bool reference_drop(references *count) {
    return atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel) == 1;
}

// The same for an object that no registry finds. Its only holder need not change the count.
static inline bool reference_drop_unlisted(references *count) {
    return atomic_load_explicit(count, memory_order_acquire) == 1 || reference_drop(count);
}

#endif
