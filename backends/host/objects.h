// The objects that all of the slots work on.
#ifndef LANEWISE_BACKENDS_HOST_OBJECTS_H
#define LANEWISE_BACKENDS_HOST_OBJECTS_H

#include "backends/host/compile.h"
#include "backends/host/processor.h"
#include "backends/host/workers.h"

#include <pthread.h>
#include <sys/queue.h>

enum {
    MAX_ARGUMENTS = 256,
    MAX_ARGUMENT_BYTES = 4096,
    MAX_ARGUMENT_ALIGNMENT = 64,
    LOCAL_MEMORY_BYTES = 1 << 20,
};

struct lw_driver_device {
    processor facts;
    compiler *tool;
    workers *pool;
};

// What LW_KERNEL exports, which counts groups along axis 0 first.
typedef void kernel_function(void *const *arguments, uint64_t first_group, uint64_t end_group);

struct lw_driver_kernel {
    kernel_function *compiled; // NULL for a function of the core's, which the next two are.
    lw_driver_function *wrapped;
    const void *data;
    lw_driver_kernel *next;
};

struct lw_driver_module {
    void *library; // From dlopen, or NULL.
    _Atomic(lw_driver_kernel *) kernels;
};

// lw_shape of the prelude.
typedef struct kernel_shape {
    uint32_t groups[3];
    uint32_t group_size[3];
    uint32_t local_bytes;
} kernel_shape;

// A kernel with its arguments, which it reads in place and so needs aligned.
typedef struct kernel_call {
    lw_driver_kernel *kernel;
    kernel_shape shape;
    void *pointers[1 + MAX_ARGUMENTS]; // To the shape, then to each argument.
    _Alignas(MAX_ARGUMENT_ALIGNMENT) char values[2 * MAX_ARGUMENT_BYTES]; // Half may be padding.
} kernel_call;

// See stream.h.
struct lw_driver_stream {
    job task;         // The latest.
    kernel_call call; // The context of `task` is this or the product.
    lw_driver_product product;

    workers *pool;
    pthread_mutex_t turn;
    _Atomic uint64_t left_number; // That of `task` while it is left to the pool, and else zero.
    bool is_disposable;           // As its stream_job said.
    LIST_ENTRY(lw_driver_stream) link;
};

static inline char *address_of(lw_driver_memory *memory, uint64_t offset) {
    return (char *)memory + offset;
}

#endif
