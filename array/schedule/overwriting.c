#include "array/schedule/overwriting.h"

#include "core/base/interrupt.h"
#include "core/device/device.h"

#include <pthread.h>

static pthread_rwlock_t forks = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void hold_for_fork(void) {
    pthread_rwlock_wrlock(&forks);
}

static void resume_in_parent(void) {
    pthread_rwlock_unlock(&forks);
}

static void resume_in_child(void) {
    forks = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

// A fork runs the latest handlers first. So this one waits before those of the core and of the
// driver take locks that a run needs.
static void install_handlers(void) {
    pthread_atfork(hold_for_fork, resume_in_parent, resume_in_child);
}

overwriting overwriting_begin(const lw_device *device) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    bool holds_forks = device_survives_fork(device);
    if (holds_forks) {
        pthread_once(&once, install_handlers);
        pthread_rwlock_rdlock(&forks);
    }
    return (overwriting){interrupts_ignore(true), holds_forks};
}

void overwriting_end(const overwriting *begun) {
    if (begun->holds_forks) pthread_rwlock_unlock(&forks);
    interrupts_restore(&begun->were_ignored);
}
