// The objects that all of the slots work on.
#ifndef LANEWISE_BACKENDS_HOST_OBJECTS_H
#define LANEWISE_BACKENDS_HOST_OBJECTS_H

#include "backends/host/compile.h"
#include "backends/host/workers.h"

#include <pthread.h>

enum {
    MAX_ARGUMENT_BYTES = 4096,
    LOCAL_MEMORY_BYTES = 1 << 20,
};

struct lw_driver_device {
    compiler *tool;
    workers *pool;
};

struct lw_driver_stream {
    workers *pool;
    pthread_mutex_t turn; // Held while work runs, which keeps the work of several threads in order.
};

static inline char *address_of(lw_driver_memory *memory, uint64_t offset) {
    return (char *)memory + offset;
}

#endif
