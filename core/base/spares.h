// Large pieces of host memory that every operation needs for a moment. A few are kept for the next,
// because malloc is slow to find them and to take them back.
#ifndef LANEWISE_CORE_BASE_SPARES_H
#define LANEWISE_CORE_BASE_SPARES_H

#include <stddef.h>

enum { MAX_SPARES = 8 };

// Any thread may use these at any time: `static spares kept = {sizeof(thing)};`
typedef struct spares {
    size_t size;
    _Atomic(void *) pieces[MAX_SPARES];
} spares;

// A piece that is not cleared, or NULL with the failure recorded.
void *spares_take(spares *kept);

// Takes a piece back.
void spares_put(spares *kept, void *piece);

#endif
