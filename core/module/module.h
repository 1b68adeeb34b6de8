// A program loaded on a device, from saved kernels, the disk cache or the compiler, and its
// kernels.
#ifndef LANEWISE_CORE_MODULE_MODULE_H
#define LANEWISE_CORE_MODULE_MODULE_H

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/driver/connection.h"

#include <sys/queue.h>

typedef struct kernel {
    connection *device;
    struct module *owner;
    lw_driver_kernel *handle;
    lw_driver_limits limits; // The group's is within the device's, and not zero.
    struct kernel *next;
    char name[];
} kernel;

typedef struct module {
    connection *device;
    lw_driver_module *handle;
    _Atomic(kernel *) kernels; // Those asked for so far.
    uint64_t number;           // Its name in the trace, or zero.

    // For a module that stands in for a compiled one: see core/program/tiers.h.
    struct tiers *tiers;
    void (*destroy_tiers)(struct tiers *unused);

    // For the cache of module_cache.h.
    bool is_cached;
    atomic_int users; // It stays loaded while there are any.
    TAILQ_ENTRY(module) by_use;
} module;

typedef TAILQ_HEAD(module_list, module) module_list;

static inline void module_add_use(module *program) {
    atomic_fetch_add_explicit(&program->users, 1, memory_order_relaxed);
}

static inline void module_end_use(module *program) {
    atomic_fetch_sub_explicit(&program->users, 1, memory_order_release);
}

// What the compiler gave. Its owner frees both.
typedef struct build {
    lw_driver_bytes code;
    char *log; // NULL if it said nothing.
} build;

// Stands for all that decides a build. False if that is not known, and no cache may serve it.
bool build_key(const connection *device, const lw_driver_source *source, digest *key);

// Builds `count` modules at once, on several threads. Source that does not compile is
// LW_ERROR_COMPILE, with the compiler's log in the message. On failure, `failed` is the first that
// failed, and `out` has those that were built all the same, and NULL for the others.
// This and the next three can be interrupted.
lw_status modules_create(connection *device, size_t count, const text *sources, module **out,
                         size_t *failed);

// Builds a user's source. `kept` is zeroed, and is to be freed after a failure too.
lw_status module_build(connection *device, const lw_driver_source *source, build *kept,
                       module **out);

// Only loads a saved kernel, and leaves `out` NULL at a miss. While kernels are being saved, it
// saves this one first, as the two calls above do.
lw_status module_load_saved(connection *device, const char *source, module **out);

lw_status module_load(connection *device, const lw_driver_bytes *code, module **out);

// Compiles for the disk cache and for module_load_built. `number` is the program's in the trace.
lw_status build_ahead(connection *device, const lw_driver_source *source, lw_driver_bytes *code,
                      uint64_t *number);

// These two are brief, and cannot be interrupted. The second is false if the disk cache lacks it.
lw_status module_load_built(connection *device, const lw_driver_bytes *code, uint64_t number,
                            module **out);
bool module_load_cached(connection *device, const char *source, module **out);

// A module whose one kernel is the vendor's handle `native`, and is called `name`.
lw_status module_wrap(connection *device, void *native, const char *name, module **out);

// A module whose one kernel calls `run`, for a driver with function_wrap.
lw_status module_of_function(connection *device, lw_driver_function *run, void *data,
                             const char *name, module **out);

// No work uses the module any more.
void module_destroy(module *unused);

// The kernel lives as long as the module.
lw_status module_kernel(module *program, const char *name, kernel **out);

#endif
