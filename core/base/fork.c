#include "core/base/fork.h"

#include "core/base/error.h"

#include <pthread.h>

// Written only while a child still has a single thread. Asking for the pid would cost a system
// call in every operation.
bool was_forked_with_drivers;

static void note_fork(void) {
    was_forked_with_drivers = true;
}

static void install_handler(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

// One flag serves all drivers, as two backends may stand on the same library of a vendor.
void watch_for_forks(const lw_driver *driver) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!driver->survives_fork) pthread_once(&once, install_handler);
}

lw_status check_driver(const lw_driver *driver) {
    if (!driver_is_lost(driver)) return LW_OK;
    return FAIL(LW_ERROR_UNAVAILABLE,
                "this process was forked after its parent had started a vendor's driver, and "
                "backend \"%s\" does not survive a fork. Use the host here, fork before opening "
                "any device, or start a new program, as multiprocessing's \"spawn\" does",
                driver->name);
}
