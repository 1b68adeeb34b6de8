#include "backends/host/linalg/libraries.h"

#include "backends/container.h"
#include "backends/host/load.h"
#include "backends/host/stream.h"

#include <stdlib.h>

// Shared by the calls of the libraries. An exit waits for them.
static pthread_rwlock_t calls_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

void library_enter(void) {
    pthread_rwlock_rdlock(&calls_lock);
}

void library_leave(void) {
    pthread_rwlock_unlock(&calls_lock);
}

static void await_calls(void) {
    pthread_rwlock_wrlock(&calls_lock);
    pthread_rwlock_unlock(&calls_lock);
}

// As find_symbols, with `prefix` before each name.
static bool find_prefixed(void *library, const char *prefix, size_t count,
                          const wanted_symbol *symbols) {
    for (size_t i = 0; i < count; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", prefix, symbols[i].name);
        if (find_symbols(library, 1, &(wanted_symbol){name, symbols[i].field})) return false;
    }
    return true;
}

// OpenBLAS starts a thread for each processor of the machine, whatever a container allows.
static void limit_threads(void *library, const char *prefix) {
    int (*get_count)(void) = NULL;
    void (*set_count)(int) = NULL;
    const wanted_symbol symbols[] = {{"openblas_get_num_threads", &get_count},
                                     {"openblas_set_num_threads", &set_count}};
    if (!find_prefixed(library, prefix, COUNT_OF(symbols), symbols)) return;
    if (!getenv("OPENBLAS_NUM_THREADS"))
        set_count((int)container_processors((uint64_t)get_count()));
}

static bool load_from(const char *file, const wanted_library *wanted) {
    bool was_loaded = dlopen(file, RTLD_LAZY | RTLD_NOLOAD) != NULL;
    void *library = open_library(file);
    if (!library) return false;

    // SciPy's build of OpenBLAS renames every function.
    const char *prefix = dlsym(library, "scipy_openblas_get_config") ? "scipy_" : "";
    if (!find_prefixed(library, prefix, wanted->symbol_count, wanted->symbols)) return false;
    if (!was_loaded) limit_threads(library, prefix);

    // Being the later ones, these handlers run before the library's own, which stop its threads.
    (void)atexit(await_calls);
    streams_watch_for_forks();
    return true;
}

lw_status library_find(const wanted_library *wanted, lw_driver_error *error) {
    const char *named = secure_getenv(wanted->variable);
    if (named && *named) {
        if (load_from(named, wanted)) return LW_OK;
        return FAIL(error, LW_ERROR_UNAVAILABLE, "%s names no usable %s: %s", wanted->variable,
                    wanted->what, dlerror());
    }

    for (size_t i = 0; i < COUNT_OF(wanted->usual_files) && wanted->usual_files[i]; i++)
        if (load_from(wanted->usual_files[i], wanted)) return LW_OK;
    return FAIL(error, LW_ERROR_UNSUPPORTED, "no %s was found: %s", wanted->what, wanted->way_out);
}
