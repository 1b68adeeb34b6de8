#include "core/base/lock.h"

static LIST_HEAD(, mutex) all;
static pthread_mutex_t all_lock = PTHREAD_MUTEX_INITIALIZER;

void mutex_init(mutex *out) {
    pthread_mutex_init(&out->native, NULL);

    pthread_mutex_lock(&all_lock);
    LIST_INSERT_HEAD(&all, out, link);
    pthread_mutex_unlock(&all_lock);
}

void mutex_destroy(mutex *unused) {
    pthread_mutex_lock(&all_lock);
    LIST_REMOVE(unused, link);
    pthread_mutex_unlock(&all_lock);

    pthread_mutex_destroy(&unused->native);
}

static void unlock_up_to(const mutex *end) {
    for (mutex *each = LIST_FIRST(&all); each != end; each = LIST_NEXT(each, link))
        mutex_unlock(each);
}

// Locks have no order, so this never waits for one while it holds another.
static void lock_all(void) {
    pthread_mutex_lock(&all_lock);

    mutex *next = LIST_FIRST(&all);
    while (next) {
        if (pthread_mutex_trylock(&next->native) == 0) {
            next = LIST_NEXT(next, link);
            continue;
        }

        unlock_up_to(next);
        mutex_unlock(mutex_lock(next));
        next = LIST_FIRST(&all);
    }
}

static void unlock_all(void) {
    unlock_up_to(NULL);
    pthread_mutex_unlock(&all_lock);
}

__attribute__((constructor)) static void hold_locks_across_forks(void) {
    pthread_atfork(lock_all, unlock_all, unlock_all);
}
