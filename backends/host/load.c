#include "backends/host/load.h"

#include "backends/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static bool write_all(int file, const char *bytes, uint64_t size) {
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno == EINTR) continue;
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
    *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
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
