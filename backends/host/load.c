#include "backends/host/load.h"

#include "backends/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// Held around the loader, whose lists a forked child must not find half changed.
static pthread_mutex_t loader_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_loader(void) {
    pthread_mutex_lock(&loader_lock);
}

static void unlock_loader(void) {
    pthread_mutex_unlock(&loader_lock);
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(lock_loader, unlock_loader, unlock_loader);
}

typedef struct thread_state {
    sigset_t blocked_signals;
    fenv_t environment;
} thread_state;

// A library's constructors may start threads, which inherit from this one, and one that was built
// with -ffast-math turns on flushing to zero.
static thread_state enter_loader(void) {
    thread_state callers;
    sigset_t all_signals;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &callers.blocked_signals);

    fegetenv(&callers.environment);
    fesetenv(FE_DFL_ENV);
    lock_loader();
    return callers;
}

static void leave_loader(const thread_state *callers) {
    unlock_loader();
    fesetenv(&callers->environment);
    pthread_sigmask(SIG_SETMASK, &callers->blocked_signals, NULL);
}

void *open_library(const char *name) {
    thread_state callers = enter_loader();
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    leave_loader(&callers);
    return library;
}

void unload_library(void *library) {
    thread_state callers = enter_loader();
    dlclose(library);
    leave_loader(&callers);
}

bool write_all(int file, const char *bytes, uint64_t size) {
    while (size > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(file, bytes, size));
        if (written < 0) return false;

        bytes += written;
        size -= (uint64_t)written;
    }
    return true;
}

// dlopen returns a loaded library whose path is the same string, and descriptors are reused. So
// each path spells out a serial number, with "/." for a one and "/" for a zero.
static void spell_unique_path(const char *descriptors, int file, char path[PATH_MAX]) {
    static _Atomic uint64_t next_serial = 1;

    char *end = path + sprintf(path, "%.64s", descriptors);
    for (uint64_t serial = next_serial++; serial > 0; serial >>= 1)
        end = stpcpy(end, serial & 1 ? "/." : "/");
    sprintf(end, "/%d", file);
}

static lw_status load_from(int file, void **library, lw_driver_error *error) {
    // Resolved, because a debugger that follows /proc/self would open a file of its own.
    char descriptors[PATH_MAX];
    if (!realpath("/proc/self/fd", descriptors))
        return FAIL(error, LW_ERROR_DRIVER, "loading a kernel needs /proc: %s", strerror(errno));

    char path[PATH_MAX];
    spell_unique_path(descriptors, file, path);
    *library = open_library(path);
    return *library ? LW_OK : FAIL(error, LW_ERROR_DRIVER, "dlopen failed: %s", dlerror());
}

lw_status load_library(const void *binary, uint64_t size, void **library, lw_driver_error *error) {
    int file = memfd_create("lanewise-kernel", MFD_CLOEXEC);
    if (file < 0) return FAIL(error, LW_ERROR_DRIVER, "memfd_create failed: %s", strerror(errno));

    lw_status status = write_all(file, binary, size)
                           ? load_from(file, library, error)
                           : FAIL(error, LW_ERROR_MEMORY, "write failed: %s", strerror(errno));
    close(file);
    return status;
}
