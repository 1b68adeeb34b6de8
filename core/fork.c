#include "core/fork.h"

#include "core/error.h"

#include <pthread.h>

// Written only while a child still has a single thread. Asking for the pid would cost a system
// call in every operation.
static bool forked;

static void note_fork(void) {
    forked = true;
}

static void install_handler(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

void watch_for_forks(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
}

lw_status check_not_forked(void) {
    if (!forked) return LW_OK;
    return FAIL(LW_ERROR_UNAVAILABLE,
                "this process was forked after its parent had started a driver, and drivers do "
                "not survive a fork. Fork before opening any device, or exec afterwards");
}

bool was_forked(void) {
    return forked;
}
