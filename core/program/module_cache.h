// From a small key to a loaded kernel: in memory, else on disk, else through the compiler.
#ifndef LANEWISE_CORE_PROGRAM_MODULE_CACHE_H
#define LANEWISE_CORE_PROGRAM_MODULE_CACHE_H

#include "core/base/text.h"

#include <lanewise/device.h>

typedef struct kernel kernel;

typedef struct kernel_request {
    const void *key; // Equal keys mean equal source.
    size_t key_size;
    const char *name;
    // Adds the whole program, prelude and all, to `source`. Called only if `key` is not loaded.
    void (*write_source)(const void *context, text *source);
    const void *context;
} kernel_request;

// The kernel stays loaded until kernel_release, which may come as soon as it has been launched and
// must come before its device closes. Beyond a limit, those that were used least lately are
// unloaded.
lw_status kernel_get(lw_device *device, const kernel_request *request, kernel **out);

// The same if the kernel is loaded. Otherwise `out` is NULL.
lw_status kernel_get_loaded(lw_device *device, const kernel_request *request, kernel **out);

// The same for many. Those that are not loaded are built at once, on several threads, and equal
// keys only once. On failure `out` is all NULL, and `failed` is the index of a request that failed.
lw_status kernels_get(lw_device *device, size_t count, const kernel_request *requests, kernel **out,
                      size_t *failed);

// As kernel_get, for a module that the caller has made. Takes that over, also on failure.
struct module;
lw_status kernel_add(lw_device *device, const kernel_request *request, struct module *created,
                     kernel **out);

// Counts kernels that a caller uses again without a request.
void count_kernel_reuse(lw_device *device, int32_t count);

// One more hold on a kernel that the caller holds. Both pass over NULL.
kernel *kernel_retain(kernel *found);
void kernel_release(kernel *found);
LW_DEFINE_AUTO(kernel)

#endif
